#include "common/program.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void fail(const char *format, ...) {
    fflush(stdout);
    show_progress("", 1, 1);
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(2); /* other threads may still be at work */
}

abot_status check(abot_status status, const abot_error *error) {
    char message[1024];
    if (status < 0)
        fail("%s", abot_error_format(error, message, sizeof message));
    return status;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void show_progress(const char *label, double done, double total) {
    enum {
        WIDTH = 30
    };
    if (!isatty(STDERR_FILENO))
        return;
    if (done >= total) {
        fputs("\r\033[K", stderr);
        return;
    }
    int filled = (int)(WIDTH * done / total);
    fprintf(stderr, "\r%s [%.*s%*s] %2d%%", label, filled, "##############################",
            WIDTH - filled, "", (int)(100 * done / total));
}
