/* The robot's loop. The healer decides which gait to play, and the rest is housekeeping. */
#include "self_healing/controller.h"

#include "common/program.h"

#define LEAST_SPEED 0.05 /* in m/s: this robot would rather limp than stand */

static abot_healer *create_healer(const knowledge *known) {
    abot_healer_options options;
    abot_healer_options_init(&options, sizeof options);
    /* Its falls are caught, and after some damages it takes ten to find a gait that stands. */
    abot_recovery_options search = known->search;
    search.max_falls_in_a_row = 0;
    options.recovery = &search;
    options.has_floor = 1;
    options.floor = LEAST_SPEED * SCORED_SECONDS;
    abot_healer *healer;
    abot_error error;
    check(abot_healer_create(known->map, &options, &healer, &error), &error);
    return healer;
}

static void obey(const abot_healer_order *order, uint32_t last_row, walker *legs, feet *senses) {
    if (order->row != last_row)
        walker_change_gait(legs, order->parameters ? order->parameters : abot_hexapod_tripod());
    if (order->relearn)
        feet_start_baseline(senses);
    if (order->begins && order->phase == ABOT_HEALER_WATCHING) {
        feet_end_baseline(senses);
        walker_expect_the_same(legs);
    } else if (order->begins && order->phase != ABOT_HEALER_CHECKING) {
        walker_allow_any_gait(legs);
    }
}

void control(hardware *body, const knowledge *known) {
    abot_healer *healer = create_healer(known);
    abot_healer_order order = {.struct_size = sizeof order, .row = ABOT_HEALER_NO_ROW};
    feet senses = feet_create();
    walker legs = {.body = body};
    walker_change_gait(&legs, abot_hexapod_tripod());
    walker_allow_any_gait(&legs);
    diary notes = {.healer = healer, .legs = &legs};

    /* Its safe behaviour is to switch off. */
    while (hardware_is_on(body) && order.phase != ABOT_HEALER_GAVE_UP) {
        walker_tick(&legs);
        if (known->keeps_tripod)
            continue;
        event alarm = {0};
        abot_healer_reading now = {.struct_size = sizeof now,
                                   .time = legs.now.time,
                                   .score = walker_speed(&legs) * SCORED_SECONDS,
                                   .alarm = feet_update(&senses, &legs.now, &alarm),
                                   .fell = walker_is_down(&legs)};
        uint32_t last_row = order.row;
        abot_error error;
        check(abot_healer_update(healer, &now, &order, &error), &error);
        obey(&order, last_row, &legs, &senses);
        if (order.begins)
            diary_write(&notes, &order, alarm);
    }
    feet_destroy(&senses);
    abot_healer_destroy(healer);
}
