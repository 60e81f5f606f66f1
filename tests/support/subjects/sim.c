/* The simulators. */
#include "support/subjects.h"

#include <adaptbot/sim/arena.h>
#include <adaptbot/sim/arm.h>
#include <adaptbot/sim/hexapod.h>

enum {
    ROBOTS = 2,
    SENSORS = 5
};

static void *make_arena(const void *borrowed) {
    (void)borrowed;
    abot_arena_options o;
    CALL_PLAIN(abot_arena_options_init, &o, sizeof o);
    o.isa = wild(o.isa);
    o.seed = wild(o.seed);
    SPOIL_FIELDS(o, tick, floor_shade);
    abot_arena *arena = NULL;
    CALL_ALLOCATING(abot_arena_create, wild(&o), wild(&arena));
    return arena;
}

static void furnish(abot_arena *arena) {
    abot_arena_item items[] = {
        {sizeof *items, ABOT_ITEM_WALL, -1, 0.15, 1, 0.15},
        {sizeof *items, ABOT_ITEM_BOX, 0.7, 0, .length = 0.2, .width = 0.1, .angle = 1},
        {sizeof *items, ABOT_ITEM_POST, -0.2, 0, .radius = 0.1},
        {sizeof *items, ABOT_ITEM_LIGHT, 0, -1, .height = 0.5, .intensity = 2},
        {sizeof *items, ABOT_ITEM_BOX_PATCH, .length = 1, .width = 1, .shade = 0.5},
        {sizeof *items, ABOT_ITEM_ROUND_PATCH, .radius = 0.1, .shade = 0.25}};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        items[i].kind = wild(items[i].kind);
        SPOIL_FIELDS(items[i], x, shade);
        CALL_ALLOCATING(abot_arena_add_item, wild(arena), wild(&items[i]));
    }
}

static void add_robot(abot_arena *arena, double x) {
    abot_arena_ring rings[] = {
        {sizeof *rings, ABOT_SENSOR_PROXIMITY, SENSORS, 0, 0.05, 0, 1, 0.01, 0.3, 0.01, 0.01},
        {sizeof *rings, ABOT_SENSOR_LIGHT, SENSORS, 0, 0.05, 0, 1},
        {sizeof *rings, ABOT_SENSOR_GROUND, SENSORS, 0, 0.05, 0, 1}};
    abot_arena_ring *spoilt_ring = &rings[any_below(3)];
    SPOIL_FIELDS(*spoilt_ring, kind, padding);
    SPOIL_FIELDS(*spoilt_ring, radius, offset);
    abot_arena_body body;
    CALL_PLAIN(abot_arena_footbot, &body, sizeof body);
    body.ring_count = 3;
    body.rings = wild(rings);
    SPOIL_FIELDS(body, radius, wheel_gap);
    CALL_ALLOCATING(abot_arena_add_robot, wild(arena), wild(&body), wild(x), wild(0.0), wild(1.0));
}

static uint32_t robot_count(const abot_arena *arena) {
    uint32_t count = 0;
    while (abot_arena_get_pose(arena, count, &(abot_arena_pose){sizeof(abot_arena_pose)}, NULL) ==
           ABOT_OK)
        count++;
    return count;
}

static void drive_arena(void *arena, const void *borrowed) {
    (void)borrowed;
    furnish(arena);
    for (int robot = 0; robot < ROBOTS; robot++)
        add_robot(arena, 0.2 * robot);
    CALL(abot_arena_place_robot, wild(arena), wild(1U), wild(0.25), wild(0.0), wild(3.0));
    for (uint32_t step = 0; step < 6; step++) {
        abot_arena_fault fault = {sizeof fault, (int32_t)step % 5, step % 3, 1, 1, 0, wild(0.5)};
        SPOIL_FIELDS(fault, kind, padding);
        CALL(abot_arena_set_fault, wild(arena), wild(0U), wild(&fault));
        float speeds[2 * ROBOTS] = {0.5F, 0.4F, 0.5F, 0.5F}, readings[SENSORS], strongest = 0;
        SPOIL(speeds, COUNT_OF(speeds));
        CALL(abot_arena_step, wild(arena), wild(speeds),
             wild_length(2 * (size_t)robot_count(arena)));
        if (CALL(abot_arena_sense, wild(arena), wild(step % ROBOTS), wild(step % 3), wild(readings),
                 SENSORS, wild(&strongest)))
            for (size_t i = 0; i < SENSORS; i++)
                assert_within(readings[i], 0, 1);
        assert_within(strongest, 0, 1);
    }
}

static void look_at_arena(const void *arena, const void *borrowed) {
    (void)borrowed;
    abot_arena *copy = NULL;
    CALL_ALLOCATING(abot_arena_clone, wild(arena), wild(&copy));
    abot_arena_destroy(copy);
    CALL_PLAIN(abot_arena_has_room, wild(arena), wild(0.0), wild(0.0), wild(0.1));
    for (uint32_t robot = 0; robot < robot_count(arena); robot++) {
        abot_arena_pose pose = SIZED(abot_arena_pose);
        CALL(abot_arena_get_pose, wild(arena), wild(robot), wild(&pose));
        assert_finite(pose.x + pose.y);
        assert_within(pose.heading, -M_PI, M_PI);
    }
}

/* The robots' poses, and whether there is room at each solid. */
static bytes describe_arena(const void *arena) {
    abot_arena_pose *poses = calloc(ROBOTS + 1, sizeof *poses);
    assert_non_null(poses);
    for (uint32_t robot = 0; robot < ROBOTS; robot++) {
        poses[robot].struct_size = sizeof *poses;
        abot_arena_get_pose(arena, robot, &poses[robot], NULL);
    }
    poses[ROBOTS] = (abot_arena_pose){.x = abot_arena_has_room(arena, -0.9, 0.15, 0.01),
                                      .y = abot_arena_has_room(arena, 0.7, 0, 0.01),
                                      .heading = abot_arena_has_room(arena, -0.2, 0, 0.01)};
    return (bytes){(unsigned char *)poses, (ROBOTS + 1) * sizeof *poses};
}

DEFINE_DESTROY(arena)
const subject arena_subject = {"arena",
                               .make = make_arena,
                               .drive = drive_arena,
                               .look = look_at_arena,
                               .destroy = destroy_arena,
                               .describe = describe_arena};

static void *make_hexapod(const void *borrowed) {
    (void)borrowed;
    abot_hexapod_options o;
    CALL_PLAIN(abot_hexapod_options_init, &o, sizeof o);
    o.isa = wild(o.isa);
    o.legs[any_below(ABOT_HEXAPOD_LEGS)] = wild((int32_t)any_below(6));
    o.duration = 0.2;
    SPOIL_FIELDS(o, slope, servo_speed);
    SPOIL(o.balance, 2);
    /* The limits of these are not among the extremes. */
    o.friction = wild(0U) ? 3 : wild(0U) ? 0.1 : o.friction;
    o.servo_speed = wild(0U) ? 3 : o.servo_speed;
    o.balance[any_below(2)] += wild(0U) ? 0.1 : 0;
    o.duration = o.duration == 3600 ? 0.01 : o.duration;
    abot_hexapod *hexapod = NULL;
    CALL_ALLOCATING(abot_hexapod_create, &o, wild(&hexapod));
    return hexapod;
}

static void look_at_hexapod(const void *hexapod, const void *borrowed) {
    (void)borrowed;
    double gait[ABOT_HEXAPOD_PARAMETERS];
    memcpy(gait, CALL_PLAIN(abot_hexapod_tripod, ), sizeof gait);
    double *leg = &gait[6 * (size_t)any_below(ABOT_HEXAPOD_LEGS)];
    SPOIL(leg, 6);
    float angles[ABOT_HEXAPOD_SAMPLES * ABOT_HEXAPOD_JOINTS];
    if (CALL(abot_hexapod_cycle, wild(gait), wild(angles)))
        for (size_t i = 0; i < COUNT_OF(angles); i++)
            assert_within(angles[i], -M_PI, M_PI);
    abot_walk walk = {0};
    CALL(abot_hexapod_walk, wild(hexapod), wild(gait), 1, wild(&walk),
         wild_struct_size(sizeof walk));
    assert_finite(walk.distance + walk.sideways + walk.heading + walk.tilt + walk.clearance);
    abot_walk_details details = {0};
    CALL(abot_hexapod_measure, wild(hexapod), wild(gait), 1, wild(&walk),
         wild_struct_size(sizeof walk), wild(&details), wild_struct_size(sizeof details));
    for (size_t i = 0; i < ABOT_HEXAPOD_LEGS; i++) {
        assert_within(details.orientation[i], 0, 1);
        assert_within(details.displacement[i], 0, 1);
        assert_within(details.deviation[i % 3], 0, DBL_MAX);
        assert_within(details.energy[i], 0, DBL_MAX);
        assert_finite(details.force[i] + details.shin_pitch[i] + details.shin_roll[i] +
                      details.shin_yaw[i]);
    }
}

DEFINE_DESTROY(hexapod)
const subject hexapod_subject = {"hexapod", .make = make_hexapod, .look = look_at_hexapod,
                                 .destroy = destroy_hexapod};

static void *make_arm(const void *borrowed) {
    (void)borrowed;
    abot_arm_options o;
    CALL_PLAIN(abot_arm_options_init, &o, sizeof o);
    uint32_t joint = any_below(ABOT_ARM_JOINTS);
    o.isa = wild(o.isa);
    o.joints[joint] = wild(ABOT_JOINT_STUCK + (int32_t)any_below(2));
    o.angles[joint] = wild(M_PI / 2);
    abot_arm *arm = NULL;
    CALL_ALLOCATING(abot_arm_create, wild(&o), wild(&arm));
    return arm;
}

static void look_at_arm(const void *arm, const void *borrowed) {
    (void)borrowed;
    double pose[ABOT_ARM_JOINTS];
    for (size_t i = 0; i < ABOT_ARM_JOINTS; i++)
        pose[i] = wild(any_below(5) / 4.0);
    abot_reach reach = {0};
    CALL(abot_arm_reach, wild(arm), wild(pose), 1, wild(&reach), wild_struct_size(sizeof reach));
    assert_within(hypot(reach.tip[0], reach.tip[1]), 0, 0.6201);
    assert_within(reach.variance, 0, M_PI * M_PI);
}

DEFINE_DESTROY(arm)
const subject arm_subject = {"arm", .make = make_arm, .look = look_at_arm, .destroy = destroy_arm};
