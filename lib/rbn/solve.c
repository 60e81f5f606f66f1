/*
 * "A SAT-Based Algorithm for Finding Attractors in Synchronous Boolean Networks". The solver looks
 * for a path of k steps that ends on no known attractor. If there is none, all are known, since
 * paths of any length end on each. If its path leads on to a known attractor, k must grow.
 *
 * Unlike the paper, we follow a path onwards by running the network. So k depends on the longest
 * transient and not on the longest cycle, and most attractors are found with no solver. Hosted.
 */
#include "rbn/census.h"
#include "rbn/solver.h"

enum {
    MOST_EXCLUDED_VALUES = 1 << 28, /* chosen: the solver keeps them in 1 GiB */
    /* Chosen, in the units of abot_rbn_spend(). */
    EFFORT_A_LITERAL = 32,
    EFFORT_A_POLL = 1 << 14
};

typedef struct search {
    abot_census census;
    abot_circuit path;
    uint32_t steps;    /* of `path` */
    abot_wire *copies; /* for abot_circuit_extend() */
    uint32_t *end;     /* the state at the end of the solver's path */
    abot_solver solver;
    size_t excluded;          /* the known states that the solver has been told of, for this path */
    uint64_t excluded_values; /* on all paths so far */
    abot_status status;       /* of the solver's latest poll */
    abot_error *error;
} search;

static int variable_of(abot_wire wire) {
    return (int)(wire / 2 + 1);
}

static void add_wire(search *s, abot_wire wire) {
    abot_solver_add(&s->solver, wire & 1 ? -variable_of(wire) : variable_of(wire));
}

/* At least one of these is 1. */
static void add_clause(search *s, abot_wire a, abot_wire b, abot_wire c) {
    add_wire(s, a);
    add_wire(s, b);
    if (c != WIRE_FALSE)
        add_wire(s, c);
    abot_solver_add(&s->solver, 0);
}

/* Tseitin's clauses: "On the Complexity of Derivation in Propositional Calculus". */
static void add_gate(search *s, size_t number) {
    const abot_wire *gate = abot_tuple(&s->path.gates, number);
    abot_wire select = gate[GATE_SELECT], high = gate[GATE_HIGH], low = gate[GATE_LOW];
    abot_wire out = abot_gate_wire(&s->path, number);
    add_clause(s, out, select ^ 1, high ^ 1);
    add_clause(s, out ^ 1, select, low);
    add_clause(s, out ^ 1, high, low);
    if (low == WIRE_FALSE)
        return;
    add_clause(s, out ^ 1, select ^ 1, high);
    add_clause(s, out, select, low ^ 1);
    add_clause(s, out, high ^ 1, low ^ 1);
}

/*
 * To cover the transient that the solver found, and by half at least. What was excluded from the
 * old end stays true: a path to a new attractor meets no known state.
 */
static abot_status lengthen_path(search *s) {
    const abot_circuit *step = &s->census.step;
    abot_rbn_progress *progress = &s->census.progress;
    uint32_t more;
    ABOT_TRY(abot_census_distance(&s->census, s->end, &more, s->error));
    for (more = more > s->steps / 2 ? more : s->steps / 2 + 1; more; more--, s->steps++) {
        size_t gate = s->path.gates.list.count;
        ABOT_TRY(abot_circuit_extend(&s->path, step, s->copies, s->error));
        ABOT_TRY(abot_rbn_spend(progress, step->node_count + step->gates.list.count, s->error));
        for (; gate < s->path.gates.list.count; gate++) {
            add_gate(s, gate);
            ABOT_TRY(abot_rbn_spend(progress, (uint64_t)8 * EFFORT_A_LITERAL, s->error));
        }
    }
    s->excluded = 0;
    return ABOT_OK;
}

static abot_status exclude_known_states(search *s) {
    const abot_tuples *states = &s->census.states;
    uint64_t nodes = s->path.node_count;
    s->excluded_values += (states->list.count - s->excluded) * nodes;
    if (s->excluded_values > MOST_EXCLUDED_VALUES)
        return abot_fail(s->error, ABOT_ERROR_LIMIT, "the network",
                         "has too many attractors for a SAT search of so many nodes");
    for (; s->excluded < states->list.count; s->excluded++) {
        const uint32_t *state = abot_tuple(states, s->excluded);
        for (uint32_t node = 0; node < nodes; node++)
            add_wire(s, s->path.outputs[node] ^ abot_state_bit(state, node));
        abot_solver_add(&s->solver, 0);
        ABOT_TRY(abot_rbn_spend(&s->census.progress, nodes * EFFORT_A_LITERAL, s->error));
    }
    return ABOT_OK;
}

static int poll_caller(void *context) {
    search *s = context;
    if (s->status == ABOT_OK)
        s->status =
            abot_rbn_spend(&s->census.progress, EFFORT_A_POLL + s->path.gates.list.count, s->error);
    return s->status != ABOT_OK;
}

static abot_status find_path(search *s, bool *found) {
    ABOT_TRY(exclude_known_states(s));
    *found = abot_solver_solve(&s->solver);
    memset(s->end, 0, s->census.states.width * sizeof *s->end);
    for (uint32_t node = 0; *found && node < s->path.node_count; node++) {
        abot_wire wire = s->path.outputs[node];
        s->end[node / 32] |= (abot_solver_value(&s->solver, variable_of(wire)) ^ (wire & 1))
                             << node % 32;
    }
    return s->solver.cadical ? s->status : abot_fail_memory(s->error, "the SAT search");
}

static abot_status find_all(search *s) {
    abot_census *census = &s->census;
    ABOT_TRY(abot_circuit_start(&s->path, census->step.node_count, s->error));
    s->copies =
        calloc(abot_gate_wire(&census->step, census->step.gates.list.count), sizeof *s->copies);
    s->end = calloc(census->states.width, sizeof *s->end);
    if (!s->copies || !s->end)
        return abot_fail_memory(s->error, "the search");
    abot_solver_start(&s->solver, poll_caller, s);
    add_clause(s, WIRE_TRUE, WIRE_TRUE, WIRE_FALSE);

    /* A random state's transient is the first guess at k. */
    for (uint32_t node = 0; node < s->path.node_count; node++)
        s->end[node / 32] |= abot_random_below(&census->random, 2) << node % 32;
    for (bool found = true; found;) {
        size_t before = census->cycles.count;
        ABOT_TRY(abot_census_explore(census, s->end, s->error));
        if (s->steps == 0 || census->cycles.count == before)
            ABOT_TRY(lengthen_path(s));
        ABOT_TRY(find_path(s, &found));
    }
    return ABOT_OK;
}

abot_status abot_rbn_attractors_solve(const abot_rbn *rbn, uint32_t max_states,
                                      abot_rbn_progress_fn progress, void *context,
                                      abot_rbn_attractors **attractors, abot_error *error) {
    ABOT_REQUIRE(attractors, error);
    *attractors = NULL;
    ABOT_REQUIRE(rbn, error);
    ABOT_TRY(abot_check_count("max_states", max_states, 1, ABOT_RBN_MAX_SOLVED_STATES, error));

    search s = {.error = error};
    abot_status status = abot_census_start(
        &s.census, rbn,
        (abot_rbn_progress){.report = progress, .context = context, .total = max_states}, error);
    if (status == ABOT_OK)
        status = find_all(&s);
    if (status == ABOT_OK)
        status = abot_census_finish(&s.census, attractors, error);
    abot_solver_end(&s.solver);
    abot_census_free(&s.census);
    abot_circuit_free(&s.path);
    free(s.copies);
    free(s.end);
    return status;
}
