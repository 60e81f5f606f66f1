#include "rbn/census.h"

enum {
    WALKS = 64,
    /* Chosen: a low `max_states` should not refuse a network for its transients. */
    LEAST_PATIENCE = 1 << 16,
    IDLE_ROUNDS = 4 /* chosen: the fewest in a row that must find nothing, for the walks to end */
};

static abot_status too_many(const abot_census *c, const char *subject, const char *problem,
                            abot_error *error) {
    return abot_fail_value(error, ABOT_ERROR_LIMIT, subject, problem, (double)c->progress.total);
}

/* Each node that keeps its value doubles the least number of attractors. */
static abot_status check_free_inputs(const abot_census *c, abot_error *error) {
    uint32_t count = 0, most = 0;
    for (uint32_t node = 0; node < c->step.node_count; node++)
        count += c->step.outputs[node] == abot_node_wire(node);
    while ((uint64_t)2 << most <= c->progress.total)
        most++;
    if (count <= most)
        return ABOT_OK;
    return abot_fail_expected(error, ABOT_ERROR_LIMIT, "the network",
                              "has too many attractors to list within max_states, at least one for "
                              "each setting of its inputs: give some a rule of 0 or 1, to leave "
                              "fewer inputs",
                              count, most);
}

abot_status abot_census_start(abot_census *c, const abot_rbn *rbn, abot_rbn_progress progress,
                              abot_error *error) {
    size_t nodes = rbn->shape.node_count, words = (nodes + 31) / 32;
    *c = (abot_census){.states = {(uint32_t)words}, .progress = progress};
    abot_random_init(&c->random, 0, 0);
    ABOT_TRY(abot_circuit_of_network(&c->step, rbn, &c->progress, error));
    ABOT_TRY(check_free_inputs(c, error));
    size_t wires = abot_gate_wire(&c->step, c->step.gates.list.count);
    c->wires = calloc(wires + 3 * nodes, sizeof *c->wires);
    c->state = calloc(2 * words, sizeof *c->state);
    if (!c->wires || !c->state)
        return abot_fail_memory(error, "the search");
    c->wires[WIRE_TRUE] = UINT64_MAX;
    c->hare = c->wires + wires;
    c->tortoise = c->hare + nodes;
    c->tracer = c->tortoise + nodes;
    c->lowest = c->state + words;
    return ABOT_OK;
}

static abot_status advance(abot_census *c, uint64_t *values, abot_error *error) {
    const size_t nodes = c->step.node_count, gates = c->step.gates.list.count;
    uint64_t *wires = c->wires, *next = wires + abot_node_wire(0);
    for (size_t node = 0; node < nodes; node++, next += 2)
        next[1] = ~(next[0] = values[node]);
    const abot_wire *gate = c->step.gates.list.items;
    for (size_t i = 0; i < gates; i++, gate += GATE_WIRES, next += 2) {
        uint64_t low = wires[gate[GATE_LOW]];
        next[1] = ~(next[0] = low ^ ((low ^ wires[gate[GATE_HIGH]]) & wires[gate[GATE_SELECT]]));
    }
    for (size_t node = 0; node < nodes; node++)
        values[node] = wires[c->step.outputs[node]];
    c->steps++;
    return abot_rbn_spend(&c->progress, nodes + gates, error);
}

/* Brings every walk of the hare to its attractor, by Brent's method as in settle.c. */
static abot_status settle(abot_census *c, abot_error *error) {
    const size_t nodes = c->step.node_count;
    uint64_t patience = c->progress.total > LEAST_PATIENCE ? c->progress.total : LEAST_PATIENCE;
    for (uint64_t power = 1, walking = UINT64_MAX; power < 2 * patience; power *= 2) {
        memcpy(c->tortoise, c->hare, nodes * sizeof *c->hare);
        for (uint64_t steps = 0; steps < power && steps < patience; steps++) {
            ABOT_TRY(advance(c, c->hare, error));
            uint64_t apart = 0;
            for (size_t node = 0; node < nodes; node++)
                apart |= c->hare[node] ^ c->tortoise[node];
            if (!(walking &= apart))
                return ABOT_OK;
        }
    }
    return too_many(c, "the network", "has a cycle, or a way to one, longer than max_states",
                    error);
}

static size_t state_bytes(const abot_census *c) {
    return c->states.width * sizeof *c->state;
}

/* Puts one walk's state in `c->state`. */
static void pack(abot_census *c, const uint64_t *values, unsigned walk) {
    for (uint32_t first = 0, nodes = c->step.node_count; first < nodes; first += 32) {
        uint32_t word = 0;
        for (uint32_t node = nodes - first < 32 ? nodes : first + 32; node-- > first;)
            word = 2 * word + (uint32_t)(values[node] >> walk & 1);
        c->state[first / 32] = word;
    }
}

/* Starts every walk at one state. */
static void unpack(const abot_census *c, const uint32_t *state, uint64_t *values) {
    for (uint32_t node = 0; node < c->step.node_count; node++)
        values[node] = -(uint64_t)abot_state_bit(state, node);
}

static int compare_states(const uint32_t *a, const uint32_t *b, uint32_t words) {
    while (words-- > 0)
        if (a[words] != b[words])
            return a[words] < b[words] ? -1 : 1;
    return 0;
}

/* Moves the tracer, and `c->state` with it. */
static abot_status trace(abot_census *c, abot_error *error) {
    ABOT_TRY(advance(c, c->tracer, error));
    pack(c, c->tracer, 0);
    return ABOT_OK;
}

/* Adds the cycle on which `c->state` lies. */
static abot_status add_cycle(abot_census *c, abot_error *error) {
    /* The lowest state so far comes again only once it is the lowest of all. */
    unpack(c, c->state, c->tracer);
    for (int order = -1; order; order = compare_states(c->state, c->lowest, c->states.width)) {
        if (order < 0)
            memcpy(c->lowest, c->state, state_bytes(c));
        ABOT_TRY(trace(c, error));
    }
    abot_cycle added = {.first = (uint32_t)c->states.list.count};
    do {
        if (c->progress.done == c->progress.total)
            return too_many(
                c, "the network",
                "has too many attractors to list: together they have more states than max_states",
                error);
        if (!abot_tuples_add(&c->states, c->state, &(uint32_t){0}))
            return abot_fail_memory(error, "the list of attractors");
        c->progress.done++;
        added.length++;
        ABOT_TRY(trace(c, error));
    } while (memcmp(c->state, c->lowest, state_bytes(c)) != 0);
    if (!abot_list_append(&c->cycles, &added, 1, sizeof added))
        return abot_fail_memory(error, "the list of attractors");
    return ABOT_OK;
}

/*
 * The first walk is from `start`. Half of all are from anywhere, and the rest flip one of its nodes
 * in 16, since an attractor with a tiny basin is often near another.
 */
static abot_status walk_around(abot_census *c, const uint32_t *start, abot_error *error) {
    const uint64_t from_anywhere = UINT64_MAX << WALKS / 2;
    unpack(c, start, c->hare);
    for (uint32_t node = 0; node < c->step.node_count; node++) {
        uint64_t flips = abot_random_bits(&c->random) & ~(uint64_t)1;
        for (int halving = 0; halving < 3; halving++)
            flips &= abot_random_bits(&c->random) | from_anywhere;
        c->hare[node] ^= flips;
    }
    ABOT_TRY(settle(c, error));
    for (unsigned walk = 0; walk < WALKS; walk++) {
        pack(c, c->hare, walk);
        if (!abot_tuples_hold(&c->states, c->state))
            ABOT_TRY(add_cycle(c, error));
    }
    return ABOT_OK;
}

/*
 * Each state that the walks find earns them an idle step, since it slows the solver that takes
 * over. So they reach `max_states` by themselves if they can, and end soon if only the solver finds
 * any.
 */
abot_status abot_census_explore(abot_census *c, const uint32_t *start, abot_error *error) {
    const uint64_t known = c->progress.done;
    for (uint64_t idle = 0, last_step = 0; idle < IDLE_ROUNDS || c->steps < last_step;) {
        size_t before = c->cycles.count;
        ABOT_TRY(walk_around(c, start, error));
        idle = c->cycles.count > before ? 0 : idle + 1;
        if (idle == 0)
            last_step = c->steps + c->progress.done - known;
        start = abot_tuple(&c->states, abot_random_below(&c->random, (uint32_t)c->progress.done));
    }
    return ABOT_OK;
}

abot_status abot_census_distance(abot_census *c, const uint32_t *start, uint32_t *steps,
                                 abot_error *error) {
    unpack(c, start, c->tracer);
    memcpy(c->state, start, state_bytes(c));
    for (*steps = 0; !abot_tuples_hold(&c->states, c->state); ++*steps)
        ABOT_TRY(trace(c, error));
    return ABOT_OK;
}

/* A cycle with all that its order depends on. */
typedef struct ranked {
    abot_cycle cycle;
    const abot_tuples *states;
} ranked;

static int shortest_first(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    if (a->cycle.length != b->cycle.length)
        return a->cycle.length < b->cycle.length ? -1 : 1;
    return compare_states(abot_tuple(a->states, a->cycle.first),
                          abot_tuple(b->states, b->cycle.first), a->states->width);
}

abot_status abot_census_finish(abot_census *c, abot_rbn_attractors **attractors,
                               abot_error *error) {
    abot_cycle *cycles = c->cycles.items;
    ranked *order = calloc(c->cycles.count, sizeof *order);
    *attractors = order ? malloc(sizeof **attractors) : NULL;
    if (!*attractors) {
        free(order);
        return abot_fail_memory(error, "the list of attractors");
    }
    for (size_t i = 0; i < c->cycles.count; i++)
        order[i] = (ranked){cycles[i], &c->states};
    qsort(order, c->cycles.count, sizeof *order, shortest_first);
    for (size_t i = 0; i < c->cycles.count; i++)
        cycles[i] = order[i].cycle;
    free(order);
    **attractors = (abot_rbn_attractors){c->cycles, c->states.list, c->states.width};
    c->cycles = c->states.list = (abot_list){0};
    return ABOT_OK;
}

void abot_census_free(abot_census *c) {
    abot_circuit_free(&c->step);
    abot_tuples_free(&c->states);
    free(c->cycles.items);
    free(c->wires);
    free(c->state);
}
