/* Playing a gait, and steering it. Nobody picks this robot up, so a reflex keeps it off its back,
 * and it rolls over if that comes too late. */
#include "self_healing/controller.h"

#include "common/program.h"

#include <math.h>
#include <string.h>

enum {
    SPRAWL_TICKS = 40,
    LONGEST_SPRAWL_TICKS = 120,
    RISE_TICKS = 35,
    FOLD_TICKS = 25,
    HEAVE_TICKS = 45
};

#define DEGREE (M_PI / 180)

/* lean = tilt + MOMENT·d(tilt)/dt, the tilt that it is about to have. All three are tuned. */
#define MOMENT 0.05 /* seconds */
#define STEEPEST_LEAN (42 * DEGREE)
#define LEAN_MARGIN (8 * DEGREE)

/* Steering. All three are tuned. */
#define SMOOTHING_SECONDS 0.7 /* a stride swings the body from side to side */
#define STEERING_GAIN 2.0     /* the share of one side's swing that a radian of error takes away */
#define AIM_RATE 0.1          /* radians a second */

#define SPRAWL (-80 * DEGREE) /* the lift of every leg */
#define LEVEL (10 * DEGREE)

static void begin(walker *w, stance next) {
    w->stance = next;
    w->age = 0;
}

/* Gives its lean. */
static double move(walker *w, const float angles[ABOT_HEXAPOD_JOINTS]) {
    double before = w->now.tilt;
    w->now = hardware_tick(w->body, angles);
    w->age++;
    return w->now.tilt + MOMENT * (w->now.tilt - before) * TICKS_A_SECOND;
}

static void fall(walker *w) {
    w->has_fallen = true;
    begin(w, SITTING);
}

/* Flings every leg up and out, which drops the body between them, and waits for it to settle. */
static void sit(walker *w) {
    float angles[ABOT_HEXAPOD_JOINTS] = {0};
    for (size_t leg = 0; leg < LEGS; leg++)
        angles[3 * leg + 1] = (float)SPRAWL;
    bool is_level = fabs(move(w, angles)) < LEVEL && w->now.tilt < LEVEL;
    if (w->age < (is_level ? SPRAWL_TICKS : LONGEST_SPRAWL_TICKS))
        return;
    w->has_fallen = walker_is_on_its_back(w);
    begin(w, w->has_fallen ? ROLLING : RISING);
}

/* Folds one side's legs under its belly, and heaves with the others, straight and over its back.
 * It does not know which side is the stronger, so it tries each, and then at another pace. */
static void roll_over(walker *w) {
    static const double paces[] = {8, 4, 12, 20}; /* ticks for the heave. Tuned, like the angles. */
    double age = w->age + 1, fold = fmin(2 * age / FOLD_TICKS, 1);
    double heave = fmin(fmax(age - FOLD_TICKS, 0) / paces[w->rolls / 2 % COUNT_OF(paces)], 1);
    float angles[ABOT_HEXAPOD_JOINTS] = {0};
    for (size_t leg = 0; leg < LEGS; leg++) {
        bool heaves = leg / (LEGS / 2) == w->rolls % 2;
        angles[3 * leg + 1] = (float)((heaves ? -160 * heave : 120 * fold) * DEGREE);
        angles[3 * leg + 2] = (float)((heaves ? -90 * heave : 30 * fold) * DEGREE);
    }
    move(w, angles);
    if (w->now.tilt < 80 * DEGREE || w->age == FOLD_TICKS + HEAVE_TICKS) {
        w->rolls++;
        begin(w, SITTING);
    }
}

/* The gait plays as it rises: without two neighbouring legs, it could not stand still first. A gait
 * is not to blame for where the last one left the robot pointing, so its aim starts there. */
static void rise(walker *w) {
    double share = (w->age + 1.0) / RISE_TICKS;
    const float *playing = w->cycle[ABOT_HEXAPOD_SAMPLES - RISE_TICKS + w->age];
    float angles[ABOT_HEXAPOD_JOINTS];
    for (size_t hip = 0; hip < ABOT_HEXAPOD_JOINTS; hip += 3) {
        angles[hip] = playing[hip];
        angles[hip + 1] = (float)(share * playing[hip + 1] + (1 - share) * SPRAWL);
        angles[hip + 2] = (float)(share * playing[hip + 2]);
    }
    double lean = move(w, angles);
    w->aim = w->now.heading;
    w->error = 0;
    if (lean > STEEPEST_LEAN)
        fall(w);
    else if (w->age == RISE_TICKS)
        begin(w, WALKING);
}

/* Shortens the strides on the side that it must turn to, which needs no knowledge of the gait.
 * Each keeps its middle, on which the balance may hang. */
static void stride(walker *w) {
    const double tick = 1.0 / TICKS_A_SECOND;
    w->aim -= copysign(fmin(fabs(w->aim), AIM_RATE * tick), w->aim);
    w->error +=
        (remainder(w->now.heading - w->aim, 2 * M_PI) - w->error) * tick / SMOOTHING_SECONDS;
    double shortening = fmin(STEERING_GAIN * fabs(w->error), 1);
    float angles[ABOT_HEXAPOD_JOINTS];
    memcpy(angles, w->cycle[w->age % ABOT_HEXAPOD_SAMPLES], sizeof angles);
    for (size_t leg = 0; leg < LEGS; leg++)
        if ((leg < LEGS / 2) == (w->error > 0))
            angles[3 * leg] += (float)(shortening * (w->middles[leg] - angles[3 * leg]));
    double lean = move(w, angles);
    w->steepest_lean = fmax(w->steepest_lean, lean);
    if (w->now.is_down || lean > w->lean_limit)
        fall(w);
}

void walker_tick(walker *w) {
    static void (*const ticks[])(walker *) = {
        [SITTING] = sit, [ROLLING] = roll_over, [RISING] = rise, [WALKING] = stride};
    ticks[w->stance](w);
}

void walker_change_gait(walker *w, const double *gait) {
    abot_error error;
    check(abot_hexapod_cycle(gait, (float *)w->cycle, &error), &error);
    for (size_t leg = 0; leg < LEGS; leg++) {
        w->middles[leg] = 0;
        for (size_t sample = 0; sample < ABOT_HEXAPOD_SAMPLES; sample++)
            w->middles[leg] += (double)w->cycle[sample][3 * leg] / ABOT_HEXAPOD_SAMPLES;
    }
    if (!w->has_fallen)
        begin(w, SITTING);
}

double walker_speed(const walker *w) {
    return (w->now.moved[1] * cos(w->aim) - w->now.moved[0] * sin(w->aim)) * TICKS_A_SECOND;
}

void walker_allow_any_gait(walker *w) {
    w->lean_limit = STEEPEST_LEAN;
    w->steepest_lean = 0;
}

void walker_expect_the_same(walker *w) {
    w->lean_limit = fmin(w->steepest_lean + LEAN_MARGIN, STEEPEST_LEAN);
}

bool walker_is_down(const walker *w) {
    return w->has_fallen;
}

bool walker_is_on_its_back(const walker *w) {
    return w->now.tilt > 90 * DEGREE;
}
