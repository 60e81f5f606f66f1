/* Saving and resuming a controller. */
#include "ahhs/ahhs.h"

/* Version 1 stores these structs word for word. When one grows, spell the old layout out here. */
_Static_assert(sizeof(abot_ahhs_hormone) == 24 && sizeof(abot_ahhs_rule) == 60,
               "the snapshot needs a new version");

static void write_words(abot_writer *writer, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        abot_write_u32(writer, word);
    }
}

static void write_controller(abot_writer *writer, const void *handle) {
    const abot_ahhs *a = handle;
    const abot_ahhs_options *o = &a->options;
    const uint32_t counts[] = {(uint32_t)o->isa,     o->hormone_count, o->rule_count,
                               o->compartment_count, o->edge_count,    o->sensor_count,
                               o->actuator_count,    o->port_count,    o->production != NULL};
    const float clamps[] = {o->min_level, o->max_level, o->min_command, o->max_command};
    write_words(writer, counts, sizeof counts);
    write_words(writer, clamps, sizeof clamps);
    for (int list = 0; list < LISTS; list++)
        if (a->lists[list])
            write_words(writer, a->lists[list],
                        abot_ahhs_list_length(o, list) * abot_ahhs_item_size(list));
    for (size_t c = 0; c < o->compartment_count; c++)
        write_words(writer, a->levels + c * a->width, o->hormone_count * sizeof(float));
    for (size_t port = 0; port < o->port_count; port++)
        write_words(writer, a->received + port * a->width, o->hormone_count * sizeof(float));
    abot_write_bytes(writer, a->port_is_open, o->port_count);
}

const abot_snapshot_kind abot_ahhs_snapshot = {.tag = {'A', 'H', 'H', 'S'},
                                               .version = 1,
                                               .wrong_kind = "is not of a hormone controller",
                                               .write = write_controller};

abot_status abot_ahhs_save(const abot_ahhs *ahhs, void *buffer, size_t capacity, size_t *size,
                           abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    return abot_snapshot_save(&abot_ahhs_snapshot, ahhs, buffer, capacity, size, error);
}

/* Gives whether there is a production for each compartment. */
static bool read_options(abot_reader *reader, abot_ahhs_options *o) {
    abot_ahhs_options_init(o, sizeof *o);
    uint32_t isa = abot_read_u32(reader);
    /* A controller that was saved on a larger machine must open on a robot. */
    if (isa <= ABOT_ISA_AVX512 && abot_isa_supported((abot_isa)isa))
        o->isa = (int32_t)isa;
    o->hormone_count = abot_read_u32(reader);
    o->rule_count = abot_read_u32(reader);
    o->compartment_count = abot_read_u32(reader);
    o->edge_count = abot_read_u32(reader);
    o->sensor_count = abot_read_u32(reader);
    o->actuator_count = abot_read_u32(reader);
    o->port_count = abot_read_u32(reader);
    uint32_t has_production = abot_read_u32(reader);
    o->min_level = abot_read_float(reader);
    o->max_level = abot_read_float(reader);
    o->min_command = abot_read_float(reader);
    o->max_command = abot_read_float(reader);
    if (isa > ABOT_ISA_AVX512 || has_production > 1)
        reader->failed = true;
    return has_production;
}

static void check_state(abot_reader *reader, const abot_ahhs_options *o) {
    size_t levels = ((size_t)o->compartment_count + o->port_count) * o->hormone_count;
    for (size_t i = 0; i < levels && !reader->failed; i++)
        if (!abot_ahhs_in_range(abot_read_float(reader)))
            reader->failed = true;
    const unsigned char *flags = abot_read_bytes(reader, o->port_count);
    if (flags && abot_check_flags("", flags, o->port_count, NULL) != ABOT_OK)
        reader->failed = true;
}

abot_status abot_ahhs_plan_snapshot(abot_ahhs_plan *plan, const void *snapshot, size_t size,
                                    abot_error *error) {
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_ahhs_snapshot, snapshot, size, &reader, error));
    *plan = (abot_ahhs_plan){.is_saved = true};
    abot_ahhs_options *o = &plan->shape.options;
    bool has_production = read_options(&reader, o);
    ABOT_TRY(abot_blame_snapshot(abot_ahhs_check_numbers(o, error), error));
    for (int list = 0; list < LISTS; list++)
        if (list != LIST_PRODUCTION || has_production)
            plan->lists[list] = abot_read_bytes(&reader, abot_ahhs_list_length(o, list) *
                                                             abot_ahhs_item_size(list));
    plan->state = reader;
    check_state(&reader, o);
    ABOT_TRY(abot_snapshot_close(&reader, error));
    return abot_blame_snapshot(abot_ahhs_finish_plan(plan, error), error);
}

abot_status abot_ahhs_resume(abot_ahhs_plan *plan, void *memory, size_t memory_size,
                             abot_ahhs **ahhs, abot_error *error) {
    ABOT_TRY(abot_ahhs_build(plan, memory, memory_size, ahhs, error));
    abot_ahhs *a = *ahhs;
    const abot_ahhs_options *o = &a->options;
    for (size_t c = 0; c < o->compartment_count; c++)
        for (uint32_t h = 0; h < o->hormone_count; h++)
            abot_ahhs_set_level(a, c, h, abot_read_float(&plan->state));
    for (size_t port = 0; port < o->port_count; port++)
        for (uint32_t h = 0; h < o->hormone_count; h++)
            a->received[port * a->width + h] = abot_read_float(&plan->state);
    memcpy(a->port_is_open, abot_read_bytes(&plan->state, o->port_count), o->port_count);
    return ABOT_OK;
}

abot_status abot_ahhs_restore(void *memory, size_t memory_size, const void *snapshot, size_t size,
                              abot_ahhs **ahhs, abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    *ahhs = NULL;
    abot_ahhs_plan plan;
    ABOT_TRY(abot_ahhs_plan_snapshot(&plan, snapshot, size, error));
    return abot_ahhs_resume(&plan, memory, memory_size, ahhs, error);
}
