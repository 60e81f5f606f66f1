/* Making one candidate: drawing it fresh, or mutating a parent. */
#ifndef ABOT_ELITES_EMITTER_H
#define ABOT_ELITES_EMITTER_H

#include <adaptbot/elites.h>

#include "elites/step.h"

/* Copies the caller's emitter over the defaults, and checks it. */
abot_status abot_emitter_read(const void *theirs, const abot_space *space, abot_emitter *emitter,
                              abot_error *error);

/* Draws every parameter uniformly within its bounds, or among its levels. */
void abot_emitter_sample(const abot_emitter *emitter, const abot_box *box, abot_random *random,
                         double *parameters);

/* Every kind that is not polynomial or discrete adds normal noise. */
void abot_emitter_mutate(const abot_emitter *emitter, const abot_box *box, abot_random *random,
                         double *parameters);

#endif
