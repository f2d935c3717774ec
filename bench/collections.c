/* Every benchmark and collection, in the order of listings and of `all`. */
#include <math.h>
#include <string.h>

#include "bench/bench.h"

/* X(name) stands for bench_name, which is defined in a file of its own. */
/* clang-format off */
#define BENCHMARKS(X) \
	X(sched_messaging) \
	X(sched_pipe) \
	X(sched_seccomp_notify) \
	X(syscall_basic) \
	X(syscall_getpgid) \
	X(syscall_fork) \
	X(syscall_execve) \
	X(mem_memcpy) \
	X(mem_memset) \
	X(mem_mmap) \
	X(futex_hash) \
	X(futex_wake) \
	X(futex_wake_parallel) \
	X(futex_requeue) \
	X(futex_lock_pi) \
	X(futex_latency) \
	X(futex_pingpong) \
	X(futex_waitv) \
	X(epoll_wait) \
	X(epoll_ctl) \
	X(cache_c2c) \
	X(cache_latency) \
	X(cache_atomic)
/* clang-format on */

const struct collection collections[] = {
	{ .name = "sched",
	  .summary = "Context switches and message passing",
	  .ignores_words = true },
	{ .name = "syscall", .summary = "System calls", .ignores_words = true },
	{ .name = "mem",
	  .summary = "Copying, filling and mapping memory",
	  .ignores_words = true },
	{ .name = "futex",
	  .summary = "Waking, requeueing and locking through futexes" },
	{ .name = "epoll",
	  .summary = "Waiting on and changing epoll instances" },
	{ .name = "cache",
	  .summary = "Sharing cache lines, and reaching each level" },
	{ 0 },
};

#define DECLARE(name) extern const struct benchmark bench_##name;
#define ADDRESS(name) &bench_##name,

BENCHMARKS(DECLARE)
static const struct benchmark *const benchmarks[] = { BENCHMARKS(ADDRESS) };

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
	return strchr(bench->pk.name, '/') + 1;
}

static bool holds(const struct collection *collection,
		  const struct benchmark *bench)
{
	return !collection ||
	       (text__starts_with(bench->pk.name, collection->name) &&
		bench->pk.name[strlen(collection->name)] == '/');
}

const struct benchmark *collection__next(const struct collection *collection,
					 const struct benchmark *previous)
{
	for (size_t i = 0; i < ARRAY_SIZE(benchmarks); i++) {
		if (!previous && holds(collection, benchmarks[i]))
			return benchmarks[i];
		if (benchmarks[i] == previous)
			previous = NULL;
	}
	return NULL;
}

const struct benchmark *collection__benchmark(
	const struct collection *collection, const char *name)
{
	collection__for_each(bench, collection)
		if (!strcmp(benchmark__short_name(bench), name))
			return bench;
	return NULL;
}

static const struct benchmark *benchmark_named(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(benchmarks); i++)
		if (!strcmp(benchmarks[i]->pk.name, name))
			return benchmarks[i];
	return NULL;
}

void bench__complete_params(const char *benchmark, struct fields *params)
{
	const struct benchmark *bench = benchmark_named(benchmark);

	if (bench)
		benchmark__complete_params(bench, params);
}

/* The unit of any built-in option of that name. */
static enum field_unit unit_by_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(benchmarks); i++) {
		const struct pk_option *opt =
			opt__find(benchmarks[i]->pk.options, name);

		if (opt && opt->type == PK_TYPE_SIZE)
			return UNIT_BYTES;
		if (opt && opt->type == PK_TYPE_DURATION)
			return UNIT_NANOSECONDS;
	}
	return UNIT_NONE;
}

void bench__describe_params(const char *benchmark, struct fields *params)
{
	const struct benchmark *bench = benchmark_named(benchmark);
	const size_t nr = params->nr;

	/* Completing describes them too. What it adds is not wanted here. */
	if (bench)
		benchmark__complete_params(bench, params);
	params->nr = nr;
	fields__for_each(param, params)
		if (!isnan(value__number(param->value)) &&
		    !(bench && opt__find(bench->pk.options, param->name)))
			param->unit = unit_by_name(param->name);
}
