/* Our side of the benchmarks in recovery_cases.py. */
#include "harness.h"

#include "common/gait_map.h"
#include "common/program.h"
#include "common/results.h"
#include "common/robot.h"

#include <stdlib.h>
#include <string.h>

static abot_error error;

static abot_rows rows_of(const abot_map *map) {
    abot_rows rows = {.struct_size = sizeof rows};
    check(abot_map_get_rows(map, &rows, &error), &error);
    return rows;
}

static abot_hexapod_options hexapod_options(void) {
    abot_hexapod_options options;
    abot_hexapod_options_init(&options, sizeof options);
    options.isa = isa;
    return options;
}

static abot_hexapod *create_simulator(void) {
    abot_hexapod_options options = hexapod_options();
    abot_hexapod *simulator;
    check(abot_hexapod_create(&options, &simulator, &error), &error);
    return simulator;
}

/* Seconds for each evaluation of a map. Leaves its rows in "parameters" and "answer". */
static double time_mapping(uint32_t threads) {
    const uint64_t evaluations = 200000;
    abot_hexapod *simulator = create_simulator();
    abot_pool *pool;
    check(abot_pool_create(threads, &pool, &error), &error);
    double start = seconds_now();
    abot_map *map = build_gait_map((gait_search){.simulator = simulator,
                                                 .evaluations = evaluations,
                                                 .seed = 1,
                                                 .tournaments = true,
                                                 .pool = pool});
    double seconds = seconds_now() - start;

    abot_rows rows = rows_of(map);
    write_numbers("parameters", rows.parameters, (size_t)rows.count * ABOT_HEXAPOD_PARAMETERS);
    write_numbers("answer", rows.scores, rows.count);
    abot_map_destroy(map);
    abot_pool_destroy(pool);
    abot_hexapod_destroy(simulator);
    return seconds / (double)evaluations;
}

static double time_one_thread(void) {
    return time_mapping(1);
}

static double time_two_threads(void) {
    return time_mapping(2);
}

/* Seconds for each of the 48 gaits in "gaits". Leaves their distances in "answer". */
static double time_gaits(bool in_mujoco) {
    enum {
        GAITS = 48
    };
    double gaits[GAITS][ABOT_HEXAPOD_PARAMETERS], distances[GAITS];
    read_numbers("gaits", (double *)gaits, sizeof gaits / sizeof(double));
    abot_hexapod_options options = hexapod_options();
    abot_hexapod *simulator = create_simulator();
    robot *reference = robot_create(&options);
    if (in_mujoco && !robot_is_mujoco)
        fail("this benchmark needs MuJoCo");

    abot_walk walks[GAITS];
    int repeats = in_mujoco ? 1 : 1000;
    double start = seconds_now();
    for (size_t i = 0; in_mujoco && i < GAITS; i++)
        walks[i] = robot_walk(reference, gaits[i]);
    for (int i = 0; !in_mujoco && i < repeats; i++)
        check(abot_hexapod_walk(simulator, (double *)gaits, GAITS, walks, sizeof *walks, &error),
              &error);
    double seconds = seconds_now() - start;

    for (size_t i = 0; i < GAITS; i++)
        distances[i] = walks[i].distance;
    write_numbers("answer", distances, GAITS);
    robot_destroy(reference);
    abot_hexapod_destroy(simulator);
    return seconds / GAITS / repeats;
}

static double time_fast_gaits(void) {
    return time_gaits(false);
}

static double time_mujoco_gaits(void) {
    return time_gaits(true);
}

static abot_map *read_map(void) {
    abot_map *map;
    check(abot_map_read_text("map.dat", ABOT_LAYOUT_NATURE, 6, &map, &error), &error);
    return map;
}

/* Seconds to read "map.dat". Leaves its scores in "answer". */
static double time_reading(void) {
    double start = seconds_now();
    abot_map *map = read_map();
    double seconds = seconds_now() - start;
    write_numbers("answer", rows_of(map).scores, rows_of(map).count);
    abot_map_destroy(map);
    return seconds;
}

/* Seconds to tell the 20th trial and ask for the next, the median of many searches. A row's true
 * score is its first parameter. Leaves every mean, then every variance, in "answer". */
static double time_recovery(void) {
    enum {
        TRIALS = 20,
        SEARCHES = 101
    };
    abot_map *map = read_map();
    size_t rows = rows_of(map).count;
    abot_recovery_options options;
    abot_recovery_options_init(&options, sizeof options);
    options.scale = ABOT_SCALE_ABSOLUTE;
    options.max_trials = TRIALS + 1;
    options.stop_ratio = 0;
    options.isa = isa;

    double seconds[SEARCHES], *answer = allocate(2 * rows, sizeof *answer);
    for (size_t search = 0; search < SEARCHES; search++) {
        abot_recovery *recovery;
        abot_trial trial = {.struct_size = sizeof trial};
        check(abot_recovery_create(map, &options, &recovery, &error), &error);
        check(abot_recovery_ask(recovery, &trial, &error), &error);
        for (int i = 0; i < TRIALS; i++) {
            abot_result result = {.struct_size = sizeof result, .score = trial.parameters[0]};
            double start = seconds_now();
            check(abot_recovery_tell(recovery, trial.id, &result, &error), &error);
            check(abot_recovery_ask(recovery, &trial, &error), &error);
            seconds[search] = seconds_now() - start;
        }
        check(abot_recovery_predict(recovery, answer, answer + rows, rows, &error), &error);
        abot_recovery_destroy(recovery);
    }
    write_numbers("answer", answer, 2 * rows);
    free(answer);
    abot_map_destroy(map);
    return quantile(seconds, SEARCHES, 0.5);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"one-thread", "two-threads", "fast-gaits", "mujoco-gaits",
                                        "reading",    "recovery",    NULL};
    static double (*const cases[])(void) = {time_one_thread,   time_two_threads, time_fast_gaits,
                                            time_mujoco_gaits, time_reading,     time_recovery};
    return run_benchmark(argc, argv, names, cases);
}
