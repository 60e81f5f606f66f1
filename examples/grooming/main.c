/* A robot whose target for grooming cannot be reached grooms until it starves. See controller.c. */
#include "grooming/grooming.h"

#include "common/program.h"
#include "common/results.h"

#include <stdlib.h>

enum {
    SWEEP_FIRST = 1000,
    SWEEP_LAST = 1300
};

typedef struct batch {
    uint64_t seed;
    condition *condition;
} batch;

static void live_one(void *context, size_t run, uint32_t worker) {
    (void)worker;
    const batch *b = context;
    b->condition->runs[run] = live(b->seed, b->condition->target, run, NULL);
}

static void run_all(const experiment *e, abot_pool *pool, condition *conditions, size_t count) {
    double start = seconds_now();
    for (size_t i = 0; i < count; i++) {
        show_progress("Targets", (double)i, (double)count);
        conditions[i].runs = allocate(e->runs, sizeof(outcome));
        abot_pool_run(pool, e->runs, live_one, &(batch){e->flags.seed, &conditions[i]});
    }
    show_progress("Targets", 1, 1);
    if (count)
        printf("%zu runs took %.2f s.\n", count * (size_t)e->runs, seconds_now() - start);
}

static experiment read_request(int argc, char **argv) {
    experiment e = {
        .runs = 20, .sweep_step = 10, .condition_count = 3, .conditions = {{1000}, {1100}, {1200}}};
    uint64_t target = 0;
    const flag flags[] = {
        {"runs", "N", "runs for each target (default 20, as in the paper)", .count = &e.runs,
         .least = 2, .most = 10000},
        {"sweep-step", "N", "between the sweep's targets, 1000 to 1300; 0 is no sweep (default 10)",
         .count = &e.sweep_step, .most = SWEEP_LAST - SWEEP_FIRST},
        {"target", "N", "run this target alone, with no sweep", .count = &target, .least = 1,
         .most = 1e6},
    };
    e.flags = parse_flags(
        argc, argv, "A robot whose target for grooming is out of reach grooms until it starves.",
        flags, COUNT_OF(flags));
    if (target) {
        e.conditions[0].target = target;
        e.condition_count = 1;
    } else if (e.sweep_step) {
        e.sweep_count = 1 + (SWEEP_LAST - SWEEP_FIRST) / e.sweep_step;
    }
    e.sweep = allocate(e.sweep_count, sizeof *e.sweep);
    for (size_t i = 0; i < e.sweep_count; i++)
        e.sweep[i].target = SWEEP_FIRST + i * e.sweep_step;
    return e;
}

int main(int argc, char **argv) {
    experiment e = read_request(argc, argv);
    make_results_folder(e.flags.out);
    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &pool, &error), &error);
    run_all(&e, pool, e.conditions, e.condition_count);
    run_all(&e, pool, e.sweep, e.sweep_count);
    abot_pool_destroy(pool);
    report(&e);

    for (size_t i = 0; i < e.condition_count; i++)
        free(e.conditions[i].runs);
    for (size_t i = 0; i < e.sweep_count; i++)
        free(e.sweep[i].runs);
    free(e.sweep);
    return 0;
}
