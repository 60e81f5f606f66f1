/* A snapshot of any kind, given a valid checksum, is refused or gives a handle that is fit to use.
 */
#include "fuzz/target.h"

#include "support/subjects.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const subject *kind = subject_of_snapshot(data, size);
    if (!kind)
        return 0;
    abot_random_init(&conditions.random, 1, 0);
    specimen empty = empty_specimen(kind);
    try_forgery(&empty, data, size);
    free_specimen(&empty);
    return 0;
}
