/* Rehearsals on the heap, each in one block with its table. */
#include "recovery/rehearsal.h"

#include "base/heap.h"

typedef struct owned {
    abot_rehearsal rehearsal;
    float scores[]; /* and after them the flags, if there are any */
} owned;

static abot_status allocate(size_t entries, bool has_falls, owned **block, abot_error *error) {
    *block = malloc(sizeof **block + entries * (sizeof(float) + has_falls));
    return *block ? ABOT_OK : abot_fail_memory(error, "the rehearsal");
}

abot_status abot_rehearsal_create(const abot_map *map, const abot_rehearsal_table *table,
                                  abot_rehearsal **rehearsal, abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    *rehearsal = NULL;
    abot_rehearsal view;
    ABOT_TRY(abot_rehearsal_set_up(&view, map, table, error));
    size_t entries = abot_table_entries(&view.table);
    owned *block;
    ABOT_TRY(allocate(entries, view.table.fell, &block, error));

    view.table.scores = memcpy(block->scores, view.table.scores, entries * sizeof(float));
    if (view.table.fell)
        view.table.fell = memcpy(block->scores + entries, view.table.fell, entries);
    view.on_heap = true;
    block->rehearsal = view;
    *rehearsal = &block->rehearsal;
    return ABOT_OK;
}

abot_status abot_rehearsal_load(const abot_map *map, const void *snapshot, size_t size,
                                abot_rehearsal **rehearsal, abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    *rehearsal = NULL;
    ABOT_REQUIRE(map, error);
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_rehearsal_snapshot, snapshot, size, &reader, error));
    if (abot_read_u64(&reader) != abot_map_fingerprint(map))
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the rehearsal",
                         "was saved with another map, or its map has changed");
    abot_rehearsal_table table = {.struct_size = sizeof table};
    table.hypothesis_count = abot_read_u32(&reader);
    table.row_count = abot_read_u32(&reader);
    uint32_t has_falls = abot_read_u32(&reader);
    if (has_falls > 1 ||
        !abot_reader_has(&reader, (uint64_t)table.hypothesis_count * table.row_count,
                         sizeof(float) + has_falls))
        return abot_fail_snapshot(error);

    size_t entries = abot_table_entries(&table);
    owned *block;
    ABOT_TRY(allocate(entries, has_falls, &block, error));
    table.scores = block->scores;
    for (size_t i = 0; i < entries; i++)
        block->scores[i] = abot_read_float(&reader);
    if (has_falls)
        table.fell = memcpy(block->scores + entries, abot_read_bytes(&reader, entries), entries);

    ABOT_TRY(abot_free_on_failure(abot_snapshot_close(&reader, error), block));
    if (abot_rehearsal_set_up(&block->rehearsal, map, &table, NULL) != ABOT_OK)
        return abot_free_on_failure(abot_fail_snapshot(error), block);
    block->rehearsal.on_heap = true;
    *rehearsal = &block->rehearsal;
    return ABOT_OK;
}

void abot_rehearsal_destroy(abot_rehearsal *rehearsal) {
    if (rehearsal && rehearsal->on_heap)
        free(rehearsal);
}
