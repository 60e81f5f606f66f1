/* Supplement S5: does recovery depend on what the map's axes measure? */
#include "hexapod_studies/studies.h"

#include "common/program.h"

#include <inttypes.h>
#include <math.h>

typedef enum kind {
    DUTY,
    ORIENTATION,
    DISPLACEMENT,
    ENERGY,
    RELATIVE_ENERGY,
    DEVIATION,
    FORCE,
    RELATIVE_FORCE,
    SHIN_PITCH,
    SHIN_ROLL,
    SHIN_YAW,
    RANDOM, /* six components of the kinds above, drawn anew for each map */
    KINDS
} kind;

static const char *const names[KINDS] = {
    "duty",  "orientation",    "displacement", "energy",    "relative_energy", "deviation",
    "force", "relative_force", "shin_pitch",   "shin_roll", "shin_yaw",        "random"};
static const char *const paper[KINDS] = {[DUTY] = "0.241 [0.19; 0.29]",
                                         [RELATIVE_FORCE] = "0.204 [0.08; 0.31]",
                                         [RANDOM] = "0.232 [0.14; 0.30]"};

typedef struct component {
    kind kind;
    uint32_t index;
} component;

typedef struct mixture {
    uint32_t count;
    component components[LEGS];
} mixture;

static uint32_t components_of(kind k) {
    return k == DEVIATION ? 3 : LEGS;
}

static double share_of(const double legs[LEGS], size_t leg) {
    double total = 0;
    for (size_t i = 0; i < LEGS; i++)
        total += legs[i];
    return total > 0 ? legs[leg] / total : 0;
}

/* Shares of time stay as they are. The rest are scaled so that 0 to 1 spans what nearly all gaits
 * of a duty-factor map show. */
static double value_of(component c, const abot_walk *walk, const abot_walk_details *details) {
    static const double widest_deviation[3] = {0.22, 0.11, 0.033};
    switch (c.kind) {
    case ORIENTATION:
        return details->orientation[c.index];
    case DISPLACEMENT:
        return details->displacement[c.index];
    case ENERGY:
        return details->energy[c.index] / 450;
    case RELATIVE_ENERGY:
        return share_of(details->energy, c.index) / 0.55;
    case DEVIATION:
        return details->deviation[c.index] / widest_deviation[c.index];
    case FORCE:
        return details->force[c.index] / 12.5;
    case RELATIVE_FORCE:
        return share_of(details->force, c.index) / 0.4;
    case SHIN_PITCH:
        return 0.5 + details->shin_pitch[c.index] / 0.8;
    case SHIN_ROLL:
        return 0.5 + details->shin_roll[c.index] / 0.6;
    case SHIN_YAW:
        return 0.5 + details->shin_yaw[c.index] / 1.4;
    default:
        return walk->duty[c.index];
    }
}

static void describe(const void *context, const abot_walk *walk, const abot_walk_details *details,
                     double *values) {
    const mixture *m = context;
    for (size_t i = 0; i < m->count; i++)
        values[i] = fmin(fmax(value_of(m->components[i], walk, details), 0), 1);
}

static mixture mixture_of(kind k, uint64_t seed) {
    mixture m = {.count = components_of(k)};
    if (k != RANDOM) {
        for (uint32_t i = 0; i < m.count; i++)
            m.components[i] = (component){k, i};
        return m;
    }
    component left[RANDOM * LEGS];
    uint32_t count = 0;
    for (kind other = DUTY; other < RANDOM; other++)
        for (uint32_t i = 0; i < components_of(other); i++)
            left[count++] = (component){other, i};
    abot_random random;
    abot_random_init(&random, seed, UINT64_MAX); /* a stream that the map's search never reaches */
    for (size_t i = 0; i < m.count; i++) {
        uint32_t drawn = abot_random_below(&random, count);
        m.components[i] = left[drawn];
        left[drawn] = left[--count];
    }
    return m;
}

static abot_map *build_map(gait_search search, kind k) {
    mixture m = mixture_of(k, search.seed);
    /* Either way, 15,625 cells. */
    gait_descriptors descriptors = {m.count, m.count == 3 ? 25 : 5, describe, &m};
    search.descriptors = k == DUTY ? NULL : &descriptors;
    return build_gait_map(search);
}

void study_descriptors(experiment *e) {
    const uint64_t usual_evaluations = 50000;
    print_heading(e, "S5: descriptors, with each leg lost in turn");
    const method recovery = {"recovery", recover_to_the_end};
    study s = {"descriptors", &recovery, 1, .trials = (uint32_t)e->trials};
    printf("  Each map has %" PRIu64 " evaluations.\n",
           search_for(e, 0, usual_evaluations).evaluations);
    printf("  %-15s  gaits   best", "descriptor");
    print_stage_names(&s);
    puts("  the paper, after 17");

    for (kind k = DUTY; k < KINDS; k++) {
        fflush(stdout);
        scenario scenarios[LEGS];
        lose_each_leg(names[k], 0, scenarios);
        map_size sizes[MOST_MAPS];
        for (size_t index = 0; index < e->maps; index++) {
            abot_map *map = build_map(search_for(e, index, usual_evaluations), k);
            sizes[index] = size_of_map(map);
            add_runs(e, &s, map, index, scenarios, LEGS);
            abot_map_destroy(map);
        }
        map_size size = summarise_maps(e, s.name, names[k], sizes);
        printf("  %-15s %6.0f %6.3f", names[k], size.elites, size.best_speed);
        report_stages(e, &s, names[k], recovery.name);
        printf("  %s\n", paper[k] ? paper[k] : "-");
    }
    finish_study(e, &s);
}
