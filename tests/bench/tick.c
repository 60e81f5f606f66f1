/*
 * Both sides of the benchmark in tick_cases.py: foot-bots with random networks, each for one epoch
 * in the circuit of the collision task. The answer is where each ends, and its score.
 */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/coupling.h>
#include <adaptbot/sim/arena.h>

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    ROBOTS = 400,
    TICKS = 1500,
    NODES = 500,
    SENSORS = 24,
    EDGES = 8
};

#define RADIUS 0.085036758
#define SPEED 0.02f

typedef struct edge {
    double x, y, along_x, along_y, length;
} edge;

static const edge circuit[EDGES] = {{-0.95, -0.95, 1, 0, 1.9},    {0.95, -0.95, 0, 1, 1.9},
                                    {0.95, 0.95, -1, 0, 1.9},     {-0.95, 0.95, 0, -1, 1.9},
                                    {-0.375, -0.375, 1, 0, 0.75}, {0.375, -0.375, 0, 1, 0.75},
                                    {0.375, 0.375, -1, 0, 0.75},  {-0.375, 0.375, 0, -1, 0.75}};

typedef struct scene {
    uint64_t seed;
    abot_rbn *network;
    abot_coupling *controller;
    abot_arena *arena;
} scene;

static abot_error error;

static scene set_scene(uint64_t seed) {
    scene s = {seed};
    abot_rbn_options network;
    abot_rbn_options_init(&network, sizeof network);
    network.isa = isa;
    network.seed = seed;
    network.output_count = 2;
    check(abot_rbn_create(&network, &s.network, &error), &error);
    abot_coupling_options controller;
    abot_coupling_options_init(&controller, sizeof controller);
    controller.seed = seed;
    controller.motor_on = SPEED;
    check(abot_coupling_create(s.network, &controller, &s.controller, &error), &error);

    abot_arena_options world;
    abot_arena_options_init(&world, sizeof world);
    world.isa = isa;
    world.seed = seed;
    check(abot_arena_create(&world, &s.arena, &error), &error);
    for (const edge *e = circuit; e < circuit + EDGES; e++) {
        abot_arena_item wall = {sizeof wall,
                                ABOT_ITEM_WALL,
                                e->x,
                                e->y,
                                e->x + e->length * e->along_x,
                                e->y + e->length * e->along_y};
        check(abot_arena_add_item(s.arena, &wall, &error), &error);
    }
    abot_arena_body body;
    abot_arena_footbot(&body, sizeof body);
    abot_random random;
    abot_random_init(&random, seed, 1);
    double x = 0.47 + 0.39 * abot_random_uniform(&random);
    double y = -0.86 + 1.72 * abot_random_uniform(&random);
    double heading = 2 * M_PI * abot_random_uniform(&random);
    check(abot_arena_add_robot(s.arena, &body, x, y, heading, &error), &error);
    return s;
}

static abot_arena_pose pose_in(const scene *s) {
    abot_arena_pose pose = {.struct_size = sizeof pose};
    check(abot_arena_get_pose(s->arena, 0, &pose, &error), &error);
    return pose;
}

/* Each side gives its seconds, and leaves x, y and the sum of the strongest readings. */
static double run_ours(const scene *s, double answer[3]) {
    double start = seconds_now(), sum = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        float readings[SENSORS], speeds[2], strongest;
        if (abot_arena_sense(s->arena, 0, 0, readings, SENSORS, &strongest, &error) ||
            abot_coupling_step(s->controller, readings, SENSORS, speeds, 2, &error) ||
            abot_arena_step(s->arena, speeds, 2, &error))
            check(error.status, &error);
        sum += strongest;
    }
    double seconds = seconds_now() - start;
    abot_arena_pose pose = pose_in(s);
    memcpy(answer, (double[]){pose.x, pose.y, sum / TICKS}, sizeof(double[3]));
    return seconds;
}

/* The peer: a byte a node, no trigonometry a tick, and no ray cast at an edge out of reach. */
typedef struct plain_robot {
    uint16_t inputs[NODES][3];
    uint8_t tables[NODES], values[2][NODES];
    uint32_t sensor_nodes[SENSORS], noise_keys[SENSORS];
    uint64_t draws;
    float ray_x[SENSORS], ray_y[SENSORS];
    double x, y, cosine, sine;
} plain_robot;

static void copy_robot(const scene *s, plain_robot *r) {
    abot_arena_pose pose = pose_in(s);
    *r = (plain_robot){
        .x = pose.x, .y = pose.y, .cosine = cos(pose.heading), .sine = sin(pose.heading)};
    static uint32_t inputs[NODES][3];
    static uint8_t entries[NODES][8];
    check(abot_rbn_get_tables(s->network, NULL, 0, (uint32_t *)inputs, (size_t)3 * NODES,
                              (uint8_t *)entries, sizeof entries, &error),
          &error);
    for (size_t node = 0; node < NODES; node++) {
        for (size_t i = 0; i < 3; i++)
            r->inputs[node][i] = (uint16_t)inputs[node][i];
        for (size_t i = 0; i < 8; i++)
            r->tables[node] |= (uint8_t)(entries[node][i] << i);
    }
    abot_coupling_stats stats = {.struct_size = sizeof stats};
    check(abot_coupling_get_stats(s->controller, &stats, &error), &error);
    abot_random random;
    abot_random_init(&random, s->seed, 0);
    for (int i = 0; i < SENSORS; i++) {
        r->sensor_nodes[i] = stats.trial_nodes[i];
        r->noise_keys[i] = (uint32_t)abot_random_bits(&random) << 1;
        r->ray_x[i] = (float)cos((i + 0.5) * M_PI / 12);
        r->ray_y[i] = (float)sin((i + 0.5) * M_PI / 12);
    }
}

static float plain_sense(plain_robot *r, float readings[SENSORS]) {
    const float reach = (float)RADIUS + 0.1f;
    memset(readings, 0, SENSORS * sizeof *readings);
    for (const edge *e = circuit; e < circuit + EDGES; e++) {
        float run = (float)((r->x - e->x) * e->along_x + (r->y - e->y) * e->along_y);
        float gap = (float)((r->x - e->x) * e->along_y - (r->y - e->y) * e->along_x);
        if (fabsf(gap) > reach || run < -reach || run > e->length + reach)
            continue;
        float c = (float)(r->cosine * e->along_x + r->sine * e->along_y);
        float s = (float)(r->sine * e->along_x - r->cosine * e->along_y);
        for (int i = 0; i < SENSORS; i++) {
            float far = gap / (s * r->ray_x[i] + c * r->ray_y[i]);
            float hit = run + far * (c * r->ray_x[i] - s * r->ray_y[i]);
            if (far > 0 && far <= reach && hit >= 0 && hit <= e->length) {
                float reading = 0.0100527f / (far - (float)RADIUS + 0.000163144f);
                reading = reading < 1 ? reading : 1;
                readings[i] = reading > readings[i] ? reading : readings[i];
            }
        }
    }
    /* The arena's own hash, so that both sides see the same noise and can be compared. */
    uint64_t draw = r->draws += 0x9e3779b97f4a7c15;
    draw = (draw ^ draw >> 30) * 0xbf58476d1ce4e5b9;
    draw = (draw ^ draw >> 27) * 0x94d049bb133111eb;
    for (int i = 0; i < SENSORS; i++) {
        uint32_t x = (r->noise_keys[i] ^ ((uint32_t)(draw ^ draw >> 31) | 1)) * 0x85ebca6b;
        readings[i] += (float)(int32_t)((x ^ x >> 15) * 0xc2b2ae35) * (0.01f * 0x1p-31f);
    }
    float strongest = 0;
    for (int i = 0; i < SENSORS; i++)
        strongest = readings[i] > strongest ? readings[i] : strongest;
    return strongest < 1 ? strongest : 1;
}

static void plain_think(const plain_robot *r, const float *readings, uint8_t *restrict now,
                        uint8_t *restrict next) {
    for (int i = 0; i < SENSORS; i++)
        now[r->sensor_nodes[i]] = readings[i] > 0.2f;
    for (int node = 0; node < NODES; node++) {
        const uint16_t *in = r->inputs[node];
        next[node] = r->tables[node] >> (4 * now[in[0]] + 2 * now[in[1]] + now[in[2]]) & 1;
    }
}

static void plain_move(plain_robot *r, int left, int right) {
    const double stride = SPEED * 0.1,
                 half_turn = stride / 0.28; /* constants, as are their sines */
    double c = left == right ? 1 : cos(half_turn), s = (right - left) * sin(half_turn);
    double chord = left == right ? left * stride : 0.14 * sin(half_turn);
    double chord_x = r->cosine * c - r->sine * s, chord_y = r->sine * c + r->cosine * s;
    r->x += chord * chord_x;
    r->y += chord * chord_y;
    r->cosine = chord_x * c - chord_y * s;
    r->sine = chord_y * c + chord_x * s;
    for (const edge *e = circuit; e < circuit + EDGES; e++) {
        double x = r->x - e->x, y = r->y - e->y;
        if (fabs(x * e->along_y - y * e->along_x) > RADIUS)
            continue;
        double run = x * e->along_x + y * e->along_y;
        run = run < 0 ? 0 : run > e->length ? e->length : run;
        x -= run * e->along_x;
        y -= run * e->along_y;
        if (x * x + y * y < RADIUS * RADIUS) {
            double share = RADIUS / sqrt(x * x + y * y) - 1;
            r->x += share * x;
            r->y += share * y;
        }
    }
}

static double run_plain(const scene *s, double answer[3]) {
    plain_robot r;
    copy_robot(s, &r);
    double start = seconds_now(), sum = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        float readings[SENSORS];
        uint8_t *next = r.values[1 - tick % 2];
        sum += plain_sense(&r, readings);
        plain_think(&r, readings, r.values[tick % 2], next);
        plain_move(&r, next[0], next[1]);
    }
    memcpy(answer, (double[]){r.x, r.y, sum / TICKS}, sizeof(double[3]));
    return seconds_now() - start;
}

static double time_ticks(double (*run)(const scene *, double[3])) {
    double answers[ROBOTS][3], seconds = 0;
    for (uint64_t seed = 0; seed < ROBOTS; seed++) {
        scene s = set_scene(seed);
        seconds += run(&s, answers[seed]);
        abot_arena_destroy(s.arena);
        abot_coupling_destroy(s.controller);
        abot_rbn_destroy(s.network);
    }
    write_numbers("answer", (double *)answers, sizeof answers / sizeof(double));
    return seconds / ROBOTS / TICKS;
}

static double time_ours(void) {
    return time_ticks(run_ours);
}

static double time_plain(void) {
    return time_ticks(run_plain);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"ours", "plain", NULL};
    static double (*const cases[])(void) = {time_ours, time_plain};
    return run_benchmark(argc, argv, names, cases);
}
