/* Wake threads that are blocked on one futex, and time the waker. */
#include "bench/futex/waiters.h"

static int wake_setup(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);

	waiters->unwinding = true;
	return waiters__setup(trial);
}

static int wake_round(struct pk_trial *trial)
{
	return waiters__time_wake(trial, 0);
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
		      value__text(printer__detail(printer, "futex")),
		      printer__param(printer, "nwakes"));
	print_runs(printer, woke.text, NULL);
	print_milliseconds(printer, woke.text, printer__error(printer));
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	OPT_WAITERS,
	OPT_NWAKES(1, "waiters to wake with each call"),
	OPT_FUTEX2,
	{ 0 },
};

static const struct pk_metric metrics[] = {
	PK_TIME("wake"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_wake = {
	.pk.name = "futex/wake",
	.pk.summary = "Time to wake threads blocked on one futex",
	.pk.example = "-t 64",
	.pk.state_size = sizeof(struct waiters),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = waiters__resolve,
	.pk.setup = wake_setup,
	.pk.round = wake_round,
	.pk.finish = futex__finish,
	.in_perf = true,
	.follow_reference = (const char *const[]){ "wake", NULL },
	.print = wake_print,
	WAITERS_DESCRIPTOR,
};
