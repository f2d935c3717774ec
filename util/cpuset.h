/* Sets of CPU numbers, as plain values: zero is empty, assignment copies. */
#ifndef PERFKIT_UTIL_CPUSET_H
#define PERFKIT_UTIL_CPUSET_H

#include <limits.h>

#include "util/base.h"

/* Twice the most that Linux can be built for. */
#define CPUSET_MAX 16384
#define CPUSET_WORD_BITS ((int)sizeof(unsigned long) * CHAR_BIT)

struct cpuset {
	unsigned long words[CPUSET_MAX / CPUSET_WORD_BITS];
};

#define cpuset__for_each(cpu, set)                        \
	for (int cpu = cpuset__next(set, -1); (cpu) >= 0; \
	     (cpu) = cpuset__next(set, cpu))

/* @cpu must lie in 0..CPUSET_MAX - 1. */
void cpuset__add(struct cpuset *set, int cpu);
void cpuset__remove(struct cpuset *set, int cpu);

bool cpuset__has(const struct cpuset *set, int cpu);
int cpuset__count(const struct cpuset *set);
/* The lowest member above @cpu, or -1. */
int cpuset__next(const struct cpuset *set, int cpu);
/* The next member in rotation; the set must not be empty. */
int cpuset__next_wrap(const struct cpuset *set, int cpu);

static inline int cpuset__first(const struct cpuset *set)
{
	return cpuset__next(set, -1);
}

static inline bool cpuset__empty(const struct cpuset *set)
{
	return cpuset__first(set) < 0;
}

void cpuset__or(struct cpuset *set, const struct cpuset *other);
void cpuset__and(struct cpuset *set, const struct cpuset *other);
void cpuset__and_not(struct cpuset *set, const struct cpuset *other);
bool cpuset__equal(const struct cpuset *a, const struct cpuset *b);

/* The kernel's list form, "0-3,8" or "0-7:2". Silent; "" is the empty set. */
bool cpuset__parse(struct cpuset *set, const char *list);
/* That form, allocated. */
char *cpuset__format(const struct cpuset *set);
/* The same interned, and with "CPU " or "CPUs " before it. */
const char *cpuset__list(const struct cpuset *set);
const char *cpuset__name(const struct cpuset *set);

/* The calling thread's affinity. Silent: -1 with errno. */
int cpuset__get_affinity(struct cpuset *set);
int cpuset__set_affinity(const struct cpuset *set);
int cpuset__pin(int cpu);

#endif
