/* The SAT solver, CaDiCaL, behind calls that neither print nor throw. */
#ifndef ABOT_RBN_SOLVER_H
#define ABOT_RBN_SOLVER_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Running out of memory in any call makes `cadical` NULL, after which calls do nothing. */
typedef struct abot_solver {
    struct CCaDiCaL *cadical;
} abot_solver;

/* While it solves, it often calls `should_stop`. */
void abot_solver_start(abot_solver *solver, int (*should_stop)(void *context), void *context);

/* A literal is a variable's number from 1, or minus that for its negation. 0 ends a clause. */
void abot_solver_add(abot_solver *solver, int literal);

/* Whether it found values that satisfy every clause so far. */
bool abot_solver_solve(abot_solver *solver);
bool abot_solver_value(abot_solver *solver, int variable);

void abot_solver_end(abot_solver *solver);

#ifdef __cplusplus
}
#endif

#endif
