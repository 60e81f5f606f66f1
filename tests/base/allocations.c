/* Counts and fails the library's allocations, which the linker sends here (--wrap). */
#include "support/samples.h"

#include <adaptbot/sim/arena.h>
#include <adaptbot/sim/hexapod.h>

static long allocations, outstanding, doomed = -1;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

static bool grant(bool is_new) {
    bool granted = allocations++ != doomed;
    outstanding += granted && is_new;
    return granted;
}

void *__wrap_malloc(size_t size) {
    return grant(true) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return grant(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return grant(!old) ? __real_realloc(old, size) : NULL;
}

void __wrap_free(void *memory) {
    outstanding -= memory != NULL;
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(a_recovery_in_the_callers_memory_never_allocates) {
    static _Alignas(ABOT_ALIGNMENT) char memory[96 * 1024], snapshot[4096];
    abot_map *map = random_map(500, 6, 1);
    abot_recovery_options options;
    abot_recovery_options_init(&options, sizeof options);
    options.max_trials = 15;
    options.stop_ratio = 0;
    long before = allocations;
    assert_true(before > 0);

    abot_recovery *recovery;
    abot_trial trial = {sizeof trial};
    abot_result result = {sizeof result, .score = 0.1};
    size_t size;
    assert_ok(abot_recovery_init(memory, sizeof memory, map, &options, &recovery, &error));
    while (abot_recovery_ask(recovery, &trial, &error) == ABOT_OK)
        assert_ok(abot_recovery_tell(recovery, trial.id, &result, &error));
    assert_ok(abot_recovery_undo(recovery, &error));
    assert_ok(abot_recovery_forbid(recovery, &trial.row, 1, &error));
    assert_ok(abot_recovery_save(recovery, snapshot, sizeof snapshot, &size, &error));
    assert_ok(abot_recovery_restore(memory, sizeof memory, map, snapshot, size, &recovery, &error));
    assert_ok(abot_recovery_get_best(recovery, &trial, &result, &error));
    assert_int_equal(allocations, before);
    abot_map_destroy(map);
}

TEST(a_boolean_controller_in_the_callers_memory_never_allocates) {
    static _Alignas(ABOT_ALIGNMENT) char memory[3][10000], snapshot[1024];
    long before = allocations;
    abot_rbn *rbn;
    abot_rbn_state *running;
    abot_coupling *coupling;
    size_t size;
    assert_ok(abot_rbn_init(memory[0], sizeof *memory, NULL, &rbn, &error));
    assert_ok(abot_rbn_state_init(memory[1], sizeof *memory, rbn, 0, 0, &running, &error));
    assert_ok(abot_rbn_state_step(running, 10, &error));
    assert_ok(abot_rbn_state_update(running, NULL, 500, &error));
    assert_ok(abot_coupling_init(memory[2], sizeof *memory, rbn, NULL, &coupling, &error));
    for (int epoch = 0; epoch < 4; epoch++) {
        assert_ok(abot_coupling_tick(coupling, (float[24]){1}, 24, (float[2]){0}, 2, &error));
        assert_ok(abot_coupling_end_epoch(coupling, epoch, &error));
    }
    assert_ok(abot_coupling_set_blind(coupling, (uint8_t[24]){1}, 24, &error));
    assert_ok(abot_coupling_save(coupling, snapshot, sizeof snapshot, &size, &error));
    assert_ok(
        abot_coupling_restore(memory[2], sizeof *memory, rbn, snapshot, size, &coupling, &error));
    assert_int_equal(allocations, before);
}

static const abot_ahhs_hormone one_hormone = {sizeof one_hormone, .production = 1, .decay = 0.5F};

static abot_ahhs_options one_hormone_options(void) {
    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    options.hormones = &one_hormone;
    options.hormone_count = 1;
    return options;
}

static const abot_motivation_design one_need = {
    sizeof one_need,
    .variable_count = 1,
    .motive_count = 1,
    .behaviour_count = 1,
    .variable_stride = sizeof(abot_motivation_variable),
    .motive_stride = sizeof(abot_motivation_motive),
    .behaviour_stride = sizeof(abot_motivation_behaviour),
    .variables = &(const abot_motivation_variable){sizeof(abot_motivation_variable), .high = 1,
                                                   .ideal = 1, .target = 1, .name = "charge"},
    .motives = &(const abot_motivation_motive){sizeof(abot_motivation_motive), .weight = 1,
                                               .name = "hunger", .variable = "charge"},
    .behaviours = &(const abot_motivation_behaviour){sizeof(abot_motivation_behaviour),
                                                     .name = "dock", .motive = "hunger"}};

TEST(noticing_and_deciding_in_the_callers_memory_never_allocate) {
    static _Alignas(ABOT_ALIGNMENT) char memory[1 << 21];
    long before = allocations;
    abot_amm *amm;
    assert_ok(abot_amm_init(memory, sizeof memory, NULL, &amm, &error));
    for (uint64_t i = 0; i < 10000; i++)
        assert_ok(abot_amm_update(amm, i * i / 7 % 5, 1, &error));

    abot_monitor *monitor;
    abot_alarm alarm = {sizeof alarm};
    assert_ok(abot_monitor_init(memory, sizeof memory, NULL, &monitor, &error));
    for (uint64_t i = 0; i < 10000; i++)
        assert_ok(abot_monitor_update(monitor, (double)i, i % 3, &alarm, &error));
    assert_ok(abot_monitor_update(monitor, 1e6, 0, &alarm, &error));
    assert_int_equal(alarm.kind, ABOT_ALARM_STUCK);

    abot_ahhs *ahhs;
    abot_ahhs_options options = one_hormone_options();
    assert_ok(abot_ahhs_init(memory, sizeof memory, &options, &ahhs, &error));
    assert_ok(abot_ahhs_step(ahhs, NULL, 0, NULL, 0, &error));

    abot_motivation *motivation;
    assert_ok(abot_motivation_init(memory, sizeof memory, &one_need, &motivation, &error));
    assert_ok(
        abot_motivation_step(motivation, 1, &(float){0}, 1, NULL, 0, &(uint8_t){0}, 1, &error));
    assert_int_equal(allocations, before);
}

/* Repeats a call with its first, second, ... allocation failing, until it needs no more. */
#define assert_survives_failures(call)                                                             \
    for (long nth = 0, held = outstanding;; nth++) {                                               \
        doomed = allocations + nth;                                                                \
        abot_status status = (call);                                                               \
        doomed = -1;                                                                               \
        if (nth && status == ABOT_OK)                                                              \
            break;                                                                                 \
        assert_refused(status, ABOT_ERROR_MEMORY, "memory");                                       \
        assert_int_equal(outstanding, held);                                                       \
    }

TEST(a_failed_allocation_leaks_nothing) {
    long at_first = outstanding;
    abot_map *map = sample_map(), *maps[3];
    abot_recovery *recovery, *loaded_recovery;
    abot_elites *elites = sample_elites(map), *loaded_elites;
    abot_hexapod *hexapod;
    abot_pool *pool;
    assert_ok(abot_map_write_text(map, "text", ABOT_LAYOUT_NATURE, &error));

    assert_survives_failures(abot_map_save_file(map, "map", &error));
    assert_survives_failures(abot_map_load_file("map", &maps[0], &error));
    assert_survives_failures(abot_map_read_text("text", ABOT_LAYOUT_NATURE, 1, &maps[1], &error));
    assert_survives_failures(abot_elites_to_map(elites, &maps[2], &error));
    assert_survives_failures(abot_elites_save_file(elites, "elites", &error));
    assert_survives_failures(abot_elites_load_file("elites", &loaded_elites, &error));
    assert_survives_failures(abot_recovery_create(map, NULL, &recovery, &error));
    assert_survives_failures(abot_recovery_save_file(recovery, "recovery", &error));
    assert_survives_failures(abot_recovery_load_file(map, "recovery", &loaded_recovery, &error));
    assert_survives_failures(abot_hexapod_create(NULL, &hexapod, &error));
    assert_survives_failures(abot_pool_create(2, &pool, &error));

    abot_pool_destroy(pool);
    abot_hexapod_destroy(hexapod);
    abot_elites_destroy(elites);
    abot_elites_destroy(loaded_elites);
    abot_recovery_destroy(recovery);
    abot_recovery_destroy(loaded_recovery);
    for (size_t i = 0; i < 3; i++)
        abot_map_destroy(maps[i]);
    abot_map_destroy(map);
    assert_int_equal(outstanding, at_first);
}

TEST(a_failed_allocation_for_a_network_leaks_nothing) {
    long at_first = outstanding;
    abot_rbn *rbn = sample_rbn(), *rbns[4];
    abot_rbn_tables constant = {sizeof constant, 1, .entry_count = 1, .in_degrees = &(uint32_t){0},
                                .entries = &(uint8_t){1}};
    abot_rbn_state *running;
    abot_rbn_attractors *attractors;
    abot_coupling *couplings[2];
    uint64_t transient, length;

    assert_survives_failures(abot_rbn_create(NULL, &rbns[0], &error));
    assert_survives_failures(abot_rbn_create_from_tables(&constant, &rbns[1], &error));
    assert_survives_failures(abot_rbn_write_bnet(rbn, "bnet", &error));
    assert_survives_failures(abot_rbn_read_bnet("bnet", &rbns[2], &error));
    assert_survives_failures(abot_rbn_save_file(rbn, "rbn", &error));
    assert_survives_failures(abot_rbn_load_file("rbn", &rbns[3], &error));
    assert_survives_failures(abot_rbn_derrida(rbn, (double[2]){0}, 2, &error));
    assert_survives_failures(abot_rbn_attractors_create(rbn, NULL, NULL, &attractors, &error));
    assert_survives_failures(abot_rbn_state_create(rbn, 1, 1, &running, &error));
    assert_survives_failures(
        abot_rbn_state_settle(running, 64, NULL, NULL, &transient, &length, &error));
    assert_survives_failures(abot_coupling_create(rbns[0], NULL, &couplings[0], &error));
    assert_survives_failures(abot_coupling_save_file(couplings[0], "coupling", &error));
    assert_survives_failures(abot_coupling_load_file(rbns[0], "coupling", &couplings[1], &error));

    abot_coupling_destroy(couplings[0]);
    abot_coupling_destroy(couplings[1]);
    abot_rbn_state_destroy(running);
    abot_rbn_attractors_destroy(attractors);
    for (size_t i = 0; i < 4; i++)
        abot_rbn_destroy(rbns[i]);
    abot_rbn_destroy(rbn);
    assert_int_equal(outstanding, at_first);
}

TEST(a_failed_allocation_for_a_markov_model_leaks_nothing) {
    long at_first = outstanding;
    abot_amm *models[2];
    abot_monitor *monitors[2];
    double means[2], variances[2];
    assert_survives_failures(abot_amm_create(NULL, &models[0], &error));
    assert_ok(abot_amm_update_many(models[0], (uint64_t[]){1, 2, 1, 2}, NULL, 4, &error));
    assert_survives_failures(abot_amm_first_passage(models[0], 2, means, variances, 2, &error));
    assert_survives_failures(abot_amm_save_file(models[0], "amm", &error));
    assert_survives_failures(abot_amm_load_file("amm", &models[1], &error));
    assert_survives_failures(abot_monitor_create(NULL, &monitors[0], &error));
    assert_survives_failures(abot_monitor_save_file(monitors[0], "monitor", &error));
    assert_survives_failures(abot_monitor_load_file("monitor", &monitors[1], &error));
    for (size_t i = 0; i < 2; i++) {
        abot_amm_destroy(models[i]);
        abot_monitor_destroy(monitors[i]);
    }
    assert_int_equal(outstanding, at_first);
}

TEST(a_failed_allocation_for_hormones_or_motives_leaks_nothing) {
    long at_first = outstanding;
    abot_ahhs_options options = one_hormone_options();
    abot_ahhs *controllers[2];
    abot_ahhs_genome *genomes[2];
    abot_ahhs_evolution *evolutions[2];
    abot_motivation *lives[2];
    abot_random random;
    abot_random_init(&random, 1, 0);

    assert_survives_failures(abot_ahhs_create(&options, &controllers[0], &error));
    assert_survives_failures(abot_ahhs_save_file(controllers[0], "ahhs", &error));
    assert_survives_failures(abot_ahhs_load_file("ahhs", &controllers[1], &error));
    assert_survives_failures(abot_ahhs_genome_create(NULL, &random, &genomes[0], &error));
    assert_survives_failures(abot_ahhs_genome_save_file(genomes[0], "genome", &error));
    assert_survives_failures(abot_ahhs_genome_load_file("genome", &genomes[1], &error));
    assert_survives_failures(abot_ahhs_evolution_create(NULL, NULL, &evolutions[0], &error));
    assert_ok(abot_ahhs_evolution_save_file(evolutions[0], "evolution", &error));
    assert_survives_failures(abot_ahhs_evolution_load_file("evolution", &evolutions[1], &error));
    assert_survives_failures(abot_motivation_create(&one_need, &lives[0], &error));
    assert_survives_failures(abot_motivation_save_file(lives[0], "life", &error));
    assert_survives_failures(abot_motivation_load_file(&one_need, "life", &lives[1], &error));
    for (size_t i = 0; i < 2; i++) {
        abot_ahhs_destroy(controllers[i]);
        abot_ahhs_genome_destroy(genomes[i]);
        abot_ahhs_evolution_destroy(evolutions[i]);
        abot_motivation_destroy(lives[i]);
    }
    assert_int_equal(outstanding, at_first);
}

TEST(a_failed_allocation_in_an_arena_leaks_nothing) {
    long at_first = outstanding;
    abot_arena *arena;
    abot_arena_body body;
    abot_arena_footbot(&body, sizeof body);
    abot_arena_item post = {sizeof post, ABOT_ITEM_POST, .x = 1, .radius = 0.1};
    assert_survives_failures(abot_arena_create(NULL, &arena, &error));
    for (long nth = 0; nth < 8; nth++) {
        doomed = allocations + nth;
        abot_arena_add_item(arena, &post, NULL);
        abot_arena_add_robot(arena, &body, 0, (double)nth, 0, NULL);
    }
    doomed = -1;
    long before = allocations;
    assert_ok(abot_arena_sense(arena, 0, ABOT_FOOTBOT_PROXIMITY, (float[24]){0}, 24, NULL, &error));
    assert_int_equal(allocations, before);
    abot_arena_destroy(arena);
    assert_int_equal(outstanding, at_first);
}

TEST(a_batch_goes_in_whole_or_not_at_all) {
    abot_map *map = sample_map();
    const double scores[] = {5, 6}, descriptors[] = {2.1, 2.6};
    for (long nth = 0; nth < 4; nth++) {
        abot_elites *elites = sample_elites(map);
        assert_ok(abot_elites_tell(elites, 2, scores, descriptors, 2, &error));
        assert_ok(abot_elites_ask(elites, &(abot_batch){sizeof(abot_batch)}, &error));
        bytes before = save_elites(elites);
        doomed = allocations + nth;
        abot_status status = abot_elites_tell(elites, 4, scores, (double[]){1.1, 3.1}, 2, &error);
        doomed = -1;
        assert_refused(status, ABOT_ERROR_MEMORY, "the archive");
        assert_same_bytes(before, save_elites(elites));
        assert_ok(abot_elites_tell(elites, 4, scores, (double[]){1.1, 3.1}, 2, &error));
        abot_elites_destroy(elites);
    }
    abot_map_destroy(map);
}

RUN_TESTS(T(a_recovery_in_the_callers_memory_never_allocates), T(a_failed_allocation_leaks_nothing),
          T(a_boolean_controller_in_the_callers_memory_never_allocates),
          T(a_failed_allocation_for_a_network_leaks_nothing),
          T(noticing_and_deciding_in_the_callers_memory_never_allocate),
          T(a_failed_allocation_for_a_markov_model_leaks_nothing),
          T(a_failed_allocation_for_hormones_or_motives_leaks_nothing),
          T(a_failed_allocation_in_an_arena_leaks_nothing), T(a_batch_goes_in_whole_or_not_at_all))
