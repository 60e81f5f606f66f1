/* intptr_t semihost(uintptr_t operation, const void *arguments): asks the debugger for a service. */
    .syntax unified
    .thumb
    .text
    .global semihost
    .thumb_func
semihost:
    bkpt 0xab
    bx lr
