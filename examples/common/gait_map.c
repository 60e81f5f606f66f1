#include "common/gait_map.h"

#include "common/flags.h"
#include "common/program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    PARAMETERS = ABOT_HEXAPOD_PARAMETERS,
    PART = 16,  /* fills the widest vectors */
    BATCH = 800 /* long enough that threads seldom wait for each other */
};

typedef struct mapping {
    gait_search search;
    uint64_t batches, batches_done;
} mapping;

static uint32_t descriptor_count(const gait_search *search) {
    return search->descriptors ? search->descriptors->count : LEGS;
}

/* Walks up to PART gaits. One that falls scores NaN, which keeps it out of the map. */
static void walk_part(const gait_search *search, const double *gaits, size_t count, double *scores,
                      double *descriptors) {
    const gait_descriptors *other = search->descriptors;
    abot_walk walks[PART];
    abot_walk_details details[PART];
    abot_error error;
    check(other ? abot_hexapod_measure(search->simulator, gaits, count, walks, sizeof *walks,
                                       details, sizeof *details, &error)
                : abot_hexapod_walk(search->simulator, gaits, count, walks, sizeof *walks, &error),
          &error);
    for (size_t i = 0; i < count; i++) {
        scores[i] = walks[i].fell ? NAN : walks[i].distance;
        if (other)
            other->describe(other->context, &walks[i], &details[i], descriptors + i * other->count);
        else
            memcpy(descriptors + i * LEGS, walks[i].duty, sizeof walks[i].duty);
    }
}

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)worker;
    const mapping *m = context;
    walk_part(&m->search, part->parameters, part->count, scores, descriptors);
    return 0;
}

static int report(void *context, const abot_elites *elites) {
    mapping *m = context;
    abot_elites_stats stats = {.struct_size = sizeof stats};
    abot_error error;
    check(abot_elites_get_stats(elites, &stats, &error), &error);
    uint64_t percent_before = 100 * m->batches_done++ / m->batches;
    if (100 * m->batches_done / m->batches == percent_before)
        return 0;
    show_progress("Mapping", (double)m->batches_done, (double)m->batches);
    if (m->search.log)
        fprintf(m->search.log, "%s%" PRIu64 ",%" PRIu32 ",%g,%g,%g,%g\n",
                m->search.log_prefix ? m->search.log_prefix : "", stats.evaluations, stats.elites,
                stats.coverage, stats.mean_score, stats.best_score, stats.qd_score);
    return 0;
}

static abot_elites *create_search(const gait_search *search) {
    static const char *const duty_names[LEGS] = {"duty_0", "duty_1", "duty_2",
                                                 "duty_3", "duty_4", "duty_5"};
    double zeros[PARAMETERS] = {0}, ones[PARAMETERS], lower[LEGS], upper[LEGS];
    uint32_t bins[LEGS];
    for (size_t i = 0; i < PARAMETERS; i++)
        ones[i] = 1;
    /* The paper's cell is round(4 * duty): five cells, centred on 0, 0.25, ... 1. */
    for (size_t i = 0; i < LEGS; i++) {
        bins[i] = search->descriptors ? search->descriptors->bins : 5;
        lower[i] = -0.5 / (bins[i] - 1);
        upper[i] = 1 - lower[i];
    }
    abot_space space = {.struct_size = sizeof space,
                        .parameter_count = PARAMETERS,
                        .descriptor_count = descriptor_count(search),
                        .parameter_lower = zeros,
                        .parameter_upper = ones,
                        .descriptor_lower = lower,
                        .descriptor_upper = upper,
                        .bins = bins,
                        .descriptor_names = search->descriptors ? NULL : duty_names,
                        .score_name = "metres in 5 s"};

    /* One emitter spreads over the grid; the other works on the fast gaits, which recovery tries.
     */
    abot_emitter emitters[2];
    for (size_t i = 0; i < 2; i++) {
        abot_emitter_init(&emitters[i], sizeof *emitters);
        emitters[i].kind = ABOT_EMITTER_DISCRETE;
        emitters[i].levels = 21;
        emitters[i].rate = 0.05;
        emitters[i].batch_size = BATCH / 2;
    }
    emitters[1].tournament = search->tournaments ? 8 : 1;

    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.seed = search->seed;
    if (search->random_sampling)
        options.initial_samples = UINT64_MAX;
    options.emitters = emitters;
    options.emitter_count = 2;
    options.emitter_stride = sizeof *emitters;

    abot_elites *elites;
    abot_error error;
    check(abot_elites_create(&space, &options, &elites, &error), &error);
    return elites;
}

/* Leg i becomes leg 5 - i. The swing joints all turn the same way, so that wave is inverted. */
void mirror_gait(const double *gait, double *image) {
    for (size_t leg = 0; leg < LEGS; leg++) {
        double *other = memcpy(image + 6 * (LEGS - 1 - leg), gait + 6 * leg, 6 * sizeof *gait);
        long phase = lround(20 * other[1]), duty = lround(20 * other[2]);
        other[1] = (double)((phase - duty + 20) % 20) / 20;
        other[2] = (double)(20 - duty) / 20;
    }
}

/* Walks the mirror images of a map's gaits, and offers those that do not fall. */
static void offer_mirror_images(abot_elites *elites, const gait_search *search,
                                const abot_map *map) {
    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_elites_get_space(elites, &space, &error), &error);
    check(abot_map_get_rows(map, &rows, &error), &error);

    size_t count = rows.count, width = space.descriptor_count, kept = 0;
    double *gaits = allocate(count, PARAMETERS * sizeof *gaits);
    double *descriptors = allocate(count, width * sizeof *descriptors);
    double *scores = allocate(count, sizeof *scores);
    for (size_t row = 0; row < count; row++)
        mirror_gait(rows.parameters + row * PARAMETERS, gaits + row * PARAMETERS);
    for (size_t row = 0; row < count; row += PART)
        walk_part(search, gaits + row * PARAMETERS, count - row < PART ? count - row : PART,
                  scores + row, descriptors + row * width);
    for (size_t row = 0; row < count; row++) {
        if (isnan(scores[row]))
            continue;
        memmove(gaits + kept * PARAMETERS, gaits + row * PARAMETERS, PARAMETERS * sizeof *gaits);
        memmove(descriptors + kept * width, descriptors + row * width, width * sizeof *descriptors);
        scores[kept++] = scores[row];
    }

    rows = (abot_rows){sizeof rows, (uint32_t)kept, gaits, descriptors, scores};
    abot_map *walked;
    check(abot_map_view(&space, &rows, &walked, &error), &error);
    check(abot_elites_add(elites, walked, &error), &error);
    abot_map_destroy(walked);
    free(gaits);
    free(descriptors);
    free(scores);
}

abot_map *build_gait_map(gait_search search) {
    mapping m = {.search = search, .batches = (search.evaluations + BATCH - 1) / BATCH};
    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.evaluations = search.evaluations;
    run.part_size = PART;
    run.evaluate = evaluate;
    run.progress = report;
    run.context = &m;
    run.pool = search.pool;

    abot_elites *elites = create_search(&search);
    abot_map *map;
    abot_error error;
    check(abot_elites_run(elites, &run, &error), &error);
    /* A search tends to find a good family of gaits in one handedness only, which serves for the
     * loss of a left leg or a right one. The other family costs next to nothing. */
    if (search.mirrors) {
        check(abot_elites_to_map(elites, &map, &error), &error);
        offer_mirror_images(elites, &search, map);
        abot_map_destroy(map);
    }
    check(abot_elites_to_map(elites, &map, &error), &error);
    abot_elites_destroy(elites);
    return map;
}

void choose_fastest(const abot_rows *map, uint32_t *rows, uint32_t count) {
    for (uint32_t row = 0, kept = 0; row < map->count; row++) {
        uint32_t place = kept;
        while (place > 0 && map->scores[rows[place - 1]] < map->scores[row])
            place--;
        if (place == count)
            continue;
        kept += kept < count;
        memmove(rows + place + 1, rows + place, (kept - place - 1) * sizeof *rows);
        rows[place] = row;
    }
}

static void check_shares(const char *path, const char *what, const double *values, size_t rows,
                         size_t width) {
    for (size_t i = 0; i < rows * width; i++)
        if (values[i] < 0 || values[i] > 1)
            fail("%s: row %zu has the %s %g, outside 0 to 1: is the layout right?", path,
                 i / width + 1, what, values[i]);
}

abot_map *read_gait_map(const char *path, const char *layout) {
    /* In the order of abot_layout, which counts from 1. */
    static const char *const layouts[] = {"snapshot",     "nature", "sferes2",
                                          "pymap-elites", "pyite",  NULL};
    int text_layout = layout ? parse_choice("--layout", layout, layouts) : 0;
    abot_map *map;
    abot_error error;
    abot_status status =
        text_layout ? abot_map_read_text(path, (abot_layout)text_layout, LEGS, &map, &error)
                    : abot_map_load_file(path, &map, &error);
    char message[1024];
    if (status == ABOT_ERROR_FORMAT && !layout)
        fail("%s (a text file needs --layout)", abot_error_format(&error, message, sizeof message));
    check(status, &error);

    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {.struct_size = sizeof rows};
    check(abot_map_get_space(map, &space, &error), &error);
    check(abot_map_get_rows(map, &rows, &error), &error);
    if (space.parameter_count != PARAMETERS)
        fail("%s has %u parameters a row, but a gait has %d: is the layout right?", path,
             space.parameter_count, PARAMETERS);
    /* Two layouts can have as many columns, but the wrong one puts distances among the duties. */
    if (text_layout)
        check_shares(path, "duty factor", rows.descriptors, rows.count, LEGS);
    check_shares(path, "parameter", rows.parameters, rows.count, PARAMETERS);
    return map;
}
