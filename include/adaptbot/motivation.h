/**
 * @file
 * Chooses what a robot does next, from its needs and from what it senses.
 *
 * The caller describes *variables* that the robot must keep in good shape, *motives* that grow with
 * a variable's error and with a cue, and the *behaviours* that serve each motive. Each step says
 * which behaviours to run; the caller runs them, and reports what they did to the variables.
 *
 * A design refers to its parts by name. After that each kind of part is numbered from 0, in the
 * design's order.
 */
#ifndef ADAPTBOT_MOTIVATION_H
#define ADAPTBOT_MOTIVATION_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_MOTIVATION_MAX_VARIABLES 256   /**< The most variables in a design. */
#define ABOT_MOTIVATION_MAX_MOTIVES 256     /**< The most motives. */
#define ABOT_MOTIVATION_MAX_BEHAVIOURS 1024 /**< The most behaviours. */
#define ABOT_MOTIVATION_MAX_CONDITIONS 1024 /**< The most conditions. */
#define ABOT_MOTIVATION_MAX_ACTUATORS 64    /**< The most actuators. */
#define ABOT_MOTIVATION_MAX_THRESHOLDS 64   /**< The most thresholds. */
#define ABOT_MOTIVATION_MAX_NAME 255        /**< The most bytes in a name. */

/** One robot's needs, its last choice and the record of its life. */
typedef struct abot_motivation abot_motivation;

/** @name The design
 * A name has no comma or control character, does not begin with `!`, and has no space at either
 * end. It differs from the other names of its kind. Numbers lie within ±1e30.
 * @{ */

/** Which of a variable's limits kill the robot. */
typedef enum abot_motivation_fatal {
    ABOT_MOTIVATION_FATAL_NEVER = 0, /**< Neither. */
    ABOT_MOTIVATION_FATAL_BELOW = 1, /**< It dies at or below `lower_limit`. */
    ABOT_MOTIVATION_FATAL_ABOVE = 2, /**< It dies at or above `upper_limit`. */
    ABOT_MOTIVATION_FATAL_BOTH = 3   /**< Both. */
} abot_motivation_fatal;

/** Something to keep in good shape, such as a battery's charge. */
typedef struct abot_motivation_variable {
    uint32_t struct_size; /**< `sizeof(abot_motivation_variable)`. */
    int32_t fatal;        /**< An ::abot_motivation_fatal. */
    double low;           /**< The least value. Changes stop there. */
    double high;          /**< The greatest value; above `low`. */
    double initial;       /**< The value at birth: in the range, and not fatal. */
    double ideal;         /**< The best value, for well-being: in the range, and not fatal. */
    double target;        /**< What the robot takes to be best: usually `ideal`, but any number. */
    double drift;         /**< What a second adds by itself. */
    double lower_limit;   /**< In the range if it is fatal, and otherwise 0. */
    double upper_limit;   /**< Likewise. */
    const char *name;     /**< Its name. */
    const void *pointer_padding; /**< NULL. */
} abot_motivation_variable;

/** The error that a motive corrects. */
typedef enum abot_motivation_need {
    ABOT_MOTIVATION_NEED_DEFICIT = 0, /**< The target less the value, as with charge. */
    ABOT_MOTIVATION_NEED_EXCESS = 1   /**< The value less the target, as with heat. */
} abot_motivation_need;

/** An urge of intensity `weight` × error × (1 + `alpha` × cue), which is active above 0. */
typedef struct abot_motivation_motive {
    uint32_t struct_size; /**< `sizeof(abot_motivation_motive)`. */
    int32_t need;         /**< An ::abot_motivation_need. */
    double weight;        /**< Positive. 1, unless the variables' units need evening out. */
    double alpha;         /**< Not negative. More makes it keener on what is at hand. */
    double max_cue;       /**< The greatest cue that it will be given; not negative. */
    const char *name;     /**< Its name. */
    const char *variable; /**< The name of its variable, which other motives may share. */
} abot_motivation_motive;

/** What a behaviour is for. A motive tries its consummatory behaviours first. */
typedef enum abot_motivation_behaviour_kind {
    ABOT_MOTIVATION_CONSUMMATORY = 0, /**< It meets the need, as eating does. */
    ABOT_MOTIVATION_APPETITIVE = 1    /**< It seeks the means, as searching does. */
} abot_motivation_behaviour_kind;

/** Something that the caller can run. Its lists are names between commas; NULL is an empty one. */
typedef struct abot_motivation_behaviour {
    uint32_t struct_size;      /**< `sizeof(abot_motivation_behaviour)`. */
    int32_t kind;              /**< An ::abot_motivation_behaviour_kind. */
    const char *name;          /**< Its name. */
    const char *motive;        /**< The name of the motive that it serves. */
    const char *preconditions; /**< Conditions that must hold, or after `!` must not. */
    const char *actuators;     /**< What it needs to itself, such as "wheels, arm". */
} abot_motivation_behaviour;

/** A whole architecture. Calls that take one keep nothing of it. */
typedef struct abot_motivation_design {
    uint32_t struct_size;      /**< `sizeof(abot_motivation_design)`. */
    uint32_t variable_count;   /**< At least 1. */
    uint32_t variable_stride;  /**< The bytes between variables: their `sizeof`, in an array. */
    uint32_t motive_count;     /**< At least 1. */
    uint32_t motive_stride;    /**< The bytes between motives. */
    uint32_t behaviour_count;  /**< At least 1. */
    uint32_t behaviour_stride; /**< The bytes between behaviours. */
    uint32_t condition_count;  /**< May be 0. */
    uint32_t actuator_count;   /**< May be 0. */
    uint32_t threshold_count;  /**< May be 0. */
    const abot_motivation_variable *variables;   /**< The variables. */
    const abot_motivation_motive *motives;       /**< Of two that tie, the earlier wins. */
    const abot_motivation_behaviour *behaviours; /**< Those of one motive and kind go in order. */
    const char *const *conditions; /**< Names for the flags that each step is given. */
    const char *const *actuators;  /**< Names for what behaviours compete for. */
    const double *thresholds;      /**< Levels from 0 to 1: see abot_motivation_stats. */
} abot_motivation_design;

/**
 * Starts a life. Allocates, once.
 *
 * When it refuses a part of the design, abot_error::text has the name at fault.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_create(const abot_motivation_design *design,
                                            abot_motivation **motivation, abot_error *error);

/** Gives the bytes that abot_motivation_init() needs for a design. @since 1.0 */
ABOT_API abot_status abot_motivation_size(const abot_motivation_design *design, size_t *size,
                                          abot_error *error);

/**
 * Starts a life in the caller's memory, which is aligned to ::ABOT_ALIGNMENT and must not move.
 *
 * The handle needs no destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_init(void *memory, size_t memory_size,
                                          const abot_motivation_design *design,
                                          abot_motivation **motivation, abot_error *error);

/** Frees a handle. NULL, and a handle in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_motivation_destroy(abot_motivation *motivation);

/** Starts a new life, from the initial values. Targets and alphas stay as they are. @since 1.0 */
ABOT_API abot_status abot_motivation_reset(abot_motivation *motivation, abot_error *error);

/** @} */

/** @name Running
 * @{ */

/**
 * Chooses the behaviours for the coming tick, adds the tick to the record, then lets the variables
 * drift.
 *
 * The active motives take turns, the most intense first. Each runs every behaviour of its own whose
 * preconditions hold and whose actuators are still free.
 * @param motivation The handle.
 * @param seconds The tick's length; positive.
 * @param cues For each motive, from 0 to its `max_cue`.
 * @param motive_count The number of motives.
 * @param conditions For each condition, 1 if it holds and 0 if not.
 * @param condition_count The number of conditions.
 * @param[out] running For each behaviour, 1 if it is to run and 0 if not.
 * @param behaviour_count The number of behaviours.
 * @param[out] error The cause of a failure, or NULL.
 * @return ::ABOT_DONE, with nothing running, if the robot was dead already.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_step(abot_motivation *motivation, double seconds,
                                          const float *cues, size_t motive_count,
                                          const uint8_t *conditions, size_t condition_count,
                                          uint8_t *running, size_t behaviour_count,
                                          abot_error *error);

/**
 * Sets a variable, as from a gauge. It stops at the ends of its range, and kills at a fatal limit.
 *
 * A dead robot's variables stay as they are.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_set_value(abot_motivation *motivation, uint32_t variable,
                                               double value, abot_error *error);

/** Adds to a variable, by the rules of abot_motivation_set_value(). @since 1.0 */
ABOT_API abot_status abot_motivation_add(abot_motivation *motivation, uint32_t variable,
                                         double amount, abot_error *error);

/** Changes a variable's perceived target, from the next step on. @since 1.0 */
ABOT_API abot_status abot_motivation_set_target(abot_motivation *motivation, uint32_t variable,
                                                double target, abot_error *error);

/** Changes a motive's alpha, from the next step on. @since 1.0 */
ABOT_API abot_status abot_motivation_set_alpha(abot_motivation *motivation, uint32_t motive,
                                               double alpha, abot_error *error);

/** @} */

/** @name Looking inside
 * Arrays belong to the handle, last as long as it does, and follow its changes.
 * @{ */

/** How things stand. */
typedef struct abot_motivation_state {
    uint32_t struct_size;      /**< `sizeof(abot_motivation_state)`. */
    int32_t winner;            /**< The most intense motive at the last step; -1 if none. */
    const double *values;      /**< Of each variable. */
    const double *targets;     /**< Of each variable. */
    const double *alphas;      /**< Of each motive. */
    const double *intensities; /**< Of each motive at the last step; 0 if it was not active. */
} abot_motivation_state;

/**
 * The record of a life. Times are seconds, and means are over the life: 0 before it has begun.
 *
 * A variable's *level* is 1 at its ideal. On either side it falls linearly to 0, at the fatal limit
 * if there is one and otherwise at the end of the range. Of variables that tie for the best or the
 * worst level, the earlier counts.
 */
typedef struct abot_motivation_stats {
    uint32_t struct_size;        /**< `sizeof(abot_motivation_stats)`. */
    int32_t cause_of_death;      /**< The first variable to reach a fatal limit; -1 if alive. */
    double life_span;            /**< The sum of the ticks. */
    double arithmetic_wellbeing; /**< The mean of the levels' arithmetic mean. */
    double geometric_wellbeing;  /**< The mean of their geometric mean. */
    double balance;              /**< The mean of their population variance; less is more even. */
    double idle_time;            /**< With no motive active. */
    const double *time_under;    /**< For each threshold, with some level at or below it. */
    const double *time_best;     /**< For each variable, with the highest level. */
    const double *time_worst;    /**< For each variable, with the lowest level. */
    const double *time_winning;  /**< For each motive, as the most intense. */
    const double *time_running;  /**< For each behaviour. */
    const void *pointer_padding; /**< NULL. */
} abot_motivation_stats;

/** Why a behaviour ran or did not. Where several hold, the first is given. */
typedef enum abot_motivation_reason {
    ABOT_MOTIVATION_REASON_RAN = 0,          /**< Nothing stood in its way. */
    ABOT_MOTIVATION_REASON_NO_CHOICE = 1,    /**< No step yet, or the last found the robot dead. */
    ABOT_MOTIVATION_REASON_INACTIVE = 2,     /**< Its motive was not active. */
    ABOT_MOTIVATION_REASON_PRECONDITION = 3, /**< `condition` was not as it requires. */
    ABOT_MOTIVATION_REASON_BUSY = 4          /**< `holder` had taken `actuator`. */
} abot_motivation_reason;

/** What became of a behaviour at the last step. Fields that do not apply are -1. */
typedef struct abot_motivation_explanation {
    uint32_t struct_size; /**< `sizeof(abot_motivation_explanation)`. */
    int32_t reason;       /**< An ::abot_motivation_reason. */
    int32_t motive;       /**< The motive that it serves. */
    int32_t rank;         /**< That motive's place among the active ones; 0 is the winner. */
    int32_t condition;    /**< The first of its preconditions that failed. */
    int32_t actuator;     /**< An actuator that it could not have. */
    int32_t holder;       /**< The behaviour that had it. */
    uint32_t padding;     /**< Zero. */
} abot_motivation_explanation;

/** Whether one motive can starve another. */
typedef struct abot_motivation_risk {
    uint32_t struct_size; /**< `sizeof(abot_motivation_risk)`. */
    /** 1 if the victim guards a fatal limit and competes with the rival; if 0, so is all else. */
    uint32_t possible;
    uint32_t starves; /**< 1 if it can do so with the present target. */
    uint32_t padding; /**< Zero. */
    /** The rival's target at which starving begins: upwards, or for an excess downwards. */
    double threshold;
} abot_motivation_risk;

/** Gives the values, targets, alphas and intensities. @since 1.0 */
ABOT_API abot_status abot_motivation_get_state(const abot_motivation *motivation,
                                               abot_motivation_state *state, abot_error *error);

/** Gives the record of the life so far. @since 1.0 */
ABOT_API abot_status abot_motivation_get_stats(const abot_motivation *motivation,
                                               abot_motivation_stats *stats, abot_error *error);

/** Says why a behaviour ran at the last step, or did not. @since 1.0 */
ABOT_API abot_status abot_motivation_explain(const abot_motivation *motivation, uint32_t behaviour,
                                             abot_motivation_explanation *explanation,
                                             abot_error *error);

/**
 * Checks whether the motive `rival` can keep the motive `victim` waiting until the robot dies.
 *
 * It can if their behaviours share an actuator, and the rival, with its full cue and its variable
 * as good as can be, is active and at least as intense as the victim is, with no cue, at the point
 * of death. The present targets and alphas are used.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_check(const abot_motivation *motivation, uint32_t rival,
                                           uint32_t victim, abot_motivation_risk *risk,
                                           abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves the state, the last choice and the record. Arguments are as in abot_map_save().
 *
 * The snapshot holds the design's fingerprint, not the design.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_save(const abot_motivation *motivation, void *buffer,
                                          size_t capacity, size_t *size, abot_error *error);

/**
 * Resumes a saved life, with the targets and alphas that it had. Allocates.
 * @return ::ABOT_ERROR_MISMATCH if its design differed in anything but targets and alphas.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_load(const abot_motivation_design *design,
                                          const void *snapshot, size_t size,
                                          abot_motivation **motivation, abot_error *error);

/**
 * Resumes a saved life in the caller's memory, of the size that abot_motivation_init() took.
 *
 * A failure leaves the memory as it was.
 * @since 1.0
 */
ABOT_API abot_status abot_motivation_restore(void *memory, size_t memory_size,
                                             const abot_motivation_design *design,
                                             const void *snapshot, size_t size,
                                             abot_motivation **motivation, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_motivation_save_file(const abot_motivation *motivation, const char *path,
                                               abot_error *error);

/** Resumes a life from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_motivation_load_file(const abot_motivation_design *design,
                                               const char *path, abot_motivation **motivation,
                                               abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
