/* A Markov model learns how long a rover searches, and what it does next. */
#include "firmware/firmware.h"
#include "firmware/rover.h"

#include <adaptbot/amm.h>

void run_amm(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[4096];

    /* The defaults suit a computer. Memory grows with the square of the symbols. */
    abot_amm_options options;
    abot_amm_options_init(&options, sizeof options);
    options.max_symbols = 4;
    options.order = 2;
    options.max_splits = 4;
    options.max_contexts = 32;
    abot_amm *model;
    if (KEEPS_SNAPSHOTS && read_snapshot("amm.abot"))
        check(abot_amm_restore(memory, sizeof memory, snapshot, snapshot_size, &model, &error));
    else
        check(abot_amm_init(memory, sizeof memory, &options, &model, &error));

    abot_random random;
    abot_random_init(&random, 1, 0);
    uint32_t behaviour = SEARCH;
    for (int visit = 0; visit < 500; visit++) {
        check(abot_amm_update(model, behaviour, seconds_in(behaviour, &random), &error));
        behaviour = next_behaviour(behaviour, &random);
    }
    check(abot_amm_interrupt(model, &error));

    abot_amm_state searching = {.struct_size = sizeof searching};
    double next[BEHAVIOURS];
    check(abot_amm_get_symbol(model, SEARCH, &searching, &error));
    check(abot_amm_predict(model, 0, next, BEHAVIOURS, &error));
    report("amm searches", (int32_t)searching.visits);
    report_real("amm mean seconds of a search", searching.mean);
    report_real("amm chance of its first successor", next[1]);

    if (KEEPS_SNAPSHOTS) {
        check(abot_amm_save(model, snapshot, sizeof snapshot, &snapshot_size, &error));
        write_snapshot("amm.abot");
    }
}
