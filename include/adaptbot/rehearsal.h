/**
 * @file
 * Rehearsals: how each row of a map did under many hypotheses of what may go wrong.
 *
 * A hypothesis is one damaged or perturbed simulation. Given a rehearsal, a recovery works out
 * from each trial which hypotheses the robot is most like, and so learns about every row at once:
 * see abot_recovery_options_init_rehearsed().
 *
 * A rehearsal never changes once made, so any number of threads and recoveries may share it.
 */
#ifndef ADAPTBOT_REHEARSAL_H
#define ADAPTBOT_REHEARSAL_H

#include <adaptbot/map.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_REHEARSAL_MAX_HYPOTHESES 100000 /**< The most hypotheses in a rehearsal. */

/** A table of results for one map, which it borrows: the map must outlive it. */
typedef struct abot_rehearsal abot_rehearsal;

/** A rehearsal's numbers: every row of the map under the first hypothesis, then the next. */
typedef struct abot_rehearsal_table {
    uint32_t struct_size;      /**< `sizeof(abot_rehearsal_table)`. */
    uint32_t hypothesis_count; /**< At least 1. All are equally likely; repeat one to favour it. */
    uint32_t row_count;        /**< The map's number of rows. */
    uint32_t padding;          /**< Zero. */
    /**
     * `hypothesis_count` × `row_count` scores, in the units that trials will report. All must be
     * finite, and within ±1e18. They are `float`, which halves the time of a trial.
     */
    const float *scores;
    /** As many flags, or NULL if nothing fell. 1 marks a fall, whose score is then not used. */
    const uint8_t *fell;
} abot_rehearsal_table;

/** @name Making and reading
 * @{ */

/**
 * Makes a rehearsal from a copy of the table. Allocates.
 * @return ::ABOT_ERROR_MISMATCH if the table has another number of rows than the map.
 * @since 1.0
 */
ABOT_API abot_status abot_rehearsal_create(const abot_map *map, const abot_rehearsal_table *table,
                                           abot_rehearsal **rehearsal, abot_error *error);

/** The bytes that abot_rehearsal_init() needs, whatever the table. @since 1.0 */
ABOT_API size_t abot_rehearsal_size(void);

/**
 * Makes a rehearsal in the caller's memory, aligned to ::ABOT_ALIGNMENT.
 *
 * It uses the table's arrays in place, so they must outlive it and stay unchanged. It needs no
 * destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_rehearsal_init(void *memory, size_t memory_size, const abot_map *map,
                                         const abot_rehearsal_table *table,
                                         abot_rehearsal **rehearsal, abot_error *error);

/** Frees a rehearsal. NULL, and a rehearsal in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_rehearsal_destroy(abot_rehearsal *rehearsal);

/** Gives a rehearsal's table. Its pointers last as long as the rehearsal. @since 1.0 */
ABOT_API abot_status abot_rehearsal_get_table(const abot_rehearsal *rehearsal,
                                              abot_rehearsal_table *table, abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves the table, and the map's fingerprint. Arguments are as in abot_map_save().
 * @since 1.0
 */
ABOT_API abot_status abot_rehearsal_save(const abot_rehearsal *rehearsal, void *buffer,
                                         size_t capacity, size_t *size, abot_error *error);

/**
 * Makes a rehearsal from a snapshot, which it does not keep. Allocates.
 * @return ::ABOT_ERROR_MISMATCH if it was saved with another map.
 * @since 1.0
 */
ABOT_API abot_status abot_rehearsal_load(const abot_map *map, const void *snapshot, size_t size,
                                         abot_rehearsal **rehearsal, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_rehearsal_save_file(const abot_rehearsal *rehearsal, const char *path,
                                              abot_error *error);

/** Makes a rehearsal from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_rehearsal_load_file(const abot_map *map, const char *path,
                                              abot_rehearsal **rehearsal, abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
