/* Supplement S4: a map filled by the paper's MAP-Elites, against one filled with random gaits. */
#include "hexapod_studies/studies.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>

static const struct {
    const char *name, *paper;
    bool is_random;
} searches[] = {{"map_elites", "12968, 0.22, 0.40", false}, {"random", " 8624, 0.06, 0.21", true}};

static gait_search paper_search_for(const experiment *e, size_t map) {
    gait_search search = search_for(e, map, 200000);
    search.tournaments = search.mirrors = false;
    return search;
}

void study_sampling(experiment *e) {
    printf("\nS4: MAP-Elites against random sampling (maps: %" PRIu64 ", of %" PRIu64
           " evaluations)\n",
           e->maps, paper_search_for(e, 0).evaluations);
    puts("  search       gaits    mean    best   the paper, after 20 million");
    FILE *log = open_results(e->flags.out, "study_sampling.csv", "search,map," GAIT_MAP_LOG_HEADER);
    for (size_t k = 0; k < COUNT_OF(searches); k++) {
        fflush(stdout);
        map_size sizes[MOST_MAPS];
        for (size_t index = 0; index < e->maps; index++) {
            char prefix[48];
            snprintf(prefix, sizeof prefix, "%s,%zu,", searches[k].name, index);
            gait_search search = paper_search_for(e, index);
            search.random_sampling = searches[k].is_random;
            search.log = log;
            search.log_prefix = prefix;
            abot_map *map = build_gait_map(search);
            sizes[index] = size_of_map(map);
            abot_map_destroy(map);
        }
        map_size size = summarise_maps(e, "sampling", searches[k].name, sizes);
        printf("  %-10s %7.0f %7.3f %7.3f   %s\n", searches[k].name, size.elites, size.mean_speed,
               size.best_speed, searches[k].paper);
    }
    close_results(log);
}
