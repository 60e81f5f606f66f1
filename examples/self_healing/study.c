/* Many lives: each kind of damage over many seeds, and hours with none. */
#include "self_healing/self_healing.h"

#include "common/program.h"
#include "common/results.h"
#include "common/trials.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

/* With a second break, it is that one which is reported. */
typedef struct condition {
    const char *name;
    abot_leg_state first, second;
    double lingering;  /* the share of --hours that the lives go on for, to count false alarms */
    const char *vigil; /* and what that count is called */
} condition;

static const condition conditions[] = {
    {"lost", ABOT_LEG_LOST, .lingering = 0.2, .vigil = "on new gaits, with a leg lost"},
    {"shortened", ABOT_LEG_SHORTENED},
    {"unpowered", ABOT_LEG_UNPOWERED},
    {"stuck", ABOT_LEG_STUCK},
    {"repaired", ABOT_LEG_REPAIRED},
    {"lost+shortened", ABOT_LEG_LOST, ABOT_LEG_SHORTENED},
    {"lost+lost", ABOT_LEG_LOST, ABOT_LEG_LOST},
    {"lost+unpowered", ABOT_LEG_LOST, ABOT_LEG_UNPOWERED},
    {"lost+stuck", ABOT_LEG_LOST, ABOT_LEG_STUCK},
    {"healthy", .lingering = 1, .vigil = "while healthy"},
};

uint32_t parse_rows(const char *list) {
    const char *names[COUNT_OF(conditions) + 1] = {0};
    for (size_t row = 0; row < COUNT_OF(conditions); row++)
        names[row] = conditions[row].name;
    return list ? parse_choices("--only", list, names) : UINT32_MAX;
}

typedef struct cohort {
    const knowledge *known;
    double best_speed; /* of the intact robot */
    life *lives;
    size_t count;
    const char *label;
    atomic_uint done;
} cohort;

static void live_one(void *context, size_t index, uint32_t worker) {
    (void)worker;
    cohort *c = context;
    c->lives[index] = live(c->lives[index].plan, c->known, NULL);
    show_progress(c->label, ++c->done, (double)c->count);
}

/* Infinite if half of the values are. */
static double median(double *values, size_t count) {
    quantile(values, count, 0);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void report_breaks(const cohort *c, FILE *summary, FILE *table) {
    double *noticed = allocate(5 * c->count, sizeof *noticed), *healed = noticed + c->count;
    double *shares = healed + c->count, *trials = shares + c->count, *grounds = trials + c->count;
    unsigned noticed_count = 0, healed_count = 0, overturned = 0, winners = 0, fallen_winners = 0;
    for (size_t i = 0; i < c->count; i++) {
        const fate *plan = &c->lives[i].plan;
        size_t last = plan->break_count - 1;
        outcome o = score_break(&c->lives[i], last);
        fprintf(table, "%s,%" PRIu64 ",%d,%.2f,%.2f,%.3f,%.3f,%g,%g,%d,%.3f,%u,%u\n", c->label,
                plan->seed, plan->breaks[last].leg, o.noticed, o.healed, o.share_60, o.share,
                o.trials, o.falls, o.overturned, o.ground, o.winners, o.fallen_winners);
        noticed[i] = o.noticed;
        healed[i] = o.healed;
        shares[i] = o.share_60;
        trials[i] = o.trials;
        grounds[i] = o.ground;
        noticed_count += o.noticed < INFINITY;
        healed_count += o.healed <= 60;
        overturned += o.overturned;
        winners += o.winners;
        fallen_winners += o.fallen_winners;
    }

    const struct {
        const char *metric, *format;
        double value;
    } columns[] = {
        {"noticed", "%9.0f", noticed_count},
        {"median_noticed_s", "%10.1f", median(noticed, c->count)},
        {"median_trials", "%9.1f", median(trials, c->count)},
        {"healed_60", "%17.0f", healed_count},
        {"median_healed_s", "%10.1f", median(healed, c->count)},
        {"median_share_60", "%10.2f", median(shares, c->count)},
        {"median_share_of_best_60", "%9.2f",
         median(shares, c->count) * tripod_speed(c->lives) / c->best_speed},
        {"median_ground_speed", "%12.3f", median(grounds, c->count)},
        {"overturned", "%10.0f", overturned},
        {"winners", "%9.0f", winners},
        {"fallen_winners", "%6.0f", fallen_winners},
    };
    printf("  %-15s", c->label);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        printf(columns[i].format, columns[i].value);
        write_summary(summary, c->label, columns[i].metric, columns[i].value);
    }
    putchar('\n');
    fflush(stdout);
    free(noticed);
}

static cohort plan_cohort(const condition *which, uint64_t seed, size_t seeds, double hours) {
    cohort c = {.lives = allocate(seeds, sizeof(life)), .count = seeds, .label = which->name};
    for (size_t i = 0; i < seeds; i++) {
        c.lives[i].plan = draw_fate(seed + i, which->first, which->second);
        c.lives[i].plan.seconds += (size_t)(3600 * hours * which->lingering / (double)seeds);
    }
    return c;
}

static void report_vigil(const condition *which, vigil v, FILE *summary) {
    printf("False alarms %s: %u in %.2f hours.\n", which->vigil, v.alarms, v.seconds / 3600);
    write_summary(summary, which->name, "false_alarms", v.alarms);
    write_summary(summary, which->name, "hours", v.seconds / 3600);
}

void study(const knowledge *known, common_flags flags, size_t seeds, double hours, uint32_t rows,
           abot_pool *pool) {
    FILE *summary = open_summary(flags.out);
    FILE *table = open_results(flags.out, "breaks.csv",
                               "condition,seed,leg,noticed_s,healed_s,share_60,share,trials,falls,"
                               "overturned,ground_speed,winners,fallen_winners");
    double best = best_intact_speed(known->map);
    printf("\nIntact, its best gait makes %.3f m/s.", best);
    write_summary(summary, "intact_best", "speed", best);
    printf(
        "\nCounts of %zu lives in MuJoCo, and medians. Healed is %.0f%% of the tripod's speed.\n\n",
        seeds, 100 * HEALED_SHARE);
    puts("  damage           noticed   after s   trials   healed by 60 s   after s of tripod"
         "  of best  ground m/s   on back  winners  fell");

    vigil vigils[COUNT_OF(conditions)] = {0};
    for (size_t row = 0; row < COUNT_OF(conditions); row++) {
        if (!(rows >> row & 1))
            continue;
        cohort c = plan_cohort(&conditions[row], flags.seed, seeds, hours);
        c.known = known;
        c.best_speed = best;
        abot_pool_run(pool, seeds, live_one, &c);
        if (conditions[row].first)
            report_breaks(&c, summary, table);
        for (size_t i = 0; i < seeds; i++) {
            add_vigil(&c.lives[i], &vigils[row]);
            life_destroy(&c.lives[i]);
        }
        free(c.lives);
    }
    putchar('\n');
    for (size_t row = 0; row < COUNT_OF(conditions); row++)
        if (rows >> row & 1 && conditions[row].vigil)
            report_vigil(&conditions[row], vigils[row], summary);
    close_results(table);
    close_results(summary);
}
