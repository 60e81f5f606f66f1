/* Saving and loading. A snapshot holds the observations, from which the factor is made anew. */
#include "gp/gp.h"

static void write_gp(abot_writer *writer, const void *handle) {
    const abot_gp *gp = handle;
    size_t count = gp->algebra.count, dimensions = gp->algebra.dimensions;
    abot_write_u32(writer, (uint32_t)dimensions);
    abot_write_u32(writer, (uint32_t)count);
    abot_write_u32(writer, gp->options.max_observations);
    abot_write_u32(writer, (uint32_t)gp->options.kernel);
    abot_write_u32(writer, (uint32_t)gp->options.isa);
    abot_write_u32(writer, gp->options.has_priors);
    abot_write_double(writer, gp->options.signal_variance);
    abot_write_double(writer, gp->options.noise);
    abot_write_double(writer, gp->options.mean);
    abot_write_doubles(writer, gp->lengths, dimensions);
    abot_write_doubles(writer, gp->points, count * dimensions);
    abot_write_doubles(writer, gp->values, count);
    abot_write_doubles(writer, gp->noises, count);
    abot_write_doubles(writer, gp->priors, gp->priors ? count : 0);
}

const abot_snapshot_kind abot_gp_snapshot = {.tag = {'G', 'A', 'U', 'S'},
                                             .version = 1,
                                             .wrong_kind = "is not of a Gaussian process",
                                             .write = write_gp};

abot_status abot_gp_save(const abot_gp *gp, void *buffer, size_t capacity, size_t *size,
                         abot_error *error) {
    ABOT_REQUIRE(gp, error);
    return abot_snapshot_save(&abot_gp_snapshot, gp, buffer, capacity, size, error);
}

static void read_options(abot_reader *reader, abot_gp_options *options) {
    abot_gp_options_init(options, sizeof *options);
    options->max_observations = abot_read_u32(reader);
    options->kernel = (int32_t)abot_read_u32(reader);
    options->isa = (int32_t)abot_read_u32(reader);
    options->has_priors = abot_read_u32(reader);
    options->signal_variance = abot_read_double(reader);
    options->noise = abot_read_double(reader);
    options->mean = abot_read_double(reader);
    /* A snapshot must open on any processor. */
    if (!abot_isa_supported((abot_isa)options->isa))
        options->isa = ABOT_ISA_AUTO;
}

/* Reads the arrays into their places, then has them checked as a caller's would be. */
static abot_status read_arrays(abot_reader *reader, abot_gp *gp, size_t count, abot_error *error) {
    size_t dimensions = gp->algebra.dimensions;
    abot_read_doubles(reader, gp->lengths, dimensions);
    abot_read_doubles(reader, gp->points, count * dimensions);
    abot_read_doubles(reader, gp->values, count);
    abot_read_doubles(reader, gp->noises, count);
    abot_read_doubles(reader, gp->priors, gp->priors ? count : 0);
    ABOT_TRY(abot_snapshot_close(reader, error));
    ABOT_TRY(abot_gp_set_options(gp, &gp->options, error));
    abot_gp_data data = {.struct_size = sizeof data};
    ABOT_TRY(abot_gp_get_data(gp, &data, error));
    data.count = count;
    return abot_gp_add(gp, &data, error);
}

abot_status abot_gp_load(const void *snapshot, size_t size, abot_gp **gp, abot_error *error) {
    ABOT_REQUIRE(gp, error);
    *gp = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_gp_snapshot, snapshot, size, &reader, error));
    uint32_t dimensions = abot_read_u32(&reader), count = abot_read_u32(&reader);
    abot_gp_options options;
    read_options(&reader, &options);
    if (count > options.max_observations)
        return abot_fail_snapshot(error);
    abot_status status = abot_gp_create(dimensions, &options, gp, error);
    if (status == ABOT_OK)
        status = read_arrays(&reader, *gp, count, error);
    if (status != ABOT_OK) {
        abot_gp_destroy(*gp);
        *gp = NULL;
    }
    return abot_blame_snapshot(status, error);
}
