/* A list or mask of CPUs. Whatever is accepted must survive a round trip. */
#include <assert.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"
#include "util/sysroot.h"

static void check_round_trip(const struct cpuset *set)
{
	char *list = cpuset__format(set);
	struct cpuset again;
	const bool parsed = cpuset__parse(&again, list);

	assert(parsed && cpuset__equal(set, &again));
	free(list);
}

void fuzz(char *text, size_t length)
{
	struct sysroot root = { 0 };
	struct cpuset set;

	if (cpuset__parse(&set, text))
		check_round_trip(&set);
	if (length && sysroot__parse_mask(&root, text, &set))
		check_round_trip(&set);
}
