/* What each operating system does in its own way. Hosted. */
#ifndef ABOT_BASE_MACHINE_H
#define ABOT_BASE_MACHINE_H

#include <stddef.h>

/* The most that a process can hold: the physical memory, or else its address space. */
double abot_memory_bytes(void);

/* A hint for a large block that is read often, and has yet to be written. */
void abot_prefer_huge_pages(void *memory, size_t size);

/* As fsync, but on every system what was written then survives a power cut. */
int abot_sync(int file);

#endif
