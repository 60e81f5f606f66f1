/* One genome runs in every module. Neighbours share nothing but their hormone levels. */
#include "hormone_gait/hormone_gait.h"

#include "common/program.h"
#include "common/results.h"

#include <math.h>
#include <string.h>

enum {
    BACK,
    FRONT,
    PORTS
};

static abot_ahhs *create_controller(const abot_ahhs_genome *genome) {
    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    options.sensor_count = options.actuator_count = 1;
    options.port_count = PORTS;
    abot_ahhs *controller;
    abot_error error;
    check(abot_ahhs_genome_express(genome, &options, &error), &error);
    check(abot_ahhs_create(&options, &controller, &error), &error);
    return controller;
}

/* On real modules, `levels` is what crosses the connector. */
static void pass_levels(const abot_ahhs *from, uint32_t outlet, abot_ahhs *to, uint32_t inlet) {
    float levels[HORMONES];
    abot_error error;
    check(abot_ahhs_send(from, outlet, levels, HORMONES, &error), &error);
    check(abot_ahhs_receive(to, inlet, levels, HORMONES, &error), &error);
}

FILE *open_trace(const char *folder) {
    char header[256] = "seconds,module,position,sensor,command,hinge_degrees";
    for (int h = 0; h < HORMONES; h++)
        snprintf(header + strlen(header), sizeof header - strlen(header), ",hormone%d", h);
    return open_results(folder, "gait.csv", header);
}

static void write_levels(FILE *trace, const abot_ahhs *controller) {
    float levels[HORMONES];
    abot_error error;
    check(abot_ahhs_get_levels(controller, levels, HORMONES, &error), &error);
    for (int h = 0; h < HORMONES; h++)
        fprintf(trace, ",%.4f", levels[h]);
    fputc('\n', trace);
}

double walk(organism body, const abot_ahhs_genome *genome, bool exchanges, int steps, FILE *trace) {
    const size_t modules = body.modules;
    abot_ahhs *controllers[MAX_MODULES];
    for (size_t i = 0; i < modules; i++)
        controllers[i] = create_controller(genome);

    for (int step = 1; step <= steps; step++) {
        float readings[MAX_MODULES], commands[MAX_MODULES];
        abot_error error;
        organism_sense(&body, readings);
        for (size_t i = 1; exchanges && i < modules; i++) {
            pass_levels(controllers[i - 1], FRONT, controllers[i], BACK);
            pass_levels(controllers[i], BACK, controllers[i - 1], FRONT);
        }
        for (size_t i = 0; i < modules; i++)
            check(abot_ahhs_step(controllers[i], &readings[i], 1, &commands[i], 1, &error), &error);
        organism_move(&body, commands);

        for (size_t i = 0; trace && i < modules; i++) {
            fprintf(trace, "%.1f,%zu,%.4f,%.4f,%.4f,%.2f", step * STEP_SECONDS, i,
                    organism_position(&body), readings[i], commands[i],
                    chain_hinge(&body.chain, i) * 180 / M_PI);
            write_levels(trace, controllers[i]);
        }
    }
    for (size_t i = 0; i < modules; i++)
        abot_ahhs_destroy(controllers[i]);
    return organism_position(&body);
}
