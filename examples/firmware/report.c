/* Results, errors and snapshots, on their way to the board. */
#include "firmware/board.h"
#include "firmware/firmware.h"

abot_error error;
unsigned char snapshot[sizeof snapshot];
size_t snapshot_size;

/* Prints `value` divided by ten to the power of `decimals`. */
static void print_line(const char *what, int32_t value, int decimals) {
    char text[16], *start = text + sizeof text;
    *--start = '\0';
    *--start = '\n';
    uint32_t rest = value < 0 ? -(uint32_t)value : (uint32_t)value;
    for (int place = 1; rest || place <= decimals + 1; place++, rest /= 10) {
        *--start = (char)('0' + rest % 10);
        if (place == decimals)
            *--start = '.';
    }
    board_print(what);
    board_print(value < 0 ? ": -" : ": ");
    board_print(start);
}

void report(const char *what, int32_t value) {
    print_line(what, value, 0);
}

void report_real(const char *what, double value) {
    print_line(what, (int32_t)(value * 1e6 + (value < 0 ? -0.5 : 0.5)), 6);
}

static _Noreturn void fail(const char *subject, const char *problem) {
    const char *words[] = {"error: ", subject, " ", problem, "\n"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        board_print(words[i]);
    board_halt(1);
}

abot_status check(abot_status status) {
    if (status == ABOT_ERROR_MEMORY)
        report("bytes needed", (int32_t)error.expected);
    if (status < 0)
        fail(error.subject, error.problem);
    return status;
}

bool read_snapshot(const char *name) {
    snapshot_size = board_read(name, snapshot, sizeof snapshot);
    if (snapshot_size) {
        board_print("resuming from ");
        board_print(name);
        board_print("\n");
    }
    return snapshot_size != 0;
}

void write_snapshot(const char *name) {
    if (!board_write(name, snapshot, snapshot_size))
        fail(name, "could not be written");
}
