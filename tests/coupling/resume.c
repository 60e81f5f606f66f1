/* Snapshots, copies and the caller's memory. */
#include "helpers.h"

/* Ticks `first` up to `end` of one fixed life, with an epoch every 7 and a fault at 20. */
static void live(abot_coupling *coupling, uint32_t first, uint32_t end) {
    for (uint32_t tick = first; tick < end; tick++) {
        abot_random random;
        abot_random_init(&random, 5, tick / 2);
        float readings[24], commands[2];
        for (size_t i = 0; i < 24; i++)
            readings[i] = 0.4F * (float)abot_random_uniform(&random);
        assert_ok(abot_coupling_step(coupling, readings, 24, commands, 2, &error));
        if (tick == 20)
            assert_ok(abot_coupling_set_blind(coupling, (uint8_t[24]){1, 0, 1}, 24, &error));
        if (tick % 7 == 6)
            assert_ok(abot_coupling_end_epoch(coupling, commands[0] + readings[0], &error));
    }
}

TEST(a_life_goes_on_alike_after_any_pause_and_on_any_instruction_set) {
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO), *slow = papers_network(ABOT_ISA_BASELINE);
    abot_coupling_options other = default_options();
    other.seed = 9;
    other.threshold = 0.9F;
    other.motor_nodes = (uint32_t[]){7, 8};
    abot_coupling *whole = controller(rbn, default_options());
    live(whole, 0, 100);
    assert_true(stats_of(whole).adoptions > 0);

    for (uint32_t pause = 0; pause < 100; pause += 3) {
        static _Alignas(ABOT_ALIGNMENT) char memory[4096];
        abot_coupling *ways[4] = {controller(rbn, default_options()), controller(rbn, other)};
        live(ways[0], 0, pause);
        bytes saved = save_coupling(ways[0]);
        assert_ok(abot_coupling_copy(ways[1], ways[0], &error));
        assert_ok(abot_coupling_load(rbn, saved.data, saved.size, &ways[2], &error));
        assert_ok(abot_coupling_restore(memory, sizeof memory, slow, saved.data, saved.size,
                                        &ways[3], &error));
        free(saved.data);
        for (size_t i = 0; i < 4; i++) {
            live(ways[i], pause, 100);
            assert_same_bytes(save_coupling(ways[i]), save_coupling(whole));
            abot_coupling_destroy(ways[i]);
        }
    }
    abot_coupling_destroy(whole);
    abot_rbn_destroy(rbn);
    abot_rbn_destroy(slow);
}

TEST(another_network_is_refused) {
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_rbn *other = network_from(network_options(500, 3, 0.79, 2));
    abot_coupling *loaded, *coupling = controller(rbn, default_options());
    abot_coupling *stranger = controller(other, default_options());
    assert_ok(abot_coupling_save_file(coupling, "robot.abot", &error));
    assert_refused(abot_coupling_load_file(other, "robot.abot", &loaded, &error),
                   ABOT_ERROR_MISMATCH, "robot.abot: the coupling was saved with another network");
    assert_refused(abot_coupling_copy(stranger, coupling, &error), ABOT_ERROR_ARGUMENT,
                   "same network");
    abot_coupling_destroy(coupling);
    abot_coupling_destroy(stranger);
    abot_rbn_destroy(rbn);
    abot_rbn_destroy(other);
}

TEST(a_controllers_options_start_another_from_its_best_coupling) {
    static _Alignas(ABOT_ALIGNMENT) char memory[4096];
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_coupling *teacher;
    assert_ok(abot_coupling_init(memory, sizeof memory, rbn, NULL, &teacher, &error));
    live(teacher, 0, 100);
    abot_coupling_options options = {sizeof options};
    assert_ok(abot_coupling_get_options(teacher, &options, &error));
    abot_coupling *pupil = controller(rbn, options);
    assert_memory_equal(stats_of(pupil).best_nodes, stats_of(teacher).best_nodes,
                        24 * sizeof(uint32_t));
    assert_refused(abot_coupling_init(memory, sizeof memory, rbn, &options, &teacher, &error),
                   ABOT_ERROR_ARGUMENT, "inside memory");
    abot_coupling_destroy(pupil);
    abot_rbn_destroy(rbn);
}

/* Sanitisers watch the ends of these blocks, which are of just the stated sizes. */
TEST(the_papers_controller_takes_under_6_kb_without_the_vector_tables) {
    FOR_EACH_ISA(isa)
    for (size_t shift = 0; shift < 64; shift += ABOT_ALIGNMENT) {
        abot_rbn_options options = network_options(500, 3, 0.79, 1);
        options.isa = (int32_t)isa;
        size_t network_size, controller_size;
        abot_rbn *rbn;
        abot_coupling *coupling;
        assert_ok(abot_rbn_size(&options, &network_size, &error));
        char *first = malloc(shift + network_size);
        assert_ok(abot_rbn_init(first + shift, network_size, &options, &rbn, &error));
        assert_ok(abot_coupling_size(rbn, NULL, &controller_size, &error));
        char *second = malloc(shift + controller_size);
        assert_refused(
            abot_coupling_init(second + shift, controller_size - 1, rbn, NULL, &coupling, &error),
            ABOT_ERROR_MEMORY, "too few bytes");
        assert_ok(
            abot_coupling_init(second + shift, controller_size, rbn, NULL, &coupling, &error));
        live(coupling, 0, 30);
        assert_true(network_size + controller_size < (isa == ABOT_ISA_BASELINE ? 6000 : 12000));
        free(first);
        free(second);
    }
}

RUN_TESTS(T(a_life_goes_on_alike_after_any_pause_and_on_any_instruction_set),
          T(another_network_is_refused),
          T(a_controllers_options_start_another_from_its_best_coupling),
          T(the_papers_controller_takes_under_6_kb_without_the_vector_tables))
