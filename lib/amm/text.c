/* Names and DOT. Hosted: needs stdio. */
#include "amm/amm.h"

#include <inttypes.h>
#include <stdio.h>

static void write_text(abot_writer *writer, const char *text) {
    abot_write_bytes(writer, text, strlen(text));
}

static abot_status read_labels(const abot_amm_labels *labels, abot_amm_labels *ours,
                               abot_error *error) {
    *ours = (abot_amm_labels){.struct_size = sizeof *ours};
    if (labels)
        ABOT_TRY(abot_sized_read("labels", labels, ABOT_SIZE_THROUGH(abot_amm_labels, time_unit),
                                 ours, sizeof *ours, error));
    if (ours->count)
        ABOT_REQUIRE(ours->names, error);
    if (!ours->time_unit)
        ours->time_unit = "s";
    return ABOT_OK;
}

static void append_name(const abot_amm_labels *labels, uint64_t index, char *buffer,
                        size_t capacity) {
    size_t used = strlen(buffer);
    const char *joint = used ? "+" : "";
    if (index < labels->count && labels->names[index])
        snprintf(buffer + used, capacity - used, "%s%s", joint, labels->names[index]);
    else
        snprintf(buffer + used, capacity - used, "%s%" PRIu64, joint, index);
}

abot_status abot_amm_name_symbol(const abot_amm_labels *labels, uint64_t symbol, char *buffer,
                                 size_t capacity, abot_error *error) {
    abot_amm_labels ours;
    ABOT_TRY(read_labels(labels, &ours, error));
    ABOT_REQUIRE(buffer, error);
    ABOT_TRY(abot_check_count("capacity", capacity, 1, SIZE_MAX, error));
    snprintf(buffer, capacity, "%s", ours.as_sets && !symbol ? "none" : "");
    if (!ours.as_sets)
        append_name(&ours, symbol, buffer, capacity);
    for (unsigned bit = 0; ours.as_sets && bit < 64; bit++)
        if (symbol >> bit & 1)
            append_name(&ours, bit, buffer, capacity);

    /* A name that filled the buffer may have been cut inside a character. */
    size_t length = strlen(buffer);
    if (length + 1 == capacity)
        while (length && buffer[length - 1] & 0x80)
            buffer[--length] = '\0';
    for (char *c = buffer; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    return ABOT_OK;
}

static void write_quoted(abot_writer *writer, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            write_text(writer, "\\");
        abot_write_bytes(writer, text, 1);
        if (*text == '&')
            write_text(writer, "amp;");
    }
}

static void write_number(abot_writer *writer, int digits, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    write_text(writer, text);
}

static void write_state(abot_writer *writer, const abot_amm *amm, const abot_amm_labels *labels,
                        uint32_t index) {
    abot_amm_state state = {.struct_size = sizeof state};
    abot_amm_get_state(amm, index, &state, NULL);
    if (!state.entries)
        return;
    write_text(writer, "  ");
    write_number(writer, 9, index);
    write_text(writer, " [label=\"");
    for (uint32_t i = 0; i < state.depth; i++) {
        char name[256] = "";
        abot_amm_name_symbol(labels, state.history[i], name, sizeof name, NULL);
        write_text(writer, i ? "\\nafter " : "");
        write_quoted(writer, name);
    }
    if (state.visits) {
        write_text(writer, "\\n");
        write_number(writer, 3, state.mean);
        write_text(writer, " ± ");
        write_number(writer, 3, sqrt(state.variance));
        write_text(writer, " ");
        write_quoted(writer, labels->time_unit);
    }
    write_text(writer, "\"];\n");
}

static void write_links(abot_writer *writer, const abot_amm *amm, uint32_t from) {
    double exits = (double)abot_amm_exits(amm, from);
    for (uint32_t i = 0; i < amm->symbol_count; i++) {
        amm_tally link = abot_amm_own_tally(amm, amm->states[from].context, &amm->symbols[i], 1);
        if (!link.entries)
            continue;
        write_text(writer, "  ");
        write_number(writer, 9, from);
        write_text(writer, " -> ");
        write_number(writer, 9, abot_amm_next_state(amm, from, amm->symbols[i]));
        write_text(writer, " [label=\"");
        write_number(writer, 2, (double)link.entries / exits);
        write_text(writer, "\"];\n");
    }
}

static void write_graph(abot_writer *writer, const abot_amm *amm, const abot_amm_labels *labels) {
    write_text(writer, "digraph amm {\n");
    for (uint32_t i = 0; i < amm->state_count; i++)
        write_state(writer, amm, labels, i);
    for (uint32_t i = 0; i < amm->state_count; i++)
        write_links(writer, amm, i);
    abot_write_bytes(writer, "}\n", sizeof "}\n");
}

abot_status abot_amm_to_dot(const abot_amm *amm, const abot_amm_labels *labels, char *buffer,
                            size_t capacity, size_t *size, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    ABOT_REQUIRE(size, error);
    abot_amm_labels ours;
    ABOT_TRY(read_labels(labels, &ours, error));
    abot_writer counter = {0};
    write_graph(&counter, amm, &ours);
    *size = counter.size;
    if (buffer && capacity < *size)
        return abot_fail_expected(error, ABOT_ERROR_MEMORY, "buffer", "has too few bytes",
                                  (double)capacity, (double)*size);
    if (buffer)
        write_graph(&(abot_writer){.buffer = (unsigned char *)buffer}, amm, &ours);
    return ABOT_OK;
}
