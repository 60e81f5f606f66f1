/* A robot with three needs breaks, and heals while it lives. behave.c and heal.c show how. */
#include "survivor/world.h"

#include "common/flags.h"
#include "common/program.h"
#include "common/results.h"

#include <stdlib.h>

static const char *const keepers[KEEPERS] = {"fixed", "redraw", "healer"};

/* The map has a wheel at 40%, one reversed and a side blind, and none of the last three. */
static const struct fault {
    const char *name;
    body body;
} faults[] = {{"none", {{1, 1}, 0}},
              {"wheel_at_half", {{0.5, 1}, 0}},
              {"wheel_reversed", {{-1, 1}, 0}},
              {"side_blind", {{1, 1}, -1}},
              {"wheel_at_quarter", {{0.25, 1}, 0}},
              {"reversed_at_half", {{-0.5, 1}, 0}},
              {"wheel_seized", {{0, 1}, 0}}};

typedef struct outcome {
    bool died;
    double wellbeing;
} outcome;

typedef struct study {
    knowledge knowledge;
    uint64_t seed, life_count;
    const struct fault *fault;
    keeper keeper;
    outcome *outcomes;
} study;

/* Every condition has the same floors. Odd lives break on the right. */
static life life_of(const study *s, size_t index) {
    abot_random random;
    abot_random_init(&random, s->seed, index);
    body b = s->fault->body, mirrored = {{b.wheels[RIGHT], b.wheels[LEFT]}, -b.blind};
    return (life){&s->knowledge, abot_random_bits(&random), s->keeper, index % 2 ? mirrored : b,
                  s->knowledge.first_row};
}

static void live_one(void *context, size_t index, uint32_t worker) {
    const study *s = context;
    if (worker == 0)
        show_progress(s->fault->name, (double)index, (double)s->life_count);
    life l = life_of(s, index);
    abot_error error;
    check(live(&l, &error), &error);
    s->outcomes[index] = (outcome){!is_alive(&l.world), l.wellbeing};
}

static void report(const study *s, FILE *summary) {
    double deaths = 0, wellbeing = 0, count = (double)s->life_count;
    for (size_t i = 0; i < s->life_count; i++) {
        deaths += s->outcomes[i].died;
        wellbeing += s->outcomes[i].wellbeing / count;
    }
    char condition[64];
    snprintf(condition, sizeof condition, "%s/%s", s->fault->name, keepers[s->keeper]);
    write_summary(summary, condition, "died", deaths / count);
    write_summary(summary, condition, "wellbeing", wellbeing);
    show_progress("", 1, 1);
    printf("%-17s %-7s %6.0f %11.2f\n", s->fault->name, keepers[s->keeper], deaths, wellbeing);
}

static void write_tick(const life *l) {
    static const char *const phases[] = {"learning", "watching",   "checking",
                                         "trying",   "confirming", "gave_up"};
    const world *w = &l->world;
    const double *gauges = w->now.gauges;
    fprintf(l->context, "%.1f,%.3f,%.3f,%.1f,%.1f,%.1f,%d,%s,%u\n", w->now.time, w->pose.x,
            w->pose.y, gauges[ENERGY], gauges[COOLNESS], gauges[INTEGRITY],
            w->now.time > FAULT_TIME, phases[l->medic.order.phase], l->row);
}

/* The first life with a reversed wheel, for the picture. */
static void write_story(study *s, const char *folder) {
    s->fault = &faults[2];
    s->keeper = HEALER;
    life l = life_of(s, 0);
    l.on_tick = write_tick;
    l.context =
        open_results(folder, "survivor.csv", "time,x,y,energy,coolness,integrity,broken,phase,row");
    abot_error error;
    check(live(&l, &error), &error);
    close_results(l.context);

    FILE *floor = open_results(folder, "floor.csv", "item,x,y,radius");
    fprintf(floor, "twilight,0,0,%g\nlight,0,0,%g\n", SHADED_PAST, LIT_WITHIN);
    for (int i = 0; i < POSTS; i++)
        fprintf(floor, "post,%.3f,%.3f,%g\n", l.world.posts[i][0], l.world.posts[i][1],
                POST_RADIUS);
    close_results(floor);
}

static void write_for_board(const knowledge *k, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(k, sizeof *k, 1, file) != 1 || fclose(file) != 0)
        fail("%s could not be written", path);
}

int main(int argc, char **argv) {
    study s = {.life_count = 200};
    uint64_t evaluations = 24000;
    const char *for_board = NULL;
    const flag flags[] = {
        {"lives", "N", "for each fault and method (default 200)", .count = &s.life_count,
         .least = 1, .most = 1e6},
        {"evaluations", "N", "for the map (default 24000)", .count = &evaluations, .least = 1,
         .most = 1e9},
        {"for-board", "FILE", "only write the map and its rehearsal, for examples/firmware",
         .text = &for_board},
    };
    const common_flags common =
        parse_flags(argc, argv, "A robot with three needs breaks, and heals while it lives.", flags,
                    COUNT_OF(flags));
    make_results_folder(common.out);
    if (for_board)
        check_can_write(for_board);
    s.seed = common.seed;
    abot_pool *pool;
    abot_error error;
    check(abot_pool_create((uint32_t)common.threads, &pool, &error), &error);
    learn(&s.knowledge, evaluations, common.seed, pool);
    if (for_board) {
        write_for_board(&s.knowledge, for_board);
        abot_pool_destroy(pool);
        return 0;
    }

    FILE *summary = open_summary(common.out);
    s.outcomes = allocate(s.life_count, sizeof *s.outcomes);
    printf("Of %.0f lives of %d minutes, with the fault after %d:\n", (double)s.life_count,
           LIFE_TIME / 60, FAULT_TIME / 60);
    puts("fault             method  deaths  well-being");
    for (s.fault = faults; s.fault < faults + COUNT_OF(faults); s.fault++)
        for (s.keeper = FIXED; s.keeper < KEEPERS; s.keeper++) {
            abot_pool_run(pool, s.life_count, live_one, &s);
            report(&s, summary);
        }
    close_results(summary);
    write_story(&s, common.out);
    free(s.outcomes);
    abot_pool_destroy(pool);
    return 0;
}
