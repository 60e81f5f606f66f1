/*
 * The C side of a benchmark. harness.py runs it with a case, an instruction set and a folder for
 * exchanging arrays of doubles. It prints the seconds that one unit of work took, and leaves what
 * the work gave in the file "answer".
 */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <adaptbot/base.h>

/* The instruction set that was asked for. */
extern int32_t isa;

void write_numbers(const char *path, const double *numbers, size_t count);
void read_numbers(const char *path, double *numbers, size_t count);

/* The body of main(). `names` ends in NULL, and each of `cases` returns its seconds. */
int run_benchmark(int argc, char **argv, const char *const *names, double (*const *cases)(void));

#endif
