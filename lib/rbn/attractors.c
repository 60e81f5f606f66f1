/*
 * Every attractor and its basin. A state belongs where its successor does, so only states that have
 * a predecessor get a label: in an ordered network they are few, and stay in the cache. Hosted.
 */
#include "rbn/attractors.h"

#include "base/sized.h"
#include "rbn/progress.h"
#include "rbn/successors.h"

#define OLDEST_ATTRACTOR ABOT_SIZE_THROUGH(abot_rbn_attractor, padding)

typedef struct search {
    abot_rbn_successors *successors;
    unsigned char *tabulated[ABOT_RBN_MAX_EXHAUSTIVE_NODES]; /* the tables of formulas */
    abot_formula_frame *frames;
    uint32_t *labels; /* for each state, its cycle's number from 1, or 0 */
    abot_rbn_attractors *found;
    abot_rbn_progress progress;
} search;

static abot_status follow(search *s, uint32_t *state, abot_error *error) {
    *state = abot_rbn_successor(s->successors, *state);
    return abot_rbn_spend(&s->progress, s->successors->group_count, error);
}

static abot_status add_cycle(search *s, uint32_t member, abot_error *error) {
    abot_list *states = &s->found->states;
    abot_cycle added = {.first = (uint32_t)states->count, .lowest_state = member};
    uint32_t state = member;
    do {
        ABOT_TRY(follow(s, &state, error));
        added.lowest_state = state < added.lowest_state ? state : added.lowest_state;
        added.length++;
    } while (state != member);

    if (!abot_list_reserve(states, states->count + added.length, sizeof state) ||
        !abot_list_append(&s->found->cycles, &added, 1, sizeof added))
        return abot_fail_memory(error, "the list of attractors");
    state = added.lowest_state;
    for (uint32_t i = 0; i < added.length; i++) {
        ((uint32_t *)states->items)[states->count++] = state;
        ABOT_TRY(follow(s, &state, error));
    }
    return ABOT_OK;
}

/* Labels a path as a new cycle's, and does so again if it turns out to join an older path. */
static abot_status label_path(search *s, uint32_t start, abot_error *error) {
    uint32_t fresh = (uint32_t)s->found->cycles.count + 1, end = start;
    while (s->labels[end] == 0) {
        s->labels[end] = fresh;
        ABOT_TRY(follow(s, &end, error));
    }
    uint32_t label = s->labels[end];
    if (label == fresh)
        return add_cycle(s, end, error);
    for (uint32_t state = start; state != end;) {
        s->labels[state] = label;
        ABOT_TRY(follow(s, &state, error));
    }
    return ABOT_OK;
}

static abot_status count_states(search *s, const uint32_t *next, uint32_t count,
                                abot_error *error) {
    const uint32_t *labels = s->labels;
    abot_cycle *cycles = s->found->cycles.items;
    for (uint32_t i = 0; i < count; i++) {
        if (labels[next[i]] == 0) {
            ABOT_TRY(label_path(s, next[i], error));
            cycles = s->found->cycles.items;
        }
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a label always has its cycle.
        cycles[labels[next[i]] - 1].basin++;
    }
    return ABOT_OK;
}

static int largest_basin_first(const void *first, const void *second) {
    const abot_cycle *a = first, *b = second;
    if (a->basin != b->basin)
        return a->basin > b->basin ? -1 : 1;
    return (a->lowest_state > b->lowest_state) - (a->lowest_state < b->lowest_state);
}

/* Among so few nodes, even a formula's table is small beside the labels. */
static abot_status find_table(search *s, abot_rbn_rule rule, uint32_t node,
                              const unsigned char **table, abot_error *error) {
    *table = rule.table;
    if (!abot_is_formula(rule.in_degree))
        return ABOT_OK;
    if (!(*table = s->tabulated[node] = malloc(abot_table_bytes(rule.in_degree))))
        return abot_fail_memory(error, "a rule's table");
    abot_formula formula = abot_rule_formula(rule);
    for (uint32_t first = 0; first < abot_table_bytes(rule.in_degree); first += sizeof(uint64_t)) {
        abot_formula_tabulate(formula, rule.in_degree, s->frames, s->tabulated[node], first);
        ABOT_TRY(abot_rbn_spend(&s->progress, formula.count, error));
    }
    return ABOT_OK;
}

static abot_status find_all(search *s, const abot_rbn *rbn, abot_error *error) {
    const unsigned char *tables[ABOT_RBN_MAX_EXHAUSTIVE_NODES];
    for (uint32_t node = 0; node < rbn->shape.node_count; node++)
        ABOT_TRY(find_table(s, abot_rbn_rule_of(rbn, node), node, &tables[node], error));
    abot_rbn_successors_init(s->successors, rbn, tables);
    s->found->words = 1;
    uint32_t total = (uint32_t)s->progress.total, next[PART_STATES];
    uint32_t count = total < PART_STATES ? total : PART_STATES;
    for (uint32_t first = 0; first < total; first += count) {
        abot_rbn_successors_from(s->successors, first, next);
        ABOT_TRY(count_states(s, next, count, error));
        s->progress.done += count;
        ABOT_TRY(abot_rbn_spend(&s->progress, count, error));
    }
    ABOT_ASSERT(s->found->cycles.count > 0);
    /* The cycles come nearly in order, of which qsort makes use and a heap would not. */
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): every network has a cycle.
    qsort(s->found->cycles.items, s->found->cycles.count, sizeof(abot_cycle), largest_basin_first);
    return ABOT_OK;
}

abot_status abot_rbn_attractors_create(const abot_rbn *rbn, abot_rbn_progress_fn progress,
                                       void *context, abot_rbn_attractors **attractors,
                                       abot_error *error) {
    ABOT_REQUIRE(attractors, error);
    *attractors = NULL;
    ABOT_REQUIRE(rbn, error);
    if (rbn->shape.node_count > ABOT_RBN_MAX_EXHAUSTIVE_NODES)
        return abot_fail_expected(error, ABOT_ERROR_LIMIT, "the number of nodes",
                                  "is above the limit for an exhaustive search",
                                  rbn->shape.node_count, ABOT_RBN_MAX_EXHAUSTIVE_NODES);

    size_t total = (size_t)1 << rbn->shape.node_count;
    search s = {.successors = malloc(sizeof *s.successors),
                .frames = calloc(rbn->shape.most_terms + 1, sizeof *s.frames),
                .labels = calloc(total, sizeof *s.labels),
                .found = calloc(1, sizeof *s.found),
                .progress = {.report = progress, .context = context, .total = total}};
    abot_status status = s.successors && s.frames && s.labels && s.found
                             ? find_all(&s, rbn, error)
                             : abot_fail_memory(error, "the table of all states");
    free(s.successors);
    for (uint32_t node = 0; node < rbn->shape.node_count; node++)
        free(s.tabulated[node]);
    free(s.frames);
    free(s.labels);
    if (status == ABOT_OK)
        *attractors = s.found;
    else
        abot_rbn_attractors_destroy(s.found);
    return status;
}

void abot_rbn_attractors_destroy(abot_rbn_attractors *attractors) {
    if (!attractors)
        return;
    free(attractors->cycles.items);
    free(attractors->states.items);
    free(attractors);
}

uint32_t abot_rbn_attractors_count(const abot_rbn_attractors *attractors) {
    return attractors ? (uint32_t)attractors->cycles.count : 0;
}

abot_status abot_rbn_attractors_get(const abot_rbn_attractors *attractors, uint32_t index,
                                    abot_rbn_attractor *attractor, abot_error *error) {
    ABOT_REQUIRE(attractors, error);
    if (index >= attractors->cycles.count)
        return abot_fail_argument(error, "index", "must be below the number of attractors", index);
    const abot_cycle *found = (const abot_cycle *)attractors->cycles.items + index;
    abot_rbn_attractor ours = {.length = found->length,
                               .basin = found->basin,
                               .states = (const uint32_t *)attractors->states.items +
                                         (size_t)found->first * attractors->words};
    return abot_sized_write("attractor", attractor, OLDEST_ATTRACTOR, &ours, sizeof ours, error);
}
