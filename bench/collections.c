/* Every benchmark, in the order of listings and of `all`. */
#include <string.h>

#include "bench/bench.h"

/* Names a descriptor defined in its own file, so that one line adds it. */
/* clang-format off */
#define SCHED(X) \
	X(sched_messaging) \
	X(sched_pipe) \
	X(sched_seccomp_notify)

#define SYSCALL(X) \
	X(syscall_basic) \
	X(syscall_getpgid) \
	X(syscall_fork) \
	X(syscall_execve)

#define MEM(X) \
	X(mem_memcpy) \
	X(mem_memset) \
	X(mem_mmap)

#define FUTEX(X) \
	X(futex_hash) \
	X(futex_wake) \
	X(futex_wake_parallel) \
	X(futex_requeue) \
	X(futex_lock_pi) \
	X(futex_latency) \
	X(futex_pingpong) \
	X(futex_waitv)

#define EPOLL(X) \
	X(epoll_wait) \
	X(epoll_ctl)

#define CACHE(X) \
	X(cache_c2c) \
	X(cache_latency) \
	X(cache_atomic)

/* clang-format on */

#define DECLARE(name) extern const struct benchmark bench_##name;
#define ADDRESS(name) &bench_##name,
#define MEMBERS(list) ((const struct benchmark *const[]){ list(ADDRESS) NULL })

SCHED(DECLARE)
SYSCALL(DECLARE)
MEM(DECLARE)
FUTEX(DECLARE)
EPOLL(DECLARE)
CACHE(DECLARE)

const struct collection collections[] = {
	{ .name = "sched",
	  .summary = "Context switches and message passing",
	  .benchmarks = MEMBERS(SCHED),
	  .ignores_words = true },
	{ .name = "syscall",
	  .summary = "System calls",
	  .benchmarks = MEMBERS(SYSCALL),
	  .ignores_words = true },
	{ .name = "mem",
	  .summary = "Copying, filling and mapping memory",
	  .benchmarks = MEMBERS(MEM),
	  .ignores_words = true },
	{ .name = "futex",
	  .summary = "Waking, requeueing and locking through futexes",
	  .benchmarks = MEMBERS(FUTEX) },
	{ .name = "epoll",
	  .summary = "Waiting on and changing epoll instances",
	  .benchmarks = MEMBERS(EPOLL) },
	{ .name = "cache",
	  .summary = "Sharing cache lines, and reaching each level",
	  .benchmarks = MEMBERS(CACHE) },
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
