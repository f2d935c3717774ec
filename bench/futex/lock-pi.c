/*
 * Take a priority-inheritance lock in the kernel, hold it briefly, release it.
 */
#include "bench/futex/futex.h"

struct lock {
	atomic_uint word;
} APART;

struct lock_pi {
	struct futex_trial futex;
	bool multi;
	struct lock *locks;
};

static int lock_pi_work(struct worker *worker)
{
	const struct lock_pi *state = (struct lock_pi *)worker->trial;
	atomic_uint *word =
		&state->locks[state->multi ? worker->index : 0].word;
	const bool shared = state->futex.shared;
	int error = 0;

	if (futex__call(word, FUTEX_LOCK_PI, shared, 0, 0, NULL, 0))
		return worker__retry(worker, "futex_lock_pi");
	if (usleep(1))
		error = worker__retry(worker, "nanosleep");
	if (futex__call(word, FUTEX_UNLOCK_PI, shared, 0, 0, NULL, 0))
		return worker__fail(worker, errno, "futex_unlock_pi");
	worker__count(worker, 1);
	return error;
}

static int lock_pi_setup(struct trial *trial)
{
	struct lock_pi *state = (struct lock_pi *)trial;

	if (futex__setup(trial))
		return -1;
	state->locks = trial__map(trial,
				  (state->multi ? trial->config.threads : 1) *
					  sizeof(*state->locks));
	if (!state->locks)
		return -1;
	detail__set_arrays(trial, state->locks, 1,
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
			printer__thread_rate(printer, i));
	print_average_rate(printer);
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_THREADS("threads; 0 for the default, one for each CPU"),
	OPT_RUNTIME("how long to run (default 1; 10 with --classic)"),
	{ OPT_FLAG('M', "multi", struct lock_pi, multi), .perf = true,
	  .param = true, .help = "give each thread a lock of its own" },
	OPT_FUTEX_COMMON,
	{ 0 },
};

const struct benchmark bench_futex_lock_pi = {
	.name = "futex/lock-pi",
	.summary = "Rate of priority-inheritance locking",
	.example = "-t 4 --time 200ms",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct lock_pi),
	.options = options,
	.classic_time = 10 * NSEC_PER_SEC,
	.resolve = futex__resolve,
	.setup = lock_pi_setup,
	.work = lock_pi_work,
	.finish = futex__finish,
	.print = lock_pi_print,
};
