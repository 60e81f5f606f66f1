/* Reading a text file of numbers in rows of equal length. Hosted. */
#ifndef ABOT_MAP_TABLE_H
#define ABOT_MAP_TABLE_H

#include <adaptbot/base.h>

#include <stdio.h>

/* Takes one row. The reader adds the line to any error. */
typedef abot_status (*abot_row_fn)(void *context, const double *numbers, size_t count,
                                   abot_error *error);

/* Calls `take_row` for each of at least one row. The thread must be in the "C" locale. */
abot_status abot_table_read(FILE *file, abot_row_fn take_row, void *context, abot_error *error);

#endif
