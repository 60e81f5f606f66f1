/*
 * An evolution strategy with matrix adaptation (MA-ES). Contacts make the loss rough at small
 * scales, where a simplex or a gradient would stall; averaging over a population does not.
 */
#include "fit_hexapod/minimise.h"

#include "common/program.h"

#include <math.h>
#include <stdlib.h>

enum {
    POPULATION = 24,
    PARENTS = POPULATION / 2
};

typedef struct candidate {
    double normal[MOST_DIMENSIONS], direction[MOST_DIMENSIONS], point[MOST_DIMENSIONS];
    double loss;
} candidate;

typedef struct strategy {
    const minimisation *problem;
    double weights[PARENTS], effective_parents;
    double step, path[MOST_DIMENSIONS], shape[MOST_DIMENSIONS][MOST_DIMENSIONS];
    candidate candidates[POPULATION];
} strategy;

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void sample(strategy *s, const double *centre) {
    size_t n = s->problem->dimensions;
    for (candidate *c = s->candidates; c < s->candidates + POPULATION; c++) {
        for (size_t i = 0; i < n; i++)
            c->normal[i] = abot_random_normal(s->problem->random);
        for (size_t i = 0; i < n; i++) {
            c->direction[i] = dot(s->shape[i], c->normal, n);
            c->point[i] = centre[i] + s->step * c->direction[i];
        }
    }
}

static void evaluate(void *context, size_t index, uint32_t worker) {
    (void)worker;
    strategy *s = context;
    s->candidates[index].loss = s->problem->loss(s->problem->context, s->candidates[index].point);
}

static int compare_losses(const void *a, const void *b) {
    double x = ((const candidate *)a)->loss, y = ((const candidate *)b)->loss;
    return (x > y) - (x < y);
}

static void adapt(strategy *s, double *centre) {
    size_t n = s->problem->dimensions;
    double size = (double)n, mu = s->effective_parents;
    double path_rate = (mu + 2) / (size + mu + 5);
    double rank_one_rate = 2 / (pow(size + 1.3, 2) + mu);
    double rank_mu_rate = 2 * (mu - 2 + 1 / mu) / (pow(size + 2, 2) + mu);

    for (size_t i = 0; i < n; i++) {
        s->path[i] *= 1 - path_rate;
        for (size_t p = 0; p < PARENTS; p++) {
            const candidate *parent = &s->candidates[p];
            centre[i] += s->step * s->weights[p] * parent->direction[i];
            s->path[i] +=
                sqrt(mu * path_rate * (2 - path_rate)) * s->weights[p] * parent->normal[i];
        }
    }
    for (size_t i = 0; i < n; i++) {
        double along_path = dot(s->shape[i], s->path, n);
        for (size_t j = 0; j < n; j++) {
            double pull = 0;
            for (size_t p = 0; p < PARENTS; p++)
                pull += s->weights[p] * s->candidates[p].direction[i] * s->candidates[p].normal[j];
            s->shape[i][j] += rank_one_rate / 2 * (along_path * s->path[j] - s->shape[i][j]) +
                              rank_mu_rate / 2 * (pull - s->shape[i][j]);
        }
    }
    s->step *= exp(path_rate / 4 * (dot(s->path, s->path, n) / size - 1));
}

void minimise(const minimisation *problem, double *point) {
    strategy *s = allocate(1, sizeof *s);
    s->problem = problem;
    s->step = problem->step;
    for (size_t i = 0; i < problem->dimensions; i++)
        s->shape[i][i] = 1;
    double total = 0;
    for (size_t p = 0; p < PARENTS; p++)
        total += s->weights[p] = log((PARENTS + 0.5) / (double)(p + 1));
    for (size_t p = 0; p < PARENTS; p++)
        s->weights[p] /= total;
    s->effective_parents = 1 / dot(s->weights, s->weights, PARENTS);

    for (size_t generation = 1; generation <= problem->generations; generation++) {
        sample(s, point);
        abot_pool_run(problem->pool, POPULATION, evaluate, s);
        qsort(s->candidates, POPULATION, sizeof *s->candidates, compare_losses);
        adapt(s, point);
        show_progress("Fitting", (double)generation, (double)problem->generations);
    }
    free(s);
}
