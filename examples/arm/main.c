/* An arm gets a map of poses, is damaged, and reaches its target again. searches.c is the heart. */
#include "arm/arm.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <limits.h>

static abot_map *read_map(const char *path) {
    abot_map *map;
    abot_space space = {.struct_size = sizeof space};
    abot_error error;
    check(abot_map_load_file(path, &map, &error), &error);
    check(abot_map_get_space(map, &space, &error), &error);
    if (space.parameter_count != JOINTS || space.descriptor_count != 2)
        fail("%s is not a map of this arm, whose rows have 8 parameters and 2 descriptors", path);
    return map;
}

static abot_map *build_map(const experiment *e, uint64_t evaluations) {
    printf("Mapping the intact arm: %" PRIu64 " poses.\n", evaluations);
    fflush(stdout);
    double start = seconds_now();
    abot_map *map = build_arm_map(e, evaluations);
    printf("That took %.1f s.\n", seconds_now() - start);
    return map;
}

static void report_map(const experiment *e) {
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_map_get_rows(e->map, &rows, &error), &error);
    printf("Map: %u cells (the paper: 11209).\n", rows.count);
    write_summary(e->summary, "map", "elites", rows.count);
    if (e->flags.out) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/arm.map", e->flags.out);
        check(abot_map_save_file(e->map, path, &error), &error);
    }
}

int main(int argc, char **argv) {
    experiment e = {.max_step = 1};
    uint64_t evaluations = 0;
    const char *map = NULL;
    bool map_only = false;
    const flag flags[] = {
        {"evaluations", "N", "poses to simulate for the map (default 2e7, as in the paper)",
         .count = &evaluations, .least = 1, .most = 1e12},
        {"map", "FILE", "read the map, such as arm.map in an earlier --out", .text = &map},
        {"map-only", NULL, "stop once there is a map", .is_set = &map_only},
        {"random-cases", "N", "random damages and targets, in place of the paper's scenarios",
         .count = &e.random_cases, .least = 1, .most = 1e5},
        {"noise", "METRES", "standard deviation of each coordinate measured (default 0)",
         .number = &e.noise, .least = 0, .most = 1},
        {"max-step", "SHARE", "how far beyond_map may go from the map; 0 keeps to it (default 1)",
         .number = &e.max_step, .least = 0, .most = 1},
    };
    e.flags = parse_flags(argc, argv,
                          "Maps an arm of eight joints, damages it in 14 ways, and compares "
                          "ways of reaching a target again.",
                          flags, COUNT_OF(flags));
    if (map && evaluations)
        fail("--map reads a map, but --evaluations is for building one");
    if (map_only && (e.random_cases || e.noise > 0 || e.max_step < 1))
        fail("--map-only would stop before --random-cases, --noise or --max-step is used");

    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    check(abot_arm_create(NULL, &e.intact, &error), &error);
    make_results_folder(e.flags.out);
    e.map = map ? read_map(map) : build_map(&e, evaluations ? evaluations : 20000000);
    e.summary = open_summary(e.flags.out);
    report_map(&e);
    if (!map_only)
        study(&e);
    close_results(e.summary);
    abot_map_destroy(e.map);
    abot_arm_destroy(e.intact);
    abot_pool_destroy(e.pool);
    return 0;
}
