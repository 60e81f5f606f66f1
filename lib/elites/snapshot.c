/* Saving and resuming a search, in buffers and in files. */
#include "elites/elites.h"

#include "base/snapshot.h"

#include <stdlib.h>

enum {
    EMITTER_BYTES = 40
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
}

static void write_elites(abot_writer *writer, const void *handle) {
    const abot_elites *elites = handle;
    const abot_archive *archive = &elites->archive;
    size_t parameters = elites->space.parameter_count, descriptors = elites->space.descriptor_count;
    write_space(writer, elites->empty_map);

    uint32_t start_count = elites->start ? elites->space.parameter_count : 0;
    abot_write_u64(writer, elites->seed);
    abot_write_u64(writer, elites->initial_samples);
    abot_write_double(writer, elites->qd_offset);
    abot_write_u32(writer, elites->emitter_count);
    abot_write_u32(writer, start_count);
    for (uint32_t i = 0; i < elites->emitter_count; i++)
        write_emitter(writer, &elites->emitters[i]);
    abot_write_doubles(writer, elites->start, start_count);

    abot_write_u32(writer, (uint32_t)archive->count);
    for (size_t row = 0; row < archive->count; row++) {
        abot_write_doubles(writer, archive->parameters + row * parameters, parameters);
        abot_write_doubles(writer, archive->descriptors + row * descriptors, descriptors);
        abot_write_double(writer, archive->scores[row]);
    }

    abot_write_u64(writer, elites->evaluations);
    abot_write_u64(writer, elites->failures);
    abot_write_u64(writer, archive->out_of_range);
    abot_write_u32(writer, elites->batch_is_pending);
    if (elites->batch_is_pending)
        abot_write_doubles(writer, elites->batch, elites->batch_size * parameters);
}

static const abot_snapshot_kind elites_snapshot = {.tag = {'E', 'L', 'I', 'T'},
                                                   .version = 1,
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
    if (options.emitter_count == 0 ||
        !abot_reader_has(reader, options.emitter_count, EMITTER_BYTES) ||
        !abot_reader_has(reader, options.start_count, sizeof(double)))
        return abot_fail_snapshot(error);

    abot_emitter *emitters =
        malloc(options.emitter_count * sizeof *emitters + options.start_count * sizeof(double));
    if (!emitters)
        return abot_fail_memory(error, "the list of emitters");
    double *start = (double *)(emitters + options.emitter_count);
    for (uint32_t i = 0; i < options.emitter_count; i++)
        read_emitter(reader, &emitters[i]);
    abot_read_doubles(reader, start, options.start_count);
    options.emitters = emitters;
    options.emitter_stride = sizeof *emitters;
    options.start = options.start_count ? start : NULL;
    abot_status status = abot_elites_create(&space, &options, elites, error);
    free(emitters);
    return status;
}

/* Offering the elites in their old order puts each back in its old row. */
static abot_status read_archive(abot_reader *reader, abot_elites *elites, abot_error *error) {
    const abot_space *space = &elites->space;
    size_t width = (size_t)space->parameter_count + space->descriptor_count + 1;
    uint32_t count = abot_read_u32(reader);
    if (!abot_reader_has(reader, count, width * sizeof(double)))
        return abot_fail_snapshot(error);
    ABOT_TRY(abot_archive_reserve(&elites->archive, count, error));
    double *row = malloc(width * sizeof *row);
    if (!row)
        return abot_fail_memory(error, "the archive");

    for (uint32_t i = 0; i < count; i++) {
        abot_read_doubles(reader, row, width);
        if (abot_check_numbers("", row, width, NULL) == ABOT_OK &&
            abot_elites_check_parameters(space, "", row, 1, NULL) == ABOT_OK)
            abot_archive_offer(&elites->archive, row, row + space->parameter_count, row[width - 1]);
    }
    free(row);
    return elites->archive.count == count ? ABOT_OK : abot_fail_snapshot(error);
}

static abot_status read_state(abot_reader *reader, abot_elites *elites, abot_error *error) {
    ABOT_TRY(read_archive(reader, elites, error));
    elites->evaluations = abot_read_u64(reader);
    elites->failures = abot_read_u64(reader);
    elites->archive.out_of_range = abot_read_u64(reader);
    elites->batch_is_pending = abot_read_u32(reader);
    size_t numbers = (size_t)elites->batch_size * elites->space.parameter_count;
    if (elites->batch_is_pending && abot_reader_has(reader, numbers, sizeof(double))) {
        abot_read_doubles(reader, elites->batch, numbers);
        ABOT_TRY(abot_elites_check_parameters(&elites->space, "the batch", elites->batch,
                                              elites->batch_size, error));
    }
    return abot_snapshot_close(reader, error);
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
        status = read_state(&reader, loaded, error);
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
