#include "elites/archive.h"

#include "base/error.h"
#include "base/random.h"

#include <stdlib.h>

abot_status abot_archive_start(abot_archive *archive, const abot_space *space, abot_error *error) {
    if (!space->bins)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "bins", "must be given to make a grid");
    *archive = (abot_archive){.space = space, .cells = 1};
    for (uint32_t d = 0; d < space->descriptor_count; d++) {
        if (archive->cells > (uint64_t)INT64_MAX / space->bins[d])
            return abot_fail(error, ABOT_ERROR_LIMIT, "bins", "must make fewer than 2^63 cells");
        archive->cells *= space->bins[d];
    }
    return ABOT_OK;
}

void abot_archive_free(abot_archive *archive) {
    free(archive->parameters);
    free(archive->descriptors);
    free(archive->scores);
    free(archive->slots);
}

static abot_slot *find_slot(abot_slot *slots, size_t slot_count, uint64_t key) {
    size_t at = (size_t)abot_scramble(key) & (slot_count - 1);
    while (slots[at].key && slots[at].key != key)
        at = (at + 1) & (slot_count - 1);
    return &slots[at];
}

static bool grow_slots(abot_archive *archive, size_t rows) {
    size_t slot_count = 2;
    while (slot_count < 2 * rows)
        slot_count *= 2;
    abot_slot *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < archive->slot_count; i++)
        if (archive->slots[i].key)
            *find_slot(slots, slot_count, archive->slots[i].key) = archive->slots[i];
    free(archive->slots);
    archive->slots = slots;
    archive->slot_count = slot_count;
    return true;
}

static bool grow_table(double **table, size_t rows, size_t width) {
    if (rows > PTRDIFF_MAX / sizeof(double) / width)
        return false;
    double *grown = realloc(*table, rows * width * sizeof(double));
    if (grown)
        *table = grown;
    return grown;
}

abot_status abot_archive_reserve(abot_archive *archive, size_t more, abot_error *error) {
    uint64_t needed = (uint64_t)archive->count + more;
    if (needed > archive->cells)
        needed = archive->cells;
    if (needed <= archive->capacity)
        return ABOT_OK;
    ABOT_TRY(abot_check_count("the number of elites", needed, 0, ABOT_MAP_MAX_ROWS, error));

    uint64_t ample = needed + archive->count / 2;
    size_t rows = (size_t)(ample < archive->cells ? ample : archive->cells);
    if (!grow_table(&archive->parameters, rows, archive->space->parameter_count) ||
        !grow_table(&archive->descriptors, rows, archive->space->descriptor_count) ||
        !grow_table(&archive->scores, rows, 1) || !grow_slots(archive, rows))
        return abot_fail_memory(error, "the archive");
    archive->capacity = rows;
    return ABOT_OK;
}

/* Each bin includes its lower edge, and the last its upper edge too. The billionth of a bin is for
 * edges such as 0.29, which as doubles fall just short. Snapshots are binned anew by this rule. */
static uint64_t cell_of(const abot_space *space, const double *descriptors, bool *out_of_range) {
    uint64_t cell = 0;
    for (uint32_t d = 0; d < space->descriptor_count; d++) {
        double lower = space->descriptor_lower[d], upper = space->descriptor_upper[d];
        uint32_t bins = space->bins[d];
        double position = (descriptors[d] - lower) * bins / (upper - lower) + 1e-9;
        *out_of_range |= descriptors[d] < lower || descriptors[d] > upper;
        cell = cell * bins + (position <= 0 ? 0 : position >= bins ? bins - 1 : (uint32_t)position);
    }
    return cell;
}

void abot_archive_offer(abot_archive *archive, const double *parameters, const double *descriptors,
                        double score) {
    const abot_space *space = archive->space;
    bool out_of_range = false;
    uint64_t key = cell_of(space, descriptors, &out_of_range) + 1;
    archive->out_of_range += out_of_range;

    abot_slot *slot = find_slot(archive->slots, archive->slot_count, key);
    if (!slot->key)
        *slot = (abot_slot){.key = key, .row = (uint32_t)archive->count++};
    else if (score <= archive->scores[slot->row])
        return;
    size_t row = slot->row;
    archive->scores[row] = score;
    memcpy(archive->parameters + row * space->parameter_count, parameters,
           space->parameter_count * sizeof *parameters);
    memcpy(archive->descriptors + row * space->descriptor_count, descriptors,
           space->descriptor_count * sizeof *descriptors);
}
