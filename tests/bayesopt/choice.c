/* Which trials are chosen. */
#include "bayesopt/helpers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

static double acquisition(const abot_bayesopt_options *o, prediction p, double best) {
    double sd = sqrt(p.variance), lead = p.mean - best;
    if (o->acquisition == ABOT_ACQUISITION_UCB)
        return p.mean + o->kappa * sd;
    if (o->acquisition == ABOT_ACQUISITION_PI)
        return gsl_cdf_ugaussian_P((lead - o->margin) / sd);
    return lead * gsl_cdf_ugaussian_P(lead / sd) + sd * gsl_ran_ugaussian_pdf(lead / sd);
}

/* The model is a gp of our own making, in the box's units. */
TEST(each_acquisition_is_maximised_better_than_by_a_grid) {
    FOR_EACH_ISA(isa) for (uint32_t seed = 0; seed < 9; seed++) {
        abot_bayesopt_options o = quick_options(seed);
        abot_gp_options model = gp_defaults();
        o.acquisition = (int32_t)(seed % 3);
        o.isa = (int32_t)isa;
        o.fitted = 0;
        o.scale = ABOT_SCALE_ABSOLUTE;
        o.candidates = 2000;
        o.margin = 0.05;
        model.kernel = o.kernel = (int32_t)(seed / 3);
        model.signal_variance = o.signal_variance = 0.04;
        model.mean = o.mean = -0.3;
        model.noise = o.noise;
        o.length_scale = 3;
        model.length_scales = &o.length_scale;
        model.length_scale_count = 1;
        abot_bayesopt *search = search_box(o);
        abot_gp *gp = create_gp(2, model);
        for (uint32_t i = 0; i < 6; i++) {
            abot_trial trial = next_trial(search);
            assert_ok(add(gp, 1, trial.parameters, &(double){hill(trial.parameters)}));
            assert_ok(report(search, trial.id, ABOT_OUTCOME_MEASURED, hill(trial.parameters)));
        }
        double best = -INFINITY;
        for (uint32_t i = 0; i < 6; i++)
            best = fmax(best, predict_at(gp, tried(search, i)).mean);

        abot_trial trial = next_trial(search);
        prediction there = predict_at(gp, trial.parameters);
        assert_near(trial.predicted, there.mean, 1e-12);
        assert_near(trial.sd, sqrt(there.variance), 1e-12);
        for (int row = 0; row <= 50; row++)
            for (int column = 0; column <= 50; column++) {
                prediction other = predict_at(gp, (double[]){-1 + 0.08 * row, 10 + 0.2 * column});
                assert_true(acquisition(&o, other, best) <= acquisition(&o, there, best) + 1e-9);
            }
        abot_gp_destroy(gp);
        abot_bayesopt_destroy(search);
    }
}

TEST(the_initial_trials_fill_every_part_of_each_range) {
    abot_bayesopt_options options = quick_options(5);
    options.initial_trials = 20;
    abot_bayesopt *search = search_box(options);
    finish(search, hill);
    uint32_t filled[2] = {0}, alike = 0;
    for (uint32_t i = 0; i < 20; i++) {
        int parts[] = {(int)((tried(search, i)[0] + 1) * 5), (int)((tried(search, i)[1] - 10) * 2)};
        filled[0] |= 1U << parts[0];
        filled[1] |= 1U << parts[1];
        alike += parts[0] == parts[1];
    }
    assert_true(filled[0] == 0xfffff && filled[1] == 0xfffff && alike < 6);
    abot_bayesopt_destroy(search);
}

RUN_TESTS(T(each_acquisition_is_maximised_better_than_by_a_grid),
          T(the_initial_trials_fill_every_part_of_each_range))
