/* Saving and resuming an evolution. */
#include "ahhs/genome.h"

static void write_evolution(abot_writer *writer, const void *handle) {
    const abot_ahhs_evolution *e = handle;
    const abot_ahhs_evolution_options *o = &e->options;
    abot_write_u32(writer, o->population);
    abot_write_u32(writer, o->survivors);
    abot_write_u32(writer, o->tournament);
    abot_write_u64(writer, o->seed);
    abot_write_double(writer, o->crossover_rate);
    abot_write_double(writer, o->mutation_rate);
    abot_write_double(writer, o->mutation_sigma);
    abot_ahhs_write_shape(writer, &e->best->options);
    abot_write_u64(writer, e->generations);
    abot_write_u64(writer, e->failures);
    abot_write_double(writer, e->best_score);
    abot_write_doubles(writer, e->best->parameters, e->best->parameter_count);
    for (uint32_t i = 0; i < o->population; i++)
        abot_write_doubles(writer, e->members[i]->parameters, e->best->parameter_count);
}

const abot_snapshot_kind abot_ahhs_evolution_snapshot = {.tag = {'A', 'H', 'E', 'V'},
                                                         .version = 1,
                                                         .wrong_kind = "is not of an evolution",
                                                         .write = write_evolution};

abot_status abot_ahhs_evolution_save(const abot_ahhs_evolution *evolution, void *buffer,
                                     size_t capacity, size_t *size, abot_error *error) {
    ABOT_REQUIRE(evolution, error);
    return abot_snapshot_save(&abot_ahhs_evolution_snapshot, evolution, buffer, capacity, size,
                              error);
}

static void read_options(abot_reader *reader, abot_ahhs_evolution_options *o) {
    abot_ahhs_evolution_options_init(o, sizeof *o);
    o->population = abot_read_u32(reader);
    o->survivors = abot_read_u32(reader);
    o->tournament = abot_read_u32(reader);
    o->seed = abot_read_u64(reader);
    o->crossover_rate = abot_read_double(reader);
    o->mutation_rate = abot_read_double(reader);
    o->mutation_sigma = abot_read_double(reader);
}

static void read_progress(abot_reader *reader, abot_ahhs_evolution *e) {
    e->generations = abot_read_u64(reader);
    e->failures = abot_read_u64(reader);
    e->best_score = abot_read_double(reader);
    if (isinf(e->best_score))
        reader->failed = true;
    abot_ahhs_load_genes(reader, e->best);
    for (uint32_t i = 0; i < e->options.population; i++)
        abot_ahhs_load_genes(reader, e->members[i]);
}

abot_status abot_ahhs_evolution_load(const void *snapshot, size_t size,
                                     abot_ahhs_evolution **evolution, abot_error *error) {
    ABOT_REQUIRE(evolution, error);
    *evolution = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_ahhs_evolution_snapshot, snapshot, size, &reader, error));
    abot_ahhs_evolution_options options;
    abot_ahhs_genome_options shape;
    read_options(&reader, &options);
    abot_ahhs_load_shape(&reader, &shape, options.population);
    if (reader.failed)
        return abot_fail_snapshot(error);
    abot_ahhs_evolution *loaded;
    ABOT_TRY(
        abot_blame_snapshot(abot_ahhs_evolution_create(&shape, &options, &loaded, error), error));
    read_progress(&reader, loaded);
    abot_status status = abot_snapshot_close(&reader, error);
    if (status == ABOT_OK)
        *evolution = loaded;
    else
        abot_ahhs_evolution_destroy(loaded);
    return status;
}
