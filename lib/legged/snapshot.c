/* Saving and loading. A snapshot holds the description, from which all else follows. Hosted. */
#include "legged/legged.h"

#include "base/heap.h"
#include "base/snapshot_file.h"
#include "map/map.h"
#include "recovery/rehearsal.h"

static void pass_link(abot_stream *s, abot_legged_link *link) {
    abot_pass_u32(s, &link->parent);
    abot_pass_double(s, &link->mass);
    abot_pass_doubles(s, link->centre, 3);
    abot_pass_doubles(s, link->inertia, 6);
    abot_pass_doubles(s, link->anchor, 3);
    abot_pass_doubles(s, link->axis, 3);
    double *joint[] = {&link->stance,   &link->lower,  &link->upper,    &link->stiffness,
                       &link->damping,  &link->effort, &link->armature, &link->viscosity,
                       &link->friction, &link->spring, &link->rest};
    for (size_t i = 0; i < sizeof joint / sizeof *joint; i++)
        abot_pass_double(s, joint[i]);
}

static void pass_ball(abot_stream *s, abot_legged_ball *ball) {
    abot_pass_u32(s, &ball->link);
    abot_pass_doubles(s, ball->centre, 3);
    abot_pass_double(s, &ball->radius);
    abot_pass_double(s, &ball->softness);
    abot_pass_doubles(s, ball->grain, 3);
}

/* Its size with the final NUL, or 0 for none, then its bytes. */
static const char *pass_text(abot_stream *s, const char *text) {
    uint64_t size = !s->loading && text ? strlen(text) + 1 : 0;
    abot_pass_u64(s, &size);
    text = size ? abot_pass_view(s, text, size) : NULL;
    abot_stream_require(s, !text || memchr(text, '\0', (size_t)size) == text + size - 1);
    return s->failed ? NULL : text;
}

/* When loading, `body` has arrays as long as the limits. */
static void pass_body(abot_stream *s, abot_legged_description *body) {
    abot_pass_count(s, &body->link_count, ABOT_LEGGED_MAX_JOINTS + 1);
    abot_pass_count(s, &body->ball_count, ABOT_LEGGED_MAX_BALLS);
    abot_pass_double(s, &body->friction);
    abot_pass_double(s, &body->speed);
    for (uint32_t i = 0; i < body->link_count; i++)
        pass_link(s, (abot_legged_link *)&body->links[i]);
    for (uint32_t i = 0; i < body->ball_count; i++)
        pass_ball(s, (abot_legged_ball *)&body->balls[i]);
    for (uint32_t i = 0; i + 1 < body->link_count; i++) {
        const char *name = pass_text(s, body->joint_names[i]);
        if (s->loading)
            ((const char **)body->joint_names)[i] = name;
    }
    body->source = pass_text(s, body->source);
}

/* Another module's snapshot within ours. Its size comes first, and is 0 if it is absent. */
typedef struct inner {
    uint64_t size;
    const void *bytes;
} inner;

static inner pass_inner(abot_stream *s, const abot_snapshot_kind *kind, const void *handle) {
    inner held = {.size = handle ? abot_snapshot_size(kind, handle) : 0};
    abot_pass_u64(s, &held.size);
    if (handle)
        abot_snapshot_embed(s, kind, handle);
    else if (held.size)
        held.bytes = abot_pass_view(s, NULL, held.size);
    return held;
}

typedef struct saved_robot {
    abot_legged_description description;
    uint32_t hypotheses;
    inner map, rehearsal;
} saved_robot;

static void pass_saved(abot_stream *s, saved_robot *saved) {
    abot_legged_description *d = &saved->description;
    pass_body(s, d);
    saved->map = pass_inner(s, abot_map_snapshot_for(d->map), d->map);
    saved->rehearsal = pass_inner(s, &abot_rehearsal_snapshot, d->rehearsal);
    abot_pass_count(s, &saved->hypotheses, ABOT_REHEARSAL_MAX_HYPOTHESES);
    abot_stream_require(s, d->link_count && !saved->map.size == !saved->hypotheses &&
                               !saved->rehearsal.size == !saved->hypotheses);
    if (saved->hypotheses && !s->failed)
        d->rehearsed_faults = abot_pass_view(s, d->rehearsed_faults,
                                             (uint64_t)saved->hypotheses * (d->link_count - 1));
}

static uint32_t hypotheses_of(const abot_rehearsal *rehearsal) {
    abot_rehearsal_table table = {.struct_size = sizeof table};
    if (rehearsal)
        ABOT_CANNOT_FAIL(abot_rehearsal_get_table(rehearsal, &table, NULL));
    return table.hypothesis_count;
}

static void pass_robot(abot_stream *s, void *handle) {
    const abot_legged *robot = handle;
    pass_saved(s, &(saved_robot){robot->description, hypotheses_of(robot->rehearsal)});
}

const abot_snapshot_kind abot_legged_snapshot = {.tag = {'L', 'E', 'G', 'D'},
                                                 .version = 1,
                                                 .wrong_kind = "is not of a legged robot",
                                                 .pass = pass_robot};

abot_status abot_legged_save(const abot_legged *robot, void *buffer, size_t capacity, size_t *size,
                             abot_error *error) {
    ABOT_REQUIRE(robot, error);
    return abot_snapshot_save(&abot_legged_snapshot, robot, buffer, capacity, size, error);
}

static abot_status create_with_gaits(saved_robot *saved, abot_legged **robot, abot_error *error) {
    abot_map *map = NULL;
    abot_rehearsal *rehearsal = NULL;
    abot_status status = abot_map_load(saved->map.bytes, (size_t)saved->map.size, &map, error);
    if (status == ABOT_OK)
        status = abot_rehearsal_load(map, saved->rehearsal.bytes, (size_t)saved->rehearsal.size,
                                     &rehearsal, error);
    if (status == ABOT_ERROR_MISMATCH ||
        (status == ABOT_OK && hypotheses_of(rehearsal) != saved->hypotheses))
        status = abot_fail_snapshot(error);
    saved->description.map = map;
    saved->description.rehearsal = rehearsal;
    if (status == ABOT_OK)
        status = abot_legged_create(&saved->description, robot, error);
    abot_rehearsal_destroy(rehearsal);
    abot_map_destroy(map);
    return status;
}

typedef struct largest_body {
    abot_legged_link links[ABOT_LEGGED_MAX_JOINTS + 1];
    abot_legged_ball balls[ABOT_LEGGED_MAX_BALLS];
    const char *names[ABOT_LEGGED_MAX_JOINTS];
} largest_body;

static abot_status load_through(largest_body *room, abot_stream *s, abot_legged **robot,
                                abot_error *error) {
    saved_robot saved = {.description = {.struct_size = sizeof saved.description,
                                         .link_stride = sizeof *room->links,
                                         .ball_stride = sizeof *room->balls,
                                         .links = room->links,
                                         .balls = room->balls,
                                         .joint_names = room->names}};
    pass_saved(s, &saved);
    ABOT_TRY(abot_stream_close(s, error));
    for (uint32_t i = 0; i < saved.description.link_count; i++)
        room->links[i].struct_size = sizeof *room->links;
    for (uint32_t i = 0; i < saved.description.ball_count; i++)
        room->balls[i].struct_size = sizeof *room->balls;
    return saved.hypotheses ? create_with_gaits(&saved, robot, error)
                            : abot_legged_create(&saved.description, robot, error);
}

abot_status abot_legged_load(const void *snapshot, size_t size, abot_legged **robot,
                             abot_error *error) {
    ABOT_REQUIRE(robot, error);
    *robot = NULL;
    abot_stream s;
    ABOT_TRY(abot_stream_open(&abot_legged_snapshot, snapshot, size, &s, error));
    largest_body *room = calloc(1, sizeof *room);
    if (!room)
        return abot_fail_memory(error, "the robot");
    abot_status status = load_through(room, &s, robot, error);
    free(room);
    return abot_blame_snapshot(status, error);
}

ABOT_DEFINE_FILES(legged, robot)
