/* Monotonic time, in nanoseconds. */
#ifndef PERFKIT_UTIL_CLOCK_H
#define PERFKIT_UTIL_CLOCK_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#define NSEC_PER_USEC INT64_C(1000)
#define NSEC_PER_MSEC INT64_C(1000000)
#define NSEC_PER_SEC INT64_C(1000000000)
#define NSEC_PER_MIN (60 * NSEC_PER_SEC)
#define NSEC_PER_HOUR (60 * NSEC_PER_MIN)

/* Reading the clock can fail only as this did, so check once before timing. */
int clock__check(void);

static inline int64_t clock__of_timespec(struct timespec time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

/* Monotonic nanoseconds. */
static inline int64_t clock__now(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	return clock__of_timespec(now);
}

static inline struct timespec clock__timespec(int64_t ns)
{
	return (struct timespec){ .tv_sec = ns / NSEC_PER_SEC,
				  .tv_nsec = ns % NSEC_PER_SEC };
}

static inline int64_t clock__of_timeval(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * NSEC_PER_USEC;
}

/* In user mode and in the kernel together. */
static inline int64_t clock__cpu_time(const struct rusage *usage)
{
	return clock__of_timeval(usage->ru_utime) +
	       clock__of_timeval(usage->ru_stime);
}

#endif
