/**
 * @file
 * Boolean networks: making them, running them and analysing them.
 *
 * An ::abot_rbn is the wiring and the truth tables, and never changes. An ::abot_rbn_state holds
 * the nodes' values, so many states, on any threads, can run on one network.
 *
 * A value is a byte, 0 or 1. A table is in the order in which truth tables are printed: its first
 * input is the highest bit of an entry's index. Every instruction set gives the same bits.
 */
#ifndef ADAPTBOT_RBN_H
#define ADAPTBOT_RBN_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most nodes in a network. */
#define ABOT_RBN_MAX_NODES 100000000
/** The most inputs of a truth table. A `.bnet` rule with more is kept as a formula. */
#define ABOT_RBN_MAX_IN_DEGREE 24
/** The most bytes in all the tables of a network, at a bit an entry and at least a byte a node. */
#define ABOT_RBN_MAX_TABLE_BYTES 1073741824
/** The most nodes for abot_rbn_attractors_create(). */
#define ABOT_RBN_MAX_EXHAUSTIVE_NODES 28
/** The highest `max_states` for abot_rbn_attractors_solve(). @since 1.1 */
#define ABOT_RBN_MAX_SOLVED_STATES 100000000
/** The most functions, such as `maj(`, that may be open at once in a `.bnet` rule. */
#define ABOT_RBN_MAX_NESTING 1000
/** The most parentheses that may be open at once in a `.bnet` rule. @since 1.1 */
#define ABOT_RBN_MAX_PARENTHESES 1000000
/** In abot_rbn_state_connect(), an input that overwrites no node. */
#define ABOT_RBN_NO_NODE 4294967295U

/** A network: for each node, its inputs and its truth table. */
typedef struct abot_rbn abot_rbn;

/** The values of a network's nodes. It borrows the network, which must outlive it. */
typedef struct abot_rbn_state abot_rbn_state;

/** Every attractor of a network under synchronous updates. */
typedef struct abot_rbn_attractors abot_rbn_attractors;

/** How to draw a random network. */
typedef struct abot_rbn_options {
    uint32_t struct_size; /**< Set by abot_rbn_options_init(). */
    uint32_t node_count;  /**< Default 500. */
    uint32_t in_degree;   /**< The number of distinct inputs of each node. Default 3. */
    /** 1 lets a node be drawn as one of its own inputs. Default 0. */
    uint32_t allow_self_inputs;
    /**
     * This many nodes, from node 0, use `output_bias`. For a robot, set it to the number of motors,
     * so that they are as likely to be off as on. Default 0.
     */
    uint32_t output_count;
    /**
     * An ::abot_isa. In the caller's memory, ::ABOT_ISA_BASELINE leaves out the vector tables, to
     * save room. Default automatic.
     */
    int32_t isa;
    uint64_t seed; /**< The same seed and options give the same network anywhere. Default 0. */
    /** The chance that a table's entry is 1. See abot_rbn_critical_bias(). Default 0.79. */
    double bias;
    double output_bias; /**< The same, for the first `output_count` nodes. Default 0.5. */
} abot_rbn_options;

/** A network, spelt out. Everything is copied. */
typedef struct abot_rbn_tables {
    uint32_t struct_size;       /**< `sizeof(abot_rbn_tables)`. */
    uint32_t node_count;        /**< The length of `in_degrees`, and of `names`. */
    int32_t isa;                /**< An ::abot_isa. */
    uint32_t padding;           /**< 0. */
    uint64_t input_count;       /**< The length of `inputs`: the sum of the in-degrees. */
    uint64_t entry_count;       /**< The length of `entries`: the sum of 2 to each in-degree. */
    const uint32_t *in_degrees; /**< Each node's number of inputs. A constant has none. */
    const uint32_t *inputs;     /**< Node 0's inputs, which are distinct, then node 1's, ... */
    const uint8_t *entries;     /**< Node 0's table, then node 1's, ... */
    const char *const *names;   /**< Each node's name, or NULL for none. */
} abot_rbn_tables;

/** The size of a network. */
typedef struct abot_rbn_info {
    uint32_t struct_size;   /**< `sizeof(abot_rbn_info)`. */
    uint32_t node_count;    /**< The number of nodes. */
    uint32_t max_in_degree; /**< The most inputs that any node has. */
    /** The ::abot_isa that steps it. Vectors serve up to 512 nodes of up to 3 inputs. */
    int32_t isa;
    uint64_t input_count; /**< As in ::abot_rbn_tables. */
    uint64_t entry_count; /**< As in ::abot_rbn_tables. Formulas have no entries. */
    uint64_t fingerprint; /**< A hash of the inputs and tables, the same on every machine. */
} abot_rbn_info;

/**
 * Called many times a second during a long search.
 * @param context What was given with the function.
 * @param done The work so far.
 * @param total The most that `done` can reach.
 * @return 0 to go on; anything else ends the search with ::ABOT_CANCELLED.
 */
typedef int (*abot_rbn_progress_fn)(void *context, uint64_t done, uint64_t total);

/** One attractor. Its pointer lasts as long as the ::abot_rbn_attractors. */
typedef struct abot_rbn_attractor {
    uint32_t struct_size; /**< `sizeof(abot_rbn_attractor)`. */
    uint32_t length;      /**< The number of states on the cycle; 1 for a fixed point. */
    /** How many of all the states lead to it, its own included; 0 if they were not counted. */
    uint64_t basin;
    /**
     * Its states in the order visited, from the lowest. Each is (N + 31) / 32 words, and so one
     * after an exhaustive search. Node i is bit i % 32 of word i / 32.
     */
    const uint32_t *states;
    const void *padding; /**< NULL. */
} abot_rbn_attractor;

/** @name Making a network
 * @{ */

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_rbn_options_init(abot_rbn_options *options, size_t size);

/**
 * Gives the bias, from 0.5 up, at which random networks lie between order and chaos.
 *
 * 1 minus it is critical too. There is none for an in-degree below 2.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_critical_bias(uint32_t in_degree, double *bias, abot_error *error);

/** Draws a random network. NULL options are the defaults. Allocates, once. @since 1.0 */
ABOT_API abot_status abot_rbn_create(const abot_rbn_options *options, abot_rbn **rbn,
                                     abot_error *error);

/** Gives the bytes that abot_rbn_init() needs for these options. @since 1.0 */
ABOT_API abot_status abot_rbn_size(const abot_rbn_options *options, size_t *size,
                                   abot_error *error);

/**
 * Draws a network in the caller's memory, which is aligned to ::ABOT_ALIGNMENT and must not move.
 *
 * The network needs no destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_init(void *memory, size_t memory_size,
                                   const abot_rbn_options *options, abot_rbn **rbn,
                                   abot_error *error);

/** Makes a network from its tables. Allocates, once. @since 1.0 */
ABOT_API abot_status abot_rbn_create_from_tables(const abot_rbn_tables *tables, abot_rbn **rbn,
                                                 abot_error *error);

/** Gives the bytes that abot_rbn_init_from_tables() needs. @since 1.0 */
ABOT_API abot_status abot_rbn_size_from_tables(const abot_rbn_tables *tables, size_t *size,
                                               abot_error *error);

/** As abot_rbn_init(), from tables that lie outside `memory`. @since 1.0 */
ABOT_API abot_status abot_rbn_init_from_tables(void *memory, size_t memory_size,
                                               const abot_rbn_tables *tables, abot_rbn **rbn,
                                               abot_error *error);

/** Frees a network. NULL, and a network in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_rbn_destroy(abot_rbn *rbn);

/** Gives a network's counts and fingerprint. @since 1.0 */
ABOT_API abot_status abot_rbn_get_info(const abot_rbn *rbn, abot_rbn_info *info, abot_error *error);

/**
 * Copies out the arrays of ::abot_rbn_tables, at the lengths that abot_rbn_get_info() gives.
 *
 * Any array may be NULL, and its length is then ignored. A network with a formula has no `entries`
 * to give.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_get_tables(const abot_rbn *rbn, uint32_t *in_degrees,
                                         size_t node_count, uint32_t *inputs, size_t input_count,
                                         uint8_t *entries, size_t entry_count, abot_error *error);

/** A node's name, which lasts as long as the network, or NULL if there is none. @since 1.0 */
ABOT_API const char *abot_rbn_node_name(const abot_rbn *rbn, uint32_t node);

/** @} */

/** @name Running a network
 *
 * Only abot_rbn_state_create() allocates. Where `nodes` is NULL, it stands for all the nodes in
 * order, and `count` must be their number.
 * @{ */

/**
 * Makes a state with every node at 0. Allocates, once.
 *
 * `input_count` and `output_count` are for abot_rbn_state_drive(); each is from 0 to the number of
 * nodes. At first no input is connected, and output i reads node i.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_state_create(const abot_rbn *rbn, uint32_t input_count,
                                           uint32_t output_count, abot_rbn_state **state,
                                           abot_error *error);

/** Gives the bytes that abot_rbn_state_init() needs. @since 1.0 */
ABOT_API abot_status abot_rbn_state_size(const abot_rbn *rbn, uint32_t input_count,
                                         uint32_t output_count, size_t *size, abot_error *error);

/** Makes a state in the caller's memory, on the terms of abot_rbn_init(). @since 1.0 */
ABOT_API abot_status abot_rbn_state_init(void *memory, size_t memory_size, const abot_rbn *rbn,
                                         uint32_t input_count, uint32_t output_count,
                                         abot_rbn_state **state, abot_error *error);

/** Frees a state. NULL, and a state in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_rbn_state_destroy(abot_rbn_state *state);

/** Copies values, clamps and connections between states made with the same arguments. @since 1.0 */
ABOT_API abot_status abot_rbn_state_copy(abot_rbn_state *to, const abot_rbn_state *from,
                                         abot_error *error);

/** Reads the values of some nodes. @since 1.0 */
ABOT_API abot_status abot_rbn_state_get(const abot_rbn_state *state, const uint32_t *nodes,
                                        uint8_t *values, size_t count, abot_error *error);

/** Overwrites some nodes, until they are next updated. Clamped nodes ignore it. @since 1.0 */
ABOT_API abot_status abot_rbn_state_set(abot_rbn_state *state, const uint32_t *nodes,
                                        const uint8_t *values, size_t count, abot_error *error);

/** Sets some nodes, and holds them there against updates and overwrites. @since 1.0 */
ABOT_API abot_status abot_rbn_state_clamp(abot_rbn_state *state, const uint32_t *nodes,
                                          const uint8_t *values, size_t count, abot_error *error);

/** Ends the clamps on some nodes, which keep their values until they are updated. @since 1.0 */
ABOT_API abot_status abot_rbn_state_release(abot_rbn_state *state, const uint32_t *nodes,
                                            size_t count, abot_error *error);

/** Updates all the nodes at once, `steps` times. @since 1.0 */
ABOT_API abot_status abot_rbn_state_step(abot_rbn_state *state, uint64_t steps, abot_error *error);

/** Updates some nodes one after another, so that each sees the changes before it. @since 1.0 */
ABOT_API abot_status abot_rbn_state_update(abot_rbn_state *state, const uint32_t *nodes,
                                           size_t count, abot_error *error);

/** Updates one node, drawn by abot_random_below(), `updates` times. @since 1.0 */
ABOT_API abot_status abot_rbn_state_update_random(abot_rbn_state *state, abot_random *random,
                                                  uint64_t updates, abot_error *error);

/**
 * Chooses the node that each input overwrites and the node that each output reads.
 *
 * The counts are those that the state was made with. Inputs have distinct nodes, or
 * ::ABOT_RBN_NO_NODE.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_state_connect(abot_rbn_state *state, const uint32_t *input_nodes,
                                            size_t input_count, const uint32_t *output_nodes,
                                            size_t output_count, abot_error *error);

/**
 * Overwrites the connected inputs' nodes, updates all the nodes at once, and reads the outputs.
 *
 * This is the fast way to run a network in a loop with its world. Signals are packed: number i is
 * bit i % 64 of word i / 64. The counts are of signals, and are those that the state was made with.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_state_drive(abot_rbn_state *state, const uint64_t *inputs,
                                          size_t input_count, uint64_t *outputs,
                                          size_t output_count, abot_error *error);

/** @} */

/** @name Analysis
 * @{ */

/**
 * Gives the mean number of nodes that differ one step after one node of a random state is flipped.
 *
 * It is exact. Below 1 the network is ordered, and above 1 chaotic. A network with a formula is
 * refused.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_sensitivity(const abot_rbn *rbn, double *sensitivity,
                                          abot_error *error);

/**
 * Gives the Derrida curve: `distances[h]` is the mean number of nodes that differ one step after h
 * nodes of a random state are flipped.
 *
 * It is exact, not sampled. `count` is at most the number of nodes plus 1. A network with a
 * formula is refused. Allocates.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_derrida(const abot_rbn *rbn, double *distances, size_t count,
                                      abot_error *error);

/**
 * Steps a state, with its clamps, to the first state of the attractor that it reaches. Allocates.
 *
 * Any network will do: the search keeps only two copies of the state.
 * @param state The start. It is left as it was unless the call succeeds.
 * @param max_steps The longest transient plus length to look for. The search takes up to five times
 * as many steps.
 * @param progress Can cancel the search; or NULL.
 * @param context For `progress`.
 * @param transient Gets the number of steps to the attractor.
 * @param length Gets the number of states on it.
 * @param error Gets the cause of a failure; or NULL.
 * @return ::ABOT_ERROR_LIMIT if no state repeats within `max_steps`.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_state_settle(abot_rbn_state *state, uint64_t max_steps,
                                           abot_rbn_progress_fn progress, void *context,
                                           uint64_t *transient, uint64_t *length,
                                           abot_error *error);

/**
 * Finds every attractor and the size of its basin, by following all 2^N states.
 *
 * Allocates 4 bytes a state while it runs. The result takes 16 bytes for each attractor and 4 for
 * each of its states, and sorting it may take as much again.
 *
 * `progress` may be NULL. If it cancels the search, `*attractors` is NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_attractors_create(const abot_rbn *rbn, abot_rbn_progress_fn progress,
                                                void *context, abot_rbn_attractors **attractors,
                                                abot_error *error);

/**
 * Finds every attractor of a network of any size with a SAT solver, but counts no basins.
 *
 * The time depends on the network, and has no useful bound. Allocates. If the solver itself runs
 * out of memory, what it held is lost.
 * @param rbn The network.
 * @param max_states The most states to list, over all the attractors. With 200,000, a refusal takes
 * about a second.
 * @param progress Gets the states found and `max_states`, and can cancel the search; or NULL.
 * @param context For `progress`.
 * @param attractors Gets the result, for the three functions below.
 * @param error Gets the cause of a failure; or NULL.
 * @return ::ABOT_ERROR_LIMIT if there are more states than that, and ::ABOT_ERROR_UNSUPPORTED if
 * the library was built without CaDiCaL.
 * @since 1.1
 */
ABOT_API abot_status abot_rbn_attractors_solve(const abot_rbn *rbn, uint32_t max_states,
                                               abot_rbn_progress_fn progress, void *context,
                                               abot_rbn_attractors **attractors, abot_error *error);

/** Frees the attractors. NULL is ignored. @since 1.0 */
ABOT_API void abot_rbn_attractors_destroy(abot_rbn_attractors *attractors);

/** The number of attractors; 0 for NULL. @since 1.0 */
ABOT_API uint32_t abot_rbn_attractors_count(const abot_rbn_attractors *attractors);

/**
 * Gives an attractor.
 *
 * The largest basin comes first or, without basins, the shortest cycle; on a tie, the lowest state.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_attractors_get(const abot_rbn_attractors *attractors, uint32_t index,
                                             abot_rbn_attractor *attractor, abot_error *error);

/** @} */

/** @name Files
 * @{ */

/**
 * Makes a network from `size` bytes of `.bnet` text. Allocates.
 *
 * Nodes are numbered in the order of their rules. Names without a rule follow, in the order in
 * which they appear, and keep their values. An error has the line and column.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_parse_bnet(const char *text, size_t size, abot_rbn **rbn,
                                         abot_error *error);

/** As abot_rbn_parse_bnet(), from a file. @since 1.0 */
ABOT_API abot_status abot_rbn_read_bnet(const char *path, abot_rbn **rbn, abot_error *error);

/**
 * Writes a `.bnet` file, replacing it atomically. Allocates.
 *
 * Nodes without names become `x0`, `x1`, ... Reading the file gives the same dynamics, but not
 * always the same fingerprint: an input without effect is left out.
 * @since 1.0
 */
ABOT_API abot_status abot_rbn_write_bnet(const abot_rbn *rbn, const char *path, abot_error *error);

/** Saves a snapshot, which keeps the fingerprint. Arguments are as in abot_map_save(). @since 1.0
 */
ABOT_API abot_status abot_rbn_save(const abot_rbn *rbn, void *buffer, size_t capacity, size_t *size,
                                   abot_error *error);

/** Makes a network from a snapshot. Allocates. @since 1.0 */
ABOT_API abot_status abot_rbn_load(const void *snapshot, size_t size, abot_rbn **rbn,
                                   abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_rbn_save_file(const abot_rbn *rbn, const char *path, abot_error *error);

/** Makes a network from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_rbn_load_file(const char *path, abot_rbn **rbn, abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
