/* What a search tells the caller about itself. */
#include "elites/elites.h"

#define OLDEST_STATS ABOT_SIZE_THROUGH(abot_elites_stats, qd_score)

/* Summed afresh, since running totals would drift and would differ after a resume. */
abot_status abot_elites_get_stats(const abot_elites *elites, abot_elites_stats *stats,
                                  abot_error *error) {
    ABOT_REQUIRE(elites, error);
    const abot_archive *archive = &elites->archive;
    const double *scores = archive->elites.scores;
    double sum = 0, qd_score = 0, best = -INFINITY, count = (double)archive->count;
    for (size_t i = 0; i < archive->count; i++) {
        sum += scores[i];
        qd_score += scores[i] - elites->qd_offset;
        best = scores[i] > best ? scores[i] : best;
    }
    abot_elites_stats now = {.elites = (uint32_t)archive->count,
                             .cells = archive->cells.count,
                             .evaluations = elites->evaluations,
                             .failures = elites->failures,
                             .out_of_range = archive->out_of_range,
                             .coverage = count / (double)archive->cells.count,
                             .mean_score = archive->count ? sum / count : (double)NAN,
                             .best_score = archive->count ? best : (double)NAN,
                             .qd_score = qd_score};
    for (size_t i = 0; i < elites->emitter_count; i++)
        now.restarts += elites->sources[i].cma ? elites->sources[i].cma->restarts : 0;
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}

abot_status abot_elites_get_space(const abot_elites *elites, abot_space *space, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    return abot_map_get_space(elites->empty_map, space, error);
}

abot_status abot_elites_to_map(const abot_elites *elites, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    ABOT_REQUIRE(elites, error);
    abot_rows rows = {.struct_size = sizeof rows,
                      .count = (uint32_t)elites->archive.count,
                      .parameters = elites->archive.elites.parameters,
                      .descriptors = elites->archive.elites.descriptors,
                      .scores = elites->archive.elites.scores,
                      .extras = elites->archive.elites.extras};
    return abot_map_create(&elites->space, &rows, map, error);
}
