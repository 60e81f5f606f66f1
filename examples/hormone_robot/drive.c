/* Driving through a cluttered arena, alone and in a group. The paper gives no sizes: these are
 * ours. */
#include "hormone_robot/hormone_robot.h"

#include "common/program.h"
#include "common/results.h"

#include <adaptbot/sim/arena.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define HALF_SIDE 1.0 /* of the arena, in metres */
#define RADIUS 0.035  /* an e-puck's, as is the gap */
#define WHEEL_GAP 0.053
#define SPEED 0.002 /* m/s for each unit of a motor */
#define SENSOR_NOISE 0.2
#define RAY_SPACING 15 /* degrees */

enum {
    RAYS = 5,         /* in each sensor's cone */
    CLEAR_STEPS = 10, /* without contact, after which a contact is a new collision */
    STRETCH = 1000    /* the steps over which a robot must make headway */
};

#define ITEM(...) {.struct_size = sizeof(abot_arena_item), __VA_ARGS__}
#define WALL(x0, y0, x1, y1)                                                                       \
    ITEM(.kind = ABOT_ITEM_WALL, .x = (x0), .y = (y0), .end_x = (x1), .end_y = (y1))
#define POST(x0, y0, size) ITEM(.kind = ABOT_ITEM_POST, .x = (x0), .y = (y0), .radius = (size))

static const abot_arena_item items[] = {WALL(-HALF_SIDE, -HALF_SIDE, HALF_SIDE, -HALF_SIDE),
                                        WALL(HALF_SIDE, -HALF_SIDE, HALF_SIDE, HALF_SIDE),
                                        WALL(HALF_SIDE, HALF_SIDE, -HALF_SIDE, HALF_SIDE),
                                        WALL(-HALF_SIDE, HALF_SIDE, -HALF_SIDE, -HALF_SIDE),
                                        WALL(-1, 0.1, -0.55, 0.1),
                                        WALL(0.2, -1, 0.2, -0.55),
                                        WALL(0.1, 0.55, 0.55, 0.55),
                                        POST(-0.5, 0.58, 0.08),
                                        POST(-0.05, 0.1, 0.1),
                                        POST(0.55, 0.05, 0.07),
                                        POST(-0.55, -0.45, 0.1),
                                        POST(-0.12, -0.4, 0.05),
                                        POST(0.62, -0.5, 0.06)};

typedef struct tally {
    double metres, collisions;
    double least_stretch; /* the fewest metres that any robot made in a stretch */
} tally;

typedef struct driver {
    abot_ahhs *controller;
    abot_arena_pose pose;
    uint64_t clear_steps;
    double stretch_metres;
} driver;

static abot_arena *build_arena(void) {
    abot_arena *arena;
    abot_error error;
    check(abot_arena_create(NULL, &arena, &error), &error);
    for (size_t i = 0; i < COUNT_OF(items); i++)
        check(abot_arena_add_item(arena, &items[i], &error), &error);
    return arena;
}

/* With this gain and offset, a ray that meets something at a distance d reads 1 / (1 + d). */
static abot_arena_ring cone(const experiment *e, double radians_a_degree) {
    return (abot_arena_ring){.struct_size = sizeof(abot_arena_ring),
                             .kind = ABOT_SENSOR_PROXIMITY,
                             .count = RAYS,
                             .radius = RADIUS,
                             .first_angle = e->sensor_angle * radians_a_degree,
                             .spacing = RAY_SPACING * radians_a_degree,
                             .range = e->sensor_range,
                             .gain = 1,
                             .offset = 1};
}

static driver add_robot(const experiment *e, abot_arena *arena, const model *m,
                        abot_random *random) {
    const abot_arena_ring cones[SIDES] = {cone(e, M_PI / 180), cone(e, -M_PI / 180)};
    const abot_arena_body body = {
        sizeof body,   SIDES, sizeof *cones, .radius = RADIUS, .wheel_gap = WHEEL_GAP,
        .rings = cones};
    abot_arena_pose pose = {sizeof pose, .heading = 2 * M_PI * abot_random_uniform(random)};
    do {
        pose.x = HALF_SIDE * (2 * abot_random_uniform(random) - 1);
        pose.y = HALF_SIDE * (2 * abot_random_uniform(random) - 1);
    } while (!abot_arena_has_room(arena, pose.x, pose.y, 2 * RADIUS));
    abot_error error;
    check(abot_arena_add_robot(arena, &body, pose.x, pose.y, pose.heading, &error), &error);
    return (driver){create_controller(m), pose, .clear_steps = CLEAR_STEPS};
}

/* A reading falls linearly, from 255 at the body to 0 at the sensor's range. */
static void steer(const experiment *e, abot_arena *arena, uint32_t robot, const driver *d,
                  abot_random *random, float *speeds) {
    float readings[SIDES];
    abot_error error;
    for (uint32_t side = 0; side < SIDES; side++) {
        float rays[RAYS], nearest;
        check(abot_arena_sense(arena, robot, side, rays, RAYS, &nearest, &error), &error);
        double closeness = nearest > 0 ? 1 - (1 / nearest - 1) / e->sensor_range : 0;
        readings[side] = fminf(with_noise(255 * closeness, SENSOR_NOISE, random), 255);
    }
    check(abot_ahhs_step(d->controller, readings, SIDES, speeds, SIDES, &error), &error);
    /* The wheels of a robot that pushes something slip unevenly. The arena's own never do. */
    for (int side = 0; side < SIDES; side++)
        speeds[side] *= (float)(SPEED * (d->pose.touching ? abot_random_uniform(random) : 1));
}

/* Follows a robot after a step, and gives whether it has just collided. */
static bool follow(const abot_arena *arena, uint32_t robot, driver *d, bool ends_stretch,
                   tally *t) {
    abot_arena_pose before = d->pose;
    abot_error error;
    check(abot_arena_get_pose(arena, robot, &d->pose, &error), &error);
    double metres = hypot(d->pose.x - before.x, d->pose.y - before.y);
    bool collided = d->pose.touching && d->clear_steps >= CLEAR_STEPS;
    d->clear_steps = d->pose.touching ? 0 : d->clear_steps + 1;
    d->stretch_metres += metres;
    t->metres += metres;
    t->collisions += collided;
    if (ends_stretch) {
        t->least_stretch = fmin(t->least_stretch, d->stretch_metres);
        d->stretch_metres = 0;
    }
    return collided;
}

/* One model, alone or in a group, in every run. */
typedef struct condition {
    const experiment *e;
    const model *m;
    uint32_t robots;
    FILE *paths; /* takes the first run */
    tally *tallies;
} condition;

static void drive(void *context, size_t run, uint32_t worker) {
    const condition *c = context;
    if (worker == 0)
        show_progress(c->m->name, (double)run, (double)c->e->runs);
    abot_random random;
    abot_random_init(&random, c->e->flags.seed, 1 + run);
    abot_arena *arena = build_arena();
    driver drivers[MAX_ROBOTS];
    for (uint32_t i = 0; i < c->robots; i++)
        drivers[i] = add_robot(c->e, arena, c->m, &random);

    tally t = {.least_stretch = INFINITY};
    for (uint64_t step = 1; step <= c->e->steps; step++) {
        float speeds[MAX_ROBOTS][SIDES];
        for (uint32_t i = 0; i < c->robots; i++)
            steer(c->e, arena, i, &drivers[i], &random, speeds[i]);
        abot_error error;
        check(abot_arena_step(arena, (float *)speeds, (size_t)SIDES * c->robots, &error), &error);
        for (uint32_t i = 0; i < c->robots; i++) {
            bool collided = follow(arena, i, &drivers[i], step % STRETCH == 0, &t);
            if (run == 0 && (collided || step % 5 == 0))
                fprintf(c->paths, "%s,%" PRIu32 ",%" PRIu32 ",%" PRIu64 ",%.3f,%.3f,%d\n",
                        c->m->name, c->robots, i, step, drivers[i].pose.x, drivers[i].pose.y,
                        collided);
        }
    }
    c->tallies[run] = t;
    for (uint32_t i = 0; i < c->robots; i++)
        abot_ahhs_destroy(drivers[i].controller);
    abot_arena_destroy(arena);
}

static void report(const condition *c, FILE *drives) {
    tally all = {.least_stretch = INFINITY};
    for (size_t run = 0; run < c->e->runs; run++) {
        const tally *t = &c->tallies[run];
        fprintf(drives, "%s,%" PRIu32 ",%zu,%.6g,%g,%.6g\n", c->m->name, c->robots, run, t->metres,
                t->collisions, t->least_stretch);
        all.metres += t->metres;
        all.collisions += t->collisions;
        all.least_stretch = fmin(all.least_stretch, t->least_stretch);
    }
    static const char *const metrics[2][3] = {
        {"collisions", "metres", "least_stretch_metres"},
        {"group_collisions", "group_metres", "group_least_stretch_metres"}};
    const double values[] = {all.collisions / all.metres,
                             all.metres / (double)(c->e->runs * c->robots), all.least_stretch};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        write_summary(c->e->summary, c->m->name, metrics[c->robots > 1][i], values[i]);
    printf("%s %8" PRIu32 " %20.3f %16.1f %23.2f\n", c->m->name, c->robots, values[0], values[1],
           values[2]);
}

static void write_obstacles(const char *folder) {
    FILE *file = open_results(folder, "obstacles.csv", "kind,x,y,end_x,end_y,radius");
    for (const abot_arena_item *item = items; item < items + COUNT_OF(items); item++)
        fprintf(file, "%s,%g,%g,%g,%g,%g\n", item->kind == ABOT_ITEM_WALL ? "wall" : "post",
                item->x, item->y, item->end_x, item->end_y, item->radius);
    close_results(file);
}

void run_drives(const experiment *e) {
    printf("\n%" PRIu64 " runs of %" PRIu64 " steps, with ±20%% noise:\n\n"
           "         robots   collisions a metre   metres a robot   least in %d steps (m)\n",
           e->runs, e->steps, STRETCH);
    write_obstacles(e->flags.out);
    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)e->flags.threads, &pool, &error), &error);
    FILE *drives = open_results(e->flags.out, "drives.csv",
                                "condition,robots,run,metres,collisions,least_stretch_metres");
    condition c = {e, .tallies = allocate(e->runs, sizeof(tally)),
                   .paths = open_results(e->flags.out, "tracks.csv",
                                         "condition,robots,robot,step,x,y,collided")};
    const uint32_t sizes[] = {1, (uint32_t)e->robots};
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
        for (c.m = models; c.m < models + MODELS; c.m++) {
            c.robots = sizes[size];
            abot_pool_run(pool, e->runs, drive, &c);
            show_progress("", 1, 1);
            report(&c, drives);
        }
    puts("\nIn the paper's single runs, model 1 collides several times and model 2 never.");
    close_results(drives);
    close_results(c.paths);
    free(c.tallies);
    abot_pool_destroy(pool);
}
