/* The pen of 11 by 14 feet. The arena moves the robots; pucks are points that stop nothing. */
#include "foraging/foraging.h"

#define WIDTH 3.35
#define LENGTH 4.27

static void add_item(pen *p, abot_arena_item item) {
    item.struct_size = sizeof item;
    abot_error error;
    check(abot_arena_add_item(p->arena, &item, &error), &error);
}

/* A place away from home, with so much room about it. */
static void find_room(pen *p, double room, double *x, double *y) {
    do {
        *x = WIDTH * abot_random_uniform(&p->random);
        *y = LENGTH * abot_random_uniform(&p->random);
    } while (hypot(*x, *y) < 2 * HOME_RADIUS || !abot_arena_has_room(p->arena, *x, *y, room));
}

static void scatter(pen *p, puck *each) {
    find_room(p, 0.3, &each->x, &each->y);
    each->on_floor = true;
}

static void add_robot(pen *p, const abot_monitor_options *options) {
    static const abot_arena_ring rays = {.struct_size = sizeof rays,
                                         .kind = ABOT_SENSOR_PROXIMITY,
                                         .count = RAYS,
                                         .radius = ROBOT_RADIUS,
                                         .first_angle = -1.05,
                                         .spacing = 0.35,
                                         .noise = 0.01,
                                         .range = 0.12,
                                         .gain = 0.05,
                                         .offset = 0.05};
    const abot_arena_body body = {.struct_size = sizeof body,
                                  .ring_count = 1,
                                  .ring_stride = sizeof rays,
                                  .rings = &rays,
                                  .radius = ROBOT_RADIUS,
                                  .wheel_gap = 2 * ROBOT_RADIUS};
    robot *r = &p->robots[p->robot_count++];
    *r = (robot){.sees_pucks = true,
                 .wants = {true, true},
                 .speed = 1,
                 .grip_chance = 0.95,
                 .doing = WANDER,
                 .puck = -1,
                 .pose = {.struct_size = sizeof r->pose},
                 .alarm = {.struct_size = sizeof r->alarm}};
    double x, y;
    find_room(p, 0.2, &x, &y);
    double heading = 2 * M_PI * abot_random_uniform(&p->random);
    abot_error error;
    check(abot_arena_add_robot(p->arena, &body, x, y, heading, &error), &error);
    check(abot_monitor_create(options, &r->monitor, &error), &error);
}

void open_pen(pen *p, uint64_t seed, uint32_t robots, int reds, int posts,
              const abot_monitor_options *options) {
    *p = (pen){.replaces = {true, true}};
    abot_random_init(&p->random, seed, 0);
    abot_arena_options world;
    abot_arena_options_init(&world, sizeof world);
    world.seed = abot_random_bits(&p->random);
    world.tick = TICK;
    abot_error error;
    check(abot_arena_create(&world, &p->arena, &error), &error);

    const double corners[5][2] = {{0, 0}, {WIDTH, 0}, {WIDTH, LENGTH}, {0, LENGTH}, {0, 0}};
    for (int i = 0; i < 4; i++)
        add_item(p, (abot_arena_item){.kind = ABOT_ITEM_WALL,
                                      .x = corners[i][0],
                                      .y = corners[i][1],
                                      .end_x = corners[i + 1][0],
                                      .end_y = corners[i + 1][1]});
    for (int i = 0; i < posts; i++) {
        int column = i % 2, row = i / 2;
        add_item(p, (abot_arena_item){.kind = ABOT_ITEM_POST,
                                      .x = WIDTH * (1 + column) / 3,
                                      .y = LENGTH * (1 + row) / 4,
                                      .radius = 0.15});
    }
    for (int i = 0; i < PUCKS; i++) {
        p->pucks[i].colour = i < reds ? RED : BLUE;
        scatter(p, &p->pucks[i]);
    }
    while (p->robot_count < robots)
        add_robot(p, options);
}

void deliver(pen *p, int index) {
    puck *each = &p->pucks[index];
    p->delivered[each->colour]++;
    if (p->replaces[each->colour])
        scatter(p, each);
}

/* This is the loop that a real robot would run: act, then tell the monitor what it is doing. */
void tick(pen *p) {
    float wheels[MAX_ROBOTS][2];
    abot_error error;
    for (uint32_t i = 0; i < p->robot_count; i++) {
        robot *r = &p->robots[i];
        control(p, i, wheels[i]);
        double own_time = (double)(p->ticks - r->waited) * TICK;
        if (r->doing == WAIT)
            r->waited++; /* that tells of its rank, and nothing of the robot */
        else
            check(abot_monitor_update(r->monitor, own_time, symbol_of(r), &r->alarm, &error),
                  &error);
    }
    check(abot_arena_step(p->arena, wheels[0], 2 * (size_t)p->robot_count, &error), &error);
    p->time = (double)++p->ticks * TICK;
}

void close_pen(pen *p) {
    for (uint32_t i = 0; i < p->robot_count; i++)
        abot_monitor_destroy(p->robots[i].monitor);
    abot_arena_destroy(p->arena);
}
