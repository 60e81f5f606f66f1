/*
 * Normal numbers in bulk. Each key names an endless sequence, any stretch of which can be drawn
 * alone, with the same bits on every instruction set. They have single precision, and end at 6.6
 * standard deviations: fit for mutations, not for studying rare events.
 */
#ifndef ABOT_BASE_NORMALS_H
#define ABOT_BASE_NORMALS_H

#include "base/isa.h"

enum {
    ABOT_NORMALS_BLOCK = 32, /* made together, whatever the width of a vector */
    ABOT_NORMALS_MOST = 1024 /* in one draw */
};

typedef struct abot_normals {
    _Alignas(64) float numbers[ABOT_NORMALS_MOST + ABOT_NORMALS_BLOCK];
} abot_normals;

typedef struct abot_normals_kernel {
    /* Gives `count` numbers from place `first` on, which lie somewhere in `room`. */
    const float *(*draw)(uint64_t key, uint64_t first, size_t count, abot_normals *room);
} abot_normals_kernel;

ABOT_DECLARE_KERNEL(abot_normals_kernel, abot_normals_kernel);

#endif
