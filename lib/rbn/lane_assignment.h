/* Choosing each node's place in the vector kernel's 64 bytes. */
#ifndef ABOT_RBN_LANE_ASSIGNMENT_H
#define ABOT_RBN_LANE_ASSIGNMENT_H

#include "rbn/kernel.h"

/* A node with only the inputs that have an effect on it. */
typedef struct abot_rbn_gate {
    uint16_t inputs[VECTOR_IN_DEGREE];
    uint8_t in_degree;
    uint8_t strides[VECTOR_IN_DEGREE]; /* what each input adds to the index of the node's table */
} abot_rbn_gate;

/*
 * Looks for places at which each gate's inputs lie along its plane's routes. If it finds none, it
 * gives false and places that are only distinct.
 */
bool abot_rbn_assign_lanes(const abot_rbn_gate *gates, uint32_t count, uint16_t *places);

/* Chooses the places and sets the switches, unless the nodes' readers are too many for those. */
bool abot_rbn_set_switches(const abot_rbn_gate *gates, uint32_t count, abot_rbn_program *program);

#endif
