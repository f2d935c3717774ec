/* How late a periodic absolute sleep wakes: what cyclictest measures. */
#include <errno.h>
#include <sys/prctl.h>

#include "bench/printer.h"
#include "ui/units.h"

enum {
	LATENCY,
	MEAN,
	MISSED
};

struct timer {
	int64_t interval;
	struct pk_pool *sleepers;
	int64_t collected; /* when the last round ended */
};

struct sleeper {
	_Atomic int64_t due; /* 0 before its first sleep */
};

static int run_sleeper(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct timer *timer = pk_state(trial);
	struct sleeper *sleeper = pk_worker_state(worker);
	int64_t woke, due;

	if (!pk_await(worker))
		return 0;
	due = woke = pk_now();
	while (!pk_stopping(worker)) {
		due = MAX(due, pk_resumed(trial)) + timer->interval;
		sleeper->due = due;
		/* Each period that a late wake-up passed over is late too. */
		if (due > woke) {
			if (pk_sleep_until(trial, due))
				return -1;
			woke = pk_now();
		}
		pk_sample_span(worker, LATENCY, due, woke);
		pk_count(worker, 1);
	}
	return 0;
}

static int timer_round(struct pk_trial *trial)
{
	struct timer *timer = pk_state(trial);
	double total = 0, missed = 0;
	struct pk_spans spans;

	if (pk_collect(trial, &spans))
		return -1;
	timer->collected = pk_now();
	array_for_each(lateness, spans.lengths, spans.nr) {
		total += *lateness;
		missed += *lateness >= (double)timer->interval;
	}
	pk_sample_ratio(trial, MEAN, total, (double)spans.nr);
	pk_sample_ratio(trial, MISSED, 100 * missed, (double)spans.nr);
	return 0;
}

/*
 * A thread that never woke again gave no sample, so its lateness is missing
 * from the figures. Checks whether that exceeds their maximum.
 */
static int timer_finish(struct pk_trial *trial)
{
	const struct timer *timer = pk_state(trial);
	const struct metric *latency = record__metric(trial__record(trial),
						      "latency");
	int64_t first_due = timer->collected;
	double lateness;

	for (int i = 0; i < pk_threads(trial); i++) {
		const struct sleeper *sleeper =
			pk_worker_state(pk_pool_worker(timer->sleepers, i));
		const int64_t due = sleeper->due;

		first_due = MIN(first_due, MAX(due, pk_resumed(trial)));
	}
	lateness = (double)(timer->collected - first_due);
	if (lateness > (double)timer->interval &&
	    lateness > latency->percentiles[PERCENTILE_MAX])
		pk_warn(trial, "still_late",
			"a thread was %s late and had not woken by the end, which the figures leave out; raise --time",
			units__figure(lateness, "ns").text);
	return 0;
}

static int timer_setup(struct pk_trial *trial)
{
	struct timer *timer = pk_state(trial);
	const struct pk_pool_options options = { .count = pk_threads(trial),
						 .run = run_sleeper };
	const int slack = prctl(PR_GET_TIMERSLACK);

	if (slack < 0)
		return pk_fail(trial, errno, "cannot read the timer slack");
	pk_detail_int(trial, "timer_slack", slack);
	timer->sleepers = pk_pool_new(trial, &options);
	if (!timer->sleepers || pk_pool_start(timer->sleepers) ||
	    pk_pool_gather(timer->sleepers))
		return -1;
	return pk_pool_release(timer->sleepers);
}

static int timer_resolve(struct pk_trial *trial)
{
	const struct timer *timer = pk_state(trial);

	trial__limit_runs(trial, timer->interval);
	return 0;
}

static void timer_print(const struct printer *printer)
{
	const struct record *record = printer->record;
	const int64_t threads = printer__param(printer, "threads");
	const int64_t slack = printer__detail(printer, "timer_slack").integer;

	print_summary(printer,
		      "%" PRId64
		      " thread%s waking every %s, with %s of timer slack.",
		      threads, plural(threads),
		      param__text(fields__find(&record->params, "interval")),
		      units__figure((double)slack, "ns").text);
	print_headline(printer, "Typical lateness");
	print_percentiles(printer, "Lateness:", printer->headline);
	fprintf(printer->out, "Mean lateness: %s\nMissed periods: %s\n",
		units__figure(record__metric(record, "mean")->value, "ns").text,
		units__figure(record__metric(record, "missed")->value, "%")
			.text);
}

static const struct pk_option options[] = {
	PK_THREADS("threads; 0 for the default, one for each CPU"),
	{ PK_DURATION('i', "interval", struct timer, interval,
		      10 * NSEC_PER_USEC, 10 * NSEC_PER_SEC),
	  .initial = NSEC_PER_MSEC, .param = true,
	  .help = "time from one wake-up to the next" },
	{ 0 },
};

static const struct pk_metric metrics[] = {
	[LATENCY] = PK_TIME("latency"),
	[MEAN] = { "mean", "ns", PK_LOWER, true },
	[MISSED] = { "missed", "%", PK_LOWER, true },
	{ 0 },
};

const struct benchmark bench_sched_timer = {
	.pk.name = "sched/timer",
	.pk.summary = "How late a periodic sleep wakes",
	.pk.example = "--interval 200us --time 200ms",
	.pk.state_size = sizeof(struct timer),
	.pk.worker_size = sizeof(struct sleeper),
	.pk.default_time = NSEC_PER_SEC,
	.pk.continuous = true,
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = timer_resolve,
	.pk.setup = timer_setup,
	.pk.round = timer_round,
	.pk.finish = timer_finish,
	.print = timer_print,
	.uncountable = "it sleeps on timers",
};
