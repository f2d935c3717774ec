/* How long a woken thread waits to run. */
#include "bench/futex/waiters.h"
#include "ui/units.h"

enum {
	METRIC_LAST = METRIC_PREEMPTIONS + 1
};

static int latency_round(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;
	atomic_uint *word = waiters__begin_round(waiters);
	int64_t start, last = 0;
	int outcome;

	if (!word)
		return -1;
	start = clock__now();
	outcome = waiters__wake(waiters, word);
	if (outcome < 0 || waiters__count_preemptions(waiters))
		return -1;
	outcome = waiters__end_round(waiters, outcome);
	if (outcome < 0 || waiters__collect(waiters))
		return -1;

	pool__for_each(waiter, &waiters->pool) {
		const int64_t latency = waiter->result - start;

		if (latency < 0)
			outcome = ROUND_SPOILED;
		trial__sample(trial, METRIC_HEADLINE, (double)latency);
		last = MAX(last, latency);
	}
	trial__sample(trial, METRIC_LAST, (double)last);
	return waiters->room->disturbed ? ROUND_SPOILED : outcome;
}

static int latency_resolve(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;

	/* A waiter on the waker's CPU would time that wait, not the wake-up. */
	if (!trial->config.threads)
		trial->config.threads = MAX(cpuset__count(&trial->cpus) - 1, 1);
	if (!waiters->batch)
		waiters->batch = trial->config.threads;
	waiters->stamped = true;
	return waiters__resolve(trial);
}

static void latency_print(const struct printer *printer)
{
	const json_t *last = record__metric(printer->record, "last");

	print_summary(printer,
		      "waking %" PRId64 " threads (at [%s] futex %s), %" PRId64
		      " at a time.",
		      printer__param(printer, "threads"), futex__scope(printer),
		      json__text(printer->detail, "futex"),
		      printer__param(printer, "nwakes"));
	if (!printer->silent)
		fprintf(printer->out, "# the last waiter runs after %s\n",
			units__figure(json__number(last, "value"), "ns").text);
	print_headline(printer, "Wake-up latency (p50)");
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_THREADS(
		"waiters; 0 for the default, one for each CPU but the waker's"),
	OPT_WAITERS_BUT_THREADS,
	OPT_NWAKES(0, "waiters to wake with each call (default all)"),
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("latency"),
	METRIC_WAKER_PREEMPTIONS,
	[METRIC_LAST] = METRIC_TIME("last"),
	{ 0 },
};

const struct benchmark bench_futex_latency = {
	.name = "futex/latency",
	.summary = "Time from the wake call until each waiter runs",
	.example = "--idle 0,1ms",
	.workload = 1,
	.size = sizeof(struct waiters),
	.options = options,
	.metrics = metrics,
	.resolve = latency_resolve,
	.setup = waiters__setup,
	.round = latency_round,
	.finish = waiters__finish,
	.print = latency_print,
};
