/* Making a batch. */
#include "elites/elites.h"

#include "base/random.h"
#include "elites/emitter.h"

#define OLDEST_BATCH ABOT_SIZE_THROUGH(abot_batch, padding)

/* "elites" in ASCII. Any constant would do, but another would change every search. */
#define SEED_SALT 0x656c697465730000

/* The most rows whose parents are chosen, and fetched into the cache, together. */
enum {
    GROUP = ABOT_STEPS_MOST,
    DOUBLES_A_CACHE_LINE = 8
};

/* Each use of chance has a key of its own. */
typedef enum purpose {
    FOR_NOISE = 1,
    FOR_LINES,
    FOR_PARENTS,
    FOR_REPEATS
} purpose;

static uint64_t key_for(const abot_elites *elites, purpose use) {
    return abot_scramble(abot_scramble(elites->seed ^ SEED_SALT) + use);
}

/* Not the seed as given, whose stream of this number the caller may well use for noise. */
static void open_stream(const abot_elites *elites, size_t row, abot_random *random) {
    abot_random_init(random, elites->seed ^ SEED_SALT, elites->evaluations + row);
}

/* SplitMix64, which starts far sooner than an abot_random. */
static uint64_t next_bits(uint64_t *state) {
    return abot_scramble(*state += ABOT_GOLDEN_GAMMA);
}

static double next_uniform(uint64_t *state) {
    return (double)(int64_t)(next_bits(state) >> 11) * 0x1p-53;
}

static double *row_of(const abot_elites *elites, size_t row) {
    return elites->batch + row * elites->space.parameter_count;
}

static bool is_fresh(const abot_elites *elites, size_t row) {
    return !elites->archive.count || elites->evaluations + row < elites->initial_samples;
}

/* Holds a tournament. */
static const double *choose_parent(const abot_elites *elites, const abot_emitter *emitter,
                                   abot_random *random) {
    const abot_entries *entries = &elites->archive.elites;
    size_t winner = 0;
    ABOT_ASSERT(elites->archive.count > 0);
    for (uint32_t round = 0; round < emitter->tournament; round++) {
        size_t rival = abot_draw_below(random, (uint32_t)elites->archive.count);
        if (!round || entries->scores[rival] > entries->scores[winner])
            winner = rival;
    }
    return entries->parameters + winner * elites->space.parameter_count;
}

/* Holds one for each of some rows, a round at a time, and starts to fetch the winners. */
static void choose_parents(const abot_elites *elites, const abot_emitter *emitter, size_t rows,
                           uint64_t *states, const double **parents) {
    const double *scores = elites->archive.elites.scores;
    const double *parameters = elites->archive.elites.parameters;
    double count = (double)elites->archive.count;
    size_t width = elites->space.parameter_count;
    uint32_t winners[GROUP];
    ABOT_ASSERT(count > 0);
    for (size_t r = 0; r < rows; r++)
        winners[r] = (uint32_t)(next_uniform(&states[r]) * count);
    for (uint32_t round = 1; round < emitter->tournament; round++)
        for (size_t r = 0; r < rows; r++) {
            uint32_t rival = (uint32_t)(next_uniform(&states[r]) * count);
            winners[r] = scores[rival] > scores[winners[r]] ? rival : winners[r];
        }
    for (size_t r = 0; r < rows; r++)
        parents[r] = parameters + winners[r] * width;
    for (size_t i = 0; i < width && i < ABOT_NORMALS_MOST; i += DOUBLES_A_CACHE_LINE)
        for (size_t r = 0; r < rows; r++)
            __builtin_prefetch(parents[r] + i);
}

static void emit_fresh(const abot_elites *elites, const abot_emitter *emitter, size_t row) {
    abot_random random;
    open_stream(elites, row, &random);
    double *candidate = row_of(elites, row);
    if (elites->start) {
        memcpy(candidate, elites->start, elites->space.parameter_count * sizeof *candidate);
        abot_emitter_mutate(emitter, &elites->box, &random, candidate);
    } else {
        abot_emitter_sample(emitter, &elites->box, &random, candidate);
    }
}

/* Children that each draw from a stream of their own. In stages, so that their waits overlap. */
static void emit_from_streams(const abot_elites *elites, const abot_emitter *emitter,
                              size_t first_row, size_t rows) {
    abot_random streams[GROUP];
    for (size_t r = 0; r < rows; r++)
        open_stream(elites, first_row + r, &streams[r]);
    for (size_t r = 0; r < rows; r++)
        memcpy(row_of(elites, first_row + r), choose_parent(elites, emitter, &streams[r]),
               elites->space.parameter_count * sizeof(double));
    for (size_t r = 0; r < rows; r++)
        abot_emitter_mutate(emitter, &elites->box, &streams[r], row_of(elites, first_row + r));
}

/*
 * child = a + sigma * range * N(0, I) + line_sigma * N(0, 1) * (b - a), for elites a and b:
 * Iso+LineDD, from "Discovering the Elite Hypervolume by Leveraging Interspecies Correlation". A
 * Gaussian child lacks the last term. Makes either one row, or as many as one draw of normal
 * numbers covers.
 */
static void emit_in_bulk(const abot_elites *elites, const abot_emitter *emitter, size_t first_row,
                         size_t rows) {
    size_t width = elites->space.parameter_count;
    uint64_t number = elites->evaluations + first_row, key = key_for(elites, FOR_PARENTS);
    uint64_t states[GROUP];
    abot_normals room;
    abot_steps steps;
    steps.rows = rows;
    steps.sigma = emitter->sigma;
    steps.has_mates = emitter->kind == ABOT_EMITTER_LINE;
    for (size_t r = 0; r < rows; r++)
        states[r] = abot_scramble(key + number + r);
    choose_parents(elites, emitter, rows, states, steps.parents);
    if (steps.has_mates) {
        choose_parents(elites, emitter, rows, states, steps.mates);
        const float *along = elites->normals->draw(key_for(elites, FOR_LINES), number, rows, &room);
        for (size_t r = 0; r < rows; r++)
            steps.along[r] = emitter->line_sigma * along[r];
    }

    for (size_t first = 0; first < width; first += ABOT_NORMALS_MOST) {
        size_t count = width - first < ABOT_NORMALS_MOST ? width - first : ABOT_NORMALS_MOST;
        const float *normals = elites->normals->draw(key_for(elites, FOR_NOISE),
                                                     number * width + first, rows * count, &room);
        elites->steps->take(&elites->box, &steps, normals, first, count, row_of(elites, first_row));
    }

    for (size_t r = 0; emitter->rate < 1 && r < rows; r++)
        for (size_t i = 0; i < width; i++)
            if (next_uniform(&states[r]) >= emitter->rate)
                row_of(elites, first_row + r)[i] = steps.parents[r][i];
}

static void emit_from_cma(const abot_elites *elites, const abot_cma *cma, size_t first_row,
                          size_t rows) {
    size_t width = elites->space.parameter_count, numbers = rows * width;
    uint64_t first = (elites->evaluations + first_row) * width;
    double *candidates = row_of(elites, first_row);
    abot_normals room;
    for (size_t done = 0; done < numbers; done += ABOT_NORMALS_MOST) {
        size_t count = numbers - done < ABOT_NORMALS_MOST ? numbers - done : ABOT_NORMALS_MOST;
        const float *normals =
            elites->normals->draw(key_for(elites, FOR_NOISE), first + done, count, &room);
        for (size_t i = 0; i < count; i++)
            candidates[done + i] = normals[i];
    }
    abot_cma_sample(cma, candidates, rows);
}

/* Fills the rows from `row` to `end`, which all belong to one emitter. */
static void emit(const abot_elites *elites, size_t index, size_t row, size_t end) {
    const abot_emitter *emitter = &elites->emitters[index];
    const abot_cma *cma = elites->sources[index].cma;
    if (elites->repeated)
        memset(elites->repeated + row, 0, (end - row) * sizeof *elites->repeated);
    if (cma && cma->is_running) {
        emit_from_cma(elites, cma, row, end - row);
        return;
    }
    for (; row < end && (cma || is_fresh(elites, row)); row++)
        emit_fresh(elites, emitter, row);

    if (emitter->kind == ABOT_EMITTER_REEVALUATE) {
        uint64_t offset = abot_scramble(key_for(elites, FOR_REPEATS) + elites->evaluations);
        for (; row < end; row++)
            abot_elites_repeat(elites, index, row, offset);
        return;
    }
    bool in_bulk = emitter->kind == ABOT_EMITTER_LINE || emitter->kind == ABOT_EMITTER_GAUSSIAN;
    size_t fitting = ABOT_NORMALS_MOST / elites->space.parameter_count;
    size_t group = fitting < 1 ? 1 : fitting < GROUP ? fitting : GROUP;
    for (; row < end; row += group)
        (in_bulk ? emit_in_bulk : emit_from_streams)(elites, emitter, row,
                                                     end - row < group ? end - row : group);
}

static size_t emitter_of(const abot_elites *elites, size_t row) {
    size_t low = 0, high = elites->emitter_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(elites->sources[middle].first_row <= row ? &low : &high) = middle;
    }
    return low;
}

void abot_elites_fill_batch(const abot_elites *elites, size_t first_row, size_t rows) {
    size_t row = first_row, end = first_row + rows;
    ABOT_ASSERT(end <= elites->batch_size);
    for (size_t index = emitter_of(elites, row); row < end; index++) {
        size_t own_end = elites->sources[index].first_row + elites->emitters[index].batch_size;
        emit(elites, index, row, own_end < end ? own_end : end);
        row = own_end;
    }
}

/* Once the initial samples are over, a CMA emitter that is not running starts from an elite, or
 * failing that from where fresh candidates come. */
void abot_elites_prepare_batch(abot_elites *elites) {
    for (size_t i = 0; elites->has_cma && i < elites->emitter_count; i++) {
        abot_cma *cma = elites->sources[i].cma;
        size_t row = elites->sources[i].first_row;
        if (!cma || cma->is_running || elites->evaluations + row < elites->initial_samples)
            continue;
        abot_random random;
        open_stream(elites, row, &random);
        const double *centre =
            elites->archive.count ? choose_parent(elites, cma->emitter, &random) : elites->start;
        if (centre)
            memcpy(cma->mean, centre, cma->size * sizeof *centre);
        else
            abot_emitter_sample(cma->emitter, &elites->box, &random, cma->mean);
        abot_cma_start(cma);
    }
}

abot_batch abot_elites_next_batch(const abot_elites *elites) {
    return (abot_batch){.struct_size = sizeof(abot_batch),
                        .count = elites->batch_size,
                        .parameter_count = elites->space.parameter_count,
                        .descriptor_count = elites->space.descriptor_count,
                        .first = elites->evaluations,
                        .parameters = elites->batch,
                        .extra_count = elites->space.extra_count};
}

abot_status abot_elites_ask(abot_elites *elites, abot_batch *batch, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    abot_batch next = abot_elites_next_batch(elites);
    ABOT_TRY(abot_sized_write("batch", batch, OLDEST_BATCH, &next, sizeof next, error));
    if (!elites->batch_is_pending) {
        abot_elites_prepare_batch(elites);
        abot_elites_fill_batch(elites, 0, next.count);
    }
    elites->batch_is_pending = true;
    return ABOT_OK;
}

abot_status abot_elites_ask_into(abot_elites *elites, double *parameters, size_t length,
                                 abot_batch *batch, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    ABOT_REQUIRE(parameters, error);
    size_t numbers = (size_t)elites->batch_size * elites->space.parameter_count;
    ABOT_TRY(abot_check_length("parameters", length, numbers, error));
    ABOT_TRY(abot_sized_check("batch", batch, OLDEST_BATCH, error));
    if (elites->batch_is_pending)
        memmove(parameters, elites->batch, numbers * sizeof *parameters);
    elites->batch = parameters;
    return abot_elites_ask(elites, batch, error);
}
