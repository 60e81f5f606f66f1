/* A hexapod notices its own damage, and heals. controller.c is the heart of it. */
#include "self_healing/self_healing.h"

#include "common/damage.h"
#include "common/gait_map.h"
#include "common/gait_rehearsal.h"
#include "common/program.h"
#include "common/results.h"
#include "common/steady_gaits.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const controls[] = {"tripod", "ranked", NULL};
enum {
    TRIPOD,
    RANKED
};

#define RANKED_TRIALS 12 /* which end within the minute that the score allows */

typedef struct request {
    common_flags common;
    uint64_t evaluations, hypotheses, seeds; /* 0: not given */
    const char *map, *save_map, *first, *second, *only, *control;
    double hours;
    bool paper, study;
} request;

static request read_request(int argc, char **argv) {
    request r = {0};
    const flag flags[] = {
        {"first", "KIND", "lost (default), shortened, unpowered, stuck, repaired, or intact",
         .text = &r.first},
        {"second", "KIND", "what happens later to another leg (default shortened)",
         .text = &r.second},
        {"evaluations", "N", "gaits to simulate for the map (default 3e6)", .count = &r.evaluations,
         .least = 1000, .most = 1e12},
        {"map", "FILE", "read the map instead of building it", .text = &r.map},
        {"save-map", "FILE", "save the map as a snapshot", .text = &r.save_map},
        {"hypotheses", "N", "damaged robots to rehearse on (default 244)", .count = &r.hypotheses,
         .least = 2, .most = ABOT_REHEARSAL_MAX_HYPOTHESES},
        {"paper", NULL, "prepare for no damage, and recover as the paper does", .is_set = &r.paper},
        {"control", "KIND", "tripod (never change gait) or ranked (try gaits in a fixed order)",
         .text = &r.control},
        {"study", NULL, "live many lives with each kind of damage, and with none",
         .is_set = &r.study},
        {"seeds", "N", "lives for each row of --study (default 20)", .count = &r.seeds, .least = 1,
         .most = 1000},
        {"only", "ROWS", "of --study, such as lost,lost+lost,healthy (default all)",
         .text = &r.only},
        {"hours", "H", "that --study watches healthy robots for (default 5)", .number = &r.hours,
         .least = 0.01, .most = 1000},
    };
    r.common = parse_flags(argc, argv,
                           "A hexapod walks in one continuous run. Its legs break; it notices, "
                           "finds a new gait, and walks on.",
                           flags, COUNT_OF(flags));
    if (r.map && r.evaluations)
        fail("--map reads a map, but --evaluations is for building one");
    if (r.paper && r.hypotheses)
        fail("--hypotheses is for the rehearsal, which --paper leaves out");
    if (r.study && (r.first || r.second))
        fail("--first and --second are for one life; --study tries every kind");
    if (!r.study && (r.seeds || r.hours > 0 || r.only))
        fail("--seeds, --hours and --only go with --study");
    return r;
}

static fate read_fate(const request *r) {
    int first = r->first ? parse_choice("--first", r->first, leg_states) : ABOT_LEG_LOST;
    int second = r->second ? parse_choice("--second", r->second, leg_states) : ABOT_LEG_SHORTENED;
    if (!first && r->second && second)
        fail("--second needs a first break, but --first is intact");
    return draw_fate(r->common.seed, (abot_leg_state)first, (abot_leg_state)second);
}

/* A third of the effort goes into the intact robot, and the rest into 12 that lack legs. */
static abot_map *build_map(const request *r, abot_pool *pool) {
    uint64_t evaluations = r->evaluations ? r->evaluations : 3000000;
    printf("Before it sets out, a fast simulator tries %" PRIu64 " gaits.\n", evaluations);
    fflush(stdout);
    abot_hexapod *simulator;
    abot_error error;
    check(abot_hexapod_create(NULL, &simulator, &error), &error);
    abot_map *intact =
        build_gait_map((gait_search){.simulator = simulator,
                                     .evaluations = r->paper ? evaluations : evaluations / 3,
                                     .seed = r->common.seed,
                                     .tournaments = true,
                                     .mirrors = true,
                                     .pool = pool});
    abot_hexapod_destroy(simulator);
    if (r->paper)
        return intact;
    abot_map *map = add_gaits_for_lost_legs(intact, evaluations / 18, r->common.seed, pool);
    abot_map_destroy(intact);
    return map;
}

static abot_rehearsal *rehearse(const request *r, const abot_map *map, abot_pool *pool) {
    uint32_t hypotheses = r->hypotheses ? (uint32_t)r->hypotheses : usual_hypotheses(true);
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_map_get_rows(map, &rows, &error), &error);
    printf("It rehearses the %u gaits of its map on %u damaged robots.\n", rows.count, hypotheses);
    fflush(stdout);
    return rehearse_gaits(map, hypotheses, true, r->common.seed, pool);
}

/* Each gait's mean over the rehearsal, with a fall as 0. */
static double *rank_gaits(const abot_rehearsal *rehearsal, uint32_t *count) {
    abot_rehearsal_table table = {.struct_size = sizeof table};
    abot_error error;
    check(abot_rehearsal_get_table(rehearsal, &table, &error), &error);
    double *means = allocate(*count = table.row_count, sizeof *means);
    for (size_t i = 0; i < (size_t)table.hypothesis_count * table.row_count; i++)
        if (!table.fell || !table.fell[i])
            means[i % table.row_count] += (double)table.scores[i] / table.hypothesis_count;
    return means;
}

int main(int argc, char **argv) {
    request r = read_request(argc, argv);
    fate plan = read_fate(&r);
    uint32_t rows = parse_rows(r.only);
    int kind = r.control ? parse_choice("--control", r.control, controls) : -1;
    make_results_folder(r.common.out);
    if (r.save_map)
        check_can_write(r.save_map);

    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)r.common.threads, &pool, &error), &error);
    abot_map *map = r.map ? read_gait_map(r.map, NULL) : build_map(&r, pool);
    if (r.save_map)
        check(abot_map_save_file(map, r.save_map, &error), &error);
    abot_rehearsal *rehearsal = r.paper || kind == TRIPOD ? NULL : rehearse(&r, map, pool);
    knowledge known = {map, recovery_options(kind == RANKED ? NULL : rehearsal), kind == TRIPOD};
    double *ranks = NULL;
    if (kind == RANKED) {
        if (rehearsal)
            known.search.prior = ranks = rank_gaits(rehearsal, &known.search.prior_count);
        known.search.length_scale = 1e-9; /* so that no trial says anything of another gait */
        known.search.stop_ratio = 0;
        known.search.max_trials = RANKED_TRIALS;
    }

    if (r.study) {
        study(&known, r.common, r.seeds ? r.seeds : 20, r.hours > 0 ? r.hours : 5, rows, pool);
    } else {
        puts("Now it walks in MuJoCo, in one run, and nobody picks it up.\n");
        fflush(stdout);
        life lived = live(plan, &known, r.common.out);
        tell_story(&lived, &known, r.common.out);
        life_destroy(&lived);
    }
    free(ranks);
    abot_rehearsal_destroy(rehearsal);
    abot_map_destroy(map);
    abot_pool_destroy(pool);
    return 0;
}
