/* Work for benchmarks to time, written in each architecture's instructions. */
#ifndef PERFKIT_ARCH_WORK_H
#define PERFKIT_ARCH_WORK_H

#include <stddef.h>
#include <stdint.h>

/*
 * The reference loop: fixed work in user space, whose time shows how fast a CPU
 * runs just now. It touches no memory, and on x86-64 and arm64 has the same
 * instructions in every build. Changing it would make saved times useless.
 */

/* Nanoseconds of one pass, some 10 us. Threads may call it at once. */
int64_t reference__time(void);

/*
 * The delay loop: work that stands for a program's own, counted in iterations.
 * On x86-64 and arm64 it has the same instructions in every build, so two
 * processes that run the same number of iterations do the same work.
 */

/* Iterations in a microsecond. If it is set, nothing is timed to find them. */
#define CALIBRATION_VARIABLE "PERFKIT_CALIBRATION"

/* That number, the same in later calls and children. -1 after an error line. */
int64_t delay__calibration(void);

/*
 * Runs one or more @iterations. The first waits for @value, and the result for
 * the last, so that a caller can keep the CPU from overlapping two delays.
 */
uint32_t delay__run(uint64_t iterations, uint32_t value);

/*
 * The naive product of square matrices, as fixed work. On x86-64 and arm64 it
 * has the same instructions in every build, so no compiler can speed it up.
 */

/* @product = @row times @matrix, whose @side is at least 1. Sums wrap. */
void multiply_row(uint64_t *product, const uint64_t *row,
		  const uint64_t *matrix, size_t side);

/* This architecture's ways to copy and to fill memory, under perf's names. */

typedef void *copy_function(void *to, const void *from, size_t size);
typedef void *fill_function(void *to, int value, size_t size);

/* All in the same order, the C library's first. The names end with NULL. */
extern const char *const copy_names[], *const fill_names[];
extern const char *const copy_help[], *const fill_help[];
extern copy_function *const copy_functions[];
extern fill_function *const fill_functions[];

#endif
