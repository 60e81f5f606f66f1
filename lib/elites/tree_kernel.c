/*
 * Boxes and points are measured by the same steps in the same order, and rounding is monotonic, so
 * no point comes out nearer than its box: the answer is that of measuring every point.
 */
#include "elites/tree.h"

#include "base/unfused.h"

#include <float.h>

enum {
    LEAF_VECTORS = ABOT_TREE_LEAF / DOUBLE_LANES,
    NODE_VECTORS = ABOT_TREE_CHILDREN / DOUBLE_LANES
};

typedef struct search {
    const abot_tree *tree;
    const double *place;
    double least; /* the squared distance to `nearest` */
    uint32_t nearest;
} search;

/* A bit for each lane that is at most `limit`. */
VECTOR_INLINE uint32_t lanes_within(const vdouble *squares, int count, double limit) {
    uint32_t bits = 0;
    UNROLLED
    for (int v = 0; v < count; v++) {
#if defined(__AVX512F__)
        uint32_t own = _mm512_cmp_pd_mask(squares[v], vdouble_all(limit), _CMP_LE_OQ);
#elif defined(X86)
        uint32_t own = (uint32_t)X86(movemask_pd)((vdouble)(squares[v] <= limit));
#else
        uint32_t own = (uint32_t)(squares[v][0] <= limit) | (uint32_t)(squares[v][1] <= limit) << 1;
#endif
        bits |= own << (v * DOUBLE_LANES);
    }
    return bits;
}

VECTOR_INLINE double least_of(const vdouble *squares, int count) {
    vdouble lanes = squares[0];
    UNROLLED
    for (int v = 1; v < count; v++)
        lanes = vdouble_min(lanes, squares[v]);
    double least = lanes[0];
    UNROLLED
    for (int lane = 1; lane < DOUBLE_LANES; lane++)
        least = lanes[lane] < least ? lanes[lane] : least;
    return least;
}

VECTOR_INLINE void visit_leaf(search *s, size_t leaf) {
    size_t dimensions = s->tree->dimensions;
    const double *coordinates = s->tree->coordinates + leaf * dimensions * ABOT_TREE_LEAF;
    vdouble squares[LEAF_VECTORS];
    UNROLLED
    for (int v = 0; v < LEAF_VECTORS; v++)
        squares[v] = vdouble_all(0);
    for (size_t d = 0; d < dimensions; d++, coordinates += ABOT_TREE_LEAF) {
        UNROLLED
        for (size_t v = 0; v < LEAF_VECTORS; v++) {
            vdouble gap = s->place[d] - vdouble_load(coordinates + v * DOUBLE_LANES);
            squares[v] += vdouble_times(gap, gap);
        }
    }
    double least = least_of(squares, LEAF_VECTORS);
    if (least > s->least)
        return;
    uint32_t nearest = least < s->least ? UINT32_MAX : s->nearest;
    for (uint32_t ties = lanes_within(squares, LEAF_VECTORS, least); ties; ties &= ties - 1) {
        uint32_t member = s->tree->members[leaf * ABOT_TREE_LEAF + (size_t)__builtin_ctz(ties)];
        nearest = member < nearest ? member : nearest;
    }
    s->least = least;
    s->nearest = nearest;
}

static void visit_node(search *s, size_t node) {
    size_t dimensions = s->tree->dimensions;
    const double *lower = s->tree->boxes + node * dimensions * 2 * ABOT_TREE_CHILDREN;
    vdouble squares[NODE_VECTORS] = {0};
    for (size_t d = 0; d < dimensions; d++, lower += (size_t)2 * ABOT_TREE_CHILDREN) {
        UNROLLED
        for (size_t v = 0; v < NODE_VECTORS; v++) {
            const double *edges = lower + v * DOUBLE_LANES;
            vdouble x = vdouble_all(s->place[d]);
            vdouble gap = x - vdouble_max(vdouble_min(x, vdouble_load(edges + ABOT_TREE_CHILDREN)),
                                          vdouble_load(edges));
            squares[v] += vdouble_times(gap, gap);
        }
    }

    /* The nearest box goes first, as it most often rules the others out. */
    uint32_t next = lanes_within(squares, NODE_VECTORS, least_of(squares, NODE_VECTORS));
    uint32_t unvisited = UINT32_MAX;
    do {
        size_t child = (size_t)__builtin_ctz(next);
        uint32_t link = s->tree->links[node * ABOT_TREE_CHILDREN + child];
        if (link & ABOT_TREE_IS_LEAF)
            visit_leaf(s, link ^ ABOT_TREE_IS_LEAF);
        else
            visit_node(s, link);
        unvisited ^= 1U << child;
        next = unvisited & lanes_within(squares, NODE_VECTORS, s->least);
    } while (next);
}

static uint32_t nearest(const abot_tree *tree, const double *place) {
    search s = {.tree = tree, .place = place, .least = DBL_MAX};
    if (tree->root & ABOT_TREE_IS_LEAF)
        visit_leaf(&s, 0);
    else
        visit_node(&s, 0);
    return s.nearest;
}

const abot_tree_kernel ABOT_KERNEL(abot_tree_kernel) = {nearest};
