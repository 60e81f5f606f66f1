/* What the tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <adaptbot/adaptbot.h>

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TEST(name) static void name(void **state __attribute__((unused)))

#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);         \
    }
#define T(name) cmocka_unit_test(name)

/* Tests run in an empty folder of their own. */
int enter_scratch_folder(void **state);
int remove_scratch_folder(void **state);

/* The error that the calls under test fill. */
extern abot_error error;

/* Fails the test, with the library's message, unless a call succeeds. */
#define assert_ok(call) check_status(call, ABOT_OK, NULL, __FILE__, __LINE__)
/* Fails unless a call gives this status, with a message that holds `words`. */
#define assert_refused(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
/* cmocka's own comparison is in single precision, and passes NaN. */
#define assert_near(a, b, tolerance) check_near(a, b, tolerance, __FILE__, __LINE__)
#define assert_same(a, b) check_near(a, b, 0, __FILE__, __LINE__)

void check_status(abot_status status, abot_status wanted, const char *words, const char *file,
                  int line);
void check_near(double a, double b, double tolerance, const char *file, int line);

/* Runs the next statement for each instruction set that this processor has. */
#define FOR_EACH_ISA(isa)                                                                          \
    for (abot_isa isa = ABOT_ISA_BASELINE; (isa) <= ABOT_ISA_AVX512; (isa)++)                      \
        if (abot_isa_supported(isa))

typedef struct bytes {
    unsigned char *data;
    size_t size;
} bytes;

void write_file(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);
bytes read_file(const char *path); /* with a NUL after the end */

/* The path of a file of other people's data. Skips the test if the folder is absent. */
const char *outside_file(const char *name);

bytes save_map(const abot_map *map);
bytes save_recovery(const abot_recovery *recovery);
bytes save_elites(const abot_elites *elites);
bytes save_rbn(const abot_rbn *rbn);
bytes save_coupling(const abot_coupling *coupling);

/* Frees both. */
void assert_same_bytes(bytes a, bytes b);

/* Gives an edited snapshot a valid checksum, worked out bit by bit. */
void reseal(bytes snapshot);

/* Two parameters a row, with everything uniform in [0, 1). */
abot_map *random_map(uint32_t rows, uint32_t descriptors, uint64_t seed);

/* One descriptor a row, and no parameters. */
abot_map *line_map(const double *positions, const double *scores, uint32_t count);

abot_rows rows_of(const abot_map *map);
abot_space space_of(const abot_map *map);

#endif
