/*
 * Workers that never pause and time themselves. Each notes spans of time, and
 * a round is the main thread collecting them. Neither ever waits for the other,
 * so a stall is always inside some span, and none is caused by the collecting.
 */
#include <stdlib.h>

#include "harness/pool.h"

/* Each round wakes the main thread, which the workers may feel. */
#define LONGEST_ROUND (50 * NSEC_PER_MSEC)
/*
 * The most spans of a worker in a round: it bounds memory, far above real use.
 */
#define MAX_SPANS (1 << 20)

struct span_sample {
	int metric;
	int64_t start, end;
};

struct spans {
	struct span_sample *items;
	size_t nr;
};

void pk_sample_span(struct pk_worker *worker, int metric, int64_t start,
		    int64_t end)
{
	struct pk_trial *trial = worker->head.trial;
	struct spans *spans;

	if (!trial->bench->pk.continuous || worker->pool->options.processes) {
		pk_fail(trial, 0,
			"%s calls pk_sample_span(), which is for the threads of a continuous benchmark",
			trial->bench->pk.name);
		return;
	}
	/* Take the list while adding to it, so that the main thread cannot. */
	spans = atomic_exchange(&worker->spans, NULL) ?:
			xcalloc(1, sizeof(*spans));
	if (spans->nr < MAX_SPANS)
		array_push(spans->items, spans->nr,
			   (struct span_sample){ metric, start, end });
	else
		pk_spoil(trial);
	worker->spans = spans;
}

int64_t pk_resumed(const struct pk_trial *trial)
{
	return trial->shared->resumed;
}

void spans__delete(struct spans *spans)
{
	if (spans)
		free(spans->items);
	free(spans);
}

static void take_spans(struct pk_trial *trial, struct pk_worker *worker)
{
	struct spans *spans = atomic_exchange(&worker->spans, NULL);
	struct collector *collector = &trial->collector;

	if (!spans)
		return;
	array_for_each(span, spans->items, spans->nr) {
		const double length = (double)(span->end - span->start);

		if (span->start < pk_resumed(trial))
			continue;
		pk_sample(trial, span->metric, length);
		if (span->metric)
			continue;
		array_push(collector->lengths.items, collector->lengths.nr,
			   length);
		collector->last_end = MAX(collector->last_end, span->end);
	}
	spans__delete(spans);
}

/* Takes spans after each @pause, until one has ended after @time. */
static int take_until(struct pk_trial *trial, int64_t time, int64_t pause)
{
	do {
		/*
		 * Not pk_sleep_until(): it counts as progress, and would hide a
		 * stall.
		 */
		const struct timespec until =
			clock__timespec(clock__now() + pause);

		while ((errno = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
						&until, NULL)))
			if (pk_retry(trial, "clock_nanosleep"))
				return -1;
		if (trial__check(trial))
			return -1;
		trial__for_each_pool(pool, trial)
			pool__for_each(worker, pool)
				take_spans(trial, worker);
	} while (trial->collector.last_end <= time);
	return 0;
}

/* A whole number of rounds fills a run. */
static int64_t round_time(const struct bench_config *config)
{
	const int64_t run = config->time ? MAX(config->time / config->repeat,
					       SHORTEST_CONTINUOUS_RUN) :
					   LONGEST_ROUND;

	return run / howmany(run, LONGEST_ROUND);
}

/* Drops what was under way at the start, or while the process was stopped. */
static int resume(struct pk_trial *trial)
{
	const size_t nr_samples = trial->nr_samples;

	trial->collector.disturbances = trial__disturbances(trial);
	trial->shared->resumed = clock__now();
	if (take_until(trial, pk_resumed(trial), NSEC_PER_MSEC))
		return -1;
	trial->nr_samples = nr_samples;
	return 0;
}

int pk_collect(struct pk_trial *trial, struct pk_spans *spans)
{
	struct collector *collector = &trial->collector;
	const int64_t length = round_time(&trial->config);
	int64_t start;

	if (trial__require_main(trial, __func__))
		return -1;
	if (!trial->bench->pk.continuous)
		return pk_fail(trial, 0,
			       "%s calls pk_collect(), but is not continuous",
			       trial->bench->pk.name);
	if ((!pk_resumed(trial) ||
	     collector->disturbances != trial__disturbances(trial)) &&
	    resume(trial))
		return -1;

	/*
	 * The round runs from the end of one span to the end of another, so
	 * that it holds a whole number of operations.
	 */
	start = collector->last_end;
	collector->lengths.nr = 0;
	if (take_until(trial, start + length / 2, length))
		return -1;
	*spans = (struct pk_spans){ .lengths = collector->lengths.items,
				    .nr = collector->lengths.nr,
				    .time = collector->last_end - start };
	return 0;
}
