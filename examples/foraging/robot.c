/* The controller: one behaviour at a time, each with its own way of ending. */
#include "foraging/foraging.h"

#define FULL_SPEED 0.2 /* m/s */
#define TURN_RATE 1.2  /* rad/s */
#define SIGHT 0.4      /* m from its centre, within 45° of straight ahead */

static const char *const names[] = {"wander", "avoid", "see red", "see blue", "grab", "home",
                                    "wait",   "creep", "drop",    "leave",    "carry"};
const abot_amm_labels labels = {
    .struct_size = sizeof labels, .as_sets = 1, .count = COUNT_OF(names), .names = names};

uint64_t symbol_of(const robot *r) {
    return r->doing | (r->carrying ? CARRY : 0);
}

static void begin(robot *r, behaviour next, double allowed) {
    r->doing = next;
    r->elapsed = 0;
    r->allowed = allowed;
}

static double bearing(const robot *r, double x, double y) {
    return remainder(atan2(y - r->pose.y, x - r->pose.x) - r->pose.heading, 2 * M_PI);
}

static int puck_in_sight(const pen *p, const robot *r) {
    for (int i = 0; r->sees_pucks && i < PUCKS; i++) {
        const puck *each = &p->pucks[i];
        double dx = each->x - r->pose.x, dy = each->y - r->pose.y;
        if (dx * dx + dy * dy < SIGHT * SIGHT && each->on_floor && i != r->puck &&
            fabs(bearing(r, each->x, each->y)) < M_PI / 4)
            return i;
    }
    return -1;
}

/* One that is nearly home goes on, since waiting there would block the way. */
static bool must_wait(const pen *p, const robot *r) {
    if (hypot(r->pose.x, r->pose.y) < 2.5 * HOME_RADIUS)
        return false;
    for (uint32_t i = 0; i < p->robot_count; i++)
        if (p->robots[i].carrying && p->robots[i].rank < r->rank)
            return true;
    return false;
}

static void begin_avoiding(pen *p, robot *r, const float *rays) {
    float right = rays[0] + rays[1] + rays[2], left = rays[4] + rays[5] + rays[6];
    r->turn = right > left ? TURN_RATE : -TURN_RATE;
    begin(r, AVOID, (0.3 + 1.5 * abot_random_uniform(&p->random)) / r->speed);
}

static void search(pen *p, robot *r) {
    int seen = puck_in_sight(p, r);
    if (seen >= 0) {
        r->puck = seen;
        begin(r, p->pucks[seen].colour == RED ? SEE_RED : SEE_BLUE, 0.5);
    }
}

static void finish_grab(pen *p, robot *r) {
    puck *each = &p->pucks[r->puck];
    r->carrying = each->on_floor && abot_random_uniform(&p->random) < r->grip_chance;
    each->on_floor &= !r->carrying;
    begin(r, r->carrying ? HOME : WANDER, 0);
}

static void choose_behaviour(pen *p, robot *r, const float *rays) {
    bool blocked = false, is_over = (r->elapsed += TICK) >= r->allowed - TICK / 2;
    for (int i = 0; i < RAYS; i++)
        blocked |= rays[i] > 0.1F;
    double from_home = hypot(r->pose.x, r->pose.y);

    if (r->doing == HOME && from_home < HOME_RADIUS + ROBOT_RADIUS)
        begin(r, CREEP, 0);
    else if (blocked && r->doing & (WANDER | HOME))
        begin_avoiding(p, r, rays);
    else if (r->doing == WANDER)
        search(p, r);
    else if (r->doing == AVOID && is_over && !blocked)
        begin(r, r->carrying ? HOME : WANDER, 1 / r->speed); /* straight on, to get clear */
    else if (r->doing & (SEE_RED | SEE_BLUE) && is_over)
        begin(r, r->wants[r->doing == SEE_BLUE] ? GRAB : WANDER, GRAB_TIME);
    else if (r->doing == GRAB && is_over)
        finish_grab(p, r);
    else if (r->doing & (HOME | WAIT) && must_wait(p, r) != (r->doing == WAIT))
        begin(r, r->doing == WAIT ? HOME : WAIT, 0);
    else if (r->doing == CREEP && (blocked || from_home < HOME_RADIUS - ROBOT_RADIUS))
        begin(r, DROP, 2);
    else if (r->doing == DROP && is_over) {
        deliver(p, r->puck);
        r->carrying = false;
        r->puck = -1;
        begin(r, LEAVE, 0);
    } else if (r->doing == LEAVE && fabs(bearing(r, 0, 0)) > 2.7)
        begin(r, WANDER, 0);
}

void control(pen *p, uint32_t index, float wheels[2]) {
    robot *r = &p->robots[index];
    float rays[RAYS];
    abot_error error;
    check(abot_arena_get_pose(p->arena, index, &r->pose, &error), &error);
    check(abot_arena_sense(p->arena, index, 0, rays, RAYS, NULL, &error), &error);
    choose_behaviour(p, r, rays);

    double forward = 0, turn = 0;
    if (r->doing == WANDER) {
        forward = FULL_SPEED;
        turn = 2 * abot_random_uniform(&p->random) - 1;
    } else if (r->doing & (HOME | CREEP)) {
        double off = r->elapsed < r->allowed ? 0 : bearing(r, 0, 0);
        forward = fabs(off) > 1 ? 0 : r->doing == HOME ? FULL_SPEED : FULL_SPEED / 3;
        turn = fmax(-TURN_RATE, fmin(TURN_RATE, 2 * off));
    } else if (r->doing & (AVOID | LEAVE)) {
        turn = r->doing == AVOID ? r->turn : TURN_RATE;
    }
    wheels[0] = (float)(r->speed * (forward - turn * ROBOT_RADIUS));
    wheels[1] = (float)(r->speed * (forward + turn * ROBOT_RADIUS));
}
