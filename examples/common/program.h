/* What every example needs: stopping with a message, the time, and a line of progress. */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include <adaptbot/base.h>

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints one line and exits with status 2. */
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* Fails if a library call did. */
abot_status check(abot_status status, const abot_error *error);

/* Zeroed memory, or failure. */
void *allocate(size_t count, size_t size);

double seconds_now(void);

/* Redraws one line if stderr is a terminal, and clears it when `done` reaches `total`. */
void show_progress(const char *label, double done, double total);

#endif
