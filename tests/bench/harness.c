#include "harness.h"

#include "common/flags.h"
#include "common/program.h"

#include <stdio.h>
#include <unistd.h>

int32_t isa;

void write_numbers(const char *path, const double *numbers, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(numbers, sizeof *numbers, count, file) != count || fclose(file) != 0)
        fail("cannot write %s", path);
}

void read_numbers(const char *path, double *numbers, size_t count) {
    FILE *file = fopen(path, "rb");
    if (!file || fread(numbers, sizeof *numbers, count, file) != count)
        fail("cannot read %s", path);
    fclose(file);
}

int run_benchmark(int argc, char **argv, const char *const *names, double (*const *cases)(void)) {
    static const char *const isas[] = {"auto", "baseline", "avx2", "avx512", NULL};
    if (argc != 4) {
        /* With no case, list the instruction sets that this processor has, the best last. */
        for (abot_isa each = ABOT_ISA_BASELINE; each <= abot_isa_best(); each++)
            puts(abot_isa_name(each));
        return 0;
    }
    isa = parse_choice("the instruction set", argv[2], isas);
    if (chdir(argv[3]) != 0)
        fail("cannot enter %s", argv[3]);
    printf("%.6e\n", cases[parse_choice("the case", argv[1], names)]());
    return 0;
}
