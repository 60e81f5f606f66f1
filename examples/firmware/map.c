/* A map whose rows stay in flash. */
#include "firmware/firmware.h"

void run_map(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[160];
    abot_map *map;
    check(abot_map_init(memory, sizeof memory, &gaits_space, &gaits_rows, &map, &error));
    report("map rows", (int32_t)gaits_rows.count);
    report("map fingerprint's last 31 bits", (int32_t)(abot_map_fingerprint(map) & INT32_MAX));
}
