/* Checking results and finding their bins, a vector of rows at a time. */
#include "elites/cells.h"

#include "base/vector.h"

/* A column's next few numbers. Lanes past the last row repeat it. */
VECTOR_INLINE vdouble gather(const double *column, size_t stride, size_t rows) {
    vdouble x;
    UNROLLED
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        x[lane] = column[(lane < rows ? lane : rows - 1) * stride];
    return x;
}

VECTOR_INLINE vint64 is_sound(vdouble x) {
    return (vdouble)((vint64)x & INT64_MAX) <= ABOT_LARGEST;
}

/*
 * Each bin includes its lower edge, and the last its upper edge too. The billionth of a bin is for
 * edges such as 0.29, which as doubles fall just short. Snapshots are binned anew by this rule.
 */
VECTOR_INLINE vint64 bin_of(vdouble x, double lower, double upper, double bins) {
    vdouble position = (x - lower) * bins / (upper - lower) + 1e-9;
    position = vdouble_min(vdouble_max(position, vdouble_all(0)), vdouble_all(bins - 1));
    /* Adding 2^52 leaves the nearest whole number in the low bits. If that is above, take 1 off. */
    vdouble shift = vdouble_all(0x1p52), rounded = position + shift;
    return (vint64)rounded - (vint64)shift + (rounded - shift > position);
}

typedef struct screened {
    vint64 cells, failed, outside; /* the last two are -1 where they hold */
} screened;

VECTOR_INLINE screened screen_rows(const abot_space *space, const double *scores,
                                   const double *descriptors, size_t rows) {
    vint64 sound = is_sound(gather(scores, 1, rows)), outside = {0}, cell = {0};
    for (size_t d = 0; d < space->descriptor_count; d++) {
        double lower = space->descriptor_lower[d], upper = space->descriptor_upper[d];
        vdouble x = gather(descriptors + d, space->descriptor_count, rows);
        sound &= is_sound(x);
        outside |= (x < lower) | (x > upper);
        if (space->bins)
            cell = cell * space->bins[d] + bin_of(x, lower, upper, space->bins[d]);
    }
    return (screened){(cell + 1) & sound, ~sound, outside & sound};
}

static abot_misfits screen(const abot_space *given, const double *scores, const double *descriptors,
                           size_t count, uint64_t *cells) {
    const abot_space space = *given; /* a copy, which stores to `cells` cannot be changing */
    size_t whole = count - count % DOUBLE_LANES, width = space.descriptor_count;
    vint64 failed = {0}, outside = {0};
    for (size_t i = 0; i < whole; i += DOUBLE_LANES) {
        screened some = screen_rows(&space, scores + i, descriptors + i * width, DOUBLE_LANES);
        memcpy(cells + i, &some.cells, sizeof some.cells);
        failed -= some.failed;
        outside -= some.outside;
    }
    screened rest = {0};
    if (whole < count)
        rest = screen_rows(&space, scores + whole, descriptors + whole * width, count - whole);

    abot_misfits misfits = {0};
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        bool is_used = whole + lane < count;
        if (is_used)
            cells[whole + lane] = (uint64_t)rest.cells[lane];
        misfits.failures += (uint64_t)(failed[lane] - (is_used ? rest.failed[lane] : 0));
        misfits.out_of_range += (uint64_t)(outside[lane] - (is_used ? rest.outside[lane] : 0));
    }
    return misfits;
}

const abot_cells_kernel ABOT_KERNEL(abot_cells_kernel) = {screen};
