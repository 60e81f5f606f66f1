/* The further hexapod experiments of "Robots that can adapt like animals", one study a file. */
#include "hexapod_studies/studies.h"

#include "common/program.h"
#include "common/results.h"

typedef enum choice {
    DAMAGES,
    ABLATIONS,
    SLOPES,
    SAMPLING,
    DESCRIPTORS,
    ALL
} choice;

static const char *const study_names[] = {"damages",     "ablations", "slopes", "sampling",
                                          "descriptors", "all",       NULL};
static void (*const studies[])(experiment *) = {study_damages, study_ablations, study_slopes,
                                                study_sampling, study_descriptors};
static const char *const robot_names[] = {"fast", "mujoco", NULL};

static choice read_request(int argc, char **argv, experiment *e) {
    const char *study_name = "all", *robot_name = "fast", *map = NULL, *layout = NULL;
    const flag flags[] = {
        {"study", "NAME", "damages, ablations, slopes, sampling, descriptors or all (default)",
         .text = &study_name},
        {"robot", "NAME", "what plays the damaged robot: fast (default) or mujoco",
         .text = &robot_name},
        {"evaluations", "N", "gaits for each map (default 1e6; sampling 2e5, descriptors 5e4)",
         .count = &e->evaluations, .least = 1, .most = 1e12},
        {"maps", "N", "maps of each kind (default 1)", .count = &e->maps, .least = 1,
         .most = MOST_MAPS},
        {"seeds", "N", "runs for each map, damage and method (default 2)", .count = &e->seeds,
         .least = 1, .most = 100},
        {"trials", "N", "in a run of ablations or descriptors (default 150)", .count = &e->trials,
         .least = FEW_TRIALS, .most = MANY_TRIALS},
        {"slope-step", "N", "degrees between slopes (default 5)", .count = &e->slope_step,
         .least = 1, .most = 20},
        {"paper-search", NULL, "build maps as the paper does, with no tournaments or mirror images",
         .is_set = &e->paper_search},
        {"map", "FILE", "read the map of damages, ablations and slopes", .text = &map},
        {"layout", "NAME", "of --map: " GAIT_MAP_LAYOUTS, .text = &layout},
    };
    e->flags = parse_flags(argc, argv,
                           "Repeats the further hexapod experiments of \"Robots that can adapt "
                           "like animals\".\nThe defaults are a small preview.",
                           flags, COUNT_OF(flags));
    choice chosen = (choice)parse_choice("--study", study_name, study_names);
    e->in_mujoco = parse_choice("--robot", robot_name, robot_names) == 1;
    if (e->in_mujoco && !robot_is_mujoco)
        fail("--robot mujoco needs a build with MuJoCo");
    if (layout && !map)
        fail("--layout describes the file given to --map");
    if (map && (chosen == SAMPLING || chosen == DESCRIPTORS))
        fail("--study %s builds its own maps, and has no use for --map", study_names[chosen]);
    if (map && e->maps > 1)
        fail("--map gives one map, but --maps asks for more");
    if (map && chosen != ALL && (e->evaluations || e->paper_search))
        fail("--map reads a map, but --evaluations and --paper-search are for building one");
    if (map)
        e->duty_maps[0] = read_gait_map(map, layout);
    if (map && size_of_map(e->duty_maps[0]).elites == 0)
        fail("%s has no gaits", map);
    return chosen;
}

int main(int argc, char **argv) {
    experiment e = {.maps = 1, .seeds = 2, .trials = MANY_TRIALS, .slope_step = 5};
    choice chosen = read_request(argc, argv, &e);
    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    check(abot_hexapod_create(NULL, &e.intact, &error), &error);
    make_results_folder(e.flags.out);
    e.summary = open_summary(e.flags.out);

    printf("The damaged robot is %s.\n",
           e.in_mujoco ? robot_description : "the fast simulator, which also makes the maps");
    puts("Speeds are true ones, in m/s: the median [5th; 95th percentile].");
    for (choice which = DAMAGES; which < ALL; which++)
        if (chosen == which || chosen == ALL) {
            studies[which](&e);
            fflush(NULL); /* the next may take hours, and be interrupted */
        }

    close_results(e.summary);
    for (size_t i = 0; i < MOST_MAPS; i++)
        abot_map_destroy(e.duty_maps[i]);
    abot_hexapod_destroy(e.intact);
    abot_pool_destroy(e.pool);
    return 0;
}
