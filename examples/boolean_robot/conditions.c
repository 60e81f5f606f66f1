/* The faults to try, by name, and what the paper found for them. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static condition condition_of(abot_fault_kind kind, uint32_t count) {
    static const char *const kinds[] = {[ABOT_FAULT_BLIND] = "blind",
                                        [ABOT_FAULT_FIXED] = "fixed",
                                        [ABOT_FAULT_RANDOM] = "random",
                                        [ABOT_FAULT_SLOWED] = "wheels"};
    condition c = {"none", ABOT_FAULT_NONE, 0};
    if (count > 0) {
        c = (condition){.kind = kind, .count = count};
        snprintf(c.name, sizeof c.name, "%s%u", kinds[kind], count);
    }
    return c;
}

static uint32_t parts_of(abot_fault_kind kind) {
    return kind == ABOT_FAULT_SLOWED ? WHEELS : SENSORS;
}

static condition condition_named(const char *name, size_t length) {
    for (abot_fault_kind kind = ABOT_FAULT_BLIND; kind <= ABOT_FAULT_SLOWED; kind++)
        for (uint32_t count = 0; count <= parts_of(kind); count++) {
            condition c = condition_of(kind, count);
            if (strlen(c.name) == length && strncasecmp(c.name, name, length) == 0)
                return c;
        }
    fail("a fault is none; blind, fixed or random with 1 to 24 sensors, as in blind12; wheels1; or "
         "wheels2 (got \"%.*s\")",
         (int)length, name);
}

void parse_conditions(const char *list, experiment *e) {
    do {
        size_t length = strcspn(list, ",");
        condition c = condition_named(list, length);
        for (size_t i = 0; i < e->condition_count; i++)
            if (strcmp(e->conditions[i].name, c.name) == 0)
                fail("--fault names %s twice", c.name);
        e->conditions[e->condition_count++] = c;
        list += length;
    } while (*list++);
}

void add_every_condition(experiment *e) {
    e->conditions[e->condition_count++] = condition_of(ABOT_FAULT_NONE, 0);
    for (abot_fault_kind kind = ABOT_FAULT_BLIND; kind <= ABOT_FAULT_SLOWED; kind++) {
        uint32_t step = kind == ABOT_FAULT_SLOWED ? 1 : 3;
        for (uint32_t count = step; count <= parts_of(kind); count += step)
            e->conditions[e->condition_count++] = condition_of(kind, count);
    }
}

double published_score(const experiment *e, const char *name, robot_kind kind) {
    /* Read off the paper's plots, to about 30 and 0.015 m. "healthy" is just before the fault. */
    static const struct {
        const char *name;
        double scores[2][2]; /* by task, then informed and clueless */
    } published[] = {
        {"healthy", {{710, NAN}, {0.27, NAN}}},  {"none", {{580, 480}, {0.25, NAN}}},
        {"wheels1", {{870, 840}, {0.11, NAN}}},  {"wheels2", {{360, 290}, {0.07, NAN}}},
        {"blind12", {{410, 370}, {0.20, NAN}}},  {"blind24", {{90, 100}, {0.09, NAN}}},
        {"fixed12", {{420, 400}, {0.20, NAN}}},  {"fixed24", {{300, 310}, {0.14, NAN}}},
        {"random12", {{550, 500}, {0.13, NAN}}}, {"random24", {{480, 490}, {0.00, NAN}}},
    };
    for (size_t i = 0; i < COUNT_OF(published); i++)
        if (kind != FROZEN && strcmp(published[i].name, name) == 0)
            return published[i].scores[e->task->kind][kind];
    return NAN;
}
