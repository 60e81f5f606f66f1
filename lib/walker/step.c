/* One tick: judge the readings, observe, diagnose, and then plan, pass through or hold. */
#include "walker/walker.h"

#include "base/order.h"
#include "base/sized.h"

#define OLDEST_INPUT ABOT_SIZE_THROUGH(abot_walker_input, targets)
#define OLDEST_STATE ABOT_SIZE_THROUGH(abot_walker_state, reason)

/* In ticks. All are tuned. */
enum {
    BLIND_STEPPING = 10, /* with bad readings, before it slows to a stand */
    LYING = 10,          /* on its trunk, before it has fallen */
    SETTLING = 30        /* for the observer, before the first replay */
};

static float within_stops(const abot_walker *walker, uint32_t joint, float angle) {
    const legged_link *link = &walker->robot->links[joint + 1];
    return isnan(angle) ? link->stance : (float)abot_clamp(angle, link->lower, link->upper);
}

static void push_row(float *rows, size_t count, const float *row, size_t size) {
    memmove(rows, rows + size, (count - 1) * size * sizeof *rows);
    memcpy(rows + (count - 1) * size, row, size * sizeof *rows);
}

/* The servos are taken to have been holding the robot where it is. */
static void start(abot_walker *walker, const float *angles) {
    /* Chosen: radians by which a standing robot's joint may sag, and a gentle speed in rad/s. */
    const double sag = 0.3, rising_speed = 0.5, most_ticks = 1000;
    double furthest = 0;
    for (uint32_t i = 0; i < walker_joints(walker); i++) {
        const bool is_known = abot_walker_can_be_at(walker, i, angles[i]);
        const float angle = within_stops(walker, i, is_known ? angles[i] : NAN);
        for (uint32_t ago = 1; ago <= WALKER_SENT; ago++)
            walker_sent(walker, ago)[i] = angle;
        furthest = fmax(furthest, fabsf(angle - walker->robot->links[i + 1].stance));
    }
    if (furthest > sag)
        walker->rising = (uint32_t)fmin(furthest / (rising_speed * LEGGED_TICK), most_ticks);
    walker->has_started = true;
}

/* Every joint moves steadily, so that all reach the stance together. */
static void rise(abot_walker *walker, float *targets) {
    const float *last = walker_sent(walker, 1);
    for (uint32_t i = 0; i < walker_joints(walker); i++) {
        const float left = walker->robot->links[i + 1].stance - last[i];
        targets[i] = within_stops(walker, i, last[i] + left / (float)walker->rising);
    }
    if (!--walker->rising)
        abot_walker_choose_gait(walker);
}

/* The seconds since the last tick, which are taken to be right if there is no clock. */
static double read_clock(abot_walker *walker, const double *time) {
    const bool is_known = time && isfinite(*time);
    const double elapsed = is_known && walker->has_time ? *time - walker->time : LEGGED_TICK;
    walker->has_time = is_known;
    walker->time = is_known ? *time : 0;
    return elapsed;
}

/* Gives whether the belief changed. */
static bool watch(abot_walker *walker, const abot_walker_input *input) {
    walker_observer *o = &walker->observer;
    /* An orientation sensor that has restarted may count its heading from anywhere. */
    const bool is_heading_new = o->ticks == 0 || walker->bad_ticks > BLIND_STEPPING;
    abot_walker_observe(walker, input);
    if (is_heading_new)
        walker->reference.heading = o->heading;
    bool is_down = o->clearance < 0.01f * (float)walker->robot->info.leg_length;
    walker->down_ticks = o->upright < 0.5f ? LYING
                         : is_down         ? walker->down_ticks + (walker->down_ticks < LYING)
                                           : 0;
    if (walker->options.guard != ABOT_WALKER_IGNORE && walker->down_ticks < LYING &&
        o->ticks > SETTLING && walker->past_count > WALKER_REPLAY + walker->options.delay)
        abot_walker_diagnose(walker);
    push_row(walker->past, WALKER_REPLAY, o->state, ABOT_LEGGED_STATE_SIZE(walker_joints(walker)));
    walker->past_count += walker->past_count < WALKER_SENT;

    abot_diagnosis_state belief = {.struct_size = sizeof belief};
    ABOT_CANNOT_FAIL(abot_diagnosis_get_state(walker->diagnosis, &belief, NULL));
    walker->has_taken_over |= belief.fault_count > walker->state.fault_count &&
                              walker->options.guard == ABOT_WALKER_TAKE_OVER;
    walker->state.fault_count = belief.fault_count;
    walker->state.is_unexplained = belief.is_unexplained;
    bool has_changed = belief.changes != walker->changes;
    walker->changes = belief.changes;
    return has_changed;
}

static void improve_plan(abot_walker *walker) {
    abot_plans plans = {.struct_size = sizeof plans};
    ABOT_CANNOT_FAIL(abot_planner_ask(walker->planner, &plans, NULL));
    legged_forecast forecast = {.state = walker->observer.state,
                                .faults = walker->state.faults,
                                .floor = walker_floor(walker),
                                .delay = walker->options.delay,
                                .pending = walker_sent(walker, walker->options.delay),
                                .horizon = WALKER_HORIZON,
                                .reference = walker->ahead,
                                .command = walker->reference.command,
                                .heading = (float)walker->reference.heading};
    walker->kernel->forecast(walker->lanes, &forecast, plans.controls, plans.count, walker->costs);
    ABOT_CANNOT_FAIL(abot_planner_tell(walker->planner, walker->costs, plans.count, NULL));
}

/* With no state to plan from, the plan fades as the gait comes to a stand. */
static void walk(abot_walker *walker, bool can_plan, float *targets) {
    const uint32_t joints = walker_joints(walker);
    abot_walker_look_ahead(walker, can_plan ? WALKER_HORIZON : 1, walker->ahead);
    if (can_plan)
        improve_plan(walker);
    ABOT_CANNOT_FAIL(abot_planner_step(walker->planner, walker->corrections, joints, NULL));
    for (uint32_t i = 0; i < joints; i++) {
        targets[i] = within_stops(walker, i, walker->ahead[i] + walker->corrections[i]);
        walker->reference.residuals[i] += can_plan ? 0 : walker->corrections[i];
    }
    if (!can_plan)
        ABOT_CANNOT_FAIL(abot_planner_reset(walker->planner, NULL));
    abot_walker_move_on(walker);
}

static bool can_pass(const abot_walker *walker, const float *targets) {
    return targets && !walker->has_taken_over &&
           abot_legged_check_floats("targets", targets, walker_joints(walker), NULL) == ABOT_OK;
}

static void tick(abot_walker *walker, const abot_walker_input *input, float *targets) {
    static const float stand[3] = {0};
    abot_walker_state *state = &walker->state;
    const double elapsed = read_clock(walker, input->time);
    const bool has_missed = fabs(elapsed - LEGGED_TICK) > 0.6 * LEGGED_TICK;
    if (has_missed)
        walker->past_count = 0;
    const char *problem = abot_walker_judge(walker, input, elapsed);
    if (!walker->has_started)
        start(walker, input->angles);
    if (input->targets)
        walker->rising = 0;
    const bool is_rising = walker->rising > 0;
    if (problem)
        walker->past_count = 0;
    const bool has_changed = !problem && !is_rising && watch(walker, input);
    walker->bad_ticks = problem ? walker->bad_ticks + (walker->bad_ticks <= BLIND_STEPPING) : 0;
    const bool has_fallen = walker->down_ticks == LYING, passes = can_pass(walker, input->targets);

    /* While your controller steers, the heading to hold follows the robot's, over two seconds. */
    if (passes || has_fallen)
        walker->reference.heading +=
            remainder(walker->observer.heading - walker->reference.heading, 2 * M_PI) *
            LEGGED_TICK / 2;
    if (has_fallen || walker->bad_ticks > BLIND_STEPPING)
        abot_walker_follow(walker, stand);
    else if (!problem && !is_rising)
        abot_walker_follow(walker, input->command);

    if (passes) {
        for (uint32_t i = 0; i < walker_joints(walker); i++)
            targets[i] = problem ? within_stops(walker, i, input->targets[i]) : input->targets[i];
    } else if (is_rising) {
        rise(walker, targets);
    } else {
        if (has_changed || !state->is_in_control)
            abot_walker_choose_gait(walker);
        walk(walker, !problem && !has_fallen, targets);
    }
    push_row(walker->sent, WALKER_SENT, targets, walker_joints(walker));
    state->is_in_control = !passes;
    state->reason = problem ? problem : "";
    state->mode = problem      ? ABOT_WALKER_BAD_READING
                  : is_rising  ? ABOT_WALKER_RISING
                  : has_fallen ? ABOT_WALKER_FALLEN
                  : has_missed ? ABOT_WALKER_MISSED_TICK
                  : passes     ? ABOT_WALKER_WATCHING
                               : ABOT_WALKER_WALKING;
}

abot_status abot_walker_step(abot_walker *walker, const abot_walker_input *input, float *targets,
                             size_t joint_count, abot_error *error) {
    ABOT_REQUIRE(walker, error);
    ABOT_REQUIRE(targets, error);
    abot_walker_input given = {0};
    ABOT_TRY(abot_sized_read("input", input, OLDEST_INPUT, &given, sizeof given, error));
    ABOT_TRY(abot_check_length("targets", joint_count, walker_joints(walker), error));
    ABOT_TRY(abot_check_length("angles", given.joint_count, walker_joints(walker), error));
    if (!given.angles || !given.orientation || !given.angular_velocity || !given.command)
        return abot_fail(error, ABOT_ERROR_ARGUMENT,
                         "angles, orientation, angular_velocity and command", "must not be NULL");
    tick(walker, &given, targets);
    return ABOT_OK;
}

abot_status abot_walker_hand_back(abot_walker *walker, abot_error *error) {
    ABOT_REQUIRE(walker, error);
    walker->has_taken_over = false;
    return ABOT_OK;
}

abot_status abot_walker_get_state(const abot_walker *walker, abot_walker_state *state,
                                  abot_error *error) {
    ABOT_REQUIRE(walker, error);
    return abot_sized_write("state", state, OLDEST_STATE, &walker->state, sizeof walker->state,
                            error);
}
