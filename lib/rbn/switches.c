/* Placing a network's nodes, and setting the switches that fetch their inputs. */
#include "rbn/lane_assignment.h"

enum {
    WORD_BITS = 64,
    VECTOR_BITS = 2 * WORD_BITS,
    BITS = SWITCH_VECTORS * VECTOR_BITS,
    NOWHERE = BITS
};

/* The bit that a level can swap with this one. The two differ in bit `level`, and in none lower. */
static unsigned partner_of(unsigned bit, unsigned level) {
    if (level >= OUTER_LEVELS)
        return bit ^ 1U << level;
    unsigned twist = 1U << level, other = bit ^ VECTOR_BITS;
    if (twist == WORD_BITS)
        return other ^ twist;
    return other - bit % WORD_BITS + (bit & VECTOR_BITS ? bit - twist : bit + twist) % WORD_BITS;
}

/* Where a stage's masks have the switch of a bit and its partner. */
static unsigned switch_of(unsigned bit, unsigned level) {
    unsigned span = abot_pair_span(level) * VECTOR_BITS;
    unsigned first = bit & span ? partner_of(bit, level) : bit;
    return (first >> 1 & -span) | (first & (span - 1));
}

static void set_switch(uint8_t *masks, unsigned bit, unsigned level, bool swaps) {
    abot_table_put(masks, switch_of(bit, level), swaps);
}

static unsigned after_stage(const uint8_t *masks, unsigned bit, unsigned level) {
    return abot_table_entry(masks, switch_of(bit, level)) ? partner_of(bit, level) : bit;
}

/*
 * The looping algorithm of "On a Class of Rearrangeable Switching Networks". The levels inside this
 * one never change bit `level` of a place, and so are two separate halves. Two bits that share a
 * switch, on the way in or out, must take different halves. Those conditions form closed loops.
 *
 * `targets` has where each bit must go, and is left as what the levels inside must do.
 */
static void route_level(abot_rbn_switches *switches, unsigned level, uint16_t *targets) {
    uint8_t *in = (uint8_t *)switches->masks[level];
    uint8_t *out = (uint8_t *)switches->masks[STAGES - 1 - level];
    uint16_t origins[BITS];
    uint8_t settled[BITS / 2 / 8] = {0};
    for (unsigned bit = 0; bit < BITS; bit++)
        origins[targets[bit]] = (uint16_t)bit;
    for (unsigned start = 0; start < BITS; start++)
        for (unsigned bit = start; !abot_table_entry(settled, switch_of(bit, level));) {
            /* This bit takes half 0. */
            set_switch(settled, bit, level, true);
            set_switch(in, bit, level, bit >> level & 1);
            set_switch(out, targets[bit], level, targets[bit] >> level & 1);
            bit = partner_of(origins[partner_of(targets[bit], level)], level);
        }
    for (unsigned target = 0; target < BITS; target++)
        targets[after_stage(in, origins[target], level)] =
            (uint16_t)after_stage(out, target, level);
}

/* The bits that no gate wants go to the places that want none. */
static void route(abot_rbn_switches *switches, uint16_t *targets) {
    uint8_t is_wanted[BITS / 8] = {0};
    for (unsigned bit = 0; bit < BITS; bit++)
        if (targets[bit] != NOWHERE)
            abot_table_put(is_wanted, targets[bit], true);
    for (unsigned bit = 0, spare = 0; bit < BITS; bit++)
        for (; targets[bit] == NOWHERE; spare++)
            targets[bit] = abot_table_entry(is_wanted, spare) ? NOWHERE : (uint16_t)spare;

    for (unsigned level = 0; level < LEVELS - 1; level++)
        route_level(switches, level, targets);
    for (unsigned bit = 0; bit < BITS; bit++)
        set_switch((uint8_t *)switches->masks[LEVELS - 1], bit, LEVELS - 1, targets[bit] != bit);
}

/* `starts[n]` gets where the prefix for each node's reader n goes in. False if they do not all fit.
 */
static bool place_by_readers(abot_rbn_program *program, const uint16_t *readers, uint32_t count,
                             uint16_t starts[SWITCH_WORDS]) {
    for (uint32_t node = 0; node < count; node++)
        if (readers[node] > SWITCH_WORDS)
            return false;
    unsigned placed = 0, words = 0;
    for (unsigned wanted = SWITCH_WORDS + 1; wanted--;) {
        for (uint32_t node = 0; node < count; node++)
            if (readers[node] == wanted)
                program->places[node] = (uint16_t)placed++;
        if (wanted == 0)
            break;
        starts[wanted - 1] = (uint16_t)(words * WORD_BITS);
        for (unsigned word = 0; word * WORD_BITS < placed; word++) {
            if (words == SWITCH_WORDS)
                return false;
            program->switches.sources[words++] = (uint8_t)word;
        }
    }
    return true;
}

bool abot_rbn_set_switches(const abot_rbn_gate *gates, uint32_t count, abot_rbn_program *program) {
    uint16_t readers[VECTOR_NODES] = {0}, starts[SWITCH_WORDS], targets[BITS];
    for (uint32_t node = 0; node < count; node++)
        for (unsigned i = 0; i < gates[node].in_degree; i++)
            readers[gates[node].inputs[i]]++;
    if (!place_by_readers(program, readers, count, starts))
        return false;
    for (unsigned bit = 0; bit < BITS; bit++)
        targets[bit] = NOWHERE;
    for (uint32_t node = 0; node < count; node++)
        for (unsigned i = 0; i < gates[node].in_degree; i++) {
            unsigned input = gates[node].inputs[i];
            targets[starts[--readers[input]] + program->places[input]] =
                (uint16_t)(i * VECTOR_NODES + program->places[node]);
        }
    route(&program->switches, targets);
    return true;
}
