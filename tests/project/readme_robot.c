/* A robot whose left track is failing, for the function in the README. */
#include <adaptbot/adaptbot.h>
#include <stdio.h>

abot_status recover(const abot_map *map, uint32_t *best_row, abot_error *error);
double walk(const double *parameters);

double walk(const double *parameters) {
    return parameters[0] < 0.45 ? 1 + parameters[0] : 0.3;
}

int main(void) {
    static const double left[] = {0, 0.25, 0.5, 0.75, 1}, speeds[] = {1, 1.25, 1.5, 1.75, 2};
    abot_space space = {.struct_size = sizeof space, .parameter_count = 1, .descriptor_count = 1};
    abot_rows rows = {sizeof rows, 5, left, left, speeds, NULL};
    abot_map *map;
    if (abot_map_view(&space, &rows, &map, NULL) != ABOT_OK)
        return 1;
    uint32_t best;
    abot_status status = recover(map, &best, NULL);
    printf("use %.2f\n", left[best]);
    abot_map_destroy(map);
    return status != ABOT_OK;
}
