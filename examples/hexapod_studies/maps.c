/* The maps that the studies build, and their sizes. */
#include "hexapod_studies/studies.h"

#include "common/program.h"
#include "common/results.h"

#include <math.h>

gait_search search_for(const experiment *e, size_t index, uint64_t usual_evaluations) {
    return (gait_search){.simulator = e->intact,
                         .evaluations = e->evaluations ? e->evaluations : usual_evaluations,
                         .seed = e->flags.seed + index,
                         .tournaments = !e->paper_search,
                         .mirrors = !e->paper_search,
                         .pool = e->pool};
}

const abot_map *duty_map(experiment *e, size_t index) {
    if (!e->duty_maps[index])
        e->duty_maps[index] = build_gait_map(search_for(e, index, 1000000));
    return e->duty_maps[index];
}

map_size size_of_map(const abot_map *map) {
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_map_get_rows(map, &rows, &error), &error);
    map_size size = {.elites = rows.count, .best_speed = -INFINITY};
    for (size_t row = 0; row < rows.count; row++) {
        size.mean_speed += rows.scores[row] / WALK_SECONDS / rows.count;
        size.best_speed = fmax(size.best_speed, rows.scores[row] / WALK_SECONDS);
    }
    return size;
}

map_size summarise_maps(const experiment *e, const char *study_name, const char *condition,
                        const map_size *sizes) {
    double elites[MOST_MAPS], means[MOST_MAPS], bests[MOST_MAPS];
    for (size_t i = 0; i < e->maps; i++) {
        elites[i] = sizes[i].elites;
        means[i] = sizes[i].mean_speed;
        bests[i] = sizes[i].best_speed;
    }
    map_size median = {quantile(elites, e->maps, 0.5), quantile(means, e->maps, 0.5),
                       quantile(bests, e->maps, 0.5)};
    char name[64];
    snprintf(name, sizeof name, "%s/%s", study_name, condition);
    write_summary(e->summary, name, "elites", median.elites);
    write_summary(e->summary, name, "mean_speed", median.mean_speed);
    write_summary(e->summary, name, "best_speed", median.best_speed);
    return median;
}
