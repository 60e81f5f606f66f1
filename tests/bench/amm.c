/* A monitor and its third-order model, beside a plain first-order counter. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/monitor.h>

#include <stdlib.h>

enum {
    SYMBOLS = 8,
    BASELINE = 5000,
    UPDATES = 1000000
};

typedef struct stream {
    double time;
    uint64_t symbol;
} stream;

/* The baseline's changes, then UPDATES in which a visit has `repeats` of them. */
static stream *make_stream(int repeats) {
    stream *rows = allocate(BASELINE + 1 + UPDATES, sizeof *rows);
    abot_random random;
    abot_random_init(&random, 1, 0);
    double step = 0;
    for (int i = 1; i <= BASELINE + UPDATES; i++) {
        int parts = i <= BASELINE ? 1 : repeats, part = (i - BASELINE) % parts;
        if (part == 1 % parts)
            step = (0.5 + abot_random_uniform(&random)) / parts;
        rows[i] = (stream){rows[i - 1].time + step, rows[i - 1].symbol};
        if (part == 0)
            rows[i].symbol = (rows[i].symbol + 1 + abot_random_below(&random, 3)) % SYMBOLS;
    }
    return rows;
}

/* Each link's count, then each symbol's time. */
typedef double answer[SYMBOLS + 1][SYMBOLS];

static void count_links(const abot_amm *model, answer counts) {
    abot_amm_state state = {.struct_size = sizeof state};
    abot_amm_link link = {.struct_size = sizeof link};
    for (uint32_t from = 0; abot_amm_get_state(model, from, &state, NULL) == ABOT_OK; from++) {
        counts[SYMBOLS][state.history[0]] += state.mean * (double)state.visits;
        for (uint64_t next = 0; next < SYMBOLS; next++) {
            abot_amm_get_link(model, from, &next, 1, &link, NULL);
            counts[state.history[0]][next] += (double)link.count;
        }
    }
}

static double ours(int repeats) {
    stream *rows = make_stream(repeats);
    abot_amm_options third_order;
    abot_amm_options_init(&third_order, sizeof third_order);
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    options.model = &third_order;
    abot_monitor *monitor;
    abot_error error;
    check(abot_monitor_create(&options, &monitor, &error), &error);
    abot_alarm alarm = {.struct_size = sizeof alarm};
    double start = 0;
    for (int i = 0; i <= BASELINE + UPDATES; i++) {
        if (i == BASELINE + 1)
            start = seconds_now();
        if (abot_monitor_update(monitor, rows[i].time, rows[i].symbol, &alarm, &error))
            check(error.status, &error);
    }
    double seconds = seconds_now() - start;
    const abot_amm *model;
    check(abot_monitor_get_model(monitor, 0, &model, &error), &error);
    answer counts = {{0}};
    count_links(model, counts);
    write_numbers("answer", counts[0], sizeof counts / sizeof **counts);
    abot_monitor_destroy(monitor);
    free(rows);
    return seconds / UPDATES;
}

static double plain(int repeats) {
    stream *rows = make_stream(repeats), visit = rows[0];
    answer counts = {{0}};
    double start = 0;
    for (int i = 0; i <= BASELINE + UPDATES; i++) {
        if (i == BASELINE + 1)
            start = seconds_now();
        if (rows[i].symbol != visit.symbol) {
            counts[visit.symbol][rows[i].symbol]++;
            counts[SYMBOLS][visit.symbol] += rows[i].time - visit.time;
            visit = rows[i];
        }
    }
    double seconds = seconds_now() - start;
    write_numbers("answer", counts[0], sizeof counts / sizeof **counts);
    free(rows);
    return seconds / UPDATES;
}

static double ours_change(void) {
    return ours(1);
}

static double ours_repeat(void) {
    return ours(1000);
}

static double plain_change(void) {
    return plain(1);
}

static double plain_repeat(void) {
    return plain(1000);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"ours-change", "ours-repeat", "plain-change",
                                        "plain-repeat", NULL};
    static double (*const cases[])(void) = {ours_change, ours_repeat, plain_change, plain_repeat};
    return run_benchmark(argc, argv, names, cases);
}
