/* What the parts of the hexapod_studies example share. */
#ifndef EXAMPLES_STUDIES_H
#define EXAMPLES_STUDIES_H

#include "common/flags.h"
#include "common/gait_map.h"
#include "common/robot.h"

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    PARAMETERS = ABOT_HEXAPOD_PARAMETERS,
    FEW_TRIALS = 17,   /* the paper compares methods after this many trials... */
    MANY_TRIALS = 150, /* ...and after this many */
    USUAL_TRIALS = 20, /* the most that a robot spends when it may stop sooner */
    MOST_MAPS = 32
};

#define WALK_SECONDS 5.0 /* the simulators' default */

typedef struct experiment {
    common_flags flags;
    uint64_t evaluations; /* for each map; 0 leaves it to the study */
    uint64_t maps, seeds, trials, slope_step;
    bool in_mujoco, paper_search;
    abot_map *duty_maps[MOST_MAPS]; /* read from a file, or built when first needed */
    abot_hexapod *intact;
    abot_pool *pool;
    FILE *summary;
} experiment;

/* maps.c */

/* How map number `index` is built, with `usual_evaluations` unless the user gave a number. */
gait_search search_for(const experiment *e, size_t index, uint64_t usual_evaluations);

/* A map over the duty factors, which three studies share. */
const abot_map *duty_map(experiment *e, size_t index);

typedef struct map_size {
    double elites, mean_speed, best_speed;
} map_size;

map_size size_of_map(const abot_map *map);

/* The median of each figure over `e->maps` maps, which also goes to the summary. */
map_size summarise_maps(const experiment *e, const char *study_name, const char *condition,
                        const map_size *sizes);

/* runs.c: every method, on every robot, with every seed */

typedef struct attempt attempt;

typedef struct method {
    const char *name;
    void (*search)(attempt *a);
} method;

/* A robot to try methods on. Those with the same condition are reported together. */
typedef struct scenario {
    char condition[24], damage[24];
    abot_hexapod_options robot;
} scenario;

typedef struct run {
    scenario scenario;
    const char *method;
    uint32_t map, seed, trials;
    float speeds[MANY_TRIALS]; /* the true speed of the gait that would be kept after each trial */
    bool fell[MANY_TRIALS];
} run;

/* The caller sets the first four fields, and frees `runs`. */
typedef struct study {
    const char *name;
    const method *methods;
    size_t method_count;
    uint32_t trials; /* the most in a run */
    run *runs;
    size_t run_count;
} study;

/* A run in progress. A method spends trials with try_row() or try_gait(). */
struct attempt {
    const abot_map *map;
    abot_rows rows;
    uint32_t budget;
    abot_random choices, noise;
    run *run;
    double best_score;
    /* The robot is one of these two. */
    abot_hexapod *simulator;
    robot *hexapod;
    abot_walk *walks; /* for walk_once() */
};

static inline bool has_trials_left(const attempt *a) {
    return a->run->trials < a->budget;
}

abot_result try_row(attempt *a, uint32_t row);
abot_result try_gait(attempt *a, const double *gait);

/* The damage is none. */
scenario intact_scenario(const char *condition);
void damage_leg(scenario *s, int leg, abot_leg_state state);

/* Fills in the paper's six simulated damages: each leg lost in turn. */
void lose_each_leg(const char *condition, double slope, scenario scenarios[LEGS]);

void add_runs(const experiment *e, study *s, const abot_map *map, size_t map_index,
              const scenario *scenarios, size_t count);

/* report.c */

typedef struct outcome {
    double speed, low, high; /* the median, and the 5th and 95th percentiles */
    double trials, falls;    /* the median and the mean */
} outcome;

/* Over the runs of one condition and method, after `trials` trials or at their end if sooner. A
 * NULL `damage` takes them all. */
outcome outcome_of(const study *s, const char *condition, const char *method_name,
                   const char *damage, uint32_t trials);

/* Prints the median speed and its range, and adds the figures to the summary. */
outcome report_outcome(const experiment *e, const study *s, const char *condition,
                       const char *method_name, uint32_t trials);

/* Reports after FEW_TRIALS and, if the study went on, at its end; and heads those columns. */
void report_stages(const experiment *e, const study *s, const char *condition,
                   const char *method_name);
void print_stage_names(const study *s);

void print_heading(const experiment *e, const char *title);

/* Writes study_NAME.csv, and frees the runs. */
void finish_study(const experiment *e, study *s);

/* in_map.c: the methods that choose among a map's gaits */

void recover_until_good(attempt *a); /* as a robot would: it stops once a gait is good enough */
void recover_to_the_end(attempt *a);
void recover_without_prior(attempt *a);
void try_at_random(attempt *a);

/* in_parameters.c: those that have no map */

void keep_tripod(attempt *a);
void optimise_parameters(attempt *a);
void follow_gradient(attempt *a);

/* The studies, each in the file of its name */

void study_damages(experiment *e);
void study_ablations(experiment *e);
void study_slopes(experiment *e);
void study_sampling(experiment *e);
void study_descriptors(experiment *e);

#endif
