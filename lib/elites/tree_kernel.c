/*
 * Distances here are squared, in single precision, and only rule points out, by a margin wider than
 * their rounding. So the answer is that of measuring every point in double precision.
 *
 * Places go through the tree in groups. Alone, each would wait on its own comparisons, and take
 * turns that the processor cannot foresee; together they overlap, and share each leaf's fetching.
 */
#include "elites/tree.h"

#include "base/order.h"
#include "base/vector.h"

#include <adaptbot/map.h>

#include <float.h>

enum {
    LEAF_VECTORS = ABOT_TREE_LEAF / FLOAT_LANES,
    NODE_VECTORS = ABOT_TREE_CHILDREN / FLOAT_LANES,
    STRIP = LEAF_VECTORS < 8 ? LEAF_VECTORS : 8, /* sums that fit in registers */
    GROUP = 256,                                 /* as many as a byte can number */
    GROUP_NUMBERS = 4 * ABOT_MAP_MAX_DESCRIPTORS
};

typedef struct search {
    const double *place;
    const float *shrunk;
    uint64_t *found;
    float slack;
    uint32_t nearest; /* its position in `members` */
    float distance;   /* to `nearest` */
    float limit;      /* beyond which nothing can be as near */
    uint32_t home;    /* which link leads to the leaf that was tried first */
} search;

/* Rounding moves each of two true lengths by up to e, and (d + 2e)^2 <= 1.001 d^2 + 1001 (2e)^2,
 * where the last term is the slack. The rest of the factor covers the rounding of the sums. */
VECTOR_INLINE float widened(const search *s, float distance) {
    return 1.002f * distance + s->slack;
}

/* A bit for each lane that is at most `limit`. */
VECTOR_INLINE uint64_t lanes_within(const vfloat *distances, int count, float limit) {
    uint64_t bits = 0;
    UNROLLED
    for (int v = 0; v < count; v++) {
#if defined(__AVX512F__)
        uint64_t own = _mm512_cmp_ps_mask(distances[v], vfloat_all(limit), _CMP_LE_OQ);
#elif defined(X86)
        uint64_t own = (uint32_t)X86(movemask_ps)((vfloat)(distances[v] <= limit));
#else
        vint32 lanes = (distances[v] <= limit) & (vint32){1, 2, 4, 8};
        uint64_t own = (uint32_t)(lanes[0] | lanes[1] | lanes[2] | lanes[3]);
#endif
        bits |= own << (v * FLOAT_LANES);
    }
    return bits;
}

/* `count` is 1, or even. */
VECTOR_INLINE vfloat least_lanes(const vfloat *distances, int count) {
    vfloat even = distances[0], odd = distances[count - 1];
    UNROLLED
    for (int v = 1; v < count - 1; v += 2) {
        odd = vfloat_min(odd, distances[v]);
        even = vfloat_min(even, distances[v + 1]);
    }
    return count > 1 ? vfloat_min(even, odd) : even;
}

/* Distances order as their bits do, and compilers vectorise a minimum only of integers. */
VECTOR_INLINE float least_of(vfloat lanes) {
    int32_t bits[FLOAT_LANES], least = INT32_MAX;
    memcpy(bits, &lanes, sizeof bits);
    ROLLED
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        least = bits[lane] < least ? bits[lane] : least;
    float distance;
    memcpy(&distance, &least, sizeof distance);
    return distance;
}

VECTOR_INLINE void measure_leaf(const abot_tree *tree, const search *s, size_t leaf,
                                vfloat *distances) {
    size_t dimensions = tree->dimensions;
    const vfloat *coordinates =
        (const vfloat *)tree->coordinates + leaf * dimensions * LEAF_VECTORS;
    UNROLLED
    for (int first = 0; first < LEAF_VECTORS; first += STRIP) {
        const vfloat *row = coordinates + first;
        vfloat *sums = distances + first;
        UNROLLED
        for (int v = 0; v < STRIP; v++)
            sums[v] = (s->shrunk[0] - row[v]) * (s->shrunk[0] - row[v]);
        for (size_t d = 1; d < dimensions; d++) {
            row += LEAF_VECTORS;
            UNROLLED
            for (int v = 0; v < STRIP; v++)
                sums[v] += (s->shrunk[d] - row[v]) * (s->shrunk[d] - row[v]);
        }
    }
}

VECTOR_INLINE void visit_leaf(const abot_tree *tree, search *s, size_t leaf) {
    vfloat distances[LEAF_VECTORS];
    measure_leaf(tree, s, leaf, distances);
    vfloat lanes = least_lanes(distances, LEAF_VECTORS);
    float limit = widened(s, least_of(lanes)), each[ABOT_TREE_LEAF];
    s->limit = limit < s->limit ? limit : s->limit;
    UNROLLED
    for (size_t v = 0; v < LEAF_VECTORS; v++)
        memcpy(each + v * FLOAT_LANES, &(vfloat[]){distances[v]}, sizeof(vfloat));
    for (uint64_t near = lanes_within(distances, LEAF_VECTORS, s->limit); near; near &= near - 1) {
        size_t lane = (size_t)__builtin_ctzll(near);
        const uint32_t *members = tree->members;
        size_t at = leaf * ABOT_TREE_LEAF + lane;
        if (s->distance > s->limit ||
            abot_tree_nearer(tree, s->place, members[at], members[s->nearest]) == members[at]) {
            s->nearest = (uint32_t)at;
            s->distance = each[lane];
        }
    }
}

/* Takes the searches in `chosen` whose bits are set to a leaf. Few find anything in one that is not
 * their first, so those are picked out with no branch. */
VECTOR_INLINE void sift_leaf(const abot_tree *tree, search *searches, const uint8_t *chosen,
                             uint64_t bits, size_t leaf) {
    uint64_t gainers = 0;
    for (; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        vfloat distances[LEAF_VECTORS];
        measure_leaf(tree, &searches[chosen[i]], leaf, distances);
        vfloat least = least_lanes(distances, LEAF_VECTORS);
        gainers |= (uint64_t)(lanes_within(&least, 1, searches[chosen[i]].limit) != 0) << i;
    }
    for (; gainers; gainers &= gainers - 1)
        visit_leaf(tree, &searches[chosen[__builtin_ctzll(gainers)]], leaf);
}

VECTOR_INLINE void measure_boxes(const abot_tree *tree, const search *s, size_t node,
                                 vfloat *distances) {
    size_t dimensions = tree->dimensions;
    const vfloat *lower = (const vfloat *)tree->boxes + node * dimensions * 2 * NODE_VECTORS;
    UNROLLED
    for (int v = 0; v < NODE_VECTORS; v++)
        distances[v] = vfloat_all(0);
    for (size_t d = 0; d < dimensions; d++, lower += (size_t)2 * NODE_VECTORS) {
        UNROLLED
        for (int v = 0; v < NODE_VECTORS; v++) {
            vfloat x = vfloat_all(s->shrunk[d]);
            vfloat gap = x - vfloat_max(vfloat_min(x, lower[NODE_VECTORS + v]), lower[v]);
            distances[v] += gap * gap;
        }
    }
}

/* The leaf that the nearest boxes lead to goes first, as it rules most of the others out. */
static void visit_homes(const abot_tree *tree, search *searches, size_t count) {
    uint32_t links[GROUP];
    for (size_t i = 0; i < count; i++)
        links[i] = tree->root;
    for (bool is_descending = true; is_descending;) {
        is_descending = false;
        for (size_t i = 0; i < count; i++) {
            if (links[i] & ABOT_TREE_IS_LEAF)
                continue;
            vfloat distances[NODE_VECTORS];
            measure_boxes(tree, &searches[i], links[i], distances);
            float least = least_of(least_lanes(distances, NODE_VECTORS));
            int child = __builtin_ctzll(lanes_within(distances, NODE_VECTORS, least));
            searches[i].home = links[i] * ABOT_TREE_CHILDREN + (uint32_t)child;
            links[i] = tree->links[searches[i].home];
            is_descending |= !(links[i] & ABOT_TREE_IS_LEAF);
        }
    }
    for (size_t i = 0; i < count; i++)
        visit_leaf(tree, &searches[i], links[i] ^ ABOT_TREE_IS_LEAF);
}

/* For each child of a node, a bit for each of up to 32 searches that has yet to look there. */
VECTOR_INLINE void canvass(const abot_tree *tree, const search *searches, const uint8_t *chosen,
                           size_t count, size_t node, uint32_t *wanted) {
    vint32 bits[NODE_VECTORS] = {0}, lanes;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        lanes[lane] = lane;
    for (size_t i = 0; i < count; i++) {
        const search *s = &searches[chosen[i]];
        int32_t home = (int32_t)s->home - (int32_t)node * ABOT_TREE_CHILDREN;
        vfloat distances[NODE_VECTORS];
        measure_boxes(tree, s, node, distances);
        UNROLLED
        for (int v = 0; v < NODE_VECTORS; v++)
            bits[v] |=
                (distances[v] <= s->limit) & (lanes + v * FLOAT_LANES != home) & (int32_t)(1U << i);
    }
    memcpy(wanted, bits, sizeof bits);
}

/* Takes the `chosen` searches to each other leaf below a node that is within their limits. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which is balanced.
static void visit_node(const abot_tree *tree, search *searches, const uint8_t *chosen, size_t count,
                       size_t node) {
    uint32_t wanted[GROUP / 32][ABOT_TREE_CHILDREN];
    for (size_t i = 0; i < count; i += 32)
        canvass(tree, searches, chosen + i, count - i < 32 ? count - i : 32, node, wanted[i / 32]);

    uint32_t children = 0;
    for (size_t i = 0; i < count; i += 32)
        for (int child = 0; child < ABOT_TREE_CHILDREN; child++)
            children |= (uint32_t)(wanted[i / 32][child] != 0) << child;

    for (; children; children &= children - 1) {
        size_t child = (size_t)__builtin_ctz(children);
        uint32_t link = tree->links[node * ABOT_TREE_CHILDREN + child];
        uint8_t list[GROUP];
        size_t size = 0;
        for (size_t i = 0; i < count; i += 64) {
            uint64_t bits = wanted[i / 32][child];
            if (i + 32 < count)
                bits |= (uint64_t)wanted[i / 32 + 1][child] << 32;
            if (link & ABOT_TREE_IS_LEAF)
                sift_leaf(tree, searches, chosen + i, bits, link ^ ABOT_TREE_IS_LEAF);
            else
                for (; bits; bits &= bits - 1)
                    list[size++] = chosen[i + (size_t)__builtin_ctzll(bits)];
        }
        if (size)
            visit_node(tree, searches, list, size, link);
    }
}

VECTOR_INLINE void begin(const abot_tree *tree, search *s, const double *place, float *shrunk) {
    /* From a place so far that it is clamped, the margin takes in every point. */
    const double far = 1e9;
    double squares = tree->dimensions;
    ROLLED
    for (size_t d = 0; d < tree->dimensions; d++) {
        double x = abot_clamp((place[d] - tree->centre[d]) * tree->scale, -far, far);
        shrunk[d] = (float)x;
        squares += x * x;
    }
    s->place = place;
    s->shrunk = shrunk;
    /* e is 2^-24 times the lengths of the place and a point, so e^2 is within 2^-47 `squares`. */
    s->slack = (float)(1010 * 4 * 0x1p-47 * squares);
    s->distance = INFINITY;
    s->limit = FLT_MAX;
    s->nearest = 0;
}

static void find(const abot_tree *tree, const double *places, size_t count, uint64_t *found) {
    size_t dimensions = tree->dimensions, fitting = GROUP_NUMBERS / dimensions;
    search searches[GROUP];
    uint8_t all[GROUP];
    float shrunk[GROUP_NUMBERS];
    for (size_t row = 0; row < count;) {
        size_t size = 0;
        for (; row < count && size < GROUP && size < fitting; row++) {
            if (!found[row])
                continue;
            begin(tree, &searches[size], places + row * dimensions, shrunk + size * dimensions);
            searches[size].found = found + row;
            all[size] = (uint8_t)size;
            size++;
        }
        visit_homes(tree, searches, size);
        if (size && !(tree->root & ABOT_TREE_IS_LEAF))
            visit_node(tree, searches, all, size, tree->root);
        for (size_t i = 0; i < size; i++)
            *searches[i].found = 1 + (uint64_t)tree->members[searches[i].nearest];
    }
}

const abot_tree_kernel ABOT_KERNEL(abot_tree_kernel) = {find};
