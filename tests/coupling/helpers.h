#ifndef TESTS_COUPLING_HELPERS_H
#define TESTS_COUPLING_HELPERS_H

#include "support/networks.h"

static inline abot_rbn *papers_network(abot_isa isa) {
    abot_rbn_options options = network_options(500, 3, 0.79, 1);
    options.output_count = 2;
    options.isa = (int32_t)isa;
    return network_from(options);
}

static inline abot_coupling_options default_options(void) {
    abot_coupling_options options;
    abot_coupling_options_init(&options, sizeof options);
    return options;
}

static inline abot_coupling *controller(const abot_rbn *rbn, abot_coupling_options options) {
    abot_coupling *coupling;
    assert_ok(abot_coupling_create(rbn, &options, &coupling, &error));
    return coupling;
}

static inline abot_coupling_stats stats_of(const abot_coupling *coupling) {
    abot_coupling_stats stats = {sizeof stats};
    assert_ok(abot_coupling_get_stats(coupling, &stats, &error));
    return stats;
}

#endif
