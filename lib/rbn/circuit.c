#include "rbn/circuit.h"

#include "rbn/branch.h"

enum {
    MOST_GATES = 1 << 21 /* chosen: the solver takes about 1 GB for so many */
};

static abot_status outcome(const abot_circuit *circuit, abot_error *error) {
    if (circuit->status == ABOT_ERROR_LIMIT)
        return abot_fail(error, ABOT_ERROR_LIMIT, "the network",
                         "is too large for a SAT search, or takes too many steps to settle");
    return circuit->status == ABOT_OK ? ABOT_OK : abot_fail_memory(error, "the network's circuit");
}

static abot_wire add_gate(abot_circuit *circuit, abot_wire select, abot_wire high, abot_wire low) {
    uint32_t gate;
    if (circuit->gates.list.count >= MOST_GATES)
        circuit->status = ABOT_ERROR_LIMIT;
    if (circuit->status != ABOT_OK)
        return WIRE_FALSE;
    if (abot_tuples_add(&circuit->gates, (abot_wire[]){select, high, low}, &gate))
        return abot_gate_wire(circuit, gate);
    circuit->status = ABOT_ERROR_MEMORY;
    return WIRE_FALSE;
}

static abot_wire both(abot_circuit *circuit, abot_wire a, abot_wire b) {
    abot_wire first = a < b ? a : b, second = a < b ? b : a;
    if (first == WIRE_FALSE || first == (second ^ 1))
        return WIRE_FALSE;
    if (first == WIRE_TRUE || first == second)
        return second;
    return add_gate(circuit, first, second, WIRE_FALSE);
}

/* `high` where `select` is 1, and `low` elsewhere. */
static abot_wire choose(abot_circuit *circuit, abot_wire select, abot_wire high, abot_wire low) {
    if (select <= WIRE_TRUE || high == low)
        return select == WIRE_TRUE ? high : low;
    high = high / 2 == select / 2 ? high == select : high;
    low = low / 2 == select / 2 ? low != select : low;
    if (low <= WIRE_TRUE)
        return both(circuit, select, high ^ low) ^ low;
    if (high <= WIRE_TRUE)
        return both(circuit, select ^ 1, low ^ high) ^ high;
    /* Of the four ways to write the gate, keep the one with `select` and `low` not negated. */
    abot_wire on = select & 1 ? low : high, off = select & 1 ? high : low, negated = off & 1;
    return add_gate(circuit, select & ~1U, on ^ negated, off ^ negated) ^ negated;
}

typedef struct translation {
    abot_circuit *circuit;
    const abot_rbn *rbn;
    abot_rbn_rule rule;
} translation;

static abot_wire input_wire(const translation *t, uint32_t which) {
    return abot_node_wire(abot_rbn_input(t->rbn, t->rule, which));
}

/* Since gates are shared, branching on each input gives the table's binary decision diagram. */
// NOLINTNEXTLINE(misc-no-recursion): once for each input.
static abot_wire wire_of_branch(const translation *t, abot_branch whole) {
    abot_branch b = abot_branch_simplify(t->rule.table, whole);
    if (b.count == 1 || t->circuit->status != ABOT_OK)
        return abot_table_entry(t->rule.table, b.first);
    abot_wire low = wire_of_branch(t, abot_branch_half(b, 0));
    abot_wire high = wire_of_branch(t, abot_branch_half(b, 1));
    return choose(t->circuit, input_wire(t, b.input), high, low);
}

/*
 * The counter of "Towards an Optimal CNF Encoding of Boolean Cardinality Constraints": after each
 * operand, `at_least[n]` is whether n of those so far are 1.
 */
static abot_wire wire_of_sum(abot_circuit *circuit, abot_term sum, const abot_wire *operands,
                             uint32_t count, abot_wire *at_least) {
    if (sum.number > count)
        return sum.kind == TERM_SUM_BELOW;
    if ((uint64_t)(sum.number + 1) * (count - sum.number + 1) > MOST_GATES) {
        circuit->status = ABOT_ERROR_LIMIT;
        return WIRE_FALSE;
    }
    memset(at_least, 0, (sum.number + 2) * sizeof *at_least);
    at_least[0] = WIRE_TRUE;
    for (uint32_t i = 0; i < count; i++)
        /* A count that the remaining operands cannot bring to the bound is of no use. */
        for (uint32_t n = sum.number + 1; n && n + count - i > sum.number; n--)
            at_least[n] = choose(circuit, operands[i], at_least[n - 1], at_least[n]);
    abot_wire reached = at_least[sum.number], passed = at_least[sum.number + 1];
    return sum.kind == TERM_SUM_ABOVE   ? passed
           : sum.kind == TERM_SUM_BELOW ? reached ^ 1
                                        : both(circuit, reached, passed ^ 1);
}

/* `stack` has room for twice the terms: the wires that wait for their term, and a sum's counter. */
static abot_wire wire_of_formula(const translation *t, abot_wire *stack) {
    abot_formula formula = abot_rule_formula(t->rule);
    abot_wire *top = stack;
    for (uint32_t end = 1; end <= formula.count; end++) {
        abot_term term = abot_term_before(formula, end);
        uint32_t count = 0;
        for (uint32_t at = end - 1; at > end - term.size; at -= abot_term_before(formula, at).size)
            count++;
        top -= count;
        abot_wire wire = WIRE_TRUE, is_any = term.kind == TERM_ANY;
        if (term.kind == TERM_INPUT)
            wire = input_wire(t, term.number);
        else if (term.kind >= TERM_SUM_ABOVE)
            wire = wire_of_sum(t->circuit, term, top, count, top + count);
        else
            for (uint32_t i = 0; i < count; i++)
                wire = both(t->circuit, wire, top[i] ^ is_any);
        *top++ = wire ^ is_any ^ term.negated;
    }
    return *stack;
}

abot_status abot_circuit_start(abot_circuit *circuit, uint32_t node_count, abot_error *error) {
    *circuit = (abot_circuit){node_count, {GATE_WIRES}};
    if (node_count > MOST_GATES)
        circuit->status = ABOT_ERROR_LIMIT;
    else if (!(circuit->outputs = calloc(node_count, sizeof *circuit->outputs)))
        circuit->status = ABOT_ERROR_MEMORY;
    for (uint32_t node = 0; circuit->outputs && node < node_count; node++)
        circuit->outputs[node] = abot_node_wire(node);
    return outcome(circuit, error);
}

abot_status abot_circuit_of_network(abot_circuit *circuit, const abot_rbn *rbn,
                                    abot_rbn_progress *progress, abot_error *error) {
    ABOT_TRY(abot_circuit_start(circuit, rbn->shape.node_count, error));
    abot_wire *stack = calloc(2 * (size_t)rbn->shape.most_terms + 1, sizeof *stack);
    abot_status status = stack ? ABOT_OK : abot_fail_memory(error, "the network's circuit");
    for (uint32_t node = 0; node < circuit->node_count && status == ABOT_OK; node++) {
        translation t = {circuit, rbn, abot_rbn_rule_of(rbn, node)};
        circuit->outputs[node] = abot_is_formula(t.rule.in_degree)
                                     ? wire_of_formula(&t, stack)
                                     : wire_of_branch(&t, abot_whole_table(t.rule));
        status = circuit->status == ABOT_OK
                     ? abot_rbn_spend(progress, 8 * (uint64_t)t.rule.bytes, error)
                     : outcome(circuit, error);
    }
    free(stack);
    return status;
}

static void note_copy(abot_wire *copies, abot_wire original, abot_wire copy) {
    copies[original] = copy;
    copies[original ^ 1] = copy ^ 1;
}

abot_status abot_circuit_extend(abot_circuit *circuit, const abot_circuit *step, abot_wire *copies,
                                abot_error *error) {
    note_copy(copies, WIRE_FALSE, WIRE_FALSE);
    for (uint32_t node = 0; node < step->node_count; node++)
        note_copy(copies, abot_node_wire(node), circuit->outputs[node]);
    for (size_t i = 0; i < step->gates.list.count; i++) {
        const abot_wire *gate = abot_tuple(&step->gates, i);
        note_copy(copies, abot_gate_wire(step, i),
                  choose(circuit, copies[gate[GATE_SELECT]], copies[gate[GATE_HIGH]],
                         copies[gate[GATE_LOW]]));
    }
    for (uint32_t node = 0; node < step->node_count; node++)
        circuit->outputs[node] = copies[step->outputs[node]];
    return outcome(circuit, error);
}

void abot_circuit_free(abot_circuit *circuit) {
    abot_tuples_free(&circuit->gates);
    free(circuit->outputs);
}
