#include "sim/arena_helpers.h"

enum {
    SENSORS = 24
};

static float read_ring(abot_arena *arena, uint32_t robot, uint32_t ring, float *readings,
                       size_t count) {
    float strongest;
    assert_ok(abot_arena_sense(arena, robot, ring, readings, count, &strongest, &error));
    return strongest;
}

/* Takes the number after `label` in a line, and moves past it. */
static double number_after(char **line, const char *label) {
    char *found = strstr(*line, label);
    assert_non_null(found);
    return strtod(found + strlen(label), line);
}

/* Gives the largest difference from one line of ARGoS's readings. */
static double compare_with_argos(char *line, abot_isa isa) {
    abot_arena *arena = empty_arena(isa, 0);
    add_footbot(arena, 0, 0, 0, 0);
    uint32_t ring = line[0] == 'p' ? ABOT_FOOTBOT_PROXIMITY : ABOT_FOOTBOT_LIGHT;
    if (ring == ABOT_FOOTBOT_PROXIMITY) {
        double face = RADIUS + number_after(&line, "gap=");
        furnish(arena, ITEM(BOX, .x = face + 0.05, .length = 0.1, .width = 4));
    } else {
        double far = number_after(&line, "dist="),
               angle = number_after(&line, "bearing=") * DEGREES;
        furnish(arena, ITEM(LIGHT, far * cos(angle), far * sin(angle),
                            .height = number_after(&line, "z="), .intensity = 1));
    }
    float readings[SENSORS];
    read_ring(arena, 0, ring, readings, SENSORS);
    double worst = 0;
    for (size_t i = 0; i < SENSORS; i++) {
        double theirs = strtod(line, &line);
        assert_near(readings[i], theirs, 1e-5);
        worst = fmax(worst, fabs(readings[i] - theirs));
    }
    abot_arena_destroy(arena);
    return worst;
}

TEST(the_footbot_reads_what_argos_reads) {
    bytes file = read_file(outside_file("argos-readings.txt"));
    int scenes = 0;
    double worst = 0;
    for (char *line = strtok((char *)file.data, "\n"); line; line = strtok(NULL, "\n"))
        if (strncmp(line, "proximity ", 10) == 0 || strncmp(line, "light ", 6) == 0) {
            FOR_EACH_ISA(isa)
            worst = fmax(worst, compare_with_argos(line, isa));
            scenes++;
        }
    print_message("The largest difference from ARGoS is %.2g.\n", worst);
    assert_int_equal(scenes, 18);
    free(file.data);
}

/* Walks along a ray, each time as far as the nearest solid is. Gives infinity past `limit`. */
static double march(const abot_arena_item *items, size_t count, double x, double y, double angle,
                    double limit) {
    for (double gone = 0; gone <= limit;) {
        double gap = INFINITY;
        for (size_t i = 0; i < count; i++)
            gap = fmin(gap,
                       distance_to_solid(&items[i], x + gone * cos(angle), y + gone * sin(angle)));
        if (gap < 1e-9)
            return gone;
        gone += gap;
    }
    return INFINITY;
}

TEST(rays_agree_with_marching_in_random_scenes) {
    enum {
        MOST = 60
    };
    int hits = 0, rays = 0;
    FOR_EACH_ISA(isa)
    for (uint32_t seed = 0; seed < 40; seed++) {
        abot_random random;
        abot_random_init(&random, seed, 0);
        /* Some scenes are far from the origin, and some have more solids in reach than are listed.
         */
        double centre = seed % 2 ? 450 : 0;
        size_t count = seed % 4 < 2 ? 9 : MOST;
        abot_arena_item items[MOST + 1];
        abot_arena *arena = empty_arena(isa, 0);
        scatter_solids(arena, items, count, centre, 0.8, &random);
        abot_arena_ring *ring;
        abot_arena_body body = footbot_with(0, &ring);
        *ring = (abot_arena_ring){sizeof *ring,   ABOT_SENSOR_PROXIMITY, .count = 1 + seed,
                                  .radius = 0.05, .first_angle = 1,      .spacing = -0.7,
                                  .range = 0.6,   .gain = 0.06,          .offset = 0.01};
        scatter_robot(arena, &body, centre, 1, &random);
        scatter_robot(arena, &body, centre, 1, &random);

        for (int round = 0; round < 3; round++) {
            for (int tick = 0; tick < 10; tick++)
                assert_ok(abot_arena_step(arena, (float[]){0.1f, 0.13f, 0.1f, 0.1f}, 4, &error));
            abot_arena_pose self = pose_of(arena, 0), other = pose_of(arena, 1);
            items[count] = *ITEM(POST, other.x, other.y, .radius = RADIUS);
            float readings[41], greatest = 0;
            readings[ring->count] = -1;
            float strongest = read_ring(arena, 0, 0, readings, ring->count);
            for (uint32_t i = 0; i < ring->count; i++, rays++) {
                double angle = self.heading + 1 - 0.7 * i;
                double d = march(items, count + 1, self.x, self.y, angle, 0.65) - 0.05;
                assert_near(readings[i], fmin(0.06 / (d + 0.01), 1), 2e-5);
                greatest = fmaxf(greatest, readings[i]);
                hits += readings[i] > 0;
            }
            assert_same(strongest, greatest);
            assert_same(readings[ring->count], -1);
        }
        abot_arena_destroy(arena);
    }
    assert_true(hits > rays / 10 && hits < rays / 2);
}

TEST(no_ray_slips_through_a_corner) {
    FOR_EACH_ISA(isa)
    for (int degrees = 0; degrees < 360; degrees++) {
        double angle = degrees * DEGREES, far = RADIUS + 0.05 + sqrt(0.5);
        abot_arena *arena = empty_arena(isa, 0);
        add_footbot(arena, 0, 0, 0, angle - 7.5 * DEGREES);
        furnish(arena, ITEM(BOX, far * cos(angle), far * sin(angle), .length = 1, .width = 1,
                            .angle = angle + 45 * DEGREES));
        float readings[SENSORS];
        read_ring(arena, 0, ABOT_FOOTBOT_PROXIMITY, readings, SENSORS);
        assert_near(readings[0], 0.0100527 / (0.05 + 0.000163144), 1e-5);
        abot_arena_destroy(arena);
    }
}

TEST(lights_add_fade_and_are_hidden) {
    enum {
        SOLIDS = 9,
        LIGHTS = 3
    };
    int hidden = 0, too_far = 0, seen = 0;
    FOR_EACH_ISA(isa)
    for (uint64_t seed = 0; seed < 100; seed++) {
        abot_random random;
        abot_random_init(&random, seed, 1);
        abot_arena_item items[SOLIDS + 1];
        abot_arena *arena = empty_arena(isa, 0);
        scatter_solids(arena, items, SOLIDS, -450, 1, &random);
        abot_arena_body body = footbot_with(0, NULL);
        scatter_robot(arena, &body, -450, 1, &random);
        scatter_robot(arena, &body, -450, 1, &random);
        abot_arena_pose self = pose_of(arena, 0), other = pose_of(arena, 1);
        items[SOLIDS] = *ITEM(POST, other.x, other.y, .radius = RADIUS);

        double expected[SENSORS] = {0};
        for (int light = 0; light < LIGHTS; light++) {
            double far = between(&random, 0, 1.5), angle = between(&random, -M_PI, M_PI);
            double height = between(&random, 0, 0.3), intensity = between(&random, 0.2, 2);
            furnish(arena, ITEM(LIGHT, self.x + far * cos(angle), self.y + far * sin(angle),
                                .height = height, .intensity = intensity));
            double r = hypot(far, height) / intensity;
            bool is_hidden = march(items, SOLIDS + 1, self.x, self.y, angle, far) <= far;
            ++*(is_hidden ? &hidden : r > 2.5 ? &too_far : &seen);
            for (int i = 0; i < SENSORS && !is_hidden && r <= 2.5; i++) {
                double off = remainder(angle - self.heading - (7.5 + 15 * i) * DEGREES, 2 * M_PI);
                expected[i] += exp(-2 * r) * fmax(0, 1 - 2 * fabs(off) / M_PI);
            }
        }
        float readings[SENSORS];
        read_ring(arena, 0, ABOT_FOOTBOT_LIGHT, readings, SENSORS);
        for (size_t i = 0; i < SENSORS; i++)
            assert_near(readings[i], fmin(expected[i], 1), 2e-6);
        abot_arena_destroy(arena);
    }
    assert_true(hidden > 20 && too_far > 5 && seen > 100);
}

TEST(ground_sensors_read_the_topmost_patch) {
    const abot_arena_ring ring = {sizeof ring, ABOT_SENSOR_GROUND, .count = 4, .radius = 0.1,
                                  .spacing = 90 * DEGREES};
    const abot_arena_body body = {sizeof body,   1, sizeof ring, .radius = 0.1, .wheel_gap = 0.1,
                                  .rings = &ring};
    FOR_EACH_ISA(isa) {
        abot_arena *arena = empty_arena(isa, 0);
        /* Facing +y, its sensors are north, west, south and east of (1, 2). */
        assert_ok(abot_arena_add_robot(arena, &body, 1, 2, 90 * DEGREES, &error));
        furnish(arena, ITEM(BOX_PATCH, 0.95, 2.05, .length = 0.2, .width = 0.01,
                            .angle = 45 * DEGREES, .shade = 0.25));
        furnish(arena, ITEM(ROUND_PATCH, 0.89, 2, .radius = 0.011, .shade = 0.5));
        furnish(arena, ITEM(ROUND_PATCH, 1, 1.89, .radius = 0.009, .shade = 0.75));
        furnish(arena, ITEM(BOX_PATCH, 1.1, 2, .length = 0.01, .width = 0.01, .shade = 0));
        float readings[4];
        assert_same(read_ring(arena, 0, 0, readings, 4), 1);
        assert_memory_equal(readings, ((float[]){0.25f, 0.5f, 1, 0}), sizeof readings);
        assert_true(abot_arena_has_room(arena, 0.89, 2, 0.001));
        abot_arena_destroy(arena);
    }
}

/* Two robots on a grey floor, whose ground sensors show their noise unclipped. */
static abot_arena *grey_arena(abot_isa isa, uint64_t seed, double noise) {
    const abot_arena_ring ring = {sizeof ring, ABOT_SENSOR_GROUND, SENSORS, .noise = noise};
    const abot_arena_body body = {sizeof body,   1, sizeof ring, .radius = 0.1, .wheel_gap = 0.1,
                                  .rings = &ring};
    abot_arena *arena = empty_arena(isa, seed);
    furnish(arena, ITEM(ROUND_PATCH, .radius = 10, .shade = 0.5));
    assert_ok(abot_arena_add_robot(arena, &body, 0, 0, 0, &error));
    assert_ok(abot_arena_add_robot(arena, &body, 1, 0, 0, &error));
    return arena;
}

TEST(noise_is_uniform_and_independent) {
    enum {
        DRAWS = 20000,
        BINS = 20,
        SERIES = 3 * SENSORS /* two robots' sensors, and the first's a draw ago */
    };
    static double products[SERIES][SERIES];
    abot_arena *arena = grey_arena(ABOT_ISA_AUTO, 1, 0.25);
    float now[SERIES];
    double bins[BINS] = {0}, chi_squared = 0, each = (double)DRAWS * SENSORS / BINS;
    read_ring(arena, 0, 0, now, SENSORS);
    for (int draw = 0; draw < DRAWS; draw++) {
        memcpy(now + SERIES - SENSORS, now, SENSORS * sizeof *now);
        read_ring(arena, 0, 0, now, SENSORS);
        read_ring(arena, 1, 0, now + SENSORS, SENSORS);
        for (size_t i = 0; i < SENSORS; i++) {
            assert_near(now[i], 0.5, 0.25);
            bins[(int)fmin((now[i] - 0.25) * 2 * BINS, BINS - 1)]++;
            for (size_t j = i + 1; j < SERIES; j++)
                products[i][j] += (now[i] - 0.5) * (now[j] - 0.5);
        }
    }
    for (size_t i = 0; i < BINS; i++)
        chi_squared += (bins[i] - each) * (bins[i] - each) / each;
    assert_true(chi_squared < 43.8); /* passed once in 1,000 times, with 19 degrees of freedom */
    for (size_t i = 0; i < SENSORS; i++)
        for (size_t j = i + 1; j < SERIES; j++)
            assert_near(products[i][j] / DRAWS / (0.25 * 0.25 / 3), 0, 5 / sqrt(DRAWS));
    abot_arena_destroy(arena);
}

TEST(the_seed_alone_decides_the_noise) {
    float first[SENSORS], again[SENSORS];
    abot_arena *arena = grey_arena(ABOT_ISA_BASELINE, 7, 1);
    read_ring(arena, 1, 0, first, SENSORS);
    abot_arena_destroy(arena);
    FOR_EACH_ISA(isa)
    for (uint64_t seed = 7; seed <= 8; seed++) {
        arena = grey_arena(isa, seed, 1);
        read_ring(arena, 0, 0, again, SENSORS);
        read_ring(arena, 1, 0, again, SENSORS);
        double apart = 0;
        for (size_t i = 0; i < SENSORS; i++) {
            assert_near(again[i], 0.5, 0.5);
            apart += fabsf(first[i] - again[i]);
        }
        assert_true(seed == 7 ? apart < 1e-6 : apart > 1);
        abot_arena_destroy(arena);
    }
}

TEST(sensor_faults_strike_a_wrapping_arc_and_spare_the_judge) {
    enum {
        DRAWS = 2000
    };
    FOR_EACH_ISA(isa) {
        abot_arena *arena = grey_arena(isa, 1, 0);
        assert_ok(abot_arena_set_fault(arena, 0, FAULT(FIXED, .count = SENSORS), &error));
        assert_ok(abot_arena_set_fault(arena, 0, FAULT(BLIND, .first = 22, .count = 4), &error));
        assert_ok(abot_arena_set_fault(arena, 0, FAULT(RANDOM, .first = 2, .count = 4), &error));
        assert_ok(abot_arena_set_fault(arena, 0, FAULT(NONE, .first = 5, .count = 2), &error));
        double sums[SENSORS] = {0}, changes = 0, agreements = 0, stuck_on = 0;
        float readings[SENSORS] = {0};
        for (int draw = 0; draw < DRAWS; draw++) {
            float before = readings[2];
            assert_same(read_ring(arena, 0, 0, readings, SENSORS), 0.5);
            changes += readings[2] != before;
            agreements += readings[2] == readings[3];
            for (size_t i = 0; i < SENSORS; i++) {
                assert_same(readings[i], i == 5 || i == 6 ? 0.5 : readings[i] > 0);
                sums[i] += readings[i];
            }
        }
        assert_same(sums[22] + sums[23] + sums[0] + sums[1], 0);
        assert_near(sums[4] / DRAWS, 0.5, 0.05);
        assert_near(changes / DRAWS, 0.5, 0.05);
        assert_near(agreements / DRAWS, 0.5, 0.05);
        for (size_t i = 7; i < 22; i++) {
            assert_same(sums[i], DRAWS * readings[i]);
            stuck_on += readings[i];
        }
        assert_near(stuck_on, 7.5, 6);
        read_ring(arena, 1, 0, readings, SENSORS);
        assert_same(readings[0], 0.5);
        abot_arena_destroy(arena);
    }
}

RUN_TESTS(T(the_footbot_reads_what_argos_reads), T(rays_agree_with_marching_in_random_scenes),
          T(no_ray_slips_through_a_corner), T(lights_add_fade_and_are_hidden),
          T(ground_sensors_read_the_topmost_patch), T(noise_is_uniform_and_independent),
          T(the_seed_alone_decides_the_noise),
          T(sensor_faults_strike_a_wrapping_arc_and_spare_the_judge))
