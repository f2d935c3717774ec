/* CPU sets as bitmaps, their list form, and a thread's affinity. */
#include "util/cpuset.h"

#include <ctype.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "util/map.h"
#include "util/text.h"

#define NR_WORDS (CPUSET_MAX / CPUSET_WORD_BITS)

static unsigned long bit_of(int cpu)
{
	return 1UL << (cpu % CPUSET_WORD_BITS);
}

void cpuset__add(struct cpuset *set, int cpu)
{
	set->words[cpu / CPUSET_WORD_BITS] |= bit_of(cpu);
}

void cpuset__remove(struct cpuset *set, int cpu)
{
	set->words[cpu / CPUSET_WORD_BITS] &= ~bit_of(cpu);
}

bool cpuset__has(const struct cpuset *set, int cpu)
{
	return cpu >= 0 && cpu < CPUSET_MAX &&
	       (set->words[cpu / CPUSET_WORD_BITS] & bit_of(cpu));
}

int cpuset__count(const struct cpuset *set)
{
	int count = 0;

	for (int i = 0; i < NR_WORDS; i++)
		if (set->words[i])
			count += __builtin_popcountl(set->words[i]);
	return count;
}

int cpuset__next(const struct cpuset *set, int cpu)
{
	unsigned long wanted = ~(bit_of(cpu + 1) - 1);

	for (int i = (cpu + 1) / CPUSET_WORD_BITS; i < NR_WORDS; i++) {
		if (set->words[i] & wanted)
			return i * CPUSET_WORD_BITS +
			       __builtin_ctzl(set->words[i] & wanted);
		wanted = ~0UL;
	}
	return -1;
}

int cpuset__next_wrap(const struct cpuset *set, int cpu)
{
	const int next = cpuset__next(set, cpu);

	return next < 0 ? cpuset__first(set) : next;
}

void cpuset__or(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < NR_WORDS; i++)
		set->words[i] |= other->words[i];
}

void cpuset__and(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < NR_WORDS; i++)
		set->words[i] &= other->words[i];
}

void cpuset__and_not(struct cpuset *set, const struct cpuset *other)
{
	for (int i = 0; i < NR_WORDS; i++)
		set->words[i] &= ~other->words[i];
}

bool cpuset__equal(const struct cpuset *a, const struct cpuset *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* Reads a CPU number and moves past it; -1 if there is none in range. */
static int take_number(const char **text)
{
	unsigned long number;
	char *end;

	if (!isdigit((unsigned char)**text))
		return -1;
	number = strtoul(*text, &end, 10);
	*text = end;
	return number < CPUSET_MAX ? (int)number : -1;
}

static bool take_char(const char **text, char wanted)
{
	if (**text != wanted)
		return false;
	++*text;
	return true;
}

bool cpuset__parse(struct cpuset *set, const char *list)
{
	int named = 0;

	memset(set, 0, sizeof(*set));
	if (!*list)
		return true;
	do {
		const int first = take_number(&list);
		int last = first, step = 1;

		if (take_char(&list, '-')) {
			last = take_number(&list);
			if (take_char(&list, ':'))
				step = take_number(&list);
		}
		if (first < 0 || last < first || step < 1)
			return false;
		/*
		 * Bounds the work for a list that names the same CPUs again and
		 * again.
		 */
		named += (last - first) / step + 1;
		if (named > 4 * CPUSET_MAX)
			return false;
		for (int cpu = first; cpu <= last; cpu += step)
			cpuset__add(set, cpu);
	} while (take_char(&list, ','));
	return !*list;
}

char *cpuset__format(const struct cpuset *set)
{
	char *list = xstrdup("");

	cpuset__for_each(cpu, set) {
		const int first = cpu;

		while (cpuset__has(set, cpu + 1))
			cpu++;
		text__append(&list, "%s%d", *list ? "," : "", first);
		if (cpu > first)
			text__append(&list, "-%d", cpu);
	}
	return list;
}

const char *cpuset__list(const struct cpuset *set)
{
	return intern_take(cpuset__format(set));
}

const char *cpuset__name(const struct cpuset *set)
{
	return intern_format("CPU%s %s", plural(cpuset__count(set)),
			     cpuset__list(set));
}

int cpuset__get_affinity(struct cpuset *set)
{
	return sched_getaffinity(0, sizeof(*set), (cpu_set_t *)set);
}

int cpuset__set_affinity(const struct cpuset *set)
{
	return sched_setaffinity(0, sizeof(*set), (const cpu_set_t *)set);
}

int cpuset__pin(int cpu)
{
	struct cpuset set = { 0 };

	cpuset__add(&set, cpu);
	return cpuset__set_affinity(&set);
}
