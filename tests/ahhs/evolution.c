/* The genetic algorithm. */
#include "helpers.h"

enum {
    POPULATION = 20,
    PARAMETERS = 3 * 4 + 6 * 13
};

static abot_ahhs_evolution *start(abot_ahhs_evolution_options options) {
    abot_ahhs_genome_options shape = shape_of(3, 6);
    abot_ahhs_evolution *evolution;
    assert_ok(abot_ahhs_evolution_create(&shape, &options, &evolution, &error));
    return evolution;
}

/* Minus the squared error of a controller that should give half its reading, with its sign turned.
 */
static double score(const abot_ahhs_genome *genome) {
    abot_ahhs_options body = default_options();
    body.sensor_count = body.actuator_count = 1;
    abot_ahhs *ahhs = express(genome, body);
    double total = 0;
    for (int step = 0; step < 60; step++) {
        float reading = (float)(step / 15 % 2), command;
        assert_ok(abot_ahhs_step(ahhs, &reading, 1, &command, 1, &error));
        total -= pow(command + reading / 2, 2);
    }
    abot_ahhs_destroy(ahhs);
    return total;
}

static double run_generation(abot_ahhs_evolution *evolution) {
    abot_ahhs_generation generation = ask(evolution);
    double scores[POPULATION], best = -INFINITY;
    for (size_t i = 0; i < POPULATION; i++)
        best = fmax(best, scores[i] = score(generation.genomes[i]));
    assert_ok(abot_ahhs_evolution_tell(evolution, generation.number, scores, POPULATION, &error));
    return best;
}

TEST(evolution_never_loses_its_best_and_beats_random_search) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        abot_ahhs_evolution_options options = evolution_options(POPULATION, seed);
        abot_ahhs_evolution *evolution;
        assert_ok(abot_ahhs_evolution_create(NULL, &options, &evolution, &error));
        abot_random random = stream(seed);
        double evolved = -INFINITY, drawn = -INFINITY;
        for (int generation = 0; generation < 100; generation++) {
            double best = run_generation(evolution);
            assert_true(best >= evolved);
            evolved = best;
            for (int i = 0; i < POPULATION; i++) {
                abot_ahhs_genome *genome = draw_genome(15, 60, &random);
                drawn = fmax(drawn, score(genome));
                abot_ahhs_genome_destroy(genome);
            }
        }
        abot_ahhs_evolution_stats stats = stats_of(evolution);
        assert_true(stats.generations == 100 && stats.best_score == evolved);
        assert_same(score(stats.best), evolved);
        assert_true(evolved > drawn);
        abot_ahhs_evolution_destroy(evolution);
    }
}

/* With no variation, the share of children from the better half is 1 - 2^-tournament. */
TEST(a_tournament_favours_the_best_and_failures_rank_last) {
    enum {
        MANY = 4000
    };
    abot_ahhs_evolution_options options = evolution_options(MANY, 1);
    options.crossover_rate = options.mutation_rate = 0;
    options.tournament = 2;
    abot_ahhs_evolution *evolution = start(options);
    static double scores[MANY];
    double parameters[PARAMETERS], failures = 0, fit = 0;
    for (size_t i = 0; i < MANY; i++) {
        get_parameters(ask(evolution).genomes[i], parameters);
        scores[i] = parameters[0] > 0.5 ? -parameters[1] : i % 2 ? NAN : INFINITY;
        failures += parameters[0] <= 0.5;
    }
    assert_ok(abot_ahhs_evolution_tell(evolution, 0, scores, MANY, &error));
    for (size_t i = 0; i < MANY; i++) {
        get_parameters(ask(evolution).genomes[i], parameters);
        fit += parameters[0] > 0.5;
    }
    assert_near(fit / MANY, 1 - pow(failures / MANY, 2), 0.025);
    assert_same((double)stats_of(evolution).failures, failures);
    assert_near(stats_of(evolution).best_score, 0, 0.01);
    abot_ahhs_evolution_destroy(evolution);
}

TEST(a_generation_of_failures_gives_no_best_and_a_replacement_can_win) {
    abot_ahhs_evolution *evolution = start(evolution_options(2, 1));
    assert_ok(abot_ahhs_evolution_tell(evolution, 0, (double[]){NAN, NAN}, 2, &error));
    assert_true(!stats_of(evolution).best && isnan(stats_of(evolution).best_score));

    abot_random random = stream(1);
    abot_ahhs_genome *given = draw_genome(3, 6, &random), *misfit = draw_genome(3, 7, &random);
    assert_refused(abot_ahhs_evolution_replace(evolution, 1, misfit, &error), ABOT_ERROR_ARGUMENT,
                   "another shape");
    assert_refused(abot_ahhs_evolution_replace(evolution, 2, given, &error), ABOT_ERROR_ARGUMENT,
                   "member");
    assert_ok(abot_ahhs_evolution_replace(evolution, 1, given, &error));
    assert_ok(abot_ahhs_evolution_tell(evolution, 1, (double[]){-2, -1}, 2, &error));
    assert_same(score(stats_of(evolution).best), score(given));
    assert_same(score(ask(evolution).genomes[0]), score(given));
    abot_ahhs_genome_destroy(given);
    abot_ahhs_genome_destroy(misfit);
    abot_ahhs_evolution_destroy(evolution);
}

TEST(five_generations_saved_and_five_more_equal_ten) {
    abot_ahhs_evolution *straight = start(evolution_options(POPULATION, 7)), *resumed;
    for (int i = 0; i < 5; i++)
        run_generation(straight);
    assert_ok(abot_ahhs_evolution_save_file(straight, "half", &error));
    assert_ok(abot_ahhs_evolution_load_file("half", &resumed, &error));
    const double scores[POPULATION] = {0};
    assert_refused(abot_ahhs_evolution_tell(resumed, 4, scores, POPULATION, &error),
                   ABOT_ERROR_STATE, "got 4, expected 5");
    assert_refused(abot_ahhs_evolution_tell(resumed, 5, scores, 3, &error), ABOT_ERROR_ARGUMENT,
                   "scores");
    for (int i = 0; i < 5; i++)
        assert_same(run_generation(straight), run_generation(resumed));
    bytes one, other;
    SAVE(one, abot_ahhs_evolution_save, straight);
    SAVE(other, abot_ahhs_evolution_save, resumed);
    assert_same_bytes(one, other);
    abot_ahhs_evolution_destroy(straight);
    abot_ahhs_evolution_destroy(resumed);
}

TEST(bad_options_are_named) {
    abot_ahhs_evolution *none;
    abot_ahhs_evolution_options options[] = {evolution_options(1, 0), evolution_options(5, 0),
                                             evolution_options(5, 0), evolution_options(5, 0)};
    options[1].survivors = 5;
    options[2].tournament = 0;
    options[3].mutation_sigma = NAN;
    const char *const words[] = {"population", "survivors", "tournament", "mutation_sigma"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_refused(abot_ahhs_evolution_create(NULL, &options[i], &none, &error),
                       ABOT_ERROR_ARGUMENT, words[i]);
    abot_ahhs_genome_options large = shape_of(1000, 10000);
    options[0].population = 1000;
    assert_refused(abot_ahhs_evolution_create(&large, options, &none, &error), ABOT_ERROR_LIMIT,
                   "population times");
}

RUN_TESTS(T(evolution_never_loses_its_best_and_beats_random_search),
          T(a_tournament_favours_the_best_and_failures_rank_last),
          T(a_generation_of_failures_gives_no_best_and_a_replacement_can_win),
          T(five_generations_saved_and_five_more_equal_ten), T(bad_options_are_named))
