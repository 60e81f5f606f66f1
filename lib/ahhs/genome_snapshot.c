/* Saving and opening a genome. */
#include "ahhs/genome.h"

void abot_ahhs_write_shape(abot_writer *writer, const abot_ahhs_genome_options *shape) {
    abot_write_u32(writer, shape->hormone_count);
    abot_write_u32(writer, shape->rule_count);
    abot_write_u32(writer, shape->sensor_channel_count);
    abot_write_u32(writer, shape->actuator_channel_count);
    abot_write_float(writer, shape->max_diffusion);
}

void abot_ahhs_load_shape(abot_reader *reader, abot_ahhs_genome_options *shape, uint64_t genomes) {
    abot_ahhs_genome_options saved = {.struct_size = sizeof saved};
    saved.hormone_count = abot_read_u32(reader);
    saved.rule_count = abot_read_u32(reader);
    saved.sensor_channel_count = abot_read_u32(reader);
    saved.actuator_channel_count = abot_read_u32(reader);
    saved.max_diffusion = abot_read_float(reader);
    if (abot_ahhs_read_shape(&saved, shape, NULL) == ABOT_OK)
        abot_reader_has(reader, genomes * abot_ahhs_count_parameters(shape), sizeof(double));
    else
        reader->failed = true;
}

void abot_ahhs_load_genes(abot_reader *reader, abot_ahhs_genome *genome) {
    abot_read_doubles(reader, genome->parameters, genome->parameter_count);
    for (size_t i = 0; i < genome->parameter_count; i++)
        if (abot_check_share("", genome->parameters[i], NULL) != ABOT_OK)
            reader->failed = true;
    if (!reader->failed)
        abot_ahhs_decode(genome);
}

static void write_genome(abot_writer *writer, const void *handle) {
    const abot_ahhs_genome *genome = handle;
    abot_ahhs_write_shape(writer, &genome->options);
    abot_write_doubles(writer, genome->parameters, genome->parameter_count);
}

const abot_snapshot_kind abot_ahhs_genome_snapshot = {.tag = {'A', 'H', 'G', 'N'},
                                                      .version = 1,
                                                      .wrong_kind = "is not of a genome",
                                                      .write = write_genome};

abot_status abot_ahhs_genome_save(const abot_ahhs_genome *genome, void *buffer, size_t capacity,
                                  size_t *size, abot_error *error) {
    ABOT_REQUIRE(genome, error);
    return abot_snapshot_save(&abot_ahhs_genome_snapshot, genome, buffer, capacity, size, error);
}

abot_status abot_ahhs_genome_load(const void *snapshot, size_t size, abot_ahhs_genome **genome,
                                  abot_error *error) {
    ABOT_REQUIRE(genome, error);
    *genome = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_ahhs_genome_snapshot, snapshot, size, &reader, error));
    abot_ahhs_genome_options shape;
    abot_ahhs_load_shape(&reader, &shape, 1);
    if (reader.failed)
        return abot_fail_snapshot(error);
    abot_ahhs_genome *loaded = abot_ahhs_new_genome(&shape);
    if (!loaded)
        return abot_fail_memory(error, "the genome");
    abot_ahhs_load_genes(&reader, loaded);
    abot_status status = abot_snapshot_close(&reader, error);
    if (status == ABOT_OK)
        *genome = loaded;
    else
        abot_ahhs_genome_destroy(loaded);
    return status;
}
