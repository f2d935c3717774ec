/*
 * The work of one request. Each CPU has a spinlock, which makes preemption
 * costly: a thread that preempts the holder spins until the holder runs again.
 */
#include "bench/sched/dispatch.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "arch/work.h"
#include "harness/benchmark.h"
#include "util/number.h"

/*
 * Under a real-time policy pk_stopping() yields, which would hand the CPU to a
 * spinner. So only requests of more multiplications than this ask it.
 */
#define MULTIPLIES_PER_POLL (1 << 25)

struct cpu_lock {
	atomic_bool held;
} APART;

static uint64_t *matrices_of(const struct request *request,
			     const struct pk_worker *worker)
{
	return (uint64_t *)(request->matrices +
			    pk_worker_index(worker) * request->worker_bytes);
}

int request__setup(struct request *request, struct pk_trial *trial,
		   int nr_workers)
{
	const size_t bytes = request->footprint_kb * KIB;

	request->side = (size_t)sqrt((double)bytes / 3 / sizeof(uint64_t));
	request->worker_bytes = roundup(bytes, (size_t)getpagesize());
	request->matrices = pk_map(trial, request->worker_bytes * nr_workers);
	if (!request->matrices)
		return -1;
	request->locks = pk_map(trial, CPUSET_MAX * sizeof(*request->locks));
	return request->locks ? 0 : -1;
}

void request__fill(const struct request *request, struct pk_worker *worker)
{
	memset(matrices_of(request, worker), 1, request->worker_bytes);
}

/*
 * Takes the lock of the CPU that we are on, again if we moved meanwhile. NULL
 * after a failure, or if told to stop.
 */
static struct cpu_lock *lock_this_cpu(const struct request *request,
				      struct pk_worker *worker)
{
	do {
		const int cpu = sched_getcpu();
		struct cpu_lock *lock;

		if (cpu < 0 || cpu >= CPUSET_MAX) {
			pk_fail(pk_worker_trial(worker), cpu < 0 ? errno : 0,
				"cannot tell which CPU a worker is on");
			return NULL;
		}
		lock = &request->locks[cpu];
		if (lock->held || atomic_exchange(&lock->held, true))
			continue;
		if (sched_getcpu() == cpu)
			return lock;
		lock->held = false;
	} while (!pk_stopping(worker));
	return NULL;
}

static int multiply(const struct request *request, struct pk_worker *worker)
{
	const size_t side = request->side, cells = side * side;
	uint64_t *left = matrices_of(request, worker);
	size_t multiplies = 0;

	for (size_t row = 0; row < request->nr_products * side; row++) {
		const size_t at = row % side * side;

		multiply_row(left + 2 * cells + at, left + at, left + cells,
			     side);
		multiplies += cells;
		if (multiplies < MULTIPLIES_PER_POLL)
			continue;
		multiplies = 0;
		if (pk_progress(pk_worker_trial(worker)) || pk_stopping(worker))
			return -1;
	}
	return 0;
}

int request__serve(const struct request *request, struct pk_worker *worker)
{
	struct cpu_lock *lock;
	int error;

	if (request->sleep_us &&
	    pk_sleep_until(pk_worker_trial(worker),
			   pk_now() + request->sleep_us * NSEC_PER_USEC))
		return -1;
	if (request->unlocked)
		return multiply(request, worker);
	lock = lock_this_cpu(request, worker);
	if (!lock)
		return -1;
	error = multiply(request, worker);
	lock->held = false;
	return error;
}
