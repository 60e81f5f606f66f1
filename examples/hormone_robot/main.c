/* Two hormone controllers avoid obstacles. models.c holds them. */
#include "hormone_robot/hormone_robot.h"

#include "common/program.h"
#include "common/results.h"

int main(int argc, char **argv) {
    experiment e = {
        .runs = 50, .steps = 10000, .robots = 5, .sensor_range = 0.15, .sensor_angle = 15};
    const flag flags[] = {
        {"runs", "N", "in the arena, each from its own start (default 50)", .count = &e.runs,
         .least = 1, .most = 1e6},
        {"steps", "N", "of 0.1 s in each run (default 10000)", .count = &e.steps, .least = 1000,
         .most = 1e8},
        {"robots", "N", "in the group (default 5)", .count = &e.robots, .least = 2,
         .most = MAX_ROBOTS},
        {"range", "M", "of the two sensors, in metres (default 0.15)", .number = &e.sensor_range,
         .least = 0.01, .most = 2},
        {"angle", "DEG", "from straight ahead to where a sensor's 60° cone begins (default 15)",
         .number = &e.sensor_angle, .most = 120},
    };
    e.flags = parse_flags(argc, argv, "Two hand-made hormone controllers avoid obstacles.", flags,
                          COUNT_OF(flags));
    make_results_folder(e.flags.out);
    e.summary = open_summary(e.flags.out);
    run_pulses(&e);
    run_sweeps(&e);
    run_drives(&e);
    close_results(e.summary);
    return 0;
}
