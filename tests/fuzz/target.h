/* What a fuzz target defines. It writes its files in the current folder, and fails as tests do. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
