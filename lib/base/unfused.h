/*
 * Products that the compiler cannot fuse with a later sum, for kernels that must give the same bits
 * on every instruction set. Clang ignores the pragma for this under -ffp-contract=fast.
 */
#ifndef ABOT_BASE_UNFUSED_H
#define ABOT_BASE_UNFUSED_H

#include "base/vector.h"

#if defined(X86)
#define UNFUSED_PLACE "+v"
#elif defined(__aarch64__)
#define UNFUSED_PLACE "+w"
#else
#define UNFUSED_PLACE "+m"
#endif

VECTOR_INLINE vfloat vfloat_times(vfloat a, vfloat b) {
    vfloat product = a * b;
    __asm__("" : UNFUSED_PLACE(product));
    return product;
}

VECTOR_INLINE vdouble vdouble_times(vdouble a, vdouble b) {
    vdouble product = a * b;
    __asm__("" : UNFUSED_PLACE(product));
    return product;
}

#endif
