/*
 * Benchmarks that repeat one operation, timed in batches. Every figure comes
 * from the same totals, so a time is exactly the inverse of its rate.
 */
#include <stdlib.h>

#include "harness/counting.h"
#include "harness/measure.h"
#include "harness/turn.h"

/* Long enough to hide the clock, short enough to notice an interrupt. */
#define BATCH_TIME NSEC_PER_MSEC
/* A turn's figure is the median of its batches, so it needs many. */
#define BATCH_TIME_IN_TURNS (50 * NSEC_PER_USEC)
/* What a call of the hook costs by itself is at most this part of a batch. */
#define CALL_SHARE 200
/* Reached only by an operation that takes next to no time. */
#define MAX_BATCH (1 << 21)
/* A copy timed for less than this would mostly measure the clock. */
#define SHORTEST_COPY (20 * NSEC_PER_USEC)

struct totals {
	int64_t count;
	int64_t time; /* as measured */
	int64_t wall; /* as --time counts it */
	int64_t cycles;
};

struct loops {
	struct pk_trial *trial;
	int64_t batch, batch_time;
	/* The fewest operations that the clock can time. */
	int64_t fewest;
	struct totals all, *runs;
	size_t nr_runs;
};

enum {
	BANDWIDTH,
	TIME,
	RATE,
	CYCLES
};

static const struct pk_metric metrics[] = {
	[BANDWIDTH] = { "bandwidth", "B/s", PK_HIGHER, true },
	[TIME] = { "time", "ns", PK_LOWER, true },
	[RATE] = { "rate", "ops/s", PK_HIGHER, true },
	[CYCLES] = { "cycles", "cycles/B", PK_LOWER, true },
};

static void totals__add(struct totals *totals, const struct totals *more)
{
	totals->count += more->count;
	totals->time += more->time;
	totals->wall += more->wall;
	totals->cycles += more->cycles;
}

static int run_batch(struct loops *loops, int64_t count, struct totals *totals)
{
	struct pk_trial *trial = loops->trial;
	struct totals batch = { .count = count };
	int64_t start;
	int result;

	trial->own_time = 0;
	start = clock__now();
	result = trial->bench->pk.loop(trial, count);
	batch.wall = clock__now() - start;
	if (trial__hook(trial, "loop", result))
		return -1;
	counting__add(trial, (double)count);
	batch.cycles = trial->cycles;
	batch.time = trial->own_time ?: batch.wall;
	totals__add(totals, &batch);

	if (count == loops->batch && batch.wall < loops->batch_time / 2)
		loops->batch = MIN(2 * count, MAX_BATCH);
	return pk_progress(trial);
}

/* Doubles as perf's one untimed call. */
static int find_fewest(struct loops *loops)
{
	for (;; loops->fewest *= 2) {
		struct totals totals = { 0 };

		loops->batch = loops->fewest;
		if (run_batch(loops, loops->fewest, &totals))
			return -1;
		if (totals.time >= SHORTEST_COPY || loops->fewest == MAX_BATCH)
			return 0;
	}
}

static int warm_up(struct loops *loops)
{
	const int64_t time = measure__warm_up_time(loops->trial);
	struct totals totals = { 0 };

	if (loops->trial->bytes && find_fewest(loops))
		return -1;
	while (totals.wall < time)
		if (run_batch(loops, loops->batch, &totals))
			return -1;
	return 0;
}

/* Lengthens the batches of a hook that is slow to start, as they are short. */
static int allow_for_calls(struct loops *loops)
{
	struct totals usual = { 0 };
	int64_t single = INT64_MAX;

	if (!loops->trial->turn->taking || loops->batch < 8)
		return 0;
	for (int i = 0; i < 3; i++) {
		struct totals one = { 0 };

		if (run_batch(loops, 1, &one))
			return -1;
		single = MIN(single, one.time);
	}
	if (run_batch(loops, loops->batch, &usual))
		return -1;
	loops->batch_time =
		MAX(loops->batch_time,
		    MIN(CALL_SHARE * (single - usual.time / usual.count),
			BATCH_TIME));
	return 0;
}

static int warm_batch(void *arg)
{
	struct loops *loops = arg;

	return run_batch(loops, loops->batch, &(struct totals){ 0 });
}

static int kept_batch(struct loops *loops, int64_t count, struct totals *run)
{
	struct totals batch = { 0 };
	const int error = turn__hold(loops->trial) ||
			  run_batch(loops, count, &batch);

	measure__spend(loops->trial, batch.wall, (double)batch.count,
		       batch.time);
	totals__add(run, &batch);
	return error ? -1 : 0;
}

/* Runs until it has @count operations and has taken @wall. */
static int fill_run(struct loops *loops, struct totals *run, int64_t count,
		    int64_t wall)
{
	struct pk_trial *trial = loops->trial;
	const int64_t shortest = trial->bytes ? SHORTEST_COPY / 2 : 1;

	while (run->count < count || run->wall < wall || run->time < shortest) {
		const int64_t batch = run->count < count ?
					      MIN(loops->batch,
						  count - run->count) :
					      loops->batch;

		if (kept_batch(loops, batch, run))
			return -1;
		if (trial->config.loops)
			trial->done = (double)(loops->all.count + run->count) /
				      (double)trial->config.loops;
	}
	return 0;
}

static int keep_run(struct loops *loops, const struct totals *run)
{
	if (loops->trial->counts_cycles && run->cycles <= 0)
		return pk_fail(
			loops->trial, 0,
			"the cycle counter counted nothing; it may not work on this CPU");
	totals__add(&loops->all, run);
	array_push(loops->runs, loops->nr_runs, *run);
	return 0;
}

static int one_run(struct loops *loops, int64_t index, int64_t nr_runs)
{
	struct pk_trial *trial = loops->trial;
	const int64_t nr = trial->config.loops;
	const int64_t share = measure__share(nr, index + 1, nr_runs) -
			      measure__share(nr, index, nr_runs);
	const int64_t wall = measure__run_time(trial, index + 1,
					       loops->all.wall);
	bool spoiled;

	do {
		const unsigned int before = trial__disturbances(trial);
		struct totals run = { 0 };
		const int error = fill_run(loops, &run,
					   MAX(share, loops->fewest), wall);

		spoiled = trial__disturbances(trial) != before;
		if ((!spoiled && run.time > 0 && keep_run(loops, &run)) ||
		    error || measure__note(trial, spoiled))
			return -1;
	} while (spoiled);
	return 0;
}

static double figure(const struct totals *totals, int metric, int64_t bytes)
{
	const double count = (double)totals->count, time = (double)totals->time;

	if (metric == TIME)
		return time / count;
	if (metric == CYCLES)
		return (double)totals->cycles / count / (double)bytes;
	return count * NSEC_PER_SEC / time *
	       (metric == RATE ? 1 : (double)bytes);
}

static void report_metric(const struct loops *loops, int which)
{
	const int64_t bytes = loops->trial->bytes;
	struct metric *metric =
		measure__report(loops->trial, &metrics[which],
				figure(&loops->all, which, bytes));

	array_for_each(run, loops->runs, loops->nr_runs)
		numbers__add(&metric->runs, figure(run, which, bytes));
	if (which != CYCLES)
		turn__report(loops->trial, metric,
			     which == TIME ?
				     0 :
				     figure(&(struct totals){ .count = 1,
							      .time = 1 },
					    which, bytes));
}

static void report(const struct loops *loops)
{
	const struct pk_trial *trial = loops->trial;
	struct detail *detail = &trial->record->detail;

	detail->operations = loops->all.count;
	detail->measured = loops->all.time;
	if (!loops->nr_runs)
		return;
	if (trial->bytes)
		report_metric(loops, BANDWIDTH);
	report_metric(loops, TIME);
	if (!trial->bytes)
		report_metric(loops, RATE);
	if (trial->counts_cycles) {
		report_metric(loops, CYCLES);
		detail->cycles = loops->all.cycles;
	}
}

int measure__loops(struct pk_trial *trial)
{
	const struct bench_config *config = &trial->config;
	const int64_t nr_runs = config->loops ?
					MIN(config->repeat, config->loops) :
					config->repeat;
	struct loops loops = {
		.trial = trial,
		.batch = 1,
		.batch_time = config->time ? MIN(BATCH_TIME,
						 config->time / nr_runs / 4) :
					     BATCH_TIME,
		.fewest = 1,
	};
	int error;

	if (trial->turn->taking)
		loops.batch_time = MIN(loops.batch_time, BATCH_TIME_IN_TURNS);
	error = warm_up(&loops)			?:
			allow_for_calls(&loops) ?:
			measure__begin(trial, warm_batch, NULL, &loops);
	trial->started = clock__now();
	for (int64_t run = 0; run < nr_runs && !error; run++)
		error = one_run(&loops, run, nr_runs);
	error = measure__finish(trial, error);
	report(&loops);
	free(loops.runs);
	return error;
}
