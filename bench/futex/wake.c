/* Wake threads that are blocked on one futex, and time the waker. */
#include "bench/futex/waiters.h"

static int wake_setup(struct trial *trial)
{
	((struct waiters *)trial)->unwinding = true;
	return waiters__setup(trial);
}

static int wake_round(struct trial *trial)
{
	return waiters__time_wake((struct waiters *)trial, 0);
}

static void wake_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");
	const struct phrase woke = phrase("Wokeup %" PRId64 " of %" PRId64
					  " threads",
					  threads, threads);

	print_summary(printer,
		      "blocking on %" PRId64
		      " threads (at [%s] futex %s), waking up %" PRId64
		      " at a time.",
		      threads, futex__scope(printer),
		      json__text(printer->detail, "futex"),
		      printer__param(printer, "nwakes"));
	print_runs(printer, woke.text, woke.text);
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_WAITERS,
	OPT_NWAKES(1, "waiters to wake with each call"),
	OPT_FUTEX2,
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("wake"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_wake = {
	.name = "futex/wake",
	.summary = "Time to wake threads blocked on one futex",
	.example = "-t 64",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct waiters),
	.options = options,
	.metrics = metrics,
	.resolve = waiters__resolve,
	.setup = wake_setup,
	.round = wake_round,
	.finish = waiters__finish,
	.print = wake_print,
};
