/* The pass over a rehearsal's table that each trial costs. Compiled once for each instruction set.
 */
#include "recovery/belief.h"

#include "base/vector.h"

/* Hypotheses added in one pass, so that the sums are loaded and stored less often. */
enum {
    GROUP = 4
};

typedef struct hypothesis {
    float weight;
    const float *scores;
    const uint8_t *fell;
} hypothesis;

/* Plain enough for the compiler to vectorise, whatever the number of rows. */
VECTOR_INLINE void add_group(const hypothesis group[GROUP], bool has_falls, size_t rows,
                             float centre, float *restrict offsets, float *restrict squares,
                             float *restrict falls) {
    for (size_t row = 0; row < rows; row++) {
        float offset_sum = offsets[row], square_sum = squares[row], fall_sum = falls[row];
        UNROLLED for (size_t g = 0; g < GROUP; g++) {
            float fallen = has_falls ? group[g].weight * (float)group[g].fell[row] : 0;
            float offset = group[g].scores[row] - centre;
            float share = (group[g].weight - fallen) * offset;
            offset_sum += share;
            square_sum += share * offset;
            fall_sum += fallen;
        }
        offsets[row] = offset_sum;
        squares[row] = square_sum;
        falls[row] = fall_sum;
    }
}

static void blend(const abot_rehearsal_table *table, const double *weights, float centre,
                  abot_moments sums) {
    const size_t rows = table->row_count;
    memset(sums.offsets, 0, rows * sizeof(float));
    memset(sums.squares, 0, rows * sizeof(float));
    memset(sums.falls, 0, rows * sizeof(float));
    for (size_t next = 0; next < table->hypothesis_count;) {
        /* The last group is filled up with the first hypothesis, at no weight. */
        hypothesis group[GROUP];
        for (size_t g = 0; g < GROUP; g++, next++) {
            while (next < table->hypothesis_count && weights[next] == 0)
                next++;
            bool is_spare = next >= table->hypothesis_count;
            size_t first = is_spare ? 0 : next * rows;
            group[g] = (hypothesis){.weight = is_spare ? 0 : (float)weights[next],
                                    .scores = table->scores + first,
                                    .fell = table->fell ? table->fell + first : NULL};
        }
        if (table->fell)
            add_group(group, true, rows, centre, sums.offsets, sums.squares, sums.falls);
        else
            add_group(group, false, rows, centre, sums.offsets, sums.squares, sums.falls);
    }
}

const abot_blend_kernel ABOT_KERNEL(abot_blend_kernel) = {blend};
