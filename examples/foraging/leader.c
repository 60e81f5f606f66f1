/* Leader selection: four robots of different speeds, of which the dominant one delivers first. */
#include "foraging/foraging.h"

enum {
    SLOWEST_FIRST,
    DYNAMIC, /* starts as SLOWEST_FIRST */
    FASTEST_FIRST
};

/* A robot takes the rank of the one above it if its own model shows quicker deliveries. */
static void swap_ranks(pen *p) {
    double times[MAX_ROBOTS];
    for (int i = 0; i < MAX_ROBOTS; i++)
        times[i] = delivery_time(&p->robots[i]);
    for (int i = 0; i < MAX_ROBOTS; i++)
        for (int j = 0; j < MAX_ROBOTS; j++) {
            int *own = &p->robots[i].rank, *other = &p->robots[j].rank, rank = *own;
            if (rank > *other && times[i] < times[j]) {
                *own = *other;
                *other = rank;
            }
        }
}

static void run(int condition, uint64_t seed, double *metrics) {
    static const double speeds[MAX_ROBOTS] = {1, 2.0 / 3, 1.0 / 2, 1.0 / 3};
    pen p;
    open_pen(&p, seed, MAX_ROBOTS, PUCKS, 0, NULL);
    for (int i = 0; i < MAX_ROBOTS; i++) {
        p.robots[i].speed = speeds[i];
        p.robots[i].rank = condition == FASTEST_FIRST ? i : MAX_ROBOTS - 1 - i;
    }
    while (p.time < 3600) {
        tick(&p);
        if (condition == DYNAMIC && p.ticks % 50 == 0)
            swap_ranks(&p);
    }
    metrics[0] = p.delivered[RED];
    metrics[1] = p.robots[0].rank == 0;
    close_pen(&p);
}

const application leader_application = {"leader",
                                        "dynamic rank lies between the worst and the best order",
                                        {"slowest_first", "dynamic", "fastest_first"},
                                        {"pucks_an_hour", "fastest_leads_share"},
                                        run};
