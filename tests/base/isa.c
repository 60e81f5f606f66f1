/* The choice of instruction set on processors that this machine is not. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

static const char *lacking = "";

#define __builtin_cpu_supports(feature) (strcmp(feature, lacking) != 0) /* NOLINT */
#include "../../lib/base/isa.c"                                         /* NOLINT */

static void a_kernel_needs_every_feature_that_it_was_compiled_for(void **state) {
    (void)state;
    /* A Xeon Phi has AVX-512F without DQ, BW or VL, and a hypervisor can hide any of them. */
    const struct {
        const char *lacking;
        abot_isa best;
    } processors[] = {
        {"", ABOT_ISA_AVX512},       {"avx512f", ABOT_ISA_AVX2},  {"avx512dq", ABOT_ISA_AVX2},
        {"avx512bw", ABOT_ISA_AVX2}, {"avx512vl", ABOT_ISA_AVX2}, {"avx2", ABOT_ISA_BASELINE},
        {"fma", ABOT_ISA_BASELINE},
    };
    for (size_t i = 0; i < sizeof processors / sizeof *processors; i++) {
        lacking = processors[i].lacking;
        abot_isa best = processors[i].best;
        assert_int_equal(abot_isa_best(), best);
        assert_int_equal(abot_isa_supported(ABOT_ISA_AVX512), best == ABOT_ISA_AVX512);
        assert_int_equal(abot_isa_supported(ABOT_ISA_AVX2), best != ABOT_ISA_BASELINE);
        assert_true(abot_isa_supported(ABOT_ISA_BASELINE));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_needs_every_feature_that_it_was_compiled_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
