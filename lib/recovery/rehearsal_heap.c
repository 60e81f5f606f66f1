/* Rehearsals on the heap, each in one block with its table. */
#include "recovery/rehearsal.h"

#include "base/heap.h"
#include "base/machine.h"
#include "base/snapshot_file.h"

#include <float.h>

/* A smaller table stays in a processor's cache, and gains little from packing. */
#define LEAST_PACKED_ENTRIES 250000

enum {
    CACHE_LINE = 64
};

typedef struct owned {
    abot_rehearsal rehearsal;
    float scores[]; /* then the flags, if there are any, and the packed copy, if there is one */
} owned;

static size_t packed_stride(const abot_rehearsal_table *table) {
    size_t tiles = ((size_t)table->row_count + ABOT_PACKED_ROWS - 1) / ABOT_PACKED_ROWS;
    return abot_table_entries(table) < LEAST_PACKED_ENTRIES ? 0 : tiles * ABOT_PACKED_WORDS;
}

static abot_status allocate(const abot_rehearsal_table *table, bool has_falls, owned **block,
                            abot_error *error) {
    uint64_t size = sizeof **block +
                    (uint64_t)abot_table_entries(table) * (sizeof(float) + has_falls) + CACHE_LINE +
                    (uint64_t)table->hypothesis_count * packed_stride(table) * sizeof(uint32_t);
    *block = size <= PTRDIFF_MAX ? malloc((size_t)size) : NULL;
    if (!*block)
        return abot_fail_memory(error, "the rehearsal");
    abot_prefer_huge_pages(*block, (size_t)size);
    return ABOT_OK;
}

static float standing_score(const abot_rehearsal_table *table, size_t entry) {
    return (float)!abot_table_fell(table, entry) * table->scores[entry];
}

static void pack(owned *block) {
    const abot_rehearsal_table *table = &block->rehearsal.table;
    const size_t entries = abot_table_entries(table), stride = packed_stride(table);
    float largest = 0;
    for (size_t i = 0; stride && i < entries; i++)
        largest =
            fabsf(standing_score(table, i)) > largest ? fabsf(standing_score(table, i)) : largest;
    const float step = largest / INT16_MAX;
    if (step < FLT_MIN)
        return;

    unsigned char *end = (unsigned char *)(block->scores + entries) + (table->fell ? entries : 0);
    uint32_t *words = (void *)(end + (CACHE_LINE - (uintptr_t)end % CACHE_LINE));
    block->rehearsal.packed = (abot_packed_table){words, stride, step};
    memset(words, 0, table->hypothesis_count * stride * sizeof *words);
    for (size_t h = 0; h < table->hypothesis_count; h++, words += stride)
        for (size_t row = 0; row < table->row_count; row++) {
            float steps = standing_score(table, h * table->row_count + row) / step;
            uint32_t half = (uint16_t)(int32_t)(steps + copysignf(0.5f, steps));
            words[row / ABOT_PACKED_ROWS * ABOT_PACKED_WORDS + row % ABOT_PACKED_WORDS] |=
                half << (row % ABOT_PACKED_ROWS < ABOT_PACKED_WORDS ? 0 : 16);
        }
}

static abot_rehearsal *finish(owned *block) {
    pack(block);
    block->rehearsal.on_heap = true;
    return &block->rehearsal;
}

abot_status abot_rehearsal_create(const abot_map *map, const abot_rehearsal_table *table,
                                  abot_rehearsal **rehearsal, abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    *rehearsal = NULL;
    abot_rehearsal_table copy;
    ABOT_TRY(abot_rehearsal_read_table(map, table, &copy, error));
    size_t entries = abot_table_entries(&copy);
    owned *block;
    ABOT_TRY(allocate(&copy, copy.fell, &block, error));

    /* Searches multiply a fall's score by zero, which would not cancel a NaN. */
    copy.scores = memcpy(block->scores, copy.scores, entries * sizeof(float));
    for (size_t i = 0; copy.fell && i < entries; i++)
        if (copy.fell[i] && abot_rehearsal_check_score(block->scores[i], i, NULL) != ABOT_OK)
            block->scores[i] = 0;
    if (copy.fell)
        copy.fell = memcpy(block->scores + entries, copy.fell, entries);
    ABOT_TRY(
        abot_free_on_failure(abot_rehearsal_set_up(&block->rehearsal, map, &copy, error), block));
    *rehearsal = finish(block);
    return ABOT_OK;
}

abot_status abot_rehearsal_load(const abot_map *map, const void *snapshot, size_t size,
                                abot_rehearsal **rehearsal, abot_error *error) {
    ABOT_REQUIRE(rehearsal, error);
    *rehearsal = NULL;
    ABOT_REQUIRE(map, error);
    abot_stream s;
    ABOT_TRY(abot_stream_open(&abot_rehearsal_snapshot, snapshot, size, &s, error));
    if (!abot_pass_fingerprint(&s, abot_map_fingerprint(map)))
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the rehearsal",
                         "was saved with another map, or its map has changed");
    abot_rehearsal_table table = {.struct_size = sizeof table};
    bool has_falls = false;
    abot_rehearsal_pass_shape(&s, &table, &has_falls);
    if (!abot_stream_has(&s, (uint64_t)table.hypothesis_count * table.row_count,
                         sizeof(float) + has_falls))
        return abot_fail_snapshot(error);

    size_t entries = abot_table_entries(&table);
    owned *block;
    ABOT_TRY(allocate(&table, has_falls, &block, error));
    table.scores = block->scores;
    table.fell = has_falls ? (uint8_t *)(block->scores + entries) : NULL;
    abot_rehearsal_pass_entries(&s, &table);

    ABOT_TRY(abot_free_on_failure(abot_stream_close(&s, error), block));
    if (abot_rehearsal_set_up(&block->rehearsal, map, &table, NULL) != ABOT_OK)
        return abot_free_on_failure(abot_fail_snapshot(error), block);
    *rehearsal = finish(block);
    return ABOT_OK;
}

void abot_rehearsal_destroy(abot_rehearsal *rehearsal) {
    if (rehearsal && rehearsal->on_heap)
        free(rehearsal);
}

ABOT_DEFINE_FILES_BORROWING(rehearsal, rehearsal, map, map)
