/* The five kinds of damage that the paper tried on hardware, each on every leg or pair of legs. */
#include "hexapod_studies/studies.h"

#include "common/program.h"

enum {
    MOST_SCENARIOS = 1 + 4 * LEGS + LEGS * (LEGS - 1) / 2
};

static const struct {
    const char *name;
    abot_leg_state state;
    int legs;
} kinds[] = {{"intact", ABOT_LEG_INTACT, 0},       {"shortened", ABOT_LEG_SHORTENED, 1},
             {"unpowered", ABOT_LEG_UNPOWERED, 1}, {"lost", ABOT_LEG_LOST, 1},
             {"two_lost", ABOT_LEG_LOST, 2},       {"repaired", ABOT_LEG_REPAIRED, 1}};

static size_t list_scenarios(scenario scenarios[MOST_SCENARIOS]) {
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        for (unsigned legs = 0; legs < 1u << LEGS; legs++) {
            if (__builtin_popcount(legs) != kinds[k].legs)
                continue;
            scenarios[count] = intact_scenario(kinds[k].name);
            for (int leg = 0; leg < LEGS; leg++)
                if (legs >> leg & 1)
                    damage_leg(&scenarios[count], leg, kinds[k].state);
            count++;
        }
    return count;
}

void study_damages(experiment *e) {
    print_heading(e, "Five kinds of damage");
    const method methods[] = {{"tripod", keep_tripod}, {"recovery", recover_until_good}};
    study s = {"damages", methods, COUNT_OF(methods), .trials = USUAL_TRIALS};
    scenario scenarios[MOST_SCENARIOS];
    size_t count = list_scenarios(scenarios);
    for (size_t map = 0; map < e->maps; map++)
        add_runs(e, &s, duty_map(e, map), map, scenarios, count);

    printf("  %-10s   %-23s %-22s trials  falls\n", "damage", "tripod", "recovery");
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        printf("  %-10s", kinds[k].name);
        report_outcome(e, &s, kinds[k].name, "tripod", s.trials);
        outcome o = report_outcome(e, &s, kinds[k].name, "recovery", s.trials);
        printf(" %7.1f %6.1f\n", o.trials, o.falls);
    }
    puts("  The paper's robot adapted to each kind in under two minutes.");
    finish_study(e, &s);
}
