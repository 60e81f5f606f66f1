/* What each operating system does in its own way. Hosted. */
#ifndef ABOT_BASE_MACHINE_H
#define ABOT_BASE_MACHINE_H

/* The most that a process can hold: the physical memory, or else its address space. */
double abot_memory_bytes(void);

/* As fsync, but on every system what was written then survives a power cut. */
int abot_sync(int file);

#endif
