#define _DARWIN_C_SOURCE /* or macOS hides its count of cores */

#include "common/flags.h"

#include "common/program.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void print_help(const char *program, const char *purpose, const flag *flags, size_t count) {
    printf("usage: %s [options]\n\n%s\n\n", program, purpose);
    for (const flag *f = flags; f < flags + count; f++) {
        int width = printf("  --%s %s", f->name, f->placeholder ? f->placeholder : "");
        printf("%*s%s\n", width < 22 ? 22 - width : 1, "", f->help);
    }
}

static double parse_number(const flag *f, const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= f->least && number <= f->most) ||
        (f->count && number != floor(number)))
        fail("--%s takes a %s from %.15g to %.15g (got \"%s\")", f->name,
             f->count ? "whole number" : "number", f->least, f->most, text);
    return number;
}

static void store(const flag *f, const char *text) {
    if (f->is_set)
        *f->is_set = true;
    else if (f->text)
        *f->text = text;
    else if (f->count)
        *f->count = (uint64_t)parse_number(f, text);
    else
        *f->number = parse_number(f, text);
}

static void store_all(int argc, char **argv, const flag *flags, size_t count) {
    enum {
        FIRST_CODE = 256 /* past getopt's own characters */
    };
    struct option *options = allocate(count + 1, sizeof *options);
    for (size_t i = 0; i < count; i++)
        options[i] = (struct option){.name = flags[i].name,
                                     .has_arg = flags[i].is_set ? no_argument : required_argument,
                                     .val = FIRST_CODE + (int)i};
    for (int code; (code = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (code < FIRST_CODE)
            exit(2); /* getopt has said why */
        store(&flags[code - FIRST_CODE], optarg);
    }
    if (optind < argc)
        fail("\"%s\" is not an option; see --help", argv[optind]);
    free(options);
}

common_flags parse_flags(int argc, char **argv, const char *purpose, const flag *flags,
                         size_t count) {
    double cores = fmin(fmax((double)sysconf(_SC_NPROCESSORS_ONLN), 1), ABOT_POOL_MAX_THREADS);
    common_flags common = {.seed = 1, .threads = (uint64_t)cores};
    bool help = false;
    const flag shared[] = {
        {"seed", "N", "decides every random choice (default 1)", .count = &common.seed,
         .most = 1e15},
        {"threads", "N", "threads to use; results do not depend on it (default: every core)",
         .count = &common.threads, .least = 1, .most = ABOT_POOL_MAX_THREADS},
        {"out", "DIR", "write the results there as CSV files", .text = &common.out},
        {"help", NULL, "show this", .is_set = &help},
    };
    size_t total = count + COUNT_OF(shared);
    flag *all = allocate(total, sizeof *all);
    memcpy(all, flags, count * sizeof *all);
    memcpy(all + count, shared, sizeof shared);

    store_all(argc, argv, all, total);
    if (help)
        print_help(argv[0], purpose, all, total);
    free(all);
    if (help)
        exit(0);
    return common;
}

int parse_choice(const char *what, const char *word, const char *const *choices) {
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(word, choices[i]) == 0)
            return i;
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "", choices[i]);
    }
    fail("%s is one of %s (got \"%s\")", what, list, word);
}

uint32_t parse_choices(const char *what, const char *list, const char *const *choices) {
    uint32_t chosen = 0;
    for (const char *next = list; next; next = strchr(next, ',')) {
        next += strspn(next, ", ");
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(next, ", "), next);
        chosen |= 1u << parse_choice(what, word, choices);
    }
    return chosen;
}
