/*
 * Finding the nearest of many points, exactly. Each node holds its children's bounding boxes, and
 * each leaf its points, coordinate by coordinate, so that vectors measure them side by side. They
 * do so in single precision, and what that cannot decide is settled in double.
 */
#ifndef ABOT_ELITES_TREE_H
#define ABOT_ELITES_TREE_H

#include "base/isa.h"

enum {
    ABOT_TREE_CHILDREN = 16,
    ABOT_TREE_LEAF = 64
};

/* Marks a link as a leaf's number, not a node's. */
#define ABOT_TREE_IS_LEAF 0x80000000U

typedef struct abot_tree abot_tree;

typedef struct abot_tree_kernel {
    /* Replaces each of `found` that is not 0 by the number, from 1, of the point nearest to that
     * row of `places`: the first on a tie, whatever the instruction set. Many at once are quicker.
     */
    void (*find)(const abot_tree *tree, const double *places, size_t count, uint64_t *found);
} abot_tree_kernel;

ABOT_DECLARE_KERNEL(abot_tree_kernel, abot_tree_kernel);

/* Unused children and points lie at infinity. */
struct abot_tree {
    const abot_tree_kernel *kernel;
    uint32_t count, dimensions, root;
    const double *points;
    double *centre, scale; /* (x - centre) * scale puts every point within ±1 */
    uint32_t *links;       /* for each node: its children */
    float *boxes;          /* for each node and dimension: its children's lower, then upper edges */
    uint32_t *members;     /* for each leaf: its points' numbers */
    float *coordinates;    /* for each leaf and dimension: its points' */
    uint32_t *order;       /* scratch for building */
    void *memory;
};

uint64_t abot_tree_bytes(uint32_t count, uint32_t dimensions);
abot_status abot_tree_allocate(abot_tree *tree, uint32_t count, uint32_t dimensions, int32_t isa,
                               abot_error *error);

/* Borrows the points, in place of any earlier ones. */
void abot_tree_build(abot_tree *tree, const double *points);

/* Whichever of two points is nearer in double precision, or the first on a tie. */
uint32_t abot_tree_nearer(const abot_tree *tree, const double *place, uint32_t a, uint32_t b);

#endif
