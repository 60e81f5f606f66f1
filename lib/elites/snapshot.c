/* Saving and resuming a search, in buffers and in files. */
#include "elites/elites.h"

#include "base/snapshot_file.h"
#include "map/map.h"

enum {
    LEAST_EMITTER_BYTES = 40 /* in version 1 */
};

/* The space travels as the snapshot of a map with no rows. Loading gives that snapshot. */
static const void *pass_space(abot_stream *s, const abot_map *empty_map, uint64_t *size) {
    *size = s->loading ? 0 : abot_snapshot_size(abot_map_snapshot_for(empty_map), empty_map);
    abot_pass_u64(s, size);
    if (s->loading)
        return abot_pass_view(s, NULL, *size);
    abot_snapshot_embed(s, abot_map_snapshot_for(empty_map), empty_map);
    return NULL;
}

static void pass_options(abot_stream *s, abot_elites_options *options) {
    abot_pass_u64(s, &options->seed);
    abot_pass_u64(s, &options->initial_samples);
    abot_pass_double(s, &options->qd_offset);
    abot_pass_u32(s, &options->emitter_count);
    abot_pass_u32(s, &options->start_count);
    if (s->version < 2)
        return;
    abot_pass_u32(s, &options->centroid_count);
    abot_pass_isa(s, &options->isa);
    abot_pass_double(s, &options->learning_rate);
    abot_pass_double(s, &options->threshold_min);
}

static void pass_emitter(abot_stream *s, abot_emitter *emitter) {
    if (s->loading)
        abot_emitter_init(emitter, sizeof *emitter);
    abot_pass_enum(s, &emitter->kind);
    abot_pass_u32(s, &emitter->batch_size);
    abot_pass_u32(s, &emitter->levels);
    abot_pass_u32(s, &emitter->tournament);
    abot_pass_double(s, &emitter->rate);
    abot_pass_double(s, &emitter->sigma);
    abot_pass_double(s, &emitter->eta);
    if (s->version < 2)
        return;
    abot_pass_double(s, &emitter->line_sigma);
    abot_pass_u32(s, &emitter->separable);
    abot_pass_u32(s, &emitter->patience);
}

/* What the options point to. */
static void pass_arrays(abot_stream *s, const abot_elites_options *options, size_t dimensions) {
    for (uint32_t i = 0; i < options->emitter_count; i++)
        pass_emitter(s, (abot_emitter *)&options->emitters[i]);
    abot_pass_doubles(s, (double *)options->start, options->start_count);
    abot_pass_doubles(s, (double *)options->centroids, options->centroid_count * dimensions);
}

static void pass_elites(abot_stream *s, void *handle) {
    abot_elites *elites = handle;
    abot_elites_options options = {.struct_size = sizeof options};
    ABOT_CANNOT_FAIL(abot_elites_get_options(elites, &options, NULL));
    pass_space(s, elites->empty_map, &(uint64_t){0});
    pass_options(s, &options);
    pass_arrays(s, &options, elites->space.descriptor_count);
    ABOT_CANNOT_FAIL(abot_elites_pass_state(s, elites, NULL));
}

/* Only a search with extras needs version 3. Any other stays readable by release 1.0. */
static abot_snapshot_kind kind_for(bool has_extras) {
    return (abot_snapshot_kind){.tag = {'E', 'L', 'I', 'T'},
                                .version = has_extras ? 3 : 2,
                                .wrong_kind = "is not of a MAP-Elites search",
                                .pass = pass_elites};
}

/* Loads the options, and starts an empty search with them. */
static abot_status load_settings(abot_stream *s, const abot_map *empty_map, abot_elites **elites,
                                 abot_error *error) {
    abot_space space = {.struct_size = sizeof space};
    ABOT_TRY(abot_map_get_space(empty_map, &space, error));
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    pass_options(s, &options);
    uint64_t numbers =
        options.start_count + (uint64_t)options.centroid_count * space.descriptor_count;
    if (options.emitter_count == 0 || (space.extra_count && s->version < 3) ||
        !abot_stream_has(s, options.emitter_count, LEAST_EMITTER_BYTES) ||
        !abot_stream_has(s, numbers, sizeof(double)))
        return abot_fail_snapshot(error);

    abot_emitter *emitters =
        malloc(options.emitter_count * sizeof *emitters + (size_t)numbers * sizeof(double));
    if (!emitters)
        return abot_fail_memory(error, "the list of emitters");
    double *start = (double *)(emitters + options.emitter_count);
    options.emitters = emitters;
    options.emitter_stride = sizeof *emitters;
    options.start = options.start_count ? start : NULL;
    options.centroids = options.centroid_count ? start + options.start_count : NULL;
    pass_arrays(s, &options, space.descriptor_count);
    abot_status status = abot_elites_create(&space, &options, elites, error);
    free(emitters);
    return status;
}

abot_status abot_elites_save(const abot_elites *elites, void *buffer, size_t capacity, size_t *size,
                             abot_error *error) {
    ABOT_REQUIRE(elites, error);
    abot_snapshot_kind kind = kind_for(elites->space.extra_count);
    return abot_snapshot_save(&kind, elites, buffer, capacity, size, error);
}

abot_status abot_elites_load(const void *snapshot, size_t size, abot_elites **elites,
                             abot_error *error) {
    ABOT_REQUIRE(elites, error);
    *elites = NULL;
    abot_stream s;
    abot_snapshot_kind newest = kind_for(true);
    ABOT_TRY(abot_stream_open(&newest, snapshot, size, &s, error));
    uint64_t space_size;
    const void *space = pass_space(&s, NULL, &space_size);
    if (!space)
        return abot_fail_snapshot(error);
    abot_map *empty_map;
    ABOT_TRY(abot_map_load(space, (size_t)space_size, &empty_map, error));

    abot_elites *loaded = NULL;
    abot_status status = load_settings(&s, empty_map, &loaded, error);
    abot_map_destroy(empty_map);
    if (status == ABOT_OK)
        status = abot_elites_pass_state(&s, loaded, error);
    if (status == ABOT_OK)
        status = abot_stream_close(&s, error);
    if (status == ABOT_OK)
        *elites = loaded;
    else
        abot_elites_destroy(loaded);
    return abot_blame_snapshot(status, error);
}

abot_status abot_elites_save_file(const abot_elites *elites, const char *path, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    abot_snapshot_kind kind = kind_for(elites->space.extra_count);
    return abot_snapshot_save_file(&kind, elites, path, error);
}

abot_status abot_elites_load_file(const char *path, abot_elites **elites, abot_error *error) {
    ABOT_LOAD_FILE_BODY(elites, abot_elites_load(snapshot, size, elites, error))
}
