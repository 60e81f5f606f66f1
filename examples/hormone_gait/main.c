/* A modular organism evolves a gait. walk.c couples its modules, and search.c breeds them. */
#include "hormone_gait/hormone_gait.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_RUNS = 1000,
    LONG_WALK = 10 /* scored periods */
};

static const char *const method_names[METHODS] = {"evolved", "random"};

/* Distances in body lengths, for each run. */
typedef struct outcomes {
    double first[MAX_RUNS], last[MAX_RUNS], speed_kept[MAX_RUNS];
} outcomes;

static experiment read_request(int argc, char **argv) {
    experiment e = {.modules = 3, .generations = 70, .runs = 3};
    const flag flags[] = {
        {"modules", "N", "in the organism (default 3)", .count = &e.modules, .least = 2,
         .most = MAX_MODULES},
        {"generations", "N", "of 20 genomes each (default 70; the paper has 180)",
         .count = &e.generations, .least = 1, .most = 1e6},
        {"runs", "N", "of evolution, and of random search (default 3; the paper has 6)",
         .count = &e.runs, .least = 1, .most = MAX_RUNS},
    };
    e.flags =
        parse_flags(argc, argv, "A chain of hormone-controlled modules evolves a gait in MuJoCo.",
                    flags, COUNT_OF(flags));
    return e;
}

/* Its traces, its listing and its snapshot. */
static void write_champion(const experiment *e, const abot_ahhs_genome *genome) {
    FILE *trace = open_trace(e->flags.out);
    walk(e->bodies[0], genome, SCORED_STEPS, trace);
    close_results(trace);

    abot_error error;
    size_t size;
    check(abot_ahhs_genome_format(genome, NULL, 0, &size, &error), &error);
    char *listing = allocate(size, 1), path[PATH_MAX];
    check(abot_ahhs_genome_format(genome, listing, size, &size, &error), &error);
    close_results(open_results(e->flags.out, "genome.txt", listing));
    free(listing);
    snprintf(path, sizeof path, "%s/genome.abot", e->flags.out);
    check(abot_ahhs_genome_save_file(genome, path, &error), &error);
}

static void run_method(const experiment *e, method how, FILE *progress, FILE *runs, outcomes *o) {
    double *best = allocate(e->generations, sizeof *best), record = -1;
    for (uint64_t run = 0; run < e->runs; run++) {
        abot_ahhs_genome *genome = search(e, how, run, best);
        for (uint64_t i = 0; i < e->generations; i++)
            fprintf(progress, "%s,%" PRIu64 ",%" PRIu64 ",%.6g\n", method_names[how], run, i + 1,
                    best[i]);
        o->first[run] = best[0];
        o->last[run] = best[e->generations - 1];
        /* A gait keeps its speed. A single lunge keeps a tenth. */
        double far = fabs(walk(e->bodies[0], genome, LONG_WALK * SCORED_STEPS, NULL));
        o->speed_kept[run] = far / (LONG_WALK * o->last[run]);
        fprintf(runs, "%s,%" PRIu64 ",%.6g,%.6g,%.6g\n", method_names[how], run, o->first[run],
                o->last[run], o->speed_kept[run]);
        if (how == EVOLVED && e->flags.out && o->last[run] > record)
            write_champion(e, genome);
        record = fmax(record, o->last[run]);
        abot_ahhs_genome_destroy(genome);
    }
    free(best);
}

static void report(const experiment *e, outcomes *found) {
    FILE *summary = open_summary(e->flags.out);
    printf("\nMedians of each run's best gait, in body lengths in %d steps:\n\n"
           "         first generation    last   gain   speed kept over %d steps\n",
           SCORED_STEPS, LONG_WALK * SCORED_STEPS);
    for (int how = 0; how < METHODS; how++) {
        const char *name = method_names[how];
        double first = quantile(found[how].first, e->runs, 0.5);
        double last = quantile(found[how].last, e->runs, 0.5);
        double kept = quantile(found[how].speed_kept, e->runs, 0.5);
        printf("%-8s %16.2f %7.2f %5.1fx %11.0f%%\n", name, first, last, last / first, 100 * kept);
        write_summary(summary, name, "body_lengths", last);
        write_summary(summary, name, "first_generation_body_lengths", first);
        write_summary(summary, name, "speed_kept", kept);
    }
    puts("\nThe paper's median rises from under 0.02 to over 0.5, in its own simulator's unit.");
    close_results(summary);
}

int main(int argc, char **argv) {
    experiment e = read_request(argc, argv);
    make_results_folder(e.flags.out);
    printf("%" PRIu64 " modules; %" PRIu64 " runs of %" PRIu64 " generations of %d genomes.\n",
           e.modules, e.runs, e.generations, POPULATION);
    fflush(stdout);

    abot_error error;
    check(abot_pool_create((uint32_t)e.flags.threads, &e.pool, &error), &error);
    e.bodies = allocate(e.flags.threads, sizeof(organism *));
    for (size_t i = 0; i < e.flags.threads; i++)
        e.bodies[i] = organism_create(e.modules);

    FILE *progress =
        open_results(e.flags.out, "evolution.csv", "condition,run,generation,body_lengths");
    FILE *runs =
        open_results(e.flags.out, "gaits.csv",
                     "condition,run,first_generation_body_lengths,body_lengths,speed_kept");
    static outcomes found[METHODS];
    for (method how = EVOLVED; how < METHODS; how++)
        run_method(&e, how, progress, runs, &found[how]);
    show_progress("Walks", 1, 1);
    close_results(progress);
    close_results(runs);
    report(&e, found);

    for (size_t i = 0; i < e.flags.threads; i++)
        organism_destroy(e.bodies[i]);
    free(e.bodies);
    abot_pool_destroy(e.pool);
    return 0;
}
