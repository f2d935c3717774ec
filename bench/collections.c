/* Every benchmark and collection, in the order of listings and of `all`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

/* X(name) stands for bench_name, which is defined in a file of its own. */
/* clang-format off */
#define BENCHMARKS(X) \
	X(sched_messaging) \
	X(sched_pipe) \
	X(sched_seccomp_notify) \
	X(sched_requests) \
	X(sched_timer) \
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
	X(lock_mutex) \
	X(lock_rwlock) \
	X(lock_cond) \
	X(cache_c2c) \
	X(cache_latency) \
	X(cache_atomic) \
	X(scale_page_fault) \
	X(scale_mmap) \
	X(scale_context_switch) \
	X(scale_futex) \
	X(scale_open)
/* clang-format on */

static const struct collection built_in_collections[] = {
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
	{ .name = "lock",
	  .summary = "Mutexes, spinning locks and condition variables" },
	{ .name = "cache",
	  .summary = "Sharing cache lines, and reaching each level" },
	{ .name = "scale",
	  .summary =
		  "How the rate of system calls and faults grows with tasks" },
	{ 0 },
};

#define DECLARE(name) extern const struct benchmark bench_##name;
#define ADDRESS(name) &bench_##name,

BENCHMARKS(DECLARE)
static const struct benchmark *const built_in[] = { BENCHMARKS(ADDRESS) };

/* Adding a benchmark replaces these tables with longer copies. */
const struct collection *collections = built_in_collections;
static const struct benchmark *const *benchmarks = built_in;
static size_t nr_benchmarks = ARRAY_SIZE(built_in);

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
	for (size_t i = 0; i < nr_benchmarks; i++) {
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

/*
 * Compares first letters before calling strcmp(): it runs for each record read.
 */
static const struct benchmark *benchmark_named(const char *name)
{
	for (size_t i = 0; name && i < nr_benchmarks; i++)
		if (*benchmarks[i]->pk.name == *name &&
		    !strcmp(benchmarks[i]->pk.name, name))
			return benchmarks[i];
	return NULL;
}

/* A copy of @nr items, and zeros for @more. Frees @items unless @fixed. */
static void *lengthen(const void *items, const void *fixed, size_t nr,
		      size_t more, size_t size)
{
	void *longer = memcpy(xcalloc(nr + more, size), items, nr * size);

	if (items != fixed)
		free((void *)items);
	return longer;
}

static void add_collection(const char *name)
{
	struct collection *longer;
	size_t nr = 0;

	while (collections[nr].name)
		nr++;
	longer = lengthen(collections, built_in_collections, nr, 2,
			  sizeof(*collections));
	longer[nr].name = name;
	longer[nr].summary = "Added by this program";
	collections = longer;
}

int bench__add(const struct pk_benchmark *benchmark)
{
	const struct benchmark wrapped = { .pk = *benchmark };
	const struct benchmark **longer;
	const char *collection;

	if (benchmark__check(&wrapped))
		return -1;
	if (benchmark_named(benchmark->name))
		return fail("the benchmark '%s' needs a name that no other has",
			    benchmark->name);
	collection = intern_format("%.*s", (int)strcspn(benchmark->name, "/"),
				   benchmark->name);
	if (!collection__find(collection))
		add_collection(collection);
	longer = lengthen(benchmarks, built_in, nr_benchmarks, 1,
			  sizeof(const struct benchmark *));
	longer[nr_benchmarks++] = memcpy(xmalloc(sizeof(wrapped)), &wrapped,
					 sizeof(wrapped));
	benchmarks = longer;
	return 0;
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
	/* Indexed, since a long log asks this for every line. */
	static struct map with_units;
	static size_t nr_indexed;
	const struct pk_option *found;

	for (; nr_indexed < nr_benchmarks; nr_indexed++) {
		opt__for_each(opt, benchmarks[nr_indexed]->pk.options) {
			void **place = map__place(&with_units, opt->name,
						  strlen(opt->name));

			if (!*place && (opt->type == PK_TYPE_SIZE ||
					opt->type == PK_TYPE_DURATION))
				*place = (void *)opt;
		}
	}
	found = map__get(&with_units, name, strlen(name));
	if (!found)
		return UNIT_NONE;
	return found->type == PK_TYPE_SIZE ? UNIT_BYTES : UNIT_NANOSECONDS;
}

void bench__describe_params(const char *benchmark, struct fields *params)
{
	const struct benchmark *bench = benchmark_named(benchmark);
	const size_t nr = params->nr;

	/*
	 * This gives each param its unit, but also appends missing ones: drop
	 * those.
	 */
	if (bench)
		benchmark__complete_params(bench, params);
	params->nr = nr;
	fields__for_each(param, params)
		if (!isnan(value__number(param->value)) &&
		    !(bench && opt__find(bench->pk.options, param->name)))
			param->unit = unit_by_name(param->name);
}
