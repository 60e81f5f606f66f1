/*
 * Choosing a kernel at run time. The build compiles each kernel source once for each instruction
 * set, with ABOT_KERNEL_ISA set to baseline, avx2 or avx512.
 */
#ifndef ABOT_BASE_ISA_H
#define ABOT_BASE_ISA_H

#include "base/error.h"

#define ABOT_PASTE(name, isa) name##_##isa
#define ABOT_JOIN(name, isa) ABOT_PASTE(name, isa)

/* In a kernel source: this compilation's version of `name`. */
#define ABOT_KERNEL(name) ABOT_JOIN(name, ABOT_KERNEL_ISA)

#define ABOT_DECLARE_KERNEL(type, name)                                                            \
    extern const type name##_baseline, name##_avx2, name##_avx512

/* The version of `name` for an instruction set that abot_check_isa() has passed. */
#if defined(__x86_64__)
#define ABOT_PICK_KERNEL(name, isa)                                                                \
    (abot_isa_resolve(isa) == ABOT_ISA_AVX512 ? &name##_avx512                                     \
     : abot_isa_resolve(isa) == ABOT_ISA_AVX2 ? &name##_avx2                                       \
                                              : &name##_baseline)
#else
#define ABOT_PICK_KERNEL(name, isa) ((void)(isa), &name##_baseline)
#endif

static inline abot_isa abot_isa_resolve(int32_t isa) {
    return isa == ABOT_ISA_AUTO ? abot_isa_best() : (abot_isa)isa;
}

static inline abot_status abot_check_isa(int32_t isa, abot_error *error) {
    ABOT_TRY(abot_check_choice("isa", isa, ABOT_ISA_AUTO, ABOT_ISA_AVX512, error));
    if (!abot_isa_supported((abot_isa)isa))
        return abot_fail(error, ABOT_ERROR_UNSUPPORTED, abot_isa_name((abot_isa)isa),
                         "is an instruction set that this processor lacks");
    return ABOT_OK;
}

#endif
