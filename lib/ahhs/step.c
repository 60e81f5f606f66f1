/* Running a controller: steps, levels and ports. */
#include "ahhs/ahhs.h"

abot_status abot_ahhs_step(abot_ahhs *ahhs, const float *readings, size_t sensor_count,
                           float *commands, size_t actuator_count, abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    ABOT_TRY(abot_check_length("readings", sensor_count, ahhs->options.sensor_count, error));
    ABOT_TRY(abot_check_length("commands", actuator_count, ahhs->options.actuator_count, error));
    if (sensor_count)
        ABOT_REQUIRE(readings, error);
    if (actuator_count)
        ABOT_REQUIRE(commands, error);
    ABOT_TRY(abot_ahhs_check_values("readings", readings, sensor_count, error));
    ahhs->kernel->step(ahhs, readings, commands);
    return ABOT_OK;
}

static abot_status check_levels(const abot_ahhs *ahhs, const float *levels, size_t count,
                                abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    ABOT_REQUIRE(levels, error);
    const abot_ahhs_options *o = &ahhs->options;
    return abot_check_length("levels", count, (uint64_t)o->compartment_count * o->hormone_count,
                             error);
}

abot_status abot_ahhs_get_levels(const abot_ahhs *ahhs, float *levels, size_t count,
                                 abot_error *error) {
    ABOT_TRY(check_levels(ahhs, levels, count, error));
    size_t hormones = ahhs->options.hormone_count;
    for (size_t c = 0; c < ahhs->options.compartment_count; c++)
        memcpy(levels + c * hormones, ahhs->levels + c * ahhs->width, hormones * sizeof *levels);
    return ABOT_OK;
}

abot_status abot_ahhs_set_levels(abot_ahhs *ahhs, const float *levels, size_t count,
                                 abot_error *error) {
    ABOT_TRY(check_levels(ahhs, levels, count, error));
    ABOT_TRY(abot_ahhs_check_values("levels", levels, count, error));
    for (size_t c = 0; c < ahhs->options.compartment_count; c++)
        for (uint32_t h = 0; h < ahhs->options.hormone_count; h++)
            abot_ahhs_set_level(ahhs, c, h, *levels++);
    return ABOT_OK;
}

static abot_status check_port(const abot_ahhs *ahhs, uint32_t port, const float *levels,
                              size_t count, abot_error *error) {
    ABOT_REQUIRE(ahhs, error);
    ABOT_REQUIRE(levels, error);
    if (port >= ahhs->options.port_count)
        return abot_fail_argument(error, "port", "is not one of the controller's", port);
    return abot_check_length("levels", count, ahhs->options.hormone_count, error);
}

abot_status abot_ahhs_send(const abot_ahhs *ahhs, uint32_t port, float *levels,
                           size_t hormone_count, abot_error *error) {
    ABOT_TRY(check_port(ahhs, port, levels, hormone_count, error));
    size_t compartment = ahhs->options.port_compartments[port];
    memcpy(levels, ahhs->levels + compartment * ahhs->width, hormone_count * sizeof *levels);
    return ABOT_OK;
}

abot_status abot_ahhs_receive(abot_ahhs *ahhs, uint32_t port, const float *levels,
                              size_t hormone_count, abot_error *error) {
    ABOT_TRY(check_port(ahhs, port, levels, hormone_count, error));
    ABOT_TRY(abot_ahhs_check_values("levels", levels, hormone_count, error));
    memcpy(ahhs->received + (size_t)port * ahhs->width, levels, hormone_count * sizeof *levels);
    ahhs->port_is_open[port] = 1;
    return ABOT_OK;
}
