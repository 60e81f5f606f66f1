/**
 * @file
 * Maps: tables of behaviours, one a row, each with its parameters, descriptors and score.
 *
 * A map never changes once made, so any number of threads and recoveries may share it.
 */
#ifndef ADAPTBOT_MAP_H
#define ADAPTBOT_MAP_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_MAP_MAX_ROWS 1000000000     /**< The most rows in a map. */
#define ABOT_MAP_MAX_PARAMETERS 10000000 /**< The most parameters in a row. */
#define ABOT_MAP_MAX_DESCRIPTORS 1024    /**< The most descriptors in a row. */
#define ABOT_MAP_MAX_EXTRAS 1024         /**< The most extras in a row. @since 1.1 */
#define ABOT_MAP_MAX_NAME 1024           /**< The most bytes in a name. */

/** A table of behaviours. */
typedef struct abot_map abot_map;

/** What a map's columns are. Only the two counts are needed; leave the rest NULL if unknown. */
typedef struct abot_space {
    uint32_t struct_size;      /**< `sizeof(abot_space)`. */
    uint32_t parameter_count;  /**< Numbers that set a behaviour, such as a gait's. May be 0. */
    uint32_t descriptor_count; /**< Numbers that say how it behaves. At least 1. */
    uint32_t padding;          /**< Zero. */

    const double *parameter_lower;  /**< The least value of each parameter. */
    const double *parameter_upper;  /**< The greatest; given together with the least. */
    const double *descriptor_lower; /**< Where each descriptor's range begins. */
    const double *descriptor_upper; /**< Where it ends; given together with its beginning. */
    const uint32_t *bins;           /**< The grid's cells along each range. Needs the ranges. */

    const char *const *parameter_names;  /**< A name for each parameter, in UTF-8. */
    const char *const *descriptor_names; /**< A name for each descriptor. */
    const char *score_name;              /**< A name for the score, best with its unit. */

    /**
     * Further numbers that each row carries, such as the energy that it takes. No search looks at
     * them. May be 0. @since 1.1
     */
    uint32_t extra_count;
    uint32_t extra_padding;         /**< Zero. @since 1.1 */
    const char *const *extra_names; /**< Needed for extras: none empty, no two alike. @since 1.1 */
} abot_space;

/** A map's numbers, row after row. All but extras must be finite, and within ±1e100. */
typedef struct abot_rows {
    uint32_t struct_size;      /**< `sizeof(abot_rows)`. */
    uint32_t count;            /**< The number of rows. May be 0. */
    const double *parameters;  /**< `count` × abot_space::parameter_count numbers. */
    const double *descriptors; /**< `count` × abot_space::descriptor_count numbers. */
    const double *scores;      /**< `count` numbers. Higher is better. */
    const void *padding;       /**< NULL. */
    /**
     * `count` × abot_space::extra_count numbers, which may be infinite, or NaN where unknown. Rows
     * that have NULL here make a map with no extras, whatever the space names. @since 1.1
     */
    const double *extras;
} abot_rows;

/** @name Making and reading
 * @{ */

/** Makes a map from a copy of the space and the rows. Allocates. @since 1.0 */
ABOT_API abot_status abot_map_create(const abot_space *space, const abot_rows *rows, abot_map **map,
                                     abot_error *error);

/**
 * Makes a map that uses the caller's arrays and names in place. Allocates the handle alone.
 *
 * They must outlive the map and stay unchanged; the two structs need not.
 * @since 1.0
 */
ABOT_API abot_status abot_map_view(const abot_space *space, const abot_rows *rows, abot_map **map,
                                   abot_error *error);

/**
 * Makes a map with the same space, and a copy of the map's rows followed by `rows`. Allocates.
 *
 * The old rows keep their numbers, but the fingerprint changes, so a recovery or a rehearsal of
 * `map` does not fit the larger one. `map` is unchanged, and may be destroyed. If `rows` has no
 * extras, the new rows' are NaN.
 * @since 1.1
 */
ABOT_API abot_status abot_map_append(const abot_map *map, const abot_rows *rows, abot_map **larger,
                                     abot_error *error);

/** The bytes that abot_map_init() needs, whatever the map. @since 1.0 */
ABOT_API size_t abot_map_size(void);

/**
 * Like abot_map_view(), but in the caller's memory, aligned to ::ABOT_ALIGNMENT.
 *
 * The map needs no destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_map_init(void *memory, size_t memory_size, const abot_space *space,
                                   const abot_rows *rows, abot_map **map, abot_error *error);

/** Frees a map. NULL, and a map in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_map_destroy(abot_map *map);

/** Gives a map's space. Its pointers last as long as the map. @since 1.0 */
ABOT_API abot_status abot_map_get_space(const abot_map *map, abot_space *space, abot_error *error);

/** Gives a map's rows. Their pointers last as long as the map. @since 1.0 */
ABOT_API abot_status abot_map_get_rows(const abot_map *map, abot_rows *rows, abot_error *error);

/**
 * A hash of the rows in their order, the same on every machine and in every release; 0 for NULL.
 *
 * Extras, names, bounds and the grid play no part. It guards against mistakes, not forgery.
 * @since 1.0
 */
ABOT_API uint64_t abot_map_fingerprint(const abot_map *map);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves a whole map into a buffer.
 * @param map The map.
 * @param buffer Where to save it, or NULL to learn the size.
 * @param capacity The bytes in `buffer`.
 * @param[out] size The bytes that the snapshot takes, set even if `buffer` is too small.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_map_save(const abot_map *map, void *buffer, size_t capacity, size_t *size,
                                   abot_error *error);

/** Makes a map from a snapshot, which it does not keep. Allocates. @since 1.0 */
ABOT_API abot_status abot_map_load(const void *snapshot, size_t size, abot_map **map,
                                   abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_map_save_file(const abot_map *map, const char *path, abot_error *error);

/** Makes a map from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_map_load_file(const char *path, abot_map **map, abot_error *error);

/** @} */

/** @name Text files
 * @{ */

/** The order of the columns in a text file with no header. A file cannot tell its own. */
typedef enum abot_layout {
    /** Descriptors, score, parameters: the code of "Robots that can adapt like animals". */
    ABOT_LAYOUT_NATURE = 1,
    /** Cell number, descriptors, score, parameters: sferes2. */
    ABOT_LAYOUT_SFERES2 = 2,
    /** Score, centroid, descriptors, parameters: pymap_elites since 2019. */
    ABOT_LAYOUT_PYMAP_ELITES = 3,
    /** Score, descriptors, parameters: pyite, and pymap_elites before 2019. */
    ABOT_LAYOUT_PYITE = 4
} abot_layout;

/**
 * Reads a map from a text file, in any locale. Allocates.
 *
 * Columns left after those that the layout places are the parameters. Cell numbers and centroids
 * are not kept. The manual's page on maps lists the separators and headings that are understood.
 * @since 1.0
 */
ABOT_API abot_status abot_map_read_text(const char *path, abot_layout layout,
                                        uint32_t descriptor_count, abot_map **map,
                                        abot_error *error);

/**
 * Writes a map's rows as text that reads back exactly, replacing the file atomically. Allocates.
 *
 * The row number stands in for the cell number, and the descriptors for the centroid. Extras,
 * names, bounds and the grid are left out.
 * @since 1.0
 */
ABOT_API abot_status abot_map_write_text(const abot_map *map, const char *path, abot_layout layout,
                                         abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
