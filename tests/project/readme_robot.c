/* Robots for the function in the README: one that topples at speed, and one that cannot move. */
#include <adaptbot/adaptbot.h>
#include <stdio.h>

long recover(const abot_map *map, abot_error *error);
int walk(const double *parameters, double *score);

static double power = 1;

/* A fall throws it further than any walk goes. */
int walk(const double *parameters, double *score) {
    *score = power * (1 + parameters[0]);
    return parameters[0] < 0.45;
}

int main(void) {
    static const double left[] = {0, 0.25, 0.5, 0.75, 1}, speeds[] = {1, 1.25, 1.5, 1.75, 2};
    abot_space space = {.struct_size = sizeof space, .parameter_count = 1, .descriptor_count = 1};
    abot_rows rows = {sizeof rows, 5, left, left, .scores = speeds};
    abot_map *map;
    if (abot_map_view(&space, &rows, &map, NULL) != ABOT_OK)
        return 1;
    printf("row %ld, ", recover(map, NULL));
    power = 0;
    printf("then %ld\n", recover(map, NULL));
    abot_map_destroy(map);
    return 0;
}
