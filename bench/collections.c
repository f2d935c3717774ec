/* Every benchmark, in the order of listings and of `all`. */
#include <string.h>

#include "bench/bench.h"

/* Names a descriptor defined in its own file, so that one line adds it. */
#define FUTEX(X)               \
	X(futex_hash)          \
	X(futex_wake)          \
	X(futex_wake_parallel) \
	X(futex_requeue)       \
	X(futex_lock_pi)       \
	X(futex_latency)       \
	X(futex_pingpong)      \
	X(futex_waitv)

#define DECLARE(name) extern const struct benchmark bench_##name;
#define ADDRESS(name) &bench_##name,
#define MEMBERS(list) ((const struct benchmark *const[]){ list(ADDRESS) NULL })

FUTEX(DECLARE)

const struct collection collections[] = {
	{ .name = "futex",
	  .summary = "Waking, requeueing and locking through futexes",
	  .benchmarks = MEMBERS(FUTEX) },
	{ 0 },
};

const struct collection *collection__find(const char *name)
{
	for (const struct collection *collection = collections;
	     collection->name; collection++)
		if (!strcmp(collection->name, name))
			return collection;
	return NULL;
}

const char *benchmark__short_name(const struct benchmark *bench)
{
	return strchr(bench->name, '/') + 1;
}

const struct benchmark *collection__benchmark(
	const struct collection *collection, const char *name)
{
	for (const struct benchmark *const *bench = collection->benchmarks;
	     *bench; bench++)
		if (!strcmp(benchmark__short_name(*bench), name))
			return *bench;
	return NULL;
}
