/* The work of one request: a sleep, and matrix products under a CPU's lock. */
#ifndef PERFKIT_BENCH_SCHED_REQUEST_H
#define PERFKIT_BENCH_SCHED_REQUEST_H

#include <perfkit.h>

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

#endif
