/* Checking a rehearsal's table, and saving it. */
#include "recovery/rehearsal.h"

#include "base/block.h"
#include "base/random.h"
#include "base/sized.h"

#define OLDEST_TABLE ABOT_SIZE_THROUGH(abot_rehearsal_table, fell)

/* The square of a difference of two scores must fit a float. */
#define LARGEST_SCORE 1e18f

static abot_status check_shape(const abot_map *map, const abot_rehearsal_table *table,
                               abot_error *error) {
    abot_rows rows = {.struct_size = sizeof rows};
    ABOT_TRY(abot_map_get_rows(map, &rows, error));
    ABOT_TRY(abot_check_padding("table", table->padding, error));
    if (table->row_count != rows.count)
        return abot_fail_expected(error, ABOT_ERROR_MISMATCH, "row_count",
                                  "must be the map's number of rows", table->row_count, rows.count);
    if (rows.count == 0)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the map", "has no rows to rehearse");
    ABOT_TRY(abot_check_count("hypothesis_count", table->hypothesis_count, 1,
                              ABOT_REHEARSAL_MAX_HYPOTHESES, error));
    if (rows.count > PTRDIFF_MAX / sizeof(double) / table->hypothesis_count)
        return abot_fail_memory(error, "the table");
    const float *scores = table->scores;
    ABOT_REQUIRE(scores, error);
    return table->fell ? abot_check_flags("fell", table->fell, abot_table_entries(table), error)
                       : ABOT_OK;
}

abot_status abot_rehearsal_set_up(abot_rehearsal *rehearsal, const abot_map *map,
                                  const abot_rehearsal_table *table, abot_error *error) {
    *rehearsal = (abot_rehearsal){.map = map};
    abot_rehearsal_table *ours = &rehearsal->table;
    ABOT_TRY(abot_sized_read("table", table, OLDEST_TABLE, ours, sizeof *ours, error));
    ABOT_TRY(check_shape(map, ours, error));

    /* Saved recoveries depend on this formula. */
    uint64_t hash = ours->hypothesis_count;
    bool any_stood = false;
    for (size_t i = 0; i < abot_table_entries(ours); i++) {
        float score = ours->scores[i];
        if (!(fabsf(score) <= LARGEST_SCORE))
            return abot_fail_element(
                error, "scores", i,
                isfinite(score) ? "must lie within -1e18 and 1e18" : "must be finite", score);
        uint32_t bits;
        memcpy(&bits, &score, sizeof bits);
        hash = abot_scramble(hash ^ bits ^ (uint64_t)abot_table_fell(ours, i) << 32);
        any_stood |= !abot_table_fell(ours, i);
    }
    if (!any_stood)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the table", "holds nothing but falls");
    rehearsal->fingerprint = hash | 1;
    return ABOT_OK;
}

size_t abot_rehearsal_size(void) {
    return sizeof(abot_rehearsal);
}

abot_status abot_rehearsal_init(void *memory, size_t memory_size, const abot_map *map,
                                const abot_rehearsal_table *table, abot_rehearsal **rehearsal,
                                abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    *rehearsal = NULL;
    ABOT_TRY(abot_check_memory(memory, memory_size, sizeof(abot_rehearsal), error));
    abot_rehearsal view;
    ABOT_TRY(abot_rehearsal_set_up(&view, map, table, error));
    *rehearsal = memcpy(memory, &view, sizeof view);
    return ABOT_OK;
}

abot_status abot_rehearsal_get_table(const abot_rehearsal *rehearsal, abot_rehearsal_table *table,
                                     abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    return abot_sized_write("table", table, OLDEST_TABLE, &rehearsal->table,
                            sizeof rehearsal->table, error);
}

static void write_rehearsal(abot_writer *writer, const void *handle) {
    const abot_rehearsal *rehearsal = handle;
    const abot_rehearsal_table *table = &rehearsal->table;
    abot_write_u64(writer, abot_map_fingerprint(rehearsal->map));
    abot_write_u32(writer, table->hypothesis_count);
    abot_write_u32(writer, table->row_count);
    abot_write_u32(writer, table->fell != NULL);
    for (size_t i = 0; i < abot_table_entries(table); i++)
        abot_write_float(writer, table->scores[i]);
    if (table->fell)
        abot_write_bytes(writer, table->fell, abot_table_entries(table));
}

const abot_snapshot_kind abot_rehearsal_snapshot = {.tag = {'R', 'H', 'S', 'L'},
                                                    .version = 1,
                                                    .wrong_kind = "is not of a rehearsal",
                                                    .write = write_rehearsal};

abot_status abot_rehearsal_save(const abot_rehearsal *rehearsal, void *buffer, size_t capacity,
                                size_t *size, abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    return abot_snapshot_save(&abot_rehearsal_snapshot, rehearsal, buffer, capacity, size, error);
}
