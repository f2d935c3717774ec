/* Dispatchers that wake workers to serve requests, and the times that takes. */
#ifndef PERFKIT_BENCH_SCHED_DISPATCH_H
#define PERFKIT_BENCH_SCHED_DISPATCH_H

#include <stdatomic.h>

#include <perfkit.h>

/* The work of one request: a sleep, and matrix products under a CPU's lock. */

struct request {
	/* Options, in schbench's units. */
	int64_t footprint_kb, nr_products, sleep_us;
	bool unlocked;

	size_t side; /* of each of a worker's three matrices */
	size_t worker_bytes;
	char *matrices;
	struct cpu_lock *locks; /* by the number of the CPU */
};

int request__setup(struct request *request, struct pk_trial *trial,
		   int nr_workers);
/* Each worker fills its own matrices, so that they lie on its node. */
void request__fill(const struct request *request, struct pk_worker *worker);
/* -1 if it failed, or the trial ended meanwhile. */
int request__serve(const struct request *request, struct pk_worker *worker);

enum {
	METRIC_REQUEST,
	METRIC_WAKEUP,
	METRIC_RATE
};

/* The state of the trial. Worker i belongs to dispatcher i % nr_dispatchers. */
struct dispatch {
	struct request request;
	int64_t nr_dispatchers;
	int64_t rate; /* 0 for as fast as requests finish */

	int nr_workers; /* in all */
	struct pk_pool *dispatchers, *workers;
	int64_t first_due;
};

/* The state of each worker and dispatcher. */
struct task {
	/*
	 * Set before it sleeps, and cleared by whoever wakes it and sets the
	 * stamp.
	 */
	atomic_uint idle;
	_Atomic int64_t stamp;
	/* Idle workers: a dispatcher has the first, and each has the next. */
	struct task *_Atomic list;
	/* With a rate: requests below this number have reached the worker. */
	_Atomic int64_t arrived;
};

int dispatch__setup(struct pk_trial *trial);

#endif
