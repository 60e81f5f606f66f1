/* All that the firmware needs from its hardware. To port it, write these for your board. */
#ifndef FIRMWARE_BOARD_H
#define FIRMWARE_BOARD_H

#include <stddef.h>

/* Sends text to the console. */
void board_print(const char *text);

/* Reads a record from lasting storage. Gives its size, or 0 if there is none. */
size_t board_read(const char *name, void *bytes, size_t capacity);

/* Replaces a record. Gives 0 if that failed. */
int board_write(const char *name, const void *bytes, size_t size);

_Noreturn void board_halt(int status);

#endif
