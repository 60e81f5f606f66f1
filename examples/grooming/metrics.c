/* The paper's metrics, from the library's record of a life. */
#include "grooming/grooming.h"

#include "common/program.h"

const metric metrics[] = {
    [DEATH_RATE] = {"death_rate", false, {"0.10", "0.15", "0.95"}},
    [DEATH_GROOMING] = {"death_rate_grooming", false, {"0", "0", "0.85"}},
    [DEATH_BY_DAMAGE] = {"death_rate_damage", false, {"0", "0", "0"}},
    [LIFE_SPAN] = {"life_span", false, {"329", "330", "134"}},
    [ARITHMETIC] = {"arithmetic_wellbeing"},
    [GEOMETRIC] = {"geometric_wellbeing", false, {NULL, "best", "worst"}},
    [BALANCE] = {"balance", false, {"least", NULL, "most"}},
    [AT_ZERO] = {"share_at_0", true},
    [UNDER_100] = {"share_under_100", true},
    [UNDER_200] = {"share_under_200", true},
    [UNDER_300] = {"share_under_300", true},
    [INTEGUMENT_BEST] = {"integument_best_share", true},
    [INTEGUMENT_WORST] = {"integument_worst_share", true},
    [GROOMING] = {"grooming_share", true, {"0.345", "0.394", "more"}},
    [EATING] = {"eating_share", true, {"0.213", "0.206", "less"}},
    [WANTS_FOOD] = {"feed_motivation_share", true},
    [WANTS_TO_AVOID] = {"avoid_motivation_share", true},
    [WANTS_GROOMING] = {"groom_motivation_share", true},
    [SEEKING_FOOD] = {"food_search_share", true},
    [SEEKING_POST] = {"post_search_share", true},
};

outcome measure(const abot_motivation *motivation, bool was_grooming) {
    abot_motivation_stats s = {.struct_size = sizeof s};
    abot_error error;
    check(abot_motivation_get_stats(motivation, &s, &error), &error);
    outcome result = {{
        [DEATH_RATE] = s.cause_of_death >= 0,
        [DEATH_GROOMING] = s.cause_of_death >= 0 && was_grooming,
        [DEATH_BY_DAMAGE] = s.cause_of_death == INTEGRITY,
        [LIFE_SPAN] = s.life_span,
        [ARITHMETIC] = s.arithmetic_wellbeing * FULL,
        [GEOMETRIC] = s.geometric_wellbeing * FULL,
        [BALANCE] = s.balance * FULL * FULL,
        [AT_ZERO] = s.time_under[0],
        [UNDER_100] = s.time_under[1],
        [UNDER_200] = s.time_under[2],
        [UNDER_300] = s.time_under[3],
        [INTEGUMENT_BEST] = s.time_best[LEFT] + s.time_best[RIGHT],
        [INTEGUMENT_WORST] = s.time_worst[LEFT] + s.time_worst[RIGHT],
        [GROOMING] = s.time_running[GROOM_LEFT] + s.time_running[GROOM_RIGHT],
        [EATING] = s.time_running[EAT],
        [WANTS_FOOD] = s.time_winning[ENERGY],
        [WANTS_TO_AVOID] = s.time_winning[INTEGRITY],
        [WANTS_GROOMING] = s.time_winning[LEFT] + s.time_winning[RIGHT],
        [SEEKING_FOOD] = s.time_running[SEARCH_FOR_FOOD],
        [SEEKING_POST] = s.time_running[SEARCH_LEFT] + s.time_running[SEARCH_RIGHT],
    }};
    for (size_t i = 0; i < METRIC_COUNT; i++)
        if (metrics[i].is_share_of_life)
            result.metrics[i] /= s.life_span;
    return result;
}

double overall(const outcome *runs, size_t count, size_t which) {
    double sum = 0, weights = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = metrics[which].is_share_of_life ? runs[i].metrics[LIFE_SPAN] : 1;
        sum += weight * runs[i].metrics[which];
        weights += weight;
    }
    return sum / weights;
}
