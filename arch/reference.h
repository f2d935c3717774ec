/*
 * The reference loop: fixed work in user space, whose time shows how fast a CPU
 * runs just now. It touches no memory, and on x86-64 and arm64 has the same
 * instructions in every build. Changing it would make saved times useless.
 */
#ifndef PERFKIT_ARCH_REFERENCE_H
#define PERFKIT_ARCH_REFERENCE_H

#include <stdint.h>

/* Nanoseconds of one pass, some 10 us. Threads may call it at once. */
int64_t reference__time(void);

#endif
