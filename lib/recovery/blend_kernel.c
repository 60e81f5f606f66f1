/* The pass over a rehearsal's table that each trial costs. Compiled once for each instruction set.
 */
#include "recovery/belief.h"

/* Rows whose sums stay in the nearest cache while the table streams past them. */
enum {
    TILE = 1024
};

/* These loops are plain enough for the compiler to vectorise, whatever the number of rows. */
static void add_scores(size_t count, float weight, float centre, const float *restrict scores,
                       float *restrict offsets, float *restrict squares) {
    for (size_t i = 0; i < count; i++) {
        float offset = scores[i] - centre;
        offsets[i] += weight * offset;
        squares[i] += weight * offset * offset;
    }
}

static void add_scores_and_falls(size_t count, float weight, float centre,
                                 const float *restrict scores, const uint8_t *restrict fell,
                                 float *restrict offsets, float *restrict squares,
                                 float *restrict falls) {
    for (size_t i = 0; i < count; i++) {
        float offset = scores[i] - centre, fallen = weight * (float)fell[i];
        offsets[i] += (weight - fallen) * offset;
        squares[i] += (weight - fallen) * offset * offset;
        falls[i] += fallen;
    }
}

static void blend(const abot_rehearsal_table *table, const double *weights, float centre,
                  abot_moments sums) {
    const size_t rows = table->row_count;
    for (size_t first = 0; first < rows; first += TILE) {
        size_t count = rows - first < TILE ? rows - first : TILE;
        float *offsets = memset(sums.offsets + first, 0, count * sizeof(float));
        float *squares = memset(sums.squares + first, 0, count * sizeof(float));
        float *falls = memset(sums.falls + first, 0, count * sizeof(float));
        for (size_t h = 0; h < table->hypothesis_count; h++) {
            float weight = (float)weights[h];
            size_t at = h * rows + first;
            if (weight > 0 && table->fell)
                add_scores_and_falls(count, weight, centre, table->scores + at, table->fell + at,
                                     offsets, squares, falls);
            else if (weight > 0)
                add_scores(count, weight, centre, table->scores + at, offsets, squares);
        }
    }
}

const abot_blend_kernel ABOT_KERNEL(abot_blend_kernel) = {blend};
