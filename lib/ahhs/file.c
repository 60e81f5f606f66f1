/* The three kinds of snapshot in files. Hosted. */
#include "ahhs/genome.h"

#include <stdlib.h>

abot_status abot_ahhs_save_file(const abot_ahhs *ahhs, const char *path, abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    return abot_snapshot_save_file(&abot_ahhs_snapshot, ahhs, path, error);
}

abot_status abot_ahhs_load_file(const char *path, abot_ahhs **ahhs, abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    *ahhs = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_ahhs_load(snapshot, size, ahhs, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}

abot_status abot_ahhs_genome_save_file(const abot_ahhs_genome *genome, const char *path,
                                       abot_error *error) {
    ABOT_REQUIRE(genome, error);
    return abot_snapshot_save_file(&abot_ahhs_genome_snapshot, genome, path, error);
}

abot_status abot_ahhs_genome_load_file(const char *path, abot_ahhs_genome **genome,
                                       abot_error *error) {
    ABOT_REQUIRE(genome, error);
    *genome = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_ahhs_genome_load(snapshot, size, genome, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}

abot_status abot_ahhs_evolution_save_file(const abot_ahhs_evolution *evolution, const char *path,
                                          abot_error *error) {
    ABOT_REQUIRE(evolution, error);
    return abot_snapshot_save_file(&abot_ahhs_evolution_snapshot, evolution, path, error);
}

abot_status abot_ahhs_evolution_load_file(const char *path, abot_ahhs_evolution **evolution,
                                          abot_error *error) {
    ABOT_REQUIRE(evolution, error);
    *evolution = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_ahhs_evolution_load(snapshot, size, evolution, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
