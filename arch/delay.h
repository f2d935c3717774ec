/*
 * The delay loop: work that stands for a program's own, counted in steps. On
 * x86-64 and arm64 it has the same instructions in every build, so two
 * processes that run the same number of steps do the same work.
 */
#ifndef PERFKIT_ARCH_DELAY_H
#define PERFKIT_ARCH_DELAY_H

#include <stdint.h>

/* Steps in a microsecond. If it is set, nothing is timed to find them. */
#define CALIBRATION_VARIABLE "PERFKIT_CALIBRATION"

/*
 * Steps in a microsecond, the same in every call and in later children. -1
 * after an error line.
 */
int64_t delay__calibration(void);

/*
 * Runs one or more @steps. The first waits for @value, and the result for the
 * last, so that a caller can keep the CPU from overlapping two delays.
 */
uint32_t delay__run(uint64_t steps, uint32_t value);

#endif
