#include "support/samples.h"
#include "support/subjects.h"

enum {
    EMITTERS = 3,
    KINDS = ABOT_EMITTER_REEVALUATE + 1,
    CENTROIDS = 3,
    MOST_NUMBERS = 256 /* in a batch that is worth the time */
};

static void *make_elites(const void *borrowed) {
    (void)borrowed;
    uint32_t first_kind = any_below(KINDS);
    abot_emitter emitters[EMITTERS];
    for (int i = 0; i < EMITTERS; i++) {
        CALL_PLAIN(abot_emitter_init, &emitters[i], sizeof *emitters);
        emitters[i].kind = wild((int32_t)(first_kind + (uint32_t)i) % KINDS);
        emitters[i].batch_size = 2 + 2 * any_below(2);
        emitters[i].separable = any_below(2);
        emitters[i].patience = any_below(3);
        SPOIL_FIELDS(emitters[i], batch_size, padding);
        SPOIL_FIELDS(emitters[i], rate, line_sigma);
        SPOIL_FIELDS(emitters[i], separable, patience);
    }
    double bounds[] = {-1, 0, 1, 10, 0, 4}, start[] = {0, 5};
    SPOIL(bounds, 6);
    SPOIL(start, 2);
    abot_space space = {sizeof space,
                        2,
                        1,
                        0,
                        bounds,
                        bounds + 2,
                        bounds + 4,
                        bounds + 5,
                        &(uint32_t){wild(8U)},
                        .extra_count = wild(1U) % 2,
                        .extra_names = (const char *[]){wild(&*"energy")}};
    abot_elites_options o;
    CALL_PLAIN(abot_elites_options_init, &o, sizeof o);
    o.emitters = wild(emitters);
    o.emitter_count = EMITTERS;
    o.emitter_stride = sizeof *emitters;
    o.start = start;
    o.start_count = wild(2U);
    o.initial_samples = 4;
    SPOIL_FIELDS(o, seed, initial_samples);
    o.qd_offset = wild(0.0);
    o.isa = wild(o.isa);
    SPOIL_FIELDS(o, learning_rate, threshold_min);
    double centroids[CENTROIDS] = {0.5, 2, 3};
    SPOIL(centroids, CENTROIDS);
    if (any_below(2)) {
        space.bins = NULL;
        o.centroids = any_below(4) ? centroids : NULL;
        o.centroid_count = wild((uint32_t)CENTROIDS) % (CENTROIDS + 1);
    }
    abot_elites *elites = NULL;
    CALL_ALLOCATING(abot_elites_create, wild(&space), wild(&o), wild(&elites));
    return elites;
}

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)context, (void)worker;
    for (size_t i = 0; i < (size_t)part->count * part->parameter_count; i++)
        assert_finite(part->parameters[i]);
    for (size_t i = 0; i < part->count; i++)
        scores[i] = wild((double)any_below(100));
    for (size_t i = 0; i < (size_t)part->count * part->descriptor_count; i++)
        descriptors[i] = wild(any_below(100) / 25.0);
    for (size_t i = 0; part->extras && i < (size_t)part->count * part->extra_count; i++)
        part->extras[i] = wild((double)any_below(100));
    return 0;
}

static int sometimes_cancel(void *context, const abot_elites *elites) {
    (void)context, (void)elites;
    return any_below(4) == 0;
}

/* A run that fails keeps the batches that it has told, so nothing is watched. */
static void run(abot_elites *elites, uint64_t evaluations) {
    abot_elites_run_options o;
    CALL_PLAIN(abot_elites_run_options_init, &o, sizeof o);
    o.part_size = wild(4U);
    o.evaluations = evaluations;
    o.evaluate = evaluate;
    o.progress = sometimes_cancel;
    const void *watched = conditions.watched;
    conditions.watched = NULL;
    CALL_ALLOCATING(abot_elites_run, wild(elites), wild(&o));
    conditions.watched = watched;
}

static void drive_elites(void *elites, const void *borrowed) {
    (void)borrowed;
    /* The search reads the batch here until it is told, which may be after this returns. */
    static _Thread_local double parameters[MOST_NUMBERS];
    abot_batch batch = {sizeof batch};
    for (int i = 0; i < 3; i++) {
        double scores[MOST_NUMBERS], descriptors[MOST_NUMBERS], extras[MOST_NUMBERS];
        CALL(abot_elites_ask, wild(elites), wild(&SIZED(abot_batch)));
        if (!CALL(abot_elites_ask, elites, &batch) ||
            (size_t)batch.count * (batch.descriptor_count + batch.extra_count) > MOST_NUMBERS)
            return;
        size_t length = (size_t)batch.count * batch.parameter_count;
        if (length > MOST_NUMBERS)
            return;
        bool is_lent = i == 1 && CALL(abot_elites_ask_into, wild(elites), wild(parameters),
                                      wild_length(length), wild(&SIZED(abot_batch)));
        if (is_lent)
            batch.parameters = parameters;
        batch.extras = extras;
        evaluate(NULL, &batch, 0, scores, descriptors);
        if (i < 2)
            CALL_ALLOCATING(abot_elites_tell_with_extras, wild(elites), wild(batch.first),
                            wild(scores), wild(descriptors), wild(extras),
                            wild_length(batch.count));
        else
            CALL_ALLOCATING(abot_elites_tell, wild(elites), wild(batch.first), wild(scores),
                            wild(descriptors), wild_length(batch.count));
    }
    run(elites, batch.first + 2 * (uint64_t)batch.count);
    abot_map *map = sample_map();
    CALL_ALLOCATING(abot_elites_add, wild(elites), wild(map));
    abot_map_destroy(map);
    CALL(abot_elites_ask, elites, &batch);
}

static void look_at_elites(const void *elites, const void *borrowed) {
    (void)borrowed;
    abot_elites_stats stats = SIZED(abot_elites_stats);
    CALL(abot_elites_get_stats, wild(elites), wild(&stats));
    assert_finite(stats.qd_score);
    assert_within(stats.coverage, 0, 1);
    CALL(abot_elites_get_space, wild(elites), wild(&SIZED(abot_space)));
    CALL(abot_elites_get_options, wild(elites), wild(&SIZED(abot_elites_options)));
    abot_map *map = NULL;
    CALL_ALLOCATING(abot_elites_to_map, wild(elites), wild(&map));
    abot_map_destroy(map);
}

DEFINE_SNAPSHOTS(elites, ALONE, NULL)
const subject elites_subject = {"elites",
                                .make = make_elites,
                                .drive = drive_elites,
                                .look = look_at_elites,
                                .destroy = destroy_elites,
                                .snapshots = &elites_snapshots};
