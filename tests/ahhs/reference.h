/*
 * The manual's equations as plain loops: the tests' oracle, and the benchmark's peer. It reads a
 * controller's options, and needs every array of compartments and channels to be present.
 */
#ifndef TESTS_AHHS_REFERENCE_H
#define TESTS_AHHS_REFERENCE_H

#include <adaptbot/ahhs.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static inline float reference_clamp(float x, float least, float most) {
    return x < least ? least : x > most ? most : x;
}

static inline float reference_trigger(const abot_ahhs_rule *rule, float x) {
    if (rule->trigger == ABOT_AHHS_TRIGGER_WINDOW) {
        float distance = fabsf(x - rule->centre);
        return distance < rule->half_width ? 1 - distance / rule->half_width : 0;
    }
    return rule->trigger == ABOT_AHHS_TRIGGER_ALWAYS || x > rule->threshold ? 1 : 0;
}

static inline float reference_level(const float *levels, float index) {
    int below = (int)index;
    float share = index - (float)below;
    return share > 0 ? (1 - share) * levels[below] + share * levels[below + 1] : levels[below];
}

/* Each of the two hormones gets its share of `dose` + `slope` times its own level. */
static inline void reference_feed(float *next, const float *old, float index, float dose,
                                  float slope) {
    int below = (int)index;
    float share = index - (float)below;
    next[below] += (1 - share) * (dose + slope * old[below]);
    if (share > 0)
        next[below + 1] += share * (dose + slope * old[below + 1]);
}

static inline void reference_react(const abot_ahhs_options *o, size_t compartment,
                                   const float *restrict old, float *restrict next) {
    for (size_t h = 0; h < o->hormone_count; h++) {
        float production = o->production ? o->production[compartment * o->hormone_count + h]
                                         : o->hormones[h].production;
        next[h] = old[h] + production - o->hormones[h].decay * old[h];
    }
    for (const abot_ahhs_rule *r = o->rules; r < o->rules + o->rule_count; r++) {
        float x = reference_level(old, r->input), strength = reference_trigger(r, x);
        if (strength > 0)
            reference_feed(next, old, r->output,
                           strength * (r->linear_weight * (r->gain * x + r->offset) +
                                       r->nonlinear_weight * r->offset),
                           strength * r->nonlinear_weight * r->gain * x);
    }
}

static inline float reference_command(const abot_ahhs_options *o, const float *levels,
                                      uint32_t channel) {
    float sum = 0;
    for (const abot_ahhs_rule *r = o->rules; r < o->rules + o->rule_count; r++) {
        if (r->actuator_channel != channel)
            continue;
        float x = reference_level(levels, r->input), strength = reference_trigger(r, x);
        if (strength > 0)
            sum += r->actuator_weight * strength * (r->gain * x + r->offset);
    }
    return reference_clamp(sum, o->min_command, o->max_command);
}

static inline void reference_step(const abot_ahhs_options *o, const float *restrict old,
                                  float *restrict next, const float *readings, float *commands) {
    const size_t n = o->hormone_count;
    for (size_t c = 0; c < o->compartment_count; c++)
        reference_react(o, c, old + c * n, next + c * n);
    for (size_t edge = 0; edge < o->edge_count; edge++)
        for (size_t h = 0; h < n; h++) {
            size_t from = o->edges[2 * edge] * n + h, to = o->edges[2 * edge + 1] * n + h;
            float flow = o->hormones[h].diffusion * (old[from] - old[to]);
            next[from] -= flow;
            next[to] += flow;
        }
    for (size_t i = 0; i < o->sensor_count; i++)
        for (const abot_ahhs_rule *r = o->rules; r < o->rules + o->rule_count; r++) {
            size_t at = o->sensor_compartments[i] * n;
            float strength = reference_trigger(r, readings[i]);
            if (strength > 0 && r->sensor_channel == o->sensor_channels[i])
                reference_feed(next + at, old + at, r->output,
                               r->sensor_weight * strength * (r->gain * readings[i] + r->offset),
                               0);
        }
    for (float *level = next; level < next + o->compartment_count * n;)
        for (size_t h = 0; h < n; h++, level++)
            *level = o->hormones[h].off ? 0 : reference_clamp(*level, o->min_level, o->max_level);
    for (size_t i = 0; i < o->actuator_count; i++)
        commands[i] =
            reference_command(o, next + o->actuator_compartments[i] * n, o->actuator_channels[i]);
}

/* Draws every parameter uniformly, with every hormone on. Each rule then has all four weights, as
 * a new genome's do not, which is the most work for a step. */
static inline abot_status draw_uniformly(abot_ahhs_genome *genome, abot_random *random) {
    abot_ahhs_genome_options shape = {.struct_size = sizeof shape};
    abot_ahhs_genome_get_options(genome, &shape, NULL);
    size_t count = abot_ahhs_genome_parameter_count(genome);
    double *parameters = calloc(count, sizeof *parameters);
    for (size_t i = 0; parameters && i < count; i++) {
        bool is_switch = i % 4 == 3 && i / 4 < shape.hormone_count;
        parameters[i] = fmax(abot_random_uniform(random), is_switch ? 0.05 : 0);
    }
    abot_status status = abot_ahhs_genome_set_parameters(genome, parameters, count, NULL);
    free(parameters);
    return status;
}

#endif
