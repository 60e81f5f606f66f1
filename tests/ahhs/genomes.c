/* What genomes mean, and how they vary. */
#include "helpers.h"
#include "reference.h"

#include <locale.h>

enum {
    RULES_START = 15 * 4,
    PARAMETERS = RULES_START + 60 * 13
};

static abot_ahhs_genome *worked_genome(void) {
    static const double parameters[] = {0.5, 1, 0.25, 1, 0,   0, 0, 0.01, 0.5,  0.25, 0.25,
                                        0,   1, 0.3,  1, 0.0, 1, 1, 0.5,  0.25, 1};
    abot_ahhs_genome_options shape = shape_of(2, 1);
    shape.sensor_channel_count = shape.actuator_channel_count = 3;
    abot_random random = stream(0);
    abot_ahhs_genome *genome;
    assert_ok(abot_ahhs_genome_create(&shape, &random, &genome, &error));
    assert_ok(abot_ahhs_genome_set_parameters(genome, parameters, COUNT_OF(parameters), &error));
    return genome;
}

TEST(parameters_decode_as_the_manual_says_in_any_locale) {
    abot_ahhs_genome *genome = worked_genome();
    char listing[600];
    size_t size;
    setlocale(LC_ALL, "de_DE.UTF-8");
    assert_ok(abot_ahhs_genome_format(genome, listing, sizeof listing, &size, &error));
    setlocale(LC_ALL, "C");
    assert_int_equal(size, strlen(listing) + 1);
    assert_non_null(strstr(listing, "      0     0.0500  0.1000    0.0250\n"
                                    "      1     0.0000  0.0000    0.0000 off\n"));
    assert_non_null(strstr(listing, "     0  0.125  0.125     0.000    0.500      2        1   0.25"
                                    "   1.00  0.300      1.000 -2.000  0.200\n"));
    assert_refused(abot_ahhs_genome_format(genome, listing, size - 1, &size, &error),
                   ABOT_ERROR_MEMORY, "too few");
    abot_ahhs_genome_destroy(genome);
}

/* Our clamps would hide a NaN as their lower bound. Those of the plain loops let it through. */
static void assert_steps_within_bounds(const abot_ahhs_genome *genome, abot_random *random) {
    /* Two joined stars, whose centres have the nine neighbours that genomes allow. */
    uint32_t edges[17][2] = {{0, 1}};
    for (uint32_t i = 1; i < 17; i++) {
        edges[i][0] = i % 2;
        edges[i][1] = i + 1;
    }
    abot_ahhs_options body = default_options();
    body.compartment_count = 18;
    body.edges = (uint32_t *)edges;
    body.edge_count = 17;
    body.sensor_count = body.actuator_count = 1;
    abot_ahhs *ahhs = express(genome, body);
    assert_ok(abot_ahhs_get_options(ahhs, &body, &error));
    float command, expected_command, levels[18 * 15] = {0}, expected[COUNT_OF(levels)];
    for (int step = 0; step < 20; step++) {
        float reading = step == 10 ? -1e9F : uniform(random);
        reference_step(&body, levels, expected, &reading, &expected_command);
        assert_ok(abot_ahhs_step(ahhs, &reading, 1, &command, 1, &error));
        assert_true(fabsf(command) <= 1 && fabsf(command - expected_command) < 1e-2F);
        assert_ok(abot_ahhs_get_levels(ahhs, levels, COUNT_OF(levels), &error));
        for (size_t i = 0; i < COUNT_OF(levels); i++)
            assert_true(levels[i] >= 0 && levels[i] <= 1 && fabsf(levels[i] - expected[i]) < 1e-3F);
    }
    abot_ahhs_destroy(ahhs);
}

TEST(any_mutated_or_crossed_genome_steps_to_finite_values) {
    abot_random random = stream(1);
    abot_ahhs_genome *pair[] = {uniform_genome(15, 60, &random), uniform_genome(15, 60, &random)};
    double parameters[PARAMETERS];
    for (int i = 0; i < 600; i++) {
        abot_ahhs_genome *genome = pair[i % 2];
        assert_ok(abot_ahhs_genome_mutate(genome, 1, uniform(&random), &random, &error));
        assert_ok(abot_ahhs_genome_cross(genome, pair[i % 3 % 2], &random, &error));
        get_parameters(genome, parameters);
        assert_ok(abot_ahhs_genome_set_parameters(genome, parameters, PARAMETERS, &error));
        assert_steps_within_bounds(genome, &random);
    }
    for (int corner = 0; corner < 50; corner++) {
        for (size_t i = 0; i < PARAMETERS; i++)
            parameters[i] = corner < 2 ? corner : (int)abot_random_below(&random, 2);
        assert_ok(abot_ahhs_genome_set_parameters(pair[0], parameters, PARAMETERS, &error));
        assert_steps_within_bounds(pair[0], &random);
    }
    abot_ahhs_genome_destroy(pair[0]);
    abot_ahhs_genome_destroy(pair[1]);
}

TEST(a_new_rule_does_one_job_strongly) {
    abot_random random = stream(3);
    double jobs[4] = {0}, positive = 0;
    for (int i = 0; i < 50; i++) {
        abot_ahhs_genome *genome = draw_genome(15, 60, &random);
        abot_ahhs_options o = default_options();
        assert_ok(abot_ahhs_genome_express(genome, &o, &error));
        for (const abot_ahhs_rule *r = o.rules; r < o.rules + o.rule_count; r++) {
            const float weights[] = {r->sensor_weight, r->linear_weight, r->nonlinear_weight,
                                     r->actuator_weight};
            int whole = 0;
            for (size_t job = 0; job < COUNT_OF(jobs); job++) {
                whole += weights[job] == 1;
                jobs[job] += weights[job] / 3000.0;
            }
            assert_true(whole == 1 && fabsf(r->gain) >= 1.2F && fabsf(r->gain) <= 2);
            positive += (r->gain > 0) / 3000.0;
        }
        abot_ahhs_genome_destroy(genome);
    }
    for (size_t job = 0; job < COUNT_OF(jobs); job++)
        assert_near(jobs[job], 0.25, 0.03);
    assert_near(positive, 0.5, 0.03);
}

TEST(a_mutation_changes_one_field_or_moves_weight) {
    abot_random random = stream(2);
    int mutated = 0;
    for (int trial = 0; trial < 100; trial++) {
        abot_ahhs_genome *genome = uniform_genome(15, 60, &random);
        double before[PARAMETERS], after[PARAMETERS];
        get_parameters(genome, before);
        assert_ok(abot_ahhs_genome_mutate(genome, 0.25, 0.01, &random, &error));
        get_parameters(genome, after);
        for (size_t gene = RULES_START; gene < PARAMETERS; gene += 13) {
            int weights = 0, others = 0;
            double gained = 0;
            for (size_t i = 0; i < 13; i++) {
                double change = after[gene + i] - before[gene + i];
                assert_near(change, 0, 0.06);
                *(i < 5 ? &weights : &others) += change != 0;
                gained += i < 5 ? change : 0;
            }
            assert_true((weights == 0 && others <= 1) || (weights == 2 && others == 0));
            assert_near(gained, 0, 1e-15);
            mutated += weights + others > 0;
        }
        abot_ahhs_genome_destroy(genome);
    }
    assert_near(mutated / 6000.0, 0.25, 0.025);
}

/* The genes that changed are whole, the donor's and in one run. Gives how many they are. */
static int count_taken(const double *before, const double *donor, const double *after, int genes,
                       size_t length) {
    int taken = 0, runs = 0;
    bool was_taken = false;
    for (size_t at = 0; genes--; at += length) {
        bool is_taken = after[at] != before[at];
        assert_memory_equal(after + at, (is_taken ? donor : before) + at, length * sizeof *after);
        runs += is_taken && !was_taken;
        taken += was_taken = is_taken;
    }
    assert_true(runs <= 1);
    return taken;
}

TEST(crossover_takes_one_run_of_each_kind_of_gene) {
    abot_random random = stream(3);
    int hormones = 0, rules = 0;
    for (int trial = 0; trial < 400; trial++) {
        abot_ahhs_genome *genome = uniform_genome(15, 60, &random),
                         *donor = uniform_genome(15, 60, &random);
        double before[PARAMETERS], given[PARAMETERS], after[PARAMETERS];
        get_parameters(genome, before);
        get_parameters(donor, given);
        assert_ok(abot_ahhs_genome_cross(genome, donor, &random, &error));
        get_parameters(genome, after);
        hormones += count_taken(before, given, after, 15, 4);
        rules +=
            count_taken(before + RULES_START, given + RULES_START, after + RULES_START, 60, 13);
        abot_ahhs_genome_destroy(genome);
        abot_ahhs_genome_destroy(donor);
    }
    /* Two of n cuts lie (n² - 1) / 3n apart on average. */
    assert_near(hormones / 400.0, 255.0 / 48, 0.7);
    assert_near(rules / 400.0, 3720.0 / 183, 2.5);
}

static float level_after_ten_steps(const abot_ahhs_genome *genome) {
    abot_ahhs *ahhs = express(genome, default_options());
    float levels[2];
    for (int step = 0; step < 10; step++)
        assert_ok(abot_ahhs_step(ahhs, NULL, 0, NULL, 0, &error));
    assert_ok(abot_ahhs_get_levels(ahhs, levels, 2, &error));
    abot_ahhs_destroy(ahhs);
    return levels[0];
}

TEST(a_hormone_switches_off_and_on_again) {
    abot_ahhs_genome *genome = worked_genome(), *clone;
    assert_ok(abot_ahhs_genome_clone(genome, &clone, &error));
    assert_ok(abot_ahhs_genome_switch_hormone(genome, 0, 0, &error));
    assert_same(level_after_ten_steps(genome), 0);
    assert_near(level_after_ten_steps(clone), 0.5 * (1 - pow(0.9, 10)), 1e-6);
    assert_ok(abot_ahhs_genome_switch_hormone(genome, 0, 1, &error));
    assert_same(level_after_ten_steps(genome), level_after_ten_steps(clone));
    abot_ahhs_genome_destroy(genome);
    abot_ahhs_genome_destroy(clone);
}

TEST(bad_arguments_are_named_and_change_nothing) {
    abot_random random = stream(4);
    abot_ahhs_genome *genome = worked_genome(), *other = uniform_genome(2, 1, &random), *none;
    bytes before, after;
    SAVE(before, abot_ahhs_genome_save, genome);
    const abot_status argument = ABOT_ERROR_ARGUMENT;
    assert_refused(abot_ahhs_genome_cross(genome, other, &random, &error), argument, "donor has");
    assert_refused(abot_ahhs_genome_mutate(genome, NAN, 0.1, &random, &error), argument, "rate");
    assert_refused(abot_ahhs_genome_mutate(genome, 1, 2, &random, &error), argument, "sigma");
    assert_refused(abot_ahhs_genome_mutate(genome, 1, 1, &(abot_random){{0}}, &error), argument,
                   "abot_random_init");
    assert_refused(abot_ahhs_genome_switch_hormone(genome, 2, 0, &error), argument, "hormone");
    const double parameters[21] = {[20] = 1.5};
    assert_refused(abot_ahhs_genome_set_parameters(genome, parameters, 21, &error), argument,
                   "parameters[20] must be from 0 to 1");
    assert_refused(abot_ahhs_genome_set_parameters(genome, parameters, 20, &error), argument,
                   "expected 21");
    abot_ahhs_genome_options shape = shape_of(2000, 1);
    assert_refused(abot_ahhs_genome_create(&shape, &random, &none, &error), ABOT_ERROR_LIMIT,
                   "1024");
    SAVE(after, abot_ahhs_genome_save, genome);
    assert_same_bytes(before, after);
    abot_ahhs_genome_destroy(genome);
    abot_ahhs_genome_destroy(other);
}

RUN_TESTS(T(parameters_decode_as_the_manual_says_in_any_locale),
          T(any_mutated_or_crossed_genome_steps_to_finite_values),
          T(a_new_rule_does_one_job_strongly), T(a_mutation_changes_one_field_or_moves_weight),
          T(crossover_takes_one_run_of_each_kind_of_gene), T(a_hormone_switches_off_and_on_again),
          T(bad_arguments_are_named_and_change_nothing))
