/* A hexapod gets a map of gaits, is damaged, and walks again. recover.c is the heart of it. */
#include "hexapod/hexapod.h"

#include "common/damage.h"
#include "common/gait_map.h"
#include "common/gait_rehearsal.h"
#include "common/program.h"
#include "common/results.h"
#include "common/steady_gaits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In the order of damage_set. */
static const char *const damage_sets[] = {"lost", "two-lost", "all", NULL};

typedef struct request {
    uint64_t evaluations, damaged_evaluations, hypotheses, seeds; /* 0: not given */
    const char *map, *layout, *save_map, *damage, *damages, *conditions;
    double slope;
    bool paper_search, rehearse, study, map_only;
} request;

static common_flags read_request(int argc, char **argv, request *r) {
    const flag flags[] = {
        {"evaluations", "N", "gaits to simulate for the map (default 2e6; the paper's is 4e7)",
         .count = &r->evaluations, .least = 1, .most = 1e12},
        {"paper-search", NULL, "build it as the paper does, with no tournaments or mirror images",
         .is_set = &r->paper_search},
        {"map", "FILE", "read the map instead of building it", .text = &r->map},
        {"layout", "NAME", "of --map: " GAIT_MAP_LAYOUTS, .text = &r->layout},
        {"damaged-evaluations", "N",
         "add gaits from searches of this size with legs lost (try 2e5)",
         .count = &r->damaged_evaluations, .least = 1, .most = 1e12},
        {"save-map", "FILE", "save the map as a snapshot", .text = &r->save_map},
        {"map-only", NULL, "stop once there is a map", .is_set = &r->map_only},
        {"damage", "LIST", DAMAGE_HELP " (default lost:1)", .text = &r->damage},
        {"slope", "DEGREES", "of the ground after the damage; uphill is positive (default 0)",
         .number = &r->slope, .least = -45, .most = 45},
        {"rehearse", NULL,
         "rehearse the map under many damages, and recover with that as the prior",
         .is_set = &r->rehearse},
        {"hypotheses", "N", "damaged robots to rehearse on; 64 has each damage (default 188)",
         .count = &r->hypotheses, .least = 2, .most = ABOT_REHEARSAL_MAX_HYPOTHESES},
        {"study", NULL, "compare recovery, rehearsed and not, with baselines over many damages",
         .is_set = &r->study},
        {"damages", "SET",
         "of --study: lost (each leg, the default), two-lost (each pair) or all (five kinds)",
         .text = &r->damages},
        {"conditions", "LIST", "of --study, such as top17,recovery,rehearsed (default all)",
         .text = &r->conditions},
        {"seeds", "N", "of noise for each damage of --study (default 20)", .count = &r->seeds,
         .least = 1, .most = MOST_SEEDS},
    };
    common_flags common = parse_flags(argc, argv,
                                      "Builds a map of gaits in a fast simulator, damages a "
                                      "hexapod, and finds a gait that works.",
                                      flags, COUNT_OF(flags));
    if (r->map && (r->evaluations || r->paper_search))
        fail("--map reads a map, but --evaluations and --paper-search are for building one");
    if (r->layout && !r->map)
        fail("--layout describes the file given to --map");
    if (r->damages && !r->study)
        fail("--damages goes with --study; for one recovery, use --damage");
    if ((r->conditions || r->seeds) && !r->study)
        fail("--conditions and --seeds go with --study");
    if (r->damage && r->study)
        fail("--damage is for one recovery; with --study, use --damages");
    if (r->map_only && (r->study || r->rehearse))
        fail("--map-only would stop before --%s: choose one", r->study ? "study" : "rehearse");
    if (r->hypotheses && !r->study && !r->rehearse)
        fail("--hypotheses goes with --rehearse or --study");
    return common;
}

static study_plan read_plan(const request *r) {
    study_plan plan = {.seeds = r->seeds ? r->seeds : MOST_SEEDS};
    if (r->damages)
        plan.set = (damage_set)parse_choice("--damages", r->damages, damage_sets);
    /* Random gaits never repeat, so over all damages they would outlast the rest together. */
    uint32_t chosen = plan.set == ALL_DAMAGES ? ~(1u << RANDOM) : ~0u;
    if (r->conditions)
        chosen = parse_choices("a condition", r->conditions, condition_names);
    for (condition which = TRIPOD; which < CONDITIONS; which++)
        plan.compares[which] = chosen >> which & 1;
    return plan;
}

static abot_map *build_map(const experiment *e, const request *r) {
    uint64_t evaluations = r->evaluations ? r->evaluations : 2000000;
    printf("Mapping the intact robot: %" PRIu64 " gaits in the fast simulator (%s, %u thread%s).\n",
           evaluations, abot_isa_name(abot_isa_best()), abot_pool_threads(e->pool),
           abot_pool_threads(e->pool) == 1 ? "" : "s");
    fflush(stdout);
    abot_hexapod *simulator;
    abot_error error;
    check(abot_hexapod_create(NULL, &simulator, &error), &error);
    FILE *log = open_results(e->flags.out, "mapping.csv", GAIT_MAP_LOG_HEADER);
    double start = seconds_now();
    abot_map *map = build_gait_map((gait_search){.simulator = simulator,
                                                 .evaluations = evaluations,
                                                 .seed = e->flags.seed,
                                                 .tournaments = !r->paper_search,
                                                 .mirrors = !r->paper_search,
                                                 .pool = e->pool,
                                                 .log = log});
    printf("That took %.1f s.\n", seconds_now() - start);
    close_results(log);
    abot_hexapod_destroy(simulator);
    return map;
}

static void extend_map(experiment *e, uint64_t evaluations) {
    printf("Searching for gaits without each leg, and without each pair.\n");
    fflush(stdout);
    abot_map *larger = add_gaits_for_lost_legs(e->map, evaluations, e->flags.seed, e->pool);
    abot_map_destroy(e->map);
    e->map = larger;
}

/* What can be said before deployment: how recovery would go if each hypothesis came true. */
static void show_forecast(const experiment *e, uint32_t hypotheses) {
    abot_recovery_options options = recovery_options(e->rehearsal);
    abot_recovery *recovery;
    abot_error error;
    check(abot_recovery_create(e->map, &options, &recovery, &error), &error);
    double *trials = allocate(hypotheses, sizeof *trials);
    for (uint32_t h = 0; h < hypotheses; h++) {
        abot_forecast forecast = {.struct_size = sizeof forecast};
        check(abot_recovery_forecast(recovery, h, &forecast, &error), &error);
        trials[h] = forecast.trials;
    }
    double median = quantile(trials, hypotheses, 0.5);
    printf(
        "Forecast: recovery will take %g trials in the median, and %.0f or fewer 9 times in 10.\n",
        median, ceil(quantile(trials, hypotheses, 0.9)));
    write_summary(e->summary, "forecast", "median_trials_to_stop", median);
    free(trials);
    abot_recovery_destroy(recovery);
}

static void rehearse(experiment *e, uint32_t hypotheses) {
    printf("Rehearsing them on %u damaged robots in the fast simulator.\n", hypotheses);
    fflush(stdout);
    e->rehearsal = rehearse_gaits(e->map, hypotheses, false, e->flags.seed, e->pool);
    show_forecast(e, hypotheses);
}

static void describe_map(const experiment *e) {
    if (e->rows.count == 0)
        fail("the map has no gaits");
    double sum = 0, best = -INFINITY;
    for (size_t row = 0; row < e->rows.count; row++) {
        sum += e->rows.scores[row];
        best = fmax(best, e->rows.scores[row]);
    }
    double mean_speed = speed_of(e, sum / e->rows.count), best_speed = speed_of(e, best);
    printf("Map: %u gaits, mean %.3f and best %.3f m/s (the paper: about 13000, 0.22 and 0.40).\n",
           e->rows.count, mean_speed, best_speed);
    write_summary(e->summary, "map", "elites", e->rows.count);
    write_summary(e->summary, "map", "mean_speed", mean_speed);
    write_summary(e->summary, "map", "best_speed", best_speed);
}

int main(int argc, char **argv) {
    request r = {0};
    experiment e = {.flags = read_request(argc, argv, &r), .rows.struct_size = sizeof e.rows};
    abot_hexapod_options_init(&e.robot, sizeof e.robot);
    e.robot.slope = r.slope / 180 * M_PI;
    const char *damage = r.damage ? r.damage : "lost:1";
    if (!r.study)
        parse_damage(damage, e.robot.legs);
    study_plan plan = read_plan(&r);

    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    make_results_folder(e.flags.out);
    if (r.save_map)
        check_can_write(r.save_map);
    e.map = r.map ? read_gait_map(r.map, r.layout) : build_map(&e, &r);
    if (r.damaged_evaluations)
        extend_map(&e, r.damaged_evaluations);
    check(abot_map_get_rows(e.map, &e.rows, &error), &error);
    if (r.save_map)
        check(abot_map_save_file(e.map, r.save_map, &error), &error);

    e.summary = open_summary(e.flags.out);
    describe_map(&e);
    if (r.rehearse || (r.study && (plan.compares[REHEARSED] || plan.compares[REHEARSED_CAUTIOUS])))
        rehearse(&e, r.hypotheses ? (uint32_t)r.hypotheses : usual_hypotheses(false));
    if (!r.map_only)
        printf("\nThe robot is %s.\n", robot_description);
    if (r.study) {
        double intact = best_intact_speed(e.map);
        printf("Intact, the fastest of the map's best gaits makes %.3f m/s.\n", intact);
        write_summary(e.summary, "intact_best", "speed", intact);
        study(&e, plan);
    } else if (!r.map_only) {
        printf("Damage, of which it is told nothing: %s.\n", damage);
        recover(&e);
    }
    close_results(e.summary);
    abot_rehearsal_destroy(e.rehearsal);
    abot_map_destroy(e.map);
    abot_pool_destroy(e.pool);
    return 0;
}
