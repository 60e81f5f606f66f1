/* Affiliation: four robots work for an hour, and pair off by comparing their models. */
#include "foraging/foraging.h"

enum {
    ABILITY,    /* the second pair cannot see pucks */
    EXPERIENCE, /* the second pair's pen has six posts */
    ALIKE       /* the control, in which all four belong together */
};

static bool belong_together(const robot *a, const robot *b) {
    abot_amm_difference difference = {.struct_size = sizeof difference};
    abot_error error;
    check(abot_amm_compare(model_of(a->monitor, 0), model_of(b->monitor, 0), &difference, &error),
          &error);
    /* One odd behaviour may be luck, such as never having met anything on the way home. */
    return difference.unshared_symbols <= 1 && difference.p_value > 1e-4;
}

static void run(int condition, uint64_t seed, double *metrics) {
    pen pens[2];
    open_pen(&pens[0], seed, 2, PUCKS, 0, NULL);
    open_pen(&pens[1], ~seed, 2, PUCKS, condition == EXPERIENCE ? 6 : 0, NULL);
    pens[1].robots[0].sees_pucks = pens[1].robots[1].sees_pucks = condition != ABILITY;
    while (pens[0].time < 3600) {
        tick(&pens[0]);
        tick(&pens[1]);
    }
    int right = 0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++)
            right += belong_together(&pens[i / 2].robots[i % 2], &pens[j / 2].robots[j % 2]) ==
                     (condition == ALIKE || i / 2 == j / 2);
    metrics[0] = right == 6;
    metrics[1] = right;
    close_pen(&pens[0]);
    close_pen(&pens[1]);
}

const application affiliation_application = {"affiliation",
                                             "robots find who shares their ability or experience",
                                             {"ability", "experience", "alike"},
                                             {"grouped_share", "pairs_right_of_6"},
                                             run};
