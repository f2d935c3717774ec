/* How long a woken thread waits to run. */
#include "bench/futex/waiters.h"
#include "ui/units.h"

enum {
	METRIC_LAST = METRIC_PREEMPTIONS + 1
};

static int latency_round(struct pk_trial *trial)
{
	const struct waiters *waiters = pk_state(trial);
	atomic_uint *word = waiters__begin_round(trial);
	int64_t start, last = 0;
	int missing;

	if (!word)
		return -1;
	start = pk_now();
	missing = waiters__wake(trial, word);
	if (missing < 0 || waiters__count_preemptions(trial) ||
	    waiters__end_round(trial, !missing) || waiters__collect(trial))
		return -1;

	for (int i = 0; i < waiters->nr; i++) {
		const int64_t latency =
			*waiter__result(pk_pool_worker(waiters->pool, i)) -
			start;

		if (latency < 0 || waiters->shared->disturbed) {
			pk_spoil(trial);
			return 0;
		}
		pk_sample(trial, METRIC_HEADLINE, (double)latency);
		last = MAX(last, latency);
	}
	pk_sample(trial, METRIC_LAST, (double)last);
	return 0;
}

static int latency_resolve(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);

	/*
	 * Leave a CPU for the waker: a waiter there would time its wait for
	 * that CPU.
	 */
	pk_default_threads(trial, MAX(pk_nr_cpus(trial) - 1, 1));
	if (!waiters->batch)
		waiters->batch = pk_threads(trial);
	waiters->timed = true;
	return waiters__resolve(trial);
}

static void latency_print(const struct printer *printer)
{
	const struct metric *last = record__metric(printer->record, "last");

	print_summary(printer,
		      "waking %" PRId64 " threads (at [%s] futex %s), %" PRId64
		      " at a time.",
		      printer__param(printer, "threads"), futex__scope(printer),
		      value__text(printer__detail(printer, "futex")),
		      printer__param(printer, "nwakes"));
	if (!printer->silent)
		fprintf(printer->out, "# the last waiter runs after %s\n",
			units__figure(last->value, last->unit).text);
	print_headline(printer, "Wake-up latency (p50)");
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	PK_THREADS(
		"waiters; 0 for the default, one for each CPU but the waker's"),
	OPT_WAITERS_BUT_THREADS,
	OPT_NWAKES(0, "waiters to wake with each call (default all)"),
	{ 0 },
};

static const struct pk_metric metrics[] = {
	PK_TIME("latency"),
	METRIC_WAKER_PREEMPTIONS,
	[METRIC_LAST] = PK_TIME("last"),
	{ 0 },
};

const struct benchmark bench_futex_latency = {
	.pk.name = "futex/latency",
	.pk.summary = "Time from the wake call until each waiter runs",
	.pk.example = "--idle 0,1ms",
	.pk.state_size = sizeof(struct waiters),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = latency_resolve,
	.pk.setup = waiters__setup,
	.pk.round = latency_round,
	.pk.finish = futex__finish,
	.print = latency_print,
	WAITERS_DESCRIPTOR,
};
