/* The three kinds of snapshot: resuming, damage, and the files of earlier releases. */
#include "helpers.h"

enum {
    CONTROLLER,
    GENOME,
    EVOLUTION,
    KINDS
};

static const char *const fixtures[KINDS] = {FIXTURES "/ahhs-1.abot", FIXTURES "/ahhs-genome-1.abot",
                                            FIXTURES "/ahhs-evolution-1.abot"};

/* Its levels have been set, and its second port has received. */
static abot_ahhs *sample_controller(void) {
    abot_ahhs_options options = row_of_three();
    options.hormones = (abot_ahhs_hormone[]){HORMONE(.decay = 0.5F, .diffusion = 0.25F),
                                             HORMONE(.off = 1, .initial = 3)};
    options.rules = (abot_ahhs_rule[]){
        RULE(.sensor_weight = 1, .trigger = ABOT_AHHS_TRIGGER_ABOVE, .threshold = 2, .gain = 1),
        RULE(.actuator_weight = 1, .actuator_channel = 1, .gain = 2)};
    options.hormone_count = options.rule_count = options.port_count = 2;
    options.actuator_channels = (uint32_t[]){0, 1};
    options.port_compartments = (uint32_t[]){0, 2};
    options.production = (float[]){0, 0, 0, 0, 1, 0};
    abot_ahhs *ahhs = create(&options);
    assert_ok(abot_ahhs_set_levels(ahhs, (float[]){0, 0, 4, 0, 8, 0}, 6, &error));
    assert_ok(abot_ahhs_receive(ahhs, 1, (float[]){24, 5}, 2, &error));
    return ahhs;
}

static void assert_goes_on_as_the_sample(abot_ahhs *ahhs) {
    float commands[2];
    assert_ok(abot_ahhs_step(ahhs, (float[]){0, 3}, 2, commands, 2, &error));
    assert_same(commands[0], 0);
    assert_same(commands[1], 2 * (8 + 1 - 4 + 0.25 * (-4 + 16) + 3));
}

static bytes sample_snapshot(int kind) {
    abot_ahhs *ahhs = sample_controller();
    abot_ahhs_genome_options shape = shape_of(2, 1);
    abot_ahhs_evolution_options options = evolution_options(2, 5);
    options.mutation_rate = 0; /* normal draws differ between C libraries */
    abot_ahhs_evolution *evolution;
    assert_ok(abot_ahhs_evolution_create(&shape, &options, &evolution, &error));
    abot_random random; /* the fixtures' first generation was uniform, from this stream */
    abot_random_init(&random, 5, UINT64_C(0x41484556) << 32);
    for (uint32_t member = 0; member < 2; member++) {
        abot_ahhs_genome *genome = uniform_genome(2, 1, &random);
        assert_ok(abot_ahhs_evolution_replace(evolution, member, genome, &error));
        abot_ahhs_genome_destroy(genome);
    }
    assert_ok(abot_ahhs_evolution_tell(evolution, 0, (double[]){1.5, NAN}, 2, &error));
    bytes saved;
    if (kind == CONTROLLER)
        SAVE(saved, abot_ahhs_save, ahhs);
    else if (kind == GENOME)
        SAVE(saved, abot_ahhs_genome_save, stats_of(evolution).best);
    else
        SAVE(saved, abot_ahhs_evolution_save, evolution);
    abot_ahhs_destroy(ahhs);
    abot_ahhs_evolution_destroy(evolution);
    return saved;
}

/* Loads from memory of just that size, and uses what loads, so that sanitisers see any slip. */
static abot_status load(int kind, const unsigned char *data, size_t size) {
    void *copy = memcpy(malloc(size ? size : 1), data, size);
    abot_ahhs *ahhs = NULL;
    abot_ahhs_genome *genome = NULL;
    abot_ahhs_evolution *evolution = NULL;
    abot_status status = kind == CONTROLLER ? abot_ahhs_load(copy, size, &ahhs, &error)
                         : kind == GENOME
                             ? abot_ahhs_genome_load(copy, size, &genome, &error)
                             : abot_ahhs_evolution_load(copy, size, &evolution, &error);
    free(copy);
    assert_int_equal(status == ABOT_OK, ahhs || genome || evolution);
    if (genome)
        ahhs =
            express(genome, (abot_ahhs_options){sizeof(abot_ahhs_options), .compartment_count = 1,
                                                .sensor_count = 2, .actuator_count = 2});
    if (ahhs)
        assert_ok(abot_ahhs_step(ahhs, (float[]){1, 3}, 2, (float[2]){0}, 2, &error));
    if (evolution)
        assert_ok(abot_ahhs_evolution_tell(evolution, ask(evolution).number, (double[]){1, 2}, 2,
                                           &error));
    abot_ahhs_destroy(ahhs);
    abot_ahhs_genome_destroy(genome);
    abot_ahhs_evolution_destroy(evolution);
    return status;
}

TEST(a_controller_resumes_on_the_heap_or_in_the_callers_memory) {
    abot_ahhs *original = sample_controller(), *loaded, *restored;
    assert_ok(abot_ahhs_save_file(original, "controller", &error));
    assert_ok(abot_ahhs_load_file("controller", &loaded, &error));
    bytes saved = read_file("controller");
    static _Alignas(ABOT_ALIGNMENT) char memory[8192];
    assert_refused(abot_ahhs_restore(memory, 0, saved.data, saved.size, &restored, &error),
                   ABOT_ERROR_MEMORY, "too few bytes");
    size_t needed = (size_t)error.expected;
    assert_true(needed <= sizeof memory);
    assert_ok(abot_ahhs_restore(memory, needed, saved.data, saved.size, &restored, &error));
    saved.data[40] ^= 1;
    assert_refused(
        abot_ahhs_restore(memory, needed, saved.data, saved.size, &(abot_ahhs *){0}, &error),
        ABOT_ERROR_FORMAT, "damaged");
    abot_ahhs *const all[] = {original, loaded, restored};
    for (size_t i = 0; i < 3; i++) {
        assert_goes_on_as_the_sample(all[i]);
        abot_ahhs_destroy(all[i]);
    }
    free(saved.data);
}

TEST(every_truncation_flipped_byte_and_other_kind_is_refused) {
    for (int kind = 0; kind < KINDS; kind++) {
        bytes saved = sample_snapshot(kind);
        assert_ok(load(kind, saved.data, saved.size));
        assert_refused(load((kind + 1) % KINDS, saved.data, saved.size), ABOT_ERROR_FORMAT,
                       "not of");
        for (size_t i = 0; i < saved.size; i++) {
            assert_refused(load(kind, saved.data, i), ABOT_ERROR_FORMAT, i ? "cut off" : "empty");
            saved.data[i] ^= 0x40;
            assert_refused(load(kind, saved.data, saved.size), ABOT_ERROR_FORMAT, "snapshot");
            saved.data[i] ^= 0x40;
        }
        free(saved.data);
    }
}

TEST(nonsense_with_a_valid_checksum_does_no_harm) {
    for (int kind = 0; kind < KINDS; kind++) {
        bytes saved = sample_snapshot(kind);
        size_t refused = 0;
        for (size_t i = 24; i < saved.size - 4; i++) {
            const unsigned char original = saved.data[i], others[] = {0, 1, 3, 0x7f, 0xff};
            for (size_t k = 0; k < COUNT_OF(others); k++) {
                saved.data[i] = others[k];
                reseal(saved);
                abot_status status = load(kind, saved.data, saved.size);
                refused += status != ABOT_OK;
                assert_true(status == ABOT_OK || status == ABOT_ERROR_FORMAT);
            }
            saved.data[i] = original;
        }
        assert_true(refused > 80);
        free(saved.data);
    }
}

/* These files were written by release 0.2. Every release must open them; never replace them. */
TEST(version_1_files_open_whole) {
    abot_ahhs *ahhs;
    abot_ahhs_genome *genome;
    abot_ahhs_evolution *evolution;
    assert_ok(abot_ahhs_load_file(fixtures[CONTROLLER], &ahhs, &error));
    assert_ok(abot_ahhs_genome_load_file(fixtures[GENOME], &genome, &error));
    assert_ok(abot_ahhs_evolution_load_file(fixtures[EVOLUTION], &evolution, &error));
    bytes saved[KINDS];
    SAVE(saved[CONTROLLER], abot_ahhs_save, ahhs);
    SAVE(saved[GENOME], abot_ahhs_genome_save, genome);
    SAVE(saved[EVOLUTION], abot_ahhs_evolution_save, evolution);
    for (int kind = 0; kind < KINDS; kind++)
        assert_same_bytes(saved[kind], sample_snapshot(kind));
    assert_goes_on_as_the_sample(ahhs);
    abot_ahhs_evolution_stats stats = stats_of(evolution);
    assert_true(stats.generations == 1 && stats.failures == 1 && stats.best_score == 1.5);
    abot_ahhs_destroy(ahhs);
    abot_ahhs_genome_destroy(genome);
    abot_ahhs_evolution_destroy(evolution);
}

RUN_TESTS(T(a_controller_resumes_on_the_heap_or_in_the_callers_memory),
          T(every_truncation_flipped_byte_and_other_kind_is_refused),
          T(nonsense_with_a_valid_checksum_does_no_harm), T(version_1_files_open_whole))
