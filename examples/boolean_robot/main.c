/* Robots run by Boolean networks learn a task, break, and adapt. life.c is the heart of it. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>

static void read_request(int argc, char **argv, experiment *e) {
    const char *task_name = "collision", *faults = NULL;
    bool every_fault = false;
    *e = (experiment){.replicas = 500, .epochs = 480, .candidates = 1, .reevaluation_weight = 0.5};
    const flag flags[] = {
        {"task", "NAME", "collision (the default) or phototaxis", .text = &task_name},
        {"replicas", "N", "robots, each with its own network (default 500; the paper has 2500)",
         .count = &e->replicas, .least = 1, .most = 1e9},
        {"fault", "LIST", "such as none,blind12,fixed24,random3,wheels1 (default blind12)",
         .text = &faults},
        {"study", NULL, "all the paper's faults: 0, 3, ..., 24 sensors of each kind; 1, 2 wheels",
         .is_set = &every_fault},
        {"epochs", "N", "before the fault, and again after it; even (default 480)",
         .count = &e->epochs, .least = 2 * WINDOW, .most = 100000},
        {"reevaluation", "W", "weight of the best coupling's new score; 0 is none (default 0.5)",
         .number = &e->reevaluation_weight, .most = 1},
        {"screen", "N", "give each robot the most promising of N networks; try 16 (default 1)",
         .count = &e->candidates, .least = 1, .most = 10000},
        {"no-sliding", NULL, "a robot that meets a wall sticks there, until it turns away",
         .is_set = &e->sticks},
    };
    e->flags = parse_flags(argc, argv,
                           "Robots run by Boolean networks learn a task, break, and adapt online.",
                           flags, COUNT_OF(flags));
    e->task = &tasks[parse_choice("--task", task_name, task_names)];
    if (e->epochs % 2)
        fail("--epochs must be even, since they explore and exploit in turn");
    if (faults && every_fault)
        fail("--study runs every fault, and --fault only some: choose one");
    if (every_fault)
        add_every_condition(e);
    else
        parse_conditions(faults ? faults : "blind12", e);
}

int main(int argc, char **argv) {
    experiment e;
    read_request(argc, argv, &e);
    make_results_folder(e.flags.out);
    printf("Task: %s, with %" PRIu64 " epochs before the fault and as many after (%s).\n",
           task_names[e.task->kind], e.epochs, abot_isa_name(abot_isa_best()));
    fflush(stdout);

    double start = seconds_now();
    findings found;
    study(&e, &found);
    report(&e, &found);
    printf("\nThat took %.1f s.\n", seconds_now() - start);
    destroy_findings(&e, &found);
    return 0;
}
