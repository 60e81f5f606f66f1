/* Driving robots along arcs, and keeping them out of solids and of each other. */
#include "sim/arena.h"

void abot_arena_look_around(const abot_arena *arena, arena_robot *robot) {
    const arena_piece *pieces = arena->pieces.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < arena->pieces.count && count <= ARENA_MOST_NEAR; i++) {
        if (count < ARENA_MOST_NEAR)
            robot->near[count] = i;
        count += arena_piece_is_within(&pieces[i], robot->at, robot->reach + robot->leash);
    }
    robot->anchor = robot->at;
    robot->crowded = count > ARENA_MOST_NEAR;
    robot->near_count = robot->crowded ? (uint32_t)arena->pieces.count : count;
}

static inline void stay_anchored(const abot_arena *arena, arena_robot *robot) {
    point strayed = point_from(robot->anchor, robot->at);
    if (point_dot(strayed, strayed) > robot->leash * robot->leash)
        abot_arena_look_around(arena, robot);
}

/* Moves a robot out of an obstacle of some radius, whose nearest point it lies `away` from. */
static inline bool push_out(arena_robot *robot, point away, double radius) {
    double squared = point_dot(away, away), allowed = robot->radius * (1 - ARENA_SLACK) + radius;
    if (squared >= allowed * allowed)
        return false;
    double share = (robot->radius + radius) / sqrt(squared) - 1;
    robot->at.x += share * away.x;
    robot->at.y += share * away.y;
    return true;
}

/* Gives the number of obstacles that the robot was in. */
static inline unsigned push_out_of_all(const abot_arena *arena, arena_robot *robot) {
    unsigned pushes = 0;
    for (uint32_t i = 0; i < robot->near_count; i++) {
        const arena_piece *piece = arena_near_piece(arena, robot, i);
        pushes += push_out(robot, arena_away_from(piece, robot->at), piece->radius);
    }
    const arena_robot *robots = arena_robots(arena);
    for (const arena_robot *other = robots; other < robots + arena->robots.count; other++)
        if (other != robot)
            pushes += push_out(robot, point_from(other->at, robot->at), other->radius);
    return pushes;
}

/* Takes a stride of at most half the robot's radius, so that its centre crosses nothing. */
static inline void slide(const abot_arena *arena, arena_robot *robot, point stride) {
    enum {
        ATTEMPTS = 6
    };
    point before = robot->at;
    robot->at = (point){before.x + stride.x, before.y + stride.y};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        stay_anchored(arena, robot);
        if (!push_out_of_all(arena, robot))
            return;
        robot->touching = true;
        point moved = point_from(before, robot->at);
        if (!(point_dot(moved, moved) < robot->radius * robot->radius))
            break;
    }
    /* Each obstacle pushes it into another, or through one: it is wedged. */
    robot->at = before;
    stay_anchored(arena, robot);
}

/* Rolls along an arc, whose chord points half way through the turn. */
static inline void roll(const abot_arena *arena, arena_robot *robot, double length,
                        double half_turn) {
    double a = half_turn * half_turn, cosine, chord_share;
    if (a < 1.0 / 1024) {
        /* These series are exact to rounding here, and far quicker than libm. */
        cosine = (1 - a * (1.0 / 2)) + a * a * (1.0 / 24 - a * (1.0 / 720));
        chord_share = (1 - a * (1.0 / 6)) + a * a * (1.0 / 120 - a * (1.0 / 5040));
    } else {
        cosine = cos(half_turn);
        chord_share = sin(half_turn) / half_turn;
    }
    point turn = {cosine, chord_share * half_turn};
    /* One step of Newton's method keeps rounding from changing the length of `facing`. */
    double unit = 1.5 - 0.5 * point_dot(robot->facing, robot->facing);
    point chord = point_turned((point){unit * robot->facing.x, unit * robot->facing.y}, turn);
    robot->facing = point_turned(chord, turn);
    length *= chord_share;
    slide(arena, robot, (point){length * chord.x, length * chord.y});
}

static inline void drive(const abot_arena *arena, arena_robot *robot, const float speeds[2]) {
    double left = speeds[0] * robot->wheel_ticks[0], right = speeds[1] * robot->wheel_ticks[1];
    double length = (left + right) / 2, half_turn = (right - left) * (0.5 / robot->wheel_gap);
    int strides = 1;
    if (fabs(length) > robot->radius / 2) {
        strides = (int)ceil(fabs(length) / (robot->radius / 2));
        length /= strides;
        half_turn /= strides;
    }
    robot->touching = false;
    for (int i = 0; i < strides; i++)
        roll(arena, robot, length, half_turn);
}

abot_status abot_arena_step(abot_arena *arena, const float *speeds, size_t count,
                            abot_error *error) {
    ABOT_REQUIRE(arena, error);
    ABOT_REQUIRE(speeds, error);
    arena_robot *robots = arena_robots(arena);
    if (count != 2 * arena->robots.count)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "count",
                                  "must be twice the number of robots", (double)count,
                                  2 * (double)arena->robots.count);
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(speeds[i]) <= robots[i / 2].fastest))
            return abot_fail_element(error, "speeds", i,
                                     "must be finite, and at most 1000 radii a tick", speeds[i]);
    for (size_t i = 0; i < arena->robots.count; i++)
        drive(arena, &robots[i], speeds + 2 * i);
    return ABOT_OK;
}
