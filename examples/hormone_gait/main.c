/* A modular organism evolves a gait. walk.c couples its modules, and search.c breeds them. */
#include "hormone_gait/hormone_gait.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_RUNS = 1000,
    LONG_WALK = 10 /* scored periods */
};

static const char *const method_names[METHODS] = {"evolved", "random", "no_exchange"};

/* For each run. `switched` is the distance with the exchange cut, or given if it had none. */
typedef struct outcomes {
    double first[MAX_RUNS], last[MAX_RUNS], speed_kept[MAX_RUNS], switched[MAX_RUNS];
} outcomes;

static experiment read_request(int argc, char **argv) {
    experiment e = {.modules = 3, .generations = 100, .runs = 6};
    const flag flags[] = {
        {"modules", "N", "in the organism (default 3)", .count = &e.modules, .least = 2,
         .most = MAX_MODULES},
        {"generations", "N", "of 20 genomes each (default 100; the paper has 180)",
         .count = &e.generations, .least = 1, .most = 1e6},
        {"runs", "N", "of evolution, and of each control (default 6, as in the paper)",
         .count = &e.runs, .least = 1, .most = MAX_RUNS},
    };
    e.flags = parse_flags(argc, argv, "A chain of hormone-controlled modules evolves a gait.",
                          flags, COUNT_OF(flags));
    return e;
}

/* Its traces, its listing and its snapshot. */
static void write_champion(const experiment *e, const abot_ahhs_genome *genome) {
    FILE *trace = open_trace(e->flags.out);
    walk(e->body, genome, true, SCORED_STEPS, trace);
    close_results(trace);

    abot_error error;
    size_t size;
    check(abot_ahhs_genome_format(genome, NULL, 0, &size, &error), &error);
    char *listing = allocate(size, 1), path[PATH_MAX];
    check(abot_ahhs_genome_format(genome, listing, size, &size, &error), &error);
    close_results(open_results(e->flags.out, "genome.txt", listing));
    free(listing);
    snprintf(path, sizeof path, "%s/genome.abot", e->flags.out);
    check(abot_ahhs_genome_save_file(genome, path, &error), &error);
}

static void run_method(const experiment *e, method how, FILE *progress, FILE *runs, outcomes *o) {
    double *best = allocate(e->generations, sizeof *best), record = -1;
    const bool exchanges = how != NO_EXCHANGE;
    for (uint64_t run = 0; run < e->runs; run++) {
        abot_ahhs_genome *genome = search(e, how, run, best);
        for (uint64_t i = 0; i < e->generations; i++)
            fprintf(progress, "%s,%" PRIu64 ",%" PRIu64 ",%.6g\n", method_names[how], run, i + 1,
                    best[i]);
        o->first[run] = best[0];
        o->last[run] = best[e->generations - 1];
        /* A gait keeps its speed. A single lunge keeps a tenth. */
        double far = fabs(walk(e->body, genome, exchanges, LONG_WALK * SCORED_STEPS, NULL));
        o->speed_kept[run] = far / (LONG_WALK * o->last[run]);
        o->switched[run] = fabs(walk(e->body, genome, !exchanges, SCORED_STEPS, NULL));
        fprintf(runs, "%s,%" PRIu64 ",%.6g,%.6g,%.6g,%.6g\n", method_names[how], run, o->first[run],
                o->last[run], o->speed_kept[run], o->switched[run]);
        if (how == EVOLVED && e->flags.out && o->last[run] > record)
            write_champion(e, genome);
        record = fmax(record, o->last[run]);
        abot_ahhs_genome_destroy(genome);
    }
    free(best);
}

static void report(const experiment *e, outcomes *found) {
    FILE *summary = open_summary(e->flags.out);
    printf("\nMedians of each run's best gait, in body lengths in %d steps:\n\n"
           "             first   last        (range)   exchange   speed kept\n"
           "        generation                         switched   over %d steps\n",
           SCORED_STEPS, LONG_WALK * SCORED_STEPS);
    for (int how = 0; how < METHODS; how++) {
        const char *name = method_names[how];
        outcomes *o = &found[how];
        double first = quantile(o->first, e->runs, 0.5), last = quantile(o->last, e->runs, 0.5);
        double kept = quantile(o->speed_kept, e->runs, 0.5);
        double switched = quantile(o->switched, e->runs, 0.5);
        printf("%-11s %6.2f %6.2f (%.2f to %.2f) %10.2f %11.0f%%\n", name, first, last,
               quantile(o->last, e->runs, 0), quantile(o->last, e->runs, 1), switched, 100 * kept);
        write_summary(summary, name, "body_lengths", last);
        write_summary(summary, name, "first_generation_body_lengths", first);
        write_summary(summary, name, "speed_kept", kept);
        write_summary(summary, name, "switched_body_lengths", switched);
    }
    puts("\nSwitching the exchange of hormones cuts it, or gives it to a gait evolved without.\n"
         "The paper's median rises from under 0.02 to over 0.5, in its own simulator's unit.");
    close_results(summary);
}

int main(int argc, char **argv) {
    experiment e = read_request(argc, argv);
    make_results_folder(e.flags.out);
    printf("%" PRIu64 " modules; %" PRIu64 " runs of %" PRIu64 " generations of %d genomes.\n",
           e.modules, e.runs, e.generations, POPULATION);
    fflush(stdout);

    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    e.body = flat_organism(e.modules);

    FILE *progress =
        open_results(e.flags.out, "evolution.csv", "condition,run,generation,body_lengths");
    FILE *runs = open_results(e.flags.out, "gaits.csv",
                              "condition,run,first_generation_body_lengths,body_lengths,speed_kept,"
                              "switched_body_lengths");
    static outcomes found[METHODS];
    for (method how = EVOLVED; how < METHODS; how++)
        run_method(&e, how, progress, runs, &found[how]);
    show_progress("Walks", 1, 1);
    close_results(progress);
    close_results(runs);
    report(&e, found);
    abot_pool_destroy(e.pool);
    return 0;
}
