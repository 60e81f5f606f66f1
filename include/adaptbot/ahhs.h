/**
 * @file
 * Controllers made of hormones that are produced, decay, react and diffuse between compartments.
 *
 * This is the artificial homeostatic hormone system of "Modelling a hormone-inspired controller for
 * individual- and multi-modular robotic systems". Write a controller's hormones and rules by hand,
 * or take them from a genome with abot_ahhs_genome_express(). Then call abot_ahhs_step() in the
 * control loop.
 *
 * A controller in the caller's memory needs no heap. Genomes and evolution do.
 */
#ifndef ADAPTBOT_AHHS_H
#define ADAPTBOT_AHHS_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_AHHS_MAX_HORMONES 1024        /**< The most hormones. */
#define ABOT_AHHS_MAX_RULES 16384          /**< The most rules. */
#define ABOT_AHHS_MAX_CHANNELS 256         /**< The most channels of sensors, and of actuators. */
#define ABOT_AHHS_MAX_COMPARTMENTS 1000000 /**< The most compartments. */
#define ABOT_AHHS_MAX_LEVELS 100000000     /**< The most compartments times hormones. */
#define ABOT_AHHS_MAX_PARTS 10000000       /**< The most edges, sensors, actuators or ports. */
#define ABOT_AHHS_MAX_VALUE 1000000000     /**< The largest reading, level or constant, ±. */
#define ABOT_AHHS_MAX_POPULATION 100000    /**< The most genomes in a generation. */

/** @name Describing a controller
 * @{ */

/** One controller: a whole robot's, or one module's. */
typedef struct abot_ahhs abot_ahhs;

/**
 * In each step, a hormone's level H in a compartment changes by the rules' doses, and by
 * `production` - `decay` × H + `diffusion` × the sum of (a neighbour's level - H).
 */
typedef struct abot_ahhs_hormone {
    uint32_t struct_size; /**< `sizeof(abot_ahhs_hormone)`. */
    uint32_t off;         /**< 1 holds the level at 0. */
    float production;     /**< What each compartment gains in a step. */
    float decay;          /**< The share that is lost in a step, from 0 to 1. */
    float diffusion;      /**< The share of a difference that crosses an edge in a step. */
    float initial;        /**< The first level, which is clamped as any other. */
} abot_ahhs_hormone;

/** How strongly a reading or level x triggers a rule: θ(x). */
typedef enum abot_ahhs_trigger {
    ABOT_AHHS_TRIGGER_ALWAYS = 0, /**< 1. */
    ABOT_AHHS_TRIGGER_ABOVE = 1,  /**< 1 if x > `threshold`, otherwise 0. */
    ABOT_AHHS_TRIGGER_WINDOW = 2  /**< max(0, 1 - |x - `centre`| / `half_width`). */
} abot_ahhs_trigger;

/**
 * A rule, which holds in every compartment. Its dose is f(x) = θ(x) × (`gain` × x + `offset`).
 *
 * Four weights, each from 0 to 1, say what it joins. A hand-made rule usually sets one of them to
 * 1. A hormone's index may be fractional: 2.25 is three quarters hormone 2 and a quarter hormone 3.
 * A rule for sensors alone must leave `input` at 0, and one for actuators alone `output`.
 */
typedef struct abot_ahhs_rule {
    uint32_t struct_size; /**< `sizeof(abot_ahhs_rule)`. */
    float sensor_weight;  /**< `output` gains this × f(reading), where the sensor is. */
    float linear_weight;  /**< `output` gains this × f(level of `input`). */
    /** The same, with `gain` multiplied by the receiving hormone's own level. */
    float nonlinear_weight;
    float actuator_weight;     /**< A command gains this × f(level of `input` at the actuator). */
    uint32_t sensor_channel;   /**< It hears every sensor of this channel. */
    uint32_t actuator_channel; /**< It drives every actuator of this channel. */
    float input;               /**< The hormone that triggers it. */
    float output;              /**< The hormone that receives its dose. */
    int32_t trigger;           /**< An ::abot_ahhs_trigger. */
    float threshold;           /**< For ::ABOT_AHHS_TRIGGER_ABOVE. */
    float centre;              /**< For ::ABOT_AHHS_TRIGGER_WINDOW. */
    float half_width;          /**< For ::ABOT_AHHS_TRIGGER_WINDOW, at least 1e-9. */
    float gain;                /**< The dose for each unit of x. */
    float offset;              /**< The fixed dose. */
} abot_ahhs_rule;

/** A controller's chemistry and body. Arrays are copied. Counts are 0 unless a default is given. */
typedef struct abot_ahhs_options {
    uint32_t struct_size;       /**< Set by abot_ahhs_options_init(). */
    int32_t isa;                /**< An ::abot_isa. Default automatic. */
    uint32_t hormone_count;     /**< The length of `hormones`: at least 1. */
    uint32_t hormone_stride;    /**< The bytes between hormones. Default: those of an array. */
    uint32_t rule_count;        /**< The length of `rules`. */
    uint32_t rule_stride;       /**< The bytes between rules. Default: those of an array. */
    uint32_t compartment_count; /**< Default 1. */
    uint32_t edge_count;        /**< The pairs in `edges`. */
    uint32_t sensor_count;      /**< The readings in a step. */
    uint32_t actuator_count;    /**< The commands in a step. */
    uint32_t port_count;        /**< The places where another module can join. */
    uint32_t padding;           /**< 0. */
    float min_level;            /**< Levels are clamped to at least this. Default 0. */
    float max_level;            /**< And to at most this. Default 1e9. */
    float min_command;          /**< Commands are clamped to at least this. Default -1e9. */
    float max_command;          /**< And to at most this. Default 1e9. */

    const abot_ahhs_hormone *hormones; /**< The hormones, numbered from 0. */
    const abot_ahhs_rule *rules;       /**< The rules. Their doses add up. */
    /** Pairs of neighbouring compartments. A pair that is given twice diffuses twice as fast. */
    const uint32_t *edges;
    /** A row of `hormone_count` numbers for each compartment, in place of theirs; or NULL. */
    const float *production;
    const uint32_t *sensor_compartments;   /**< Where each sensor is. NULL is all in 0. */
    const uint32_t *sensor_channels;       /**< Each sensor's channel. NULL is all 0. */
    const uint32_t *actuator_compartments; /**< Where each actuator is. NULL is all in 0. */
    const uint32_t *actuator_channels;     /**< Each actuator's channel. NULL is all 0. */
    const uint32_t *port_compartments;     /**< Where each port is. NULL is all in 0. */
    const void *pointer_padding;           /**< NULL. */
} abot_ahhs_options;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_ahhs_options_init(abot_ahhs_options *options, size_t size);

/**
 * Starts a controller. Allocates, once.
 *
 * It refuses a hormone that could diverge: one with `decay` + `diffusion` × n > 2. n is the most
 * edges and ports at the two ends of one edge, or twice those of a compartment that has a port.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_create(const abot_ahhs_options *options, abot_ahhs **ahhs,
                                      abot_error *error);

/** Gives the bytes that abot_ahhs_init() needs, which depend on the rules too. @since 1.0 */
ABOT_API abot_status abot_ahhs_size(const abot_ahhs_options *options, size_t *size,
                                    abot_error *error);

/**
 * Starts a controller in the caller's memory, which is aligned to ::ABOT_ALIGNMENT and must not
 * move. The controller needs no destroying.
 *
 * A failure leaves the memory as it was. Checking diffusion first takes time in the square of the
 * body's size, so make one of over 100,000 compartments with abot_ahhs_create().
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_init(void *memory, size_t memory_size,
                                    const abot_ahhs_options *options, abot_ahhs **ahhs,
                                    abot_error *error);

/** Frees a controller. NULL, and a controller in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_ahhs_destroy(abot_ahhs *ahhs);

/** Gives the options, whose arrays last as long as the controller. @since 1.0 */
ABOT_API abot_status abot_ahhs_get_options(const abot_ahhs *ahhs, abot_ahhs_options *options,
                                           abot_error *error);

/** @} */

/** @name Running
 * @{ */

/**
 * Updates every level at once from the old levels and the readings, then gives the commands from
 * the new levels. The counts are those of the options, and an array with none may be NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_step(abot_ahhs *ahhs, const float *readings, size_t sensor_count,
                                    float *commands, size_t actuator_count, abot_error *error);

/** Gives `count` levels: a row of every hormone's for each compartment. @since 1.0 */
ABOT_API abot_status abot_ahhs_get_levels(const abot_ahhs *ahhs, float *levels, size_t count,
                                          abot_error *error);

/** Sets every level, in the order of abot_ahhs_get_levels(), and clamps them. @since 1.0 */
ABOT_API abot_status abot_ahhs_set_levels(abot_ahhs *ahhs, const float *levels, size_t count,
                                          abot_error *error);

/** Gives each hormone's level at a port, to be sent to the module there. @since 1.0 */
ABOT_API abot_status abot_ahhs_send(const abot_ahhs *ahhs, uint32_t port, float *levels,
                                    size_t hormone_count, abot_error *error);

/**
 * Takes the levels that the module at a port has sent, and opens the port for the next step.
 *
 * Nothing crosses a port that has received nothing since the last step. So a module joins when its
 * levels begin to arrive, and leaves when they stop.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_receive(abot_ahhs *ahhs, uint32_t port, const float *levels,
                                       size_t hormone_count, abot_error *error);

/** @} */

/** @name Snapshots of a controller
 * @{ */

/**
 * Saves the options, the levels and what the ports hold. Arguments are as in abot_map_save().
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_save(const abot_ahhs *ahhs, void *buffer, size_t capacity,
                                    size_t *size, abot_error *error);

/** Resumes a saved controller. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_load(const void *snapshot, size_t size, abot_ahhs **ahhs,
                                    abot_error *error);

/**
 * Resumes a saved controller in the caller's memory, as abot_ahhs_init() would start it.
 *
 * If the memory is too small, abot_error::expected gives the bytes needed.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_restore(void *memory, size_t memory_size, const void *snapshot,
                                       size_t size, abot_ahhs **ahhs, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_save_file(const abot_ahhs *ahhs, const char *path,
                                         abot_error *error);

/** Resumes a controller from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_load_file(const char *path, abot_ahhs **ahhs, abot_error *error);

/** @} */

/** @name Genomes
 * @{ */

/** Hormones and rules, coded as parameters from 0 to 1. Any such parameters are a valid genome. */
typedef struct abot_ahhs_genome abot_ahhs_genome;

/** The shape of a genome. The default counts are the paper's. */
typedef struct abot_ahhs_genome_options {
    uint32_t struct_size;            /**< Set by abot_ahhs_genome_options_init(). */
    uint32_t hormone_count;          /**< Default 15. */
    uint32_t rule_count;             /**< Default 60. */
    uint32_t sensor_channel_count;   /**< The channels that rules can hear. Default 1. */
    uint32_t actuator_channel_count; /**< The channels that they can drive. Default 1. */
    /**
     * The fastest diffusion, up to 1. A genome suits any body whose compartments have at most
     * 0.9 / `max_diffusion` edges and ports each. Default 0.1.
     */
    float max_diffusion;
} abot_ahhs_genome_options;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_ahhs_genome_options_init(abot_ahhs_genome_options *options, size_t size);

/**
 * Draws a genome, with every hormone on, and with one weight and a strong gain in each rule. NULL
 * options are the defaults. Allocates.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_genome_create(const abot_ahhs_genome_options *options,
                                             abot_random *random, abot_ahhs_genome **genome,
                                             abot_error *error);

/** Makes a new genome that equals another. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_clone(const abot_ahhs_genome *original,
                                            abot_ahhs_genome **genome, abot_error *error);

/** Frees a genome. NULL is ignored. @since 1.0 */
ABOT_API void abot_ahhs_genome_destroy(abot_ahhs_genome *genome);

/** Gives the genome's shape. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_get_options(const abot_ahhs_genome *genome,
                                                  abot_ahhs_genome_options *options,
                                                  abot_error *error);

/**
 * Puts the genome's hormones and rules into a controller's options, and leaves the body as it is.
 *
 * It clamps levels to [0, 1] and commands to [-1, 1]. Genomes expect readings from 0 to 1. The
 * arrays last until the genome changes or is destroyed.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_genome_express(const abot_ahhs_genome *genome,
                                              abot_ahhs_options *options, abot_error *error);

/**
 * Mutates genes: one parameter of each takes a normal step, or weight moves between two sub-rules.
 * @param genome The genome to change.
 * @param rate Each gene's chance of mutating, from 0 to 1.
 * @param sigma The step's standard deviation, as a share of the parameter's range, from 0 to 1.
 * @param random The stream to draw from.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_genome_mutate(abot_ahhs_genome *genome, double rate, double sigma,
                                             abot_random *random, abot_error *error);

/**
 * Two-point crossover: `genome` takes one run of hormone genes and one run of rule genes from a
 * `donor` of the same shape.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_genome_cross(abot_ahhs_genome *genome, const abot_ahhs_genome *donor,
                                            abot_random *random, abot_error *error);

/** Switches a hormone off (`on` is 0) or on (1). Its other parameters stay. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_switch_hormone(abot_ahhs_genome *genome, uint32_t hormone,
                                                     int on, abot_error *error);

/** The number of parameters: 4 a hormone and 13 a rule. 0 for NULL. @since 1.0 */
ABOT_API size_t abot_ahhs_genome_parameter_count(const abot_ahhs_genome *genome);

/** Gives the parameters, each from 0 to 1. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_get_parameters(const abot_ahhs_genome *genome,
                                                     double *parameters, size_t count,
                                                     abot_error *error);

/** Sets the parameters, such as a candidate of abot_elites_ask() with bounds [0, 1]. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_set_parameters(abot_ahhs_genome *genome,
                                                     const double *parameters, size_t count,
                                                     abot_error *error);

/**
 * Writes a table of the hormones and rules, for people to read. Its layout may change.
 *
 * `size` receives the bytes needed, with the final NUL. With a NULL `buffer`, that is all it does.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_genome_format(const abot_ahhs_genome *genome, char *buffer,
                                             size_t capacity, size_t *size, abot_error *error);

/** Saves a snapshot. Arguments are as in abot_map_save(). @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_save(const abot_ahhs_genome *genome, void *buffer,
                                           size_t capacity, size_t *size, abot_error *error);

/** Opens a saved genome. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_load(const void *snapshot, size_t size,
                                           abot_ahhs_genome **genome, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_save_file(const abot_ahhs_genome *genome, const char *path,
                                                abot_error *error);

/** Opens a genome's snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_genome_load_file(const char *path, abot_ahhs_genome **genome,
                                                abot_error *error);

/** @} */

/** @name Evolution
 * @{ */

/** A genetic algorithm over genomes. */
typedef struct abot_ahhs_evolution abot_ahhs_evolution;

/** How to breed. */
typedef struct abot_ahhs_evolution_options {
    uint32_t struct_size; /**< Set by abot_ahhs_evolution_options_init(). */
    uint32_t population;  /**< The genomes in a generation: at least 2. Default 20. */
    /** The best that pass unchanged to the next generation, and are scored again. Default 1. */
    uint32_t survivors;
    /** A parent is the best of this many draws. Raise it to converge sooner. Default 4. */
    uint32_t tournament;
    uint64_t seed;         /**< Decides every random choice. Default 0. */
    double crossover_rate; /**< The chance that a child has a second parent. Default 0.2. */
    double mutation_rate;  /**< As in abot_ahhs_genome_mutate(). Default 0.2. */
    double mutation_sigma; /**< Likewise. Default 0.2. */
} abot_ahhs_evolution_options;

/** Genomes to score. */
typedef struct abot_ahhs_generation {
    uint32_t struct_size;                   /**< `sizeof(abot_ahhs_generation)`. */
    uint32_t count;                         /**< The population. */
    uint64_t number;                        /**< From 0. */
    const abot_ahhs_genome *const *genomes; /**< They last until the tell. */
    const void *pointer_padding;            /**< NULL. */
} abot_ahhs_generation;

/** Where an evolution stands. */
typedef struct abot_ahhs_evolution_stats {
    uint32_t struct_size; /**< `sizeof(abot_ahhs_evolution_stats)`. */
    uint32_t padding;     /**< 0. */
    uint64_t generations; /**< Generations told. */
    uint64_t failures;    /**< Scores that were not finite. */
    double best_score;    /**< The highest score told; NaN while there is none. */
    /** The genome that earned it, which lasts until the next tell; NULL while there is none. */
    const abot_ahhs_genome *best;
    const void *pointer_padding; /**< NULL. */
} abot_ahhs_evolution_stats;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_ahhs_evolution_options_init(abot_ahhs_evolution_options *options, size_t size);

/** Starts from random genomes of a shape. NULL for either is its defaults. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_create(const abot_ahhs_genome_options *shape,
                                                const abot_ahhs_evolution_options *options,
                                                abot_ahhs_evolution **evolution, abot_error *error);

/** Frees an evolution, and its genomes. NULL is ignored. @since 1.0 */
ABOT_API void abot_ahhs_evolution_destroy(abot_ahhs_evolution *evolution);

/**
 * Copies a genome of the same shape over one member of the pending generation, such as a saved
 * gait from which to carry on.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_evolution_replace(abot_ahhs_evolution *evolution, uint32_t member,
                                                 const abot_ahhs_genome *genome, abot_error *error);

/** Gives the pending generation. Asking again before telling gives the same one. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_ask(const abot_ahhs_evolution *evolution,
                                             abot_ahhs_generation *generation, abot_error *error);

/**
 * Reports the pending generation's scores, of which more is better, and breeds the next.
 * @param evolution The evolution.
 * @param number The abot_ahhs_generation::number, so that no generation is told twice.
 * @param scores One for each genome. NaN or an infinity marks a failure, which ranks last.
 * @param count The population.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_ahhs_evolution_tell(abot_ahhs_evolution *evolution, uint64_t number,
                                              const double *scores, size_t count,
                                              abot_error *error);

/** Gives the counts, and the best genome so far. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_get_stats(const abot_ahhs_evolution *evolution,
                                                   abot_ahhs_evolution_stats *stats,
                                                   abot_error *error);

/** Gives the options. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_get_options(const abot_ahhs_evolution *evolution,
                                                     abot_ahhs_evolution_options *options,
                                                     abot_error *error);

/** Saves a snapshot. Arguments are as in abot_map_save(). @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_save(const abot_ahhs_evolution *evolution, void *buffer,
                                              size_t capacity, size_t *size, abot_error *error);

/** Resumes a saved evolution. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_load(const void *snapshot, size_t size,
                                              abot_ahhs_evolution **evolution, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_save_file(const abot_ahhs_evolution *evolution,
                                                   const char *path, abot_error *error);

/** Resumes an evolution from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_ahhs_evolution_load_file(const char *path,
                                                   abot_ahhs_evolution **evolution,
                                                   abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
