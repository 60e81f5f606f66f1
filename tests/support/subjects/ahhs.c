/* Hormone controllers, their genomes, and the evolution of those. */
#include "support/subjects.h"

enum {
    MOST = 1024 /* numbers in an array that is worth the time */
};

static void *make_ahhs(const void *borrowed) {
    (void)borrowed;
    abot_ahhs_hormone hormones[] = {{sizeof *hormones, 0, 0.1F, 0.5F, 0.25F, 1},
                                    {sizeof *hormones, 0, 0, 0.1F, 0, 2}};
    abot_ahhs_rule rules[] = {
        {sizeof *rules, 1, .trigger = ABOT_AHHS_TRIGGER_ABOVE, .threshold = 0.5F, .gain = 1},
        {sizeof *rules, 0.5F, 0.5F, 1, 1, .input = 0.5F, .output = 1, ABOT_AHHS_TRIGGER_WINDOW,
         .centre = 1, .half_width = 2, .gain = 2, .offset = 1}};
    for (size_t i = 0; i < 2; i++) {
        SPOIL_FIELDS(hormones[i], production, initial);
        SPOIL_FIELDS(rules[i], sensor_weight, offset);
    }
    uint32_t edges[] = {0, 1, 1, 2}, places[] = {0, 2};
    SPOIL(edges, 4);
    SPOIL(places, 2);
    abot_ahhs_options o;
    CALL_PLAIN(abot_ahhs_options_init, &o, sizeof o);
    o.isa = wild(o.isa);
    o.hormone_count = o.rule_count = o.edge_count = o.sensor_count = o.actuator_count = 2;
    o.port_count = 1;
    o.compartment_count = wild(3U) % 256;
    SPOIL_FIELDS(o, min_level, max_command);
    o.hormones = wild(hormones);
    o.rules = wild(rules);
    o.edges = wild(edges);
    o.sensor_compartments = o.port_compartments = o.actuator_channels = wild(places);
    abot_ahhs *ahhs = NULL, *placed;
    size_t size = 0;
    CALL(abot_ahhs_size, wild(&o), wild(&size));
    CALL_IN_PLACE(abot_ahhs_init, size, &o, wild(&placed));
    CALL_ALLOCATING(abot_ahhs_create, wild(&o), wild(&ahhs));
    return ahhs;
}

static bool is_small(const abot_ahhs *ahhs, abot_ahhs_options *o) {
    *o = (abot_ahhs_options){sizeof *o};
    return CALL(abot_ahhs_get_options, ahhs, o) && o->sensor_count <= MOST &&
           o->actuator_count <= MOST && o->compartment_count * o->hormone_count <= MOST;
}

static void drive_ahhs(void *ahhs, const void *borrowed) {
    (void)borrowed;
    abot_ahhs_options o;
    if (!is_small(ahhs, &o))
        return;
    for (int step = 0; step < 4; step++) {
        float values[MOST] = {wild(1.0F), wild(2.0F)}, commands[MOST] = {0};
        if (step == 1)
            CALL(abot_ahhs_set_levels, wild(ahhs), wild(values),
                 wild_length((size_t)o.compartment_count * o.hormone_count));
        if (CALL(abot_ahhs_step, wild(ahhs), wild(values), wild_length(o.sensor_count),
                 wild(commands), wild_length(o.actuator_count)))
            for (size_t i = 0; i < o.actuator_count; i++)
                assert_within(commands[i], o.min_command, o.max_command);
        CALL(abot_ahhs_receive, wild(ahhs), wild(0U), wild(values), wild_length(o.hormone_count));
    }
}

static void look_at_ahhs(const void *ahhs, const void *borrowed) {
    (void)borrowed;
    abot_ahhs_options o;
    CALL(abot_ahhs_get_options, wild(ahhs), wild(&SIZED(abot_ahhs_options)));
    if (!is_small(ahhs, &o))
        return;
    float levels[MOST] = {0};
    size_t count = (size_t)o.compartment_count * o.hormone_count;
    CALL(abot_ahhs_send, wild(ahhs), wild(0U), wild(levels), wild_length(o.hormone_count));
    if (CALL(abot_ahhs_get_levels, wild(ahhs), wild(levels), wild_length(count)))
        for (size_t i = 0; i < count; i++)
            assert_within(levels[i], fminf(o.min_level, 0), fmaxf(o.max_level, 0));
}

DEFINE_SNAPSHOTS_WITH_RESTORE(ahhs, ALONE)
const subject ahhs_subject = {"ahhs",
                              .make = make_ahhs,
                              .drive = drive_ahhs,
                              .look = look_at_ahhs,
                              .destroy = destroy_ahhs,
                              .snapshots = &ahhs_snapshots};

static abot_ahhs_genome_options small_shape(void) {
    abot_ahhs_genome_options shape;
    CALL_PLAIN(abot_ahhs_genome_options_init, &shape, sizeof shape);
    shape.hormone_count = shape.rule_count = 2;
    SPOIL_FIELDS(shape, hormone_count, actuator_channel_count);
    shape.max_diffusion = wild(shape.max_diffusion);
    return shape;
}

static void *make_genome(const void *borrowed) {
    (void)borrowed;
    abot_ahhs_genome_options shape = small_shape();
    abot_random random = {{wild((uint64_t)1 + any_below(1000))}};
    abot_ahhs_genome *genome = NULL;
    CALL_ALLOCATING(abot_ahhs_genome_create, wild(&shape), wild(&random), wild(&genome));
    return genome;
}

static void drive_genome(void *genome, const void *borrowed) {
    (void)borrowed;
    abot_random random = {{wild((uint64_t)1 + any_below(1000))}};
    abot_ahhs_genome *donor = NULL;
    CALL_ALLOCATING(abot_ahhs_genome_clone, wild(genome), wild(&donor));
    double parameters[MOST] = {1, 0.5};
    size_t count = abot_ahhs_genome_parameter_count(genome);
    SPOIL(parameters, 12);
    if (count <= MOST)
        CALL(abot_ahhs_genome_set_parameters, wild(genome), wild(parameters), wild_length(count));
    CALL(abot_ahhs_genome_mutate, wild(genome), wild(0.9), wild(0.2), wild(&random));
    CALL(abot_ahhs_genome_cross, wild(genome), donor, wild(&random));
    CALL(abot_ahhs_genome_switch_hormone, wild(genome), wild(0U), wild(0));
    abot_ahhs_genome_destroy(donor);
}

static void look_at_genome(const void *genome, const void *borrowed) {
    (void)borrowed;
    CALL(abot_ahhs_genome_get_options, wild(genome), wild(&SIZED(abot_ahhs_genome_options)));
    CALL(abot_ahhs_genome_express, wild(genome), wild(&SIZED(abot_ahhs_options)));
    size_t count = CALL_PLAIN(abot_ahhs_genome_parameter_count, genome), size;
    if (count > MOST)
        return;
    double parameters[MOST] = {0};
    if (CALL(abot_ahhs_genome_get_parameters, wild(genome), wild(parameters), wild_length(count)))
        for (size_t i = 0; i < count; i++)
            assert_within(parameters[i], 0, 1);
    char text[2048];
    CALL(abot_ahhs_genome_format, wild(genome), wild(text), wild_length(2047) % 2048, wild(&size));

    /* Every genome makes a controller. */
    abot_ahhs_options o;
    abot_ahhs_options_init(&o, sizeof o);
    o.sensor_count = o.actuator_count = 2;
    abot_ahhs *ahhs;
    assert_ok(abot_ahhs_genome_express(genome, &o, &error));
    assert_ok(abot_ahhs_create(&o, &ahhs, &error));
    CALL(abot_ahhs_step, ahhs, (float[2]){1}, 2, (float[2]){0}, 2);
    abot_ahhs_destroy(ahhs);
}

DEFINE_SNAPSHOTS(ahhs_genome, ALONE, NULL)
const subject ahhs_genome_subject = {"ahhs_genome",
                                     .make = make_genome,
                                     .drive = drive_genome,
                                     .look = look_at_genome,
                                     .destroy = destroy_ahhs_genome,
                                     .snapshots = &ahhs_genome_snapshots};

static void *make_evolution(const void *borrowed) {
    (void)borrowed;
    abot_ahhs_genome_options shape = small_shape();
    abot_ahhs_evolution_options o;
    CALL_PLAIN(abot_ahhs_evolution_options_init, &o, sizeof o);
    o.population = wild(3U) % 8;
    SPOIL_FIELDS(o, survivors, tournament);
    o.seed = wild(o.seed);
    SPOIL_FIELDS(o, crossover_rate, mutation_sigma);
    abot_ahhs_evolution *evolution = NULL;
    CALL_ALLOCATING(abot_ahhs_evolution_create, &shape, wild(&o), wild(&evolution));
    return evolution;
}

static void drive_evolution(void *evolution, const void *borrowed) {
    (void)borrowed;
    for (int i = 0; i < 2; i++) {
        abot_ahhs_generation generation = SIZED(abot_ahhs_generation);
        double scores[MOST] = {1, 2};
        SPOIL(scores, 3);
        if (!CALL(abot_ahhs_evolution_ask, wild(evolution), wild(&generation)) ||
            generation.count > MOST)
            return;
        CALL(abot_ahhs_evolution_replace, wild(evolution), wild(1U), wild(generation.genomes[0]));
        CALL(abot_ahhs_evolution_tell, wild(evolution), wild(generation.number), wild(scores),
             wild_length(generation.count));
    }
}

static void look_at_evolution(const void *evolution, const void *borrowed) {
    (void)borrowed;
    abot_ahhs_evolution_stats stats = SIZED(abot_ahhs_evolution_stats);
    if (CALL(abot_ahhs_evolution_get_stats, wild(evolution), wild(&stats)) && stats.best)
        assert_finite(stats.best_score);
    CALL(abot_ahhs_evolution_get_options, wild(evolution),
         wild(&SIZED(abot_ahhs_evolution_options)));
}

DEFINE_SNAPSHOTS(ahhs_evolution, ALONE, NULL)
const subject ahhs_evolution_subject = {"ahhs_evolution",
                                        .make = make_evolution,
                                        .drive = drive_evolution,
                                        .look = look_at_evolution,
                                        .destroy = destroy_ahhs_evolution,
                                        .snapshots = &ahhs_evolution_snapshots};
