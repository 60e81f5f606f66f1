/* Guarding another controller, and meeting bad readings. */
#include "walker/helpers.h"

static rig guarding(abot_walker_guard guard) {
    abot_walker_options o = light_options();
    o.guard = (int32_t)guard;
    rig r = new_rig(o);
    r.has_own_controller = true;
    r.command[0] = 0.3f;
    return r;
}

/* Gives the ticks for which the controller's targets came through, bit for bit. */
static int ticks_passed(rig *r, int most) {
    for (int tick = 0; tick < most; tick++) {
        readings x = sense(r);
        act(r, &x);
        if (r->state.is_in_control)
            return tick;
        assert_memory_equal(*r->sent, x.targets, sizeof x.targets);
    }
    return most;
}

TEST(it_watches_takes_over_without_a_jump_and_hands_back) {
    rig r = guarding(ABOT_WALKER_TAKE_OVER);
    double usual_jump = 0;
    for (int tick = 0; tick < 200; tick++) {
        assert_int_equal(ticks_passed(&r, 1), 1);
        assert_int_equal(r.state.mode, ABOT_WALKER_WATCHING);
        usual_jump = fmax(usual_jump, jump_of(&r));
    }
    r.scene.faults[KNEE] = ABOT_LEGGED_DEAD;
    assert_in_range(ticks_passed(&r, 100), 1, 60);
    assert_int_equal(r.state.mode, ABOT_WALKER_WALKING);
    assert_true(r.state.faults[KNEE] && r.state.fault_count == 1);
    assert_true(jump_of(&r) < usual_jump + 0.25);
    run(&r, 100);
    assert_true(r.state.is_in_control && !r.has_fallen);

    assert_ok(abot_walker_hand_back(r.walker, &error));
    assert_int_equal(ticks_passed(&r, 30), 30);
    r.scene.faults[3 * LEG_JOINTS + THIGH] = ABOT_LEGGED_LOCKED;
    assert_in_range(ticks_passed(&r, 100), 1, 99);
    assert_int_equal(r.state.fault_count, 2);
    end_rig(&r);
}

TEST(it_can_only_report_or_not_even_look) {
    for (abot_walker_guard guard = ABOT_WALKER_REPORT; guard <= ABOT_WALKER_IGNORE; guard++) {
        rig r = guarding(guard);
        assert_int_equal(ticks_passed(&r, 150), 150);
        r.scene.faults[THIGH] = ABOT_LEGGED_LOCKED;
        assert_int_equal(ticks_passed(&r, 100), 100);
        assert_int_equal(r.state.faults[THIGH],
                         guard == ABOT_WALKER_REPORT ? ABOT_LEGGED_LOCKED : 0);
        r.scene.faults[THIGH] = ABOT_LEGGED_SOUND;
        assert_int_equal(ticks_passed(&r, 100), 100);
        assert_int_equal(r.state.fault_count, 0);
        end_rig(&r);
    }
}

TEST(targets_may_be_written_over_the_input) {
    rig r = guarding(ABOT_WALKER_TAKE_OVER);
    readings x = sense(&r), before = x;
    abot_walker_input input = {sizeof input,
                               JOINTS,
                               x.angles,
                               x.speeds,
                               x.orientation,
                               x.angular_velocity,
                               .command = x.command,
                               .targets = x.targets};
    assert_ok(abot_walker_step(r.walker, &input, x.targets, JOINTS, &error));
    assert_memory_equal(x.targets, before.targets, sizeof x.targets);
    end_rig(&r);
}

static void assert_bad_reading(rig *r, const readings *x, const char *words) {
    act(r, x);
    assert_int_equal(r->state.mode, ABOT_WALKER_BAD_READING);
    if (!strstr(r->state.reason, words))
        fail_msg("\"%s\" does not speak of %s", r->state.reason, words);
    assert_true(jump_of(r) < 0.5);
}

TEST(each_bad_reading_is_named_and_passes) {
    const struct {
        size_t offset;
        const char *words;
    } fields[] = {{offsetof(readings, angles[11]), "angle"},
                  {offsetof(readings, speeds[5]), "speed"},
                  {offsetof(readings, orientation[2]), "orientation"},
                  {offsetof(readings, angular_velocity[2]), "angular velocity"},
                  {offsetof(readings, velocity[1]), "the velocity"},
                  {offsetof(readings, height), "height"},
                  {offsetof(readings, acceleration[2]), "acceleration"},
                  {offsetof(readings, command[2]), "command"},
                  {offsetof(readings, targets[7]), "targets"}};
    const float values[] = {NAN, INFINITY, -1e7f};
    for (int guards = 0; guards < 2; guards++) {
        rig r = guarding(ABOT_WALKER_TAKE_OVER);
        r.has_own_controller = guards;
        for (size_t i = 0; i < (COUNT_OF(fields) - !guards) * COUNT_OF(values); i++) {
            readings x = sense(&r);
            memcpy((char *)&x + fields[i / 3].offset, &values[i % 3], sizeof *values);
            assert_bad_reading(&r, &x, fields[i / 3].words);
            run(&r, 7);
            assert_int_equal(r.state.mode, guards ? ABOT_WALKER_WATCHING : ABOT_WALKER_WALKING);
            assert_string_equal(r.state.reason, "");
        }
        assert_true(r.state.fault_count == 0 && !r.has_fallen);
        end_rig(&r);
    }
}

TEST(a_jump_a_frozen_bus_and_a_broken_clock_are_bad_readings) {
    rig r = new_rig(light_options());
    r.command[0] = 0.4f;
    run(&r, 50);
    readings x = sense(&r);
    x.angles[HIP] += 1.2f;
    assert_bad_reading(&r, &x, "jumped");
    run(&r, 5);
    x = sense(&r);
    act(&r, &x);
    x.time += TICK;
    assert_bad_reading(&r, &x, "stale");
    x = sense(&r);
    x.time = NAN;
    assert_bad_reading(&r, &x, "time");
    end_rig(&r);
}

TEST(blind_it_comes_to_a_stand_and_walks_again_when_it_can_see) {
    rig r = new_rig(light_options());
    r.command[0] = 0.4f;
    run(&r, 100);
    for (int tick = 0; tick < 200; tick++) {
        readings x = sense(&r);
        x.orientation[0] = NAN;
        assert_bad_reading(&r, &x, "orientation");
    }
    assert_near(jump_of(&r), 0, 1e-3);
    assert_near(motion_of(&r.scene)[0], 0, 0.02);
    const float stood = r.scene.state[0];
    run(&r, 120);
    assert_true(r.scene.state[0] > stood + 0.2f);
    assert_true(r.state.fault_count == 0 && !r.has_fallen);
    end_rig(&r);
}

TEST(a_heading_that_is_new_after_blindness_does_not_turn_it) {
    rig r = new_rig(light_options());
    r.command[0] = 0.4f;
    run(&r, 50);
    for (int tick = 0; tick < 170; tick++) {
        readings x = sense(&r);
        const turn q = composed(turn_by((vector){0, 0, 1}, 2), orientation_of(&r));
        memcpy(x.orientation,
               (float[]){tick < 20 ? NAN : (float)q.w, (float)q.v.x, (float)q.v.y, (float)q.v.z},
               sizeof x.orientation);
        act(&r, &x);
    }
    assert_near(2 * asin(orientation_of(&r).v.z), 0, 0.25);
    end_rig(&r);
}

TEST(from_a_crouch_it_rises_slowly_even_if_it_is_blind) {
    for (int is_blind = 0; is_blind < 2; is_blind++) {
        rig r = new_rig(light_options());
        for (int leg = 0; leg < 4; leg++) {
            r.scene.targets[leg * LEG_JOINTS + THIGH] += 0.4f;
            r.scene.targets[leg * LEG_JOINTS + KNEE] -= 0.8f;
        }
        advance(&r.scene, 60);
        for (size_t i = 0; i < COUNT_OF(r.sent); i++)
            memcpy(r.sent[i], r.scene.state + ANGLES, sizeof *r.sent);
        r.command[0] = 0.4f;
        for (int tick = 0; tick < 150; tick++) {
            readings x = sense(&r);
            x.orientation[0] = is_blind ? NAN : x.orientation[0];
            act(&r, &x);
            assert_int_equal(r.state.mode, is_blind ? ABOT_WALKER_BAD_READING : ABOT_WALKER_RISING);
            assert_true(jump_of(&r) < 0.01);
        }
        run(&r, 170);
        assert_int_equal(r.state.mode, ABOT_WALKER_WALKING);
        assert_true(r.scene.state[0] > 0.2f && r.state.fault_count == 0);
        end_rig(&r);
    }
}

TEST(with_no_speeds_it_names_a_motor_and_knows_a_frozen_bus) {
    rig r = new_rig(light_options());
    r.lacks_speeds = r.lacks_estimator = true;
    r.command[0] = 0.4f;
    run(&r, 150);
    assert_true(r.scene.state[0] > 0.3f && r.state.fault_count == 0);
    r.scene.faults[KNEE] = ABOT_LEGGED_DEAD;
    run(&r, 60);
    assert_true(r.state.faults[KNEE] == ABOT_LEGGED_DEAD && r.state.fault_count == 1);
    readings x = sense(&r);
    act(&r, &x);
    for (int tick = 0; tick < 3; tick++) {
        x.time += TICK;
        assert_bad_reading(&r, &x, "stale");
    }
    end_rig(&r);
}

TEST(a_missed_tick_is_reported_and_blamed_on_no_motor) {
    rig r = new_rig(light_options());
    r.command[0] = 0.4f;
    run(&r, 60);
    for (uint32_t missed = 1; missed <= 6; missed++) {
        advance(&r.scene, missed);
        r.ticks += missed;
        run(&r, 1);
        assert_int_equal(r.state.mode, ABOT_WALKER_MISSED_TICK);
        readings x = sense(&r);
        x.time += 0.3 * TICK; /* jitter */
        act(&r, &x);
        assert_int_equal(r.state.mode, ABOT_WALKER_WALKING);
        run(&r, 25);
    }
    assert_true(r.state.fault_count == 0 && !r.has_fallen);
    end_rig(&r);
}

TEST(on_its_back_or_its_belly_it_has_fallen) {
    for (int is_on_back = 0; is_on_back < 2; is_on_back++) {
        body *b = new_body((body_plan){4});
        for (int corner = 0; corner < 4; corner++)
            b->balls[corner].centre[2] = -0.2; /* below where the stops would hold it */
        rig r = rig_of(b, light_options());
        r.command[0] = 0.4f;
        run(&r, 20);
        if (is_on_back)
            memcpy(r.scene.state + HEIGHT, (float[]){0.1f, 0, 1, 0, 0}, sizeof(float[5]));
        else
            memset(r.scene.faults, ABOT_LEGGED_DEAD, JOINTS);
        run(&r, 100);
        assert_true(r.has_fallen);
        assert_int_equal(r.state.mode, ABOT_WALKER_FALLEN);
        end_rig(&r);
    }
}

TEST(mistakes_are_refused_with_their_cause) {
    rig r = new_rig(light_options());
    abot_walker *walker;
    abot_walker_options options[] = {usual_options(), usual_options(), usual_options()};
    options[0].delay = ABOT_WALKER_MAX_DELAY + 1;
    options[1].samples = 3;
    options[2].guard = 3;
    const char *words[] = {"delay", "samples", "guard"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_refused(abot_walker_create(r.scene.robot, options + i, &walker, &error),
                       i ? ABOT_ERROR_ARGUMENT : ABOT_ERROR_LIMIT, words[i]);

    readings x = sense(&r);
    abot_walker_input input = {sizeof input, JOINTS,        x.angles,
                               x.speeds,     x.orientation, x.angular_velocity};
    assert_refused(abot_walker_step(r.walker, &input, x.targets, JOINTS, &error),
                   ABOT_ERROR_ARGUMENT, "command");
    input.command = x.command;
    assert_refused(abot_walker_step(r.walker, &input, x.targets, JOINTS - 1, &error),
                   ABOT_ERROR_ARGUMENT, "targets");
    input.joint_count++;
    assert_refused(abot_walker_step(r.walker, &input, x.targets, JOINTS, &error),
                   ABOT_ERROR_ARGUMENT, "angles");
    end_rig(&r);
}

RUN_TESTS(T(it_watches_takes_over_without_a_jump_and_hands_back),
          T(it_can_only_report_or_not_even_look), T(targets_may_be_written_over_the_input),
          T(each_bad_reading_is_named_and_passes),
          T(a_jump_a_frozen_bus_and_a_broken_clock_are_bad_readings),
          T(blind_it_comes_to_a_stand_and_walks_again_when_it_can_see),
          T(a_heading_that_is_new_after_blindness_does_not_turn_it),
          T(from_a_crouch_it_rises_slowly_even_if_it_is_blind),
          T(with_no_speeds_it_names_a_motor_and_knows_a_frozen_bus),
          T(a_missed_tick_is_reported_and_blamed_on_no_motor),
          T(on_its_back_or_its_belly_it_has_fallen), T(mistakes_are_refused_with_their_cause))
