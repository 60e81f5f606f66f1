/* Sharing replicas among threads, and gathering the learners' scores in a fixed order. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"

#include <stdlib.h>

/* Replicas go through in batches, so that memory does not grow with their number. */
typedef struct batch {
    const experiment *e;
    uint64_t first;
    size_t count, learner_count;
    replica *replicas;
    size_t *learners; /* their places in `replicas` */
    double *scores;
} batch;

/* A replica's runs after the fault: one of each kind, for each condition. */
static size_t recoveries(const experiment *e) {
    return ROBOT_KINDS * e->condition_count;
}

static double *healthy_scores(const batch *b, size_t place) {
    return b->scores + place * (1 + recoveries(b->e)) * exploitations(b->e);
}

static double *faulty_scores(const batch *b, size_t place, size_t run) {
    return healthy_scores(b, place) + (1 + run) * exploitations(b->e);
}

static void learn_one(void *context, size_t place, uint32_t worker) {
    (void)worker;
    batch *b = context;
    b->replicas[place] = learn(b->e, b->first + place, healthy_scores(b, place), NULL);
}

static void recover_one(void *context, size_t index, uint32_t worker) {
    batch *b = context;
    size_t count = b->e->condition_count, place = b->learners[index / count], c = index % count;
    if (worker == 0)
        show_progress("Replicas",
                      (double)b->first +
                          (double)(b->count * index) / (double)(b->learner_count * count),
                      (double)b->e->replicas);
    recover(b->e, &b->replicas[place], &b->e->conditions[c],
            faulty_scores(b, place, ROBOT_KINDS * c), NULL);
}

/* Welford's method. */
static void add_to_tally(tally *t, double value) {
    double deviation = value - t->mean;
    t->mean += deviation / ++t->count;
    t->squares += deviation * (value - t->mean);
}

static void add_to_curve(curve *c, const double *scores, size_t count) {
    if (!c->epochs)
        c->epochs = allocate(count, sizeof *c->epochs);
    for (size_t i = 0; i < count; i++)
        add_to_tally(&c->epochs[i], scores[i]);
    double early = 0, final = 0;
    for (size_t i = 0; i < WINDOW; i++) {
        early += scores[i];
        final += scores[count - 1 - i];
    }
    add_to_tally(&c->early, early / WINDOW);
    add_to_tally(&c->final, final / WINDOW);
}

static void run_batch(batch *b, abot_pool *pool, findings *found) {
    const experiment *e = b->e;
    abot_pool_run(pool, b->count, learn_one, b);
    b->learner_count = 0;
    for (size_t place = 0; place < b->count; place++) {
        if (b->replicas[place].mean_score > e->task->learner_score)
            b->learners[b->learner_count++] = place;
        found->good_count += b->replicas[place].mean_score > good_score(e->task);
    }
    abot_pool_run(pool, b->learner_count * e->condition_count, recover_one, b);

    for (size_t i = 0; i < b->learner_count; i++) {
        size_t place = b->learners[i];
        add_to_curve(&found->healthy, healthy_scores(b, place), exploitations(e));
        for (size_t run = 0; run < recoveries(e); run++)
            add_to_curve(&found->faulty[run / ROBOT_KINDS][run % ROBOT_KINDS],
                         faulty_scores(b, place, run), exploitations(e));
        if (found->traced_count < TRACED)
            found->first_learners[found->traced_count++] = b->replicas[place].number;
    }
    for (size_t place = 0; place < b->count; place++)
        destroy_replica(&b->replicas[place]);
}

void study(const experiment *e, findings *found) {
    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)e->flags.threads, &pool, &error), &error);
    size_t capacity = 32 * (size_t)e->flags.threads;
    batch b = {.e = e,
               .replicas = allocate(capacity, sizeof *b.replicas),
               .learners = allocate(capacity, sizeof *b.learners),
               .scores =
                   allocate(capacity * (1 + recoveries(e)), exploitations(e) * sizeof *b.scores)};
    *found = (findings){0};
    for (; b.first < e->replicas; b.first += b.count) {
        show_progress("Replicas", (double)b.first, (double)e->replicas);
        b.count = e->replicas - b.first < capacity ? (size_t)(e->replicas - b.first) : capacity;
        run_batch(&b, pool, found);
    }
    show_progress("Replicas", 1, 1);
    free(b.replicas);
    free(b.learners);
    free(b.scores);
    abot_pool_destroy(pool);
}

void destroy_findings(const experiment *e, findings *found) {
    free(found->healthy.epochs);
    for (size_t run = 0; run < recoveries(e); run++)
        free(found->faulty[run / ROBOT_KINDS][run % ROBOT_KINDS].epochs);
}
