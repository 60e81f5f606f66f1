/* A hexapod gets a map of gaits, is damaged, and walks again. recover.c is the heart of it. */
#include "hexapod/hexapod.h"

#include "common/damage.h"
#include "common/gait_map.h"
#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <math.h>

static const char *const damage_sets[] = {"lost", "two-lost", NULL};

typedef struct request {
    uint64_t evaluations; /* 0: not given */
    const char *map, *layout, *save_map, *damage, *damages;
    double slope;
    bool paper_search, study, map_only;
} request;

static common_flags read_request(int argc, char **argv, request *r) {
    const flag flags[] = {
        {"evaluations", "N", "gaits to simulate for the map (default 2e6; the paper's is 4e7)",
         .count = &r->evaluations, .least = 1, .most = 1e12},
        {"paper-search", NULL, "build it as the paper does, with no tournaments or mirror images",
         .is_set = &r->paper_search},
        {"map", "FILE", "read the map instead of building it", .text = &r->map},
        {"layout", "NAME", "of --map: " GAIT_MAP_LAYOUTS, .text = &r->layout},
        {"save-map", "FILE", "save the map as a snapshot", .text = &r->save_map},
        {"map-only", NULL, "stop once there is a map", .is_set = &r->map_only},
        {"damage", "LIST", DAMAGE_HELP " (default lost:1)", .text = &r->damage},
        {"slope", "DEGREES", "of the ground after the damage; uphill is positive (default 0)",
         .number = &r->slope, .least = -45, .most = 45},
        {"study", NULL, "compare recovery with three baselines over many damages",
         .is_set = &r->study},
        {"damages", "SET", "of --study: lost (each leg, the default) or two-lost (each pair)",
         .text = &r->damages},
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
    if (r->damage && r->study)
        fail("--damage is for one recovery; with --study, use --damages");
    if (r->map_only && r->study)
        fail("--map-only would stop before --study: choose one");
    return common;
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
    int legs_lost = r.damages ? 1 + parse_choice("--damages", r.damages, damage_sets) : 1;

    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    make_results_folder(e.flags.out);
    if (r.save_map)
        check_can_write(r.save_map);
    e.map = r.map ? read_gait_map(r.map, r.layout) : build_map(&e, &r);
    check(abot_map_get_rows(e.map, &e.rows, &error), &error);
    if (r.save_map)
        check(abot_map_save_file(e.map, r.save_map, &error), &error);

    e.summary = open_summary(e.flags.out);
    describe_map(&e);
    if (!r.map_only)
        printf("\nThe robot is %s.\n", robot_description);
    if (r.study) {
        study(&e, legs_lost);
    } else if (!r.map_only) {
        printf("Damage, of which it is told nothing: %s.\n", damage);
        recover(&e);
    }
    close_results(e.summary);
    abot_map_destroy(e.map);
    abot_pool_destroy(e.pool);
    return 0;
}
