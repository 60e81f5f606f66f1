/* Counting a search's work, and letting the caller cancel it. */
#ifndef ABOT_RBN_PROGRESS_H
#define ABOT_RBN_PROGRESS_H

#include <adaptbot/rbn.h>

#include "base/error.h"

typedef struct abot_rbn_progress {
    abot_rbn_progress_fn report;
    void *context;
    uint64_t done, total;
    uint64_t effort; /* since the last report, in table look-ups or the like */
} abot_rbn_progress;

static inline abot_status abot_rbn_spend(abot_rbn_progress *progress, uint64_t effort,
                                         abot_error *error) {
    const uint64_t effort_a_report = 1 << 20;
    progress->effort += effort;
    if (progress->effort < effort_a_report || !progress->report)
        return ABOT_OK;
    progress->effort = 0;
    if (progress->report(progress->context, progress->done, progress->total))
        return abot_fail(error, ABOT_CANCELLED, "the search", "was cancelled");
    return ABOT_OK;
}

#endif
