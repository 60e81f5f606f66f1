/* Saving and resuming. */
#include "motivation/motivation.h"

#include "base/block.h"

#include <float.h>

static void write_motivation(abot_writer *writer, const void *handle) {
    const abot_motivation *m = handle;
    abot_write_u64(writer, m->fingerprint);
    abot_write_u32(writer, (uint32_t)(m->cause_of_death + 1));
    abot_write_u32(writer, m->has_chosen);
    abot_write_doubles(writer, m->values, m->variable_count);
    abot_write_doubles(writer, m->targets, m->variable_count);
    abot_write_doubles(writer, m->alphas, m->motive_count);
    abot_write_doubles(writer, m->intensities, m->motive_count);
    abot_write_doubles(writer, m->record, motivation_record_length(m));
    abot_write_bytes(writer, m->conditions, m->condition_count);
}

const abot_snapshot_kind abot_motivation_snapshot = {.tag = {'M', 'O', 'T', 'V'},
                                                     .version = 1,
                                                     .wrong_kind = "is not of a motivation",
                                                     .write = write_motivation};

abot_status abot_motivation_save(const abot_motivation *motivation, void *buffer, size_t capacity,
                                 size_t *size, abot_error *error) {
    ABOT_REQUIRE(motivation, error);
    return abot_snapshot_save(&abot_motivation_snapshot, motivation, buffer, capacity, size, error);
}

static void check_within(abot_reader *reader, size_t count, double least, double most) {
    for (size_t i = 0; i < count; i++) {
        double value = abot_read_double(reader);
        if (!(value >= least && value <= most))
            reader->failed = true;
    }
}

static void check_fields(abot_reader *reader, const motivation_plan *plan) {
    const abot_motivation *m = &plan->handle;
    uint32_t killer = abot_read_u32(reader), has_chosen = abot_read_u32(reader), first_fatal = 0;
    for (uint32_t i = 0; i < m->variable_count; i++) {
        motivation_variable variable = abot_motivation_get_variable(&plan->design, i);
        double value = abot_read_double(reader);
        if (!(value >= variable.low && value <= variable.high))
            reader->failed = true;
        if (!first_fatal && motivation_is_fatal(&variable, value))
            first_fatal = i + 1;
    }
    check_within(reader, m->variable_count, -MOTIVATION_LARGEST, MOTIVATION_LARGEST);
    check_within(reader, m->motive_count, 0, MOTIVATION_LARGEST);
    check_within(reader, m->motive_count, 0, has_chosen ? DBL_MAX : 0);
    /* The rest of the record is shares of the life span. The 2 allows for rounding. */
    double life_span = abot_read_double(reader);
    check_within(reader, motivation_record_length(m) - 1, 0, 2 * life_span);
    if (!(life_span <= ABOT_LARGEST))
        reader->failed = true;
    const unsigned char *conditions = abot_read_bytes(reader, m->condition_count);
    if (killer != first_fatal || has_chosen > 1 ||
        (conditions && abot_check_flags("", conditions, m->condition_count, NULL) != ABOT_OK))
        reader->failed = true;
}

abot_status abot_motivation_open(const abot_motivation_design *design, const void *snapshot,
                                 size_t size, motivation_plan *plan, abot_reader *fields,
                                 abot_error *error) {
    ABOT_TRY(abot_motivation_make_plan(design, plan, error));
    ABOT_TRY(abot_snapshot_open(&abot_motivation_snapshot, snapshot, size, fields, error));
    if (abot_read_u64(fields) != plan->handle.fingerprint)
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the motivation",
                         "was saved with another design");
    abot_reader reader = *fields;
    check_fields(&reader, plan);
    return abot_snapshot_close(&reader, error);
}

abot_motivation *abot_motivation_resume(const motivation_plan *plan, abot_reader *fields,
                                        void *memory) {
    abot_motivation *m = abot_motivation_place(plan, memory);
    m->cause_of_death = (int32_t)abot_read_u32(fields) - 1;
    m->has_chosen = abot_read_u32(fields);
    abot_read_doubles(fields, m->values, m->variable_count);
    abot_read_doubles(fields, m->targets, m->variable_count);
    abot_read_doubles(fields, m->alphas, m->motive_count);
    abot_read_doubles(fields, m->intensities, m->motive_count);
    abot_read_doubles(fields, m->record, motivation_record_length(m));
    memcpy(m->conditions, abot_read_bytes(fields, m->condition_count), m->condition_count);
    abot_motivation_choose(m, 0);
    return m;
}

abot_status abot_motivation_restore(void *memory, size_t memory_size,
                                    const abot_motivation_design *design, const void *snapshot,
                                    size_t size, abot_motivation **motivation, abot_error *error) {
    ABOT_REQUIRE(motivation, error);
    *motivation = NULL;
    motivation_plan plan;
    abot_reader fields;
    ABOT_TRY(abot_motivation_open(design, snapshot, size, &plan, &fields, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, plan.size, error));
    *motivation = abot_motivation_resume(&plan, &fields, memory);
    return ABOT_OK;
}
