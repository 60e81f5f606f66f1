/* Saving and resuming a search, in buffers and in files. */
#include "elites/elites.h"

#include <stdlib.h>

enum {
    LEAST_EMITTER_BYTES = 40
};

/* The space travels as the snapshot of a map with no rows. */
static void write_space(abot_writer *writer, const abot_map *empty_map) {
    size_t size = 0;
    abot_map_save(empty_map, NULL, 0, &size, NULL);
    abot_write_u64(writer, size);
    if (writer->buffer)
        abot_map_save(empty_map, writer->buffer + writer->size, size, &size, NULL);
    writer->size += size;
}

static abot_status read_space(abot_reader *reader, abot_map **empty_map, abot_error *error) {
    uint64_t size = abot_read_u64(reader);
    if (!abot_reader_has(reader, size, 1))
        return abot_fail_snapshot(error);
    return abot_map_load(abot_read_bytes(reader, (size_t)size), (size_t)size, empty_map, error);
}

static void write_emitter(abot_writer *writer, const abot_emitter *emitter) {
    abot_write_u32(writer, (uint32_t)emitter->kind);
    abot_write_u32(writer, emitter->batch_size);
    abot_write_u32(writer, emitter->levels);
    abot_write_u32(writer, emitter->tournament);
    abot_write_double(writer, emitter->rate);
    abot_write_double(writer, emitter->sigma);
    abot_write_double(writer, emitter->eta);
    abot_write_double(writer, emitter->line_sigma);
    abot_write_u32(writer, emitter->separable);
    abot_write_u32(writer, emitter->patience);
}

static void read_emitter(abot_reader *reader, abot_emitter *emitter) {
    abot_emitter_init(emitter, sizeof *emitter);
    emitter->kind = (int32_t)abot_read_u32(reader);
    emitter->batch_size = abot_read_u32(reader);
    emitter->levels = abot_read_u32(reader);
    emitter->tournament = abot_read_u32(reader);
    emitter->rate = abot_read_double(reader);
    emitter->sigma = abot_read_double(reader);
    emitter->eta = abot_read_double(reader);
    if (reader->version < 2)
        return;
    emitter->line_sigma = abot_read_double(reader);
    emitter->separable = abot_read_u32(reader);
    emitter->patience = abot_read_u32(reader);
}

static void write_elites(abot_writer *writer, const void *handle) {
    const abot_elites *elites = handle;
    const abot_cells *cells = &elites->archive.cells;
    write_space(writer, elites->empty_map);

    uint32_t start_count = elites->start ? elites->space.parameter_count : 0;
    abot_write_u64(writer, elites->seed);
    abot_write_u64(writer, elites->initial_samples);
    abot_write_double(writer, elites->qd_offset);
    abot_write_u32(writer, elites->emitter_count);
    abot_write_u32(writer, start_count);
    abot_write_u32(writer, cells->tree.count);
    abot_write_u32(writer, (uint32_t)elites->isa);
    abot_write_double(writer, elites->learning_rate);
    abot_write_double(writer, elites->archive.threshold_min);
    for (uint32_t i = 0; i < elites->emitter_count; i++)
        write_emitter(writer, &elites->emitters[i]);
    abot_write_doubles(writer, elites->start, start_count);
    abot_write_doubles(writer, cells->centroids,
                       (size_t)cells->tree.count * cells->tree.dimensions);
    abot_elites_write_state(writer, elites);
}

static const abot_snapshot_kind elites_snapshot = {.tag = {'E', 'L', 'I', 'T'},
                                                   .version = 2,
                                                   .wrong_kind = "is not of a MAP-Elites search",
                                                   .write = write_elites};

/* Reads the options and starts an empty search with them. */
static abot_status read_settings(abot_reader *reader, const abot_map *empty_map,
                                 abot_elites **elites, abot_error *error) {
    abot_space space = {.struct_size = sizeof space};
    ABOT_TRY(abot_map_get_space(empty_map, &space, error));
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.seed = abot_read_u64(reader);
    options.initial_samples = abot_read_u64(reader);
    options.qd_offset = abot_read_double(reader);
    options.emitter_count = abot_read_u32(reader);
    options.start_count = abot_read_u32(reader);
    if (reader->version >= 2) {
        options.centroid_count = abot_read_u32(reader);
        options.isa = (int32_t)abot_read_u32(reader);
        options.learning_rate = abot_read_double(reader);
        options.threshold_min = abot_read_double(reader);
        ABOT_TRY(abot_check_choice("isa", options.isa, ABOT_ISA_AUTO, ABOT_ISA_AVX512, error));
        if (!abot_isa_supported((abot_isa)options.isa))
            options.isa = ABOT_ISA_AUTO;
    }
    uint64_t numbers =
        options.start_count + (uint64_t)options.centroid_count * space.descriptor_count;
    if (options.emitter_count == 0 ||
        !abot_reader_has(reader, options.emitter_count, LEAST_EMITTER_BYTES) ||
        !abot_reader_has(reader, numbers, sizeof(double)))
        return abot_fail_snapshot(error);

    abot_emitter *emitters =
        malloc(options.emitter_count * sizeof *emitters + (size_t)numbers * sizeof(double));
    if (!emitters)
        return abot_fail_memory(error, "the list of emitters");
    double *start = (double *)(emitters + options.emitter_count);
    for (uint32_t i = 0; i < options.emitter_count; i++)
        read_emitter(reader, &emitters[i]);
    abot_read_doubles(reader, start, (size_t)numbers);
    options.emitters = emitters;
    options.emitter_stride = sizeof *emitters;
    options.start = options.start_count ? start : NULL;
    options.centroids = options.centroid_count ? start + options.start_count : NULL;
    abot_status status = abot_elites_create(&space, &options, elites, error);
    free(emitters);
    return status;
}

abot_status abot_elites_save(const abot_elites *elites, void *buffer, size_t capacity, size_t *size,
                             abot_error *error) {
    ABOT_REQUIRE(elites, error);
    return abot_snapshot_save(&elites_snapshot, elites, buffer, capacity, size, error);
}

abot_status abot_elites_load(const void *snapshot, size_t size, abot_elites **elites,
                             abot_error *error) {
    ABOT_REQUIRE(elites, error);
    *elites = NULL;
    abot_reader reader;
    abot_map *empty_map;
    ABOT_TRY(abot_snapshot_open(&elites_snapshot, snapshot, size, &reader, error));
    ABOT_TRY(read_space(&reader, &empty_map, error));

    abot_elites *loaded = NULL;
    abot_status status = read_settings(&reader, empty_map, &loaded, error);
    abot_map_destroy(empty_map);
    if (status == ABOT_OK)
        status = abot_elites_read_state(&reader, loaded, error);
    if (status == ABOT_OK)
        *elites = loaded;
    else
        abot_elites_destroy(loaded);
    return abot_blame_snapshot(status, error);
}

abot_status abot_elites_save_file(const abot_elites *elites, const char *path, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    return abot_snapshot_save_file(&elites_snapshot, elites, path, error);
}

abot_status abot_elites_load_file(const char *path, abot_elites **elites, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    *elites = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_elites_load(snapshot, size, elites, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
