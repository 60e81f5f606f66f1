/* Result files, and the statistics that go in them. */
#ifndef EXAMPLES_RESULTS_H
#define EXAMPLES_RESULTS_H

#include <stdio.h>

/* Makes a folder, with its parents. Call it first, so that a bad one does not cost a long run. */
void make_results_folder(const char *folder);

/* Fails now if saving to `path` is bound to fail later. */
void check_can_write(const char *path);

/* Starts a CSV file. With no folder, what is written to it is thrown away. */
FILE *open_results(const char *folder, const char *name, const char *header);
FILE *open_summary(const char *folder);
void write_summary(FILE *summary, const char *condition, const char *metric, double value);
void close_results(FILE *file);

/* Interpolates between the sorted values. Sorts them in place. */
double quantile(double *values, size_t count, double share);

#endif
