/* The board as a program on your computer, whose storage is the current folder. */
#include "firmware/board.h"

#include <stdio.h>
#include <stdlib.h>

void board_print(const char *text) {
    fputs(text, stdout);
}

size_t board_read(const char *name, void *bytes, size_t capacity) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

int board_write(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    if (!file)
        return 0;
    size_t written = fwrite(bytes, 1, size, file);
    return fclose(file) == 0 && written == size;
}

void board_halt(int status) {
    exit(status);
}
