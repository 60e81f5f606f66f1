/*
 * Start-up for a Cortex-M4. The console and the storage are those of the debugger or emulator,
 * reached by Arm's semihosting calls.
 */
#include "firmware/board.h"
#include "firmware/firmware.h"

#include <string.h>

enum {
    OPEN = 0x01,
    CLOSE = 0x02,
    PRINT = 0x04,
    WRITE = 0x05,
    READ = 0x06,
    EXIT = 0x20
};
enum {
    FOR_READING = 1,
    FOR_WRITING = 5,
    APPLICATION_ENDED = 0x20026
};

/* In semihosting.S. */
intptr_t semihost(uintptr_t operation, const void *arguments);

/* In the linker script. */
extern uint32_t stack_bottom[], stack_top[], data_in_flash[], data_start[], data_end[], bss_start[],
    bss_end[];
extern volatile uint32_t coprocessor_access;

int main(void);
_Noreturn void reset(void);

void board_print(const char *text) {
    semihost(PRINT, text);
}

/* Gives the bytes that were not transferred. */
static size_t transfer(uintptr_t operation, const char *name, const void *bytes, size_t size) {
    uintptr_t mode = operation == READ ? FOR_READING : FOR_WRITING;
    intptr_t file = semihost(OPEN, (uintptr_t[]){(uintptr_t)name, mode, strlen(name)});
    if (file < 0)
        return size;
    intptr_t left = semihost(operation, (uintptr_t[]){(uintptr_t)file, (uintptr_t)bytes, size});
    return semihost(CLOSE, &file) == 0 ? (size_t)left : size;
}

size_t board_read(const char *name, void *bytes, size_t capacity) {
    return capacity - transfer(READ, name, bytes, capacity);
}

int board_write(const char *name, const void *bytes, size_t size) {
    return transfer(WRITE, name, bytes, size) == 0;
}

void board_halt(int status) {
    for (;;)
        semihost(EXIT, (uintptr_t[]){APPLICATION_ENDED, (uintptr_t)status});
}

static size_t bytes_between(const void *start, const void *end) {
    return (uintptr_t)end - (uintptr_t)start;
}

void reset(void) {
    coprocessor_access |= 0xfU << 20; /* switches the FPU on */
    __asm__ volatile("dsb; isb" ::: "memory");
    memcpy(data_start, data_in_flash, bytes_between(data_start, data_end));
    memset(bss_start, 0, bytes_between(bss_start, bss_end));

    /* Paint the free stack, to see afterwards how deep the program went. */
    const uint32_t paint = 0xa5c3e187;
    volatile uint32_t *stack = stack_bottom;
    size_t untouched = 0, free_words = bytes_between(stack_bottom, stack_top) / 4 - 16;
    for (size_t i = 0; i < free_words; i++)
        stack[i] = paint;

    int status = main();

    while (stack[untouched] == paint)
        untouched++;
    report("stack bytes", (int32_t)bytes_between(stack_bottom + untouched, stack_top));
    board_halt(status);
}

static void fault(void) {
    board_print("error: the processor faulted\n");
    board_halt(1);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
