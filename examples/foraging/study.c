/* Running an application over many seeds, and reporting means with 95% confidence intervals. */
#include "foraging/foraging.h"

#include "common/results.h"

#include <stdlib.h>
#include <string.h>

typedef struct batch {
    const application *a;
    int condition;
    uint64_t seed, seeds;
    double (*metrics)[MAX_METRICS];
} batch;

static void run_one(void *context, size_t index, uint32_t worker) {
    const batch *b = context;
    if (worker == 0)
        show_progress(b->a->conditions[b->condition], (double)index, (double)b->seeds);
    abot_random stream;
    abot_random_init(&stream, b->seed, index);
    b->a->run(b->condition, abot_random_bits(&stream), b->metrics[index]);
}

typedef struct estimate {
    double count, mean, low, high;
} estimate;

/* Wilson's interval for a share, and otherwise Student's. Runs with no value are left out. */
static estimate summarise(const batch *b, int metric) {
    double n = 0, sum = 0, squares = 0, z = 1.96;
    for (size_t i = 0; i < b->seeds; i++) {
        double value = b->metrics[i][metric];
        if (!isnan(value)) {
            n++;
            sum += value;
            squares += value * value;
        }
    }
    double mean = sum / n, centre = mean, half = NAN;
    if (strstr(b->a->metrics[metric], "_share")) {
        centre = (sum + z * z / 2) / (n + z * z);
        half = z * sqrt(sum * (1 - mean) + z * z / 4) / (n + z * z);
    } else if (n >= 5) {
        double t = z + 2.37 / (n - 1) + 3.5 / ((n - 1) * (n - 1));
        half = t * sqrt(fmax(0, squares - sum * mean) / (n - 1) / n);
    }
    return (estimate){n, mean, fmax(0, centre - half), centre + half};
}

static void report(const batch *b, int metric, FILE *summary) {
    estimate e = summarise(b, metric);
    char condition[64], name[64], text[64] = "-";
    snprintf(condition, sizeof condition, "%s/%s", b->a->name, b->a->conditions[b->condition]);
    if (e.count > 0) {
        write_summary(summary, condition, b->a->metrics[metric], e.mean);
        snprintf(text, sizeof text, "%.*f", e.mean < 20 ? 2 : 0, e.mean);
    }
    if (!isnan(e.high)) {
        snprintf(name, sizeof name, "%s_low", b->a->metrics[metric]);
        write_summary(summary, condition, name, e.low);
        snprintf(name, sizeof name, "%s_high", b->a->metrics[metric]);
        write_summary(summary, condition, name, e.high);
        int digits = e.mean < 20 ? 2 : 0;
        snprintf(text, sizeof text, "%.*f (%.*f-%.*f)", digits, e.mean, digits, e.low, digits,
                 e.high);
    }
    printf(" %-20s", text);
}

void study(const application *a, const common_flags *flags, uint64_t seeds, FILE *summary) {
    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)flags->threads, &pool, &error), &error);
    printf("\n%s. The paper: %s.\n%-16s", a->name, a->claim, "");
    for (int metric = 0; a->metrics[metric]; metric++)
        printf(" %-20s", a->metrics[metric]);
    batch b = {.a = a, .seed = flags->seed, .seeds = seeds};
    b.metrics = allocate(seeds, sizeof *b.metrics);
    for (putchar('\n'); a->conditions[b.condition]; b.condition++) {
        fflush(stdout);
        abot_pool_run(pool, seeds, run_one, &b);
        show_progress("", 1, 1);
        printf("  %-14s", a->conditions[b.condition]);
        for (int metric = 0; a->metrics[metric]; metric++)
            report(&b, metric, summary);
        putchar('\n');
    }
    free(b.metrics);
    abot_pool_destroy(pool);
}
