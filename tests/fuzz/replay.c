/* Gives a fuzz target each file of its folder in cases/: its first inputs, and its findings. */
#include "fuzz/target.h"

#include <glob.h>

TEST(every_kept_input_passes) {
    glob_t cases;
    assert_int_equal(glob(KEPT_INPUTS "/*", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        print_message("%s\n", cases.gl_pathv[i]);
        bytes input = read_file(cases.gl_pathv[i]);
        LLVMFuzzerTestOneInput(input.data, input.size);
        free(input.data);
    }
    globfree(&cases);
}

RUN_TESTS(T(every_kept_input_passes))
