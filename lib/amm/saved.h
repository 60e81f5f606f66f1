/* The two halves of abot_amm_restore(), for a monitor, whose snapshot holds models. */
#ifndef ABOT_AMM_SAVED_H
#define ABOT_AMM_SAVED_H

#include <adaptbot/amm.h>

/* Refuses whatever abot_amm_resume() would in `memory_size` bytes, and needs no memory. */
abot_status abot_amm_check_snapshot(size_t memory_size, const void *snapshot, size_t size,
                                    abot_error *error);

/* Takes linear time, but a failure may leave the memory overwritten. */
abot_status abot_amm_resume(void *memory, size_t memory_size, const void *snapshot, size_t size,
                            abot_amm **amm, abot_error *error);

#endif
