/* Alarms and models as result files. */
#include "foraging/foraging.h"

#include "common/results.h"

#include <stdlib.h>

void write_alarm(FILE *file, const abot_alarm *alarm) {
    static const char *const kinds[] = {"", "new_behaviour", "stuck", "duration_changed",
                                        "transitions_changed"};
    char sentence[1024];
    abot_error error;
    check(abot_alarm_format(alarm, &labels, sentence, sizeof sentence, &error), &error);
    printf("At %.1f s, it says: %s.\n", alarm->time, sentence);
    fprintf(file, "%.1f,%.1f,%s,%s\n", alarm->time, alarm->onset, kinds[alarm->kind], sentence);
}

static void write_dot(const abot_amm *model, const char *folder) {
    size_t size;
    abot_error error;
    check(abot_amm_to_dot(model, &labels, NULL, 0, &size, &error), &error);
    char *text = allocate(size, 1);
    check(abot_amm_to_dot(model, &labels, text, size, &size, &error), &error);
    close_results(open_results(folder, "model.dot", text));
    free(text);
}

void write_model(const abot_amm *model, const char *folder) {
    write_dot(model, folder);
    FILE *states = open_results(folder, "states.csv", "state,behaviour,after,mean_dwell");
    FILE *links = open_results(folder, "links.csv", "from,to,probability");
    abot_amm_stats stats = {.struct_size = sizeof stats};
    abot_amm_state state = {.struct_size = sizeof state};
    abot_amm_link link = {.struct_size = sizeof link};
    abot_error error;
    check(abot_amm_get_stats(model, &stats, &error), &error);
    for (uint32_t from = 0; from < stats.state_count; from++) {
        check(abot_amm_get_state(model, from, &state, &error), &error);
        if (!state.entries)
            continue;
        char names[2][64] = {"", "any"};
        for (uint32_t i = 0; i < state.depth && i < 2; i++)
            check(abot_amm_name_symbol(&labels, state.history[i], names[i], sizeof *names, &error),
                  &error);
        fprintf(states, "%u,%s,%s,%.4g\n", from, names[0], names[1], state.mean);
        for (uint32_t i = 0; i < stats.symbol_count; i++) {
            check(abot_amm_get_link(model, from, &stats.symbols[i], 1, &link, &error), &error);
            if (link.count)
                fprintf(links, "%u,%u,%.4g\n", from, link.to, link.probability);
        }
    }
    close_results(states);
    close_results(links);
}
