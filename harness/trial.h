/* One measurement in one process: what a benchmark's hooks work with. */
#ifndef PERFKIT_BENCH_TRIAL_H
#define PERFKIT_BENCH_TRIAL_H

#include <errno.h>

#include "bench/bench.h"
#include "harness/config.h"
#include "harness/pool.h"
#include "ui/term/progress.h"

struct sample {
	int metric;
	double value;
};

struct mapping {
	void *start;
	size_t size;
};

struct trial {
	struct bench_config config;
	const struct benchmark *bench;
	struct cpuset cpus; /* those it may use */
	const struct opt_line *line; /* as typed; may be NULL */

	/* Parts of the record that hooks may add to. */
	json_t *detail, *metrics;

	/* For work: the workers, which the harness starts after setup. */
	struct pool workers;

	/* For loops. Setting @bytes makes the headline a bandwidth. */
	int64_t bytes;
	/* What the last call took, if only part of it counts. */
	int64_t own_time;
	/* A cycle counter to read beside the clock, or -1. */
	int cycles_fd;

	/* The rest is the harness's own. */
	json_t *warnings;
	char *unsupported;
	struct sample *samples;
	size_t nr_samples;
	int64_t rounds, dropped;
	int64_t started, ended; /* without set-up and warm-up */
	int spoiled_in_a_row;
	struct progress progress;

	struct pool **pools;
	struct mapping *mappings;
	int *fds;
	size_t nr_pools, nr_mappings, nr_fds;
	struct worker_news *news;
	bool failed, pinned;

	uint64_t steps, last_activity;
	unsigned int last_tick, idle_ticks;
};

/* A trial with its benchmark's default options. Free it with free(). */
struct trial *trial__new(const struct benchmark *bench,
			 const struct cpuset *cpus);
/* Once the options are set: fills in what they leave open. -1 is bad usage. */
int trial__resolve(struct trial *trial);

/* Reports a figure of this round, for the benchmark's metrics[@metric]. */
void trial__sample(struct trial *trial, int metric, double value);
void trial__warn(struct trial *trial, const char *code, const char *format, ...)
	PRINTF_LIKE(3);
/* This machine cannot run it, for this reason. Returns -1. */
int trial__unsupported(struct trial *trial, const char *format, ...)
	PRINTF_LIKE(2);
/* An address, as the record's detail holds one. */
json_t *json__address(const volatile void *address);
/* Notes where each thread's @nr items lie, which perf's text shows. */
void detail__set_arrays(struct trial *trial, const void *items, int64_t nr,
			size_t size);

/*
 * The way out of every wait: -1 once we were interrupted, a worker failed or
 * died, or nothing has moved for a long time. Blocking calls fail with EINTR a
 * few times a second so that this gets asked.
 */
int trial__check(struct trial *trial);
/* The same, from within a long step that is getting on. */
int trial__advance(struct trial *trial);
/* After a failed call: 0 if it is worth calling again, else -1. */
int trial__retry(struct trial *trial, const char *call);
int trial__sleep_until(struct trial *trial, int64_t deadline);
/* Pins the calling thread, unless --pin none was given. */
int trial__pin(struct trial *trial, int cpu);

/* The harness releases what these give, after the workers have stopped. */

/* Zeroed pages, shared if --processes was given. NULL after an error. */
void *trial__map(struct trial *trial, size_t size);
/* The same with mmap()'s flags. */
void *trial__map_as(struct trial *trial, size_t size, int flags);
/* Refuses a size that would bring the OOM killer rather than an error. */
int trial__check_memory(size_t size);
/* Takes the result of @call, which opens a descriptor. Returns it, or -1. */
int trial__own_fd(struct trial *trial, int fd, const char *call);
/* Raises the soft limit, if need be, to allow @count more descriptors. */
int trial__reserve_fds(int64_t count);
void trial__release(struct trial *trial);

#endif
