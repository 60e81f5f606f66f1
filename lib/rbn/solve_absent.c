/* Stands for solve.c in a build without CaDiCaL. */
#include <adaptbot/rbn.h>

#include "base/error.h"

abot_status abot_rbn_attractors_solve(const abot_rbn *rbn, uint32_t max_states,
                                      abot_rbn_progress_fn progress, void *context,
                                      abot_rbn_attractors **attractors, abot_error *error) {
    (void)rbn, (void)max_states, (void)progress, (void)context;
    ABOT_REQUIRE(attractors, error);
    *attractors = NULL;
    return abot_fail(error, ABOT_ERROR_UNSUPPORTED, "the search of more than 28 nodes",
                     "needs the SAT solver CaDiCaL: install it and a C++ compiler (on Debian, "
                     "libcadical-dev and g++), and build libadaptbot again");
}
