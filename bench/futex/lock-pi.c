/* Take a priority-inheritance lock in the kernel, sleep, and release it. */
#include "bench/futex/futex.h"

struct lock {
	atomic_uint word;
} APART;

struct lock_pi {
	struct futex_options futex;
	bool multi;
	struct lock *locks;
};

static int lock_pi_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct lock_pi *state = pk_state(trial);
	atomic_uint *word =
		&state->locks[state->multi ? pk_worker_index(worker) : 0].word;
	const bool shared = state->futex.shared;
	int error = 0;

	if (futex__call(word, FUTEX_LOCK_PI, shared, 0, 0, NULL, 0))
		return pk_retry(trial, "futex_lock_pi");
	if (usleep(1))
		error = pk_retry(trial, "nanosleep");
	if (futex__call(word, FUTEX_UNLOCK_PI, shared, 0, 0, NULL, 0))
		return pk_fail(trial, errno,
			       "futex_unlock_pi failed in a worker");
	pk_count(worker, 1);
	return error;
}

static int lock_pi_setup(struct pk_trial *trial)
{
	struct lock_pi *state = pk_state(trial);

	if (futex__setup(trial))
		return -1;
	state->locks = pk_map(trial, (state->multi ? pk_threads(trial) : 1) *
					     sizeof(*state->locks));
	if (!state->locks)
		return -1;
	detail_thread_arrays(trial, state->locks, 1,
			     state->multi ? sizeof(*state->locks) : 0);
	return 0;
}

static void lock_pi_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");

	print_summary(printer,
		      "%" PRId64
		      " threads doing pi lock/unlock pairing for %" PRId64
		      " secs.",
		      threads, printer__planned_seconds(printer));
	for (int i = 0; !printer->silent && i < threads; i++)
		fprintf(printer->out,
			"[thread %3d] futex: %s [ %.0f ops/sec ]\n", i,
			printer__thread_array(printer, i),
			printer->headline->threads.items[i]);
	print_average_rate(printer);
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	PK_THREADS("threads; 0 for the default, one for each CPU"),
	OPT_RUNTIME("how long to run (default 1; 10 with --classic)"),
	{ PK_FLAG('M', "multi", struct lock_pi, multi), .abbreviable = true,
	  .param = true, .help = "give each thread a lock of its own" },
	OPT_FUTEX_COMMON,
	{ 0 },
};

const struct benchmark bench_futex_lock_pi = {
	.pk.name = "futex/lock-pi",
	.pk.summary = "Rate of priority-inheritance locking",
	.pk.example = "-t 4 --time 200ms",
	.pk.state_size = sizeof(struct lock_pi),
	.pk.options = options,
	.pk.resolve = futex__resolve,
	.pk.setup = lock_pi_setup,
	.pk.work = lock_pi_work,
	.pk.finish = futex__finish,
	.in_perf = true,
	.rate_per_thread = true,
	.classic_time = 10 * NSEC_PER_SEC,
	.print = lock_pi_print,
	.uncountable = "it measures contention between CPUs",
};
