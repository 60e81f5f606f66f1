#define _DARWIN_C_SOURCE /* or macOS hides all that is not POSIX */
#define _DEFAULT_SOURCE  /* and glibc likewise */

#include "base/machine.h"

#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

double abot_memory_bytes(void) {
    double most = (double)PTRDIFF_MAX;
#ifdef _SC_PHYS_PAGES
    double pages = (double)sysconf(_SC_PHYS_PAGES);
    if (pages > 0)
        most = fmin(most, pages * (double)sysconf(_SC_PAGESIZE));
#endif
    return most;
}

void abot_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge = 2 << 20, skipped = (huge - (uintptr_t)memory % huge) % huge;
    if (size >= skipped + huge)
        madvise((char *)memory + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

int abot_sync(int file) {
#ifdef __APPLE__
    /* Its fsync leaves the data in the drive's cache. Not every file system can do better. */
    if (fcntl(file, F_FULLFSYNC) == 0)
        return 0;
#endif
    return fsync(file);
}
