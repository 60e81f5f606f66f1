/*
 * The robot of examples/survivor, with its left wheel reversed. Its world is simulated on the board
 * too, and that alone has a heap.
 */
#include "firmware/board.h"
#include "firmware/firmware.h"
#include "survivor/world.h"

#include <string.h>

/* Where newlib's malloc gets its memory. */
void *_sbrk(ptrdiff_t more);  /* NOLINT */
void *_sbrk(ptrdiff_t more) { /* NOLINT */
    static _Alignas(8) unsigned char heap[16 * 1024];
    static ptrdiff_t used;
    if (more > (ptrdiff_t)sizeof heap - used)
        board_halt(1);
    used += more;
    return heap + used - more;
}

int main(void) {
    static knowledge known;
    static life l;
    if (board_read("knowledge.bin", &known, sizeof known) != sizeof known) {
        board_print("error: make knowledge.bin with `survivor --for-board knowledge.bin`\n");
        return 1;
    }
    for (int heals = 0; heals < 2; heals++) {
        memset(&l, 0, sizeof l);
        l.knowledge = &known;
        l.row = known.first_row;
        l.keeper = heals ? HEALER : FIXED;
        l.broken = (body){{-1, 1}, 0};
        check(live(&l, &error));
        report(heals ? "survivor seconds lived with the healer" : "survivor seconds lived without",
               (int32_t)(l.world.now.time + TICK / 2));
    }
    report("survivor bytes of RAM for the robot", sizeof l.mind + sizeof l.medic);
    return 0;
}
