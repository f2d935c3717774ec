/*
 * Benchmarks whose workers run freely; a run is one or more slices. Every
 * figure comes from the same counts and time, so the threads' rates add up to
 * the total.
 */
#include <stdlib.h>

#include "harness/counting.h"
#include "harness/measure.h"
#include "harness/pool.h"
#include "harness/turn.h"
#include "util/stats.h"

/* The main thread may get no CPU until a slice ends, and must see SIGTERM. */
#define LONGEST_SLICE (100 * NSEC_PER_MSEC)
/* Given in place of a kind of operation, it means all kinds together. */
#define ANY_KIND (-1)

struct run {
	struct counts counts;
	int64_t time;
};

struct work {
	struct pk_trial *trial;
	int nr_workers;
	/* For each worker: after the last slice, this run, all kept runs. */
	struct counts *last, *current, *kept;
	struct run all, *runs;
	size_t nr_runs;
};

static uint64_t counts__of(const struct counts *counts, int kind)
{
	uint64_t sum = 0;

	for (int i = 0; i < MAX_COUNTERS; i++)
		if (kind == i || kind == ANY_KIND)
			sum += counts->of[i];
	return sum;
}

static void counts__add(struct counts *counts, const struct counts *more)
{
	for (int i = 0; i < MAX_COUNTERS; i++)
		counts->of[i] += more->of[i];
}

/* Timed or not, since counters cover the waking of the workers too. */
static uint64_t all_operations(const struct pk_trial *trial)
{
	uint64_t sum = 0;

	pool__for_each(worker, trial->work_pool)
		for (int i = 0; i < MAX_COUNTERS; i++)
			sum += __atomic_load_n(&worker->head.counts[i],
					       __ATOMIC_RELAXED);
	return sum;
}

static int64_t run_slice(struct pk_trial *trial, int64_t length)
{
	const uint64_t before = all_operations(trial);
	const int64_t time = trial__run_slice(trial, length);

	counting__add(trial, (double)(all_operations(trial) - before));
	return time;
}

static int add_slice(struct work *work, struct run *run, int64_t length)
{
	const int64_t time =
		turn__hold(work->trial) ?:
					  run_slice(work->trial,
						    turn__limit(work->trial,
								MIN(length, LONGEST_SLICE)));
	const uint64_t before = counts__of(&run->counts, ANY_KIND);

	if (time < 0)
		return -1;
	run->time += time;
	for (int i = 0; i < work->nr_workers; i++) {
		struct counts more = worker__timed_counts(
			pool__worker(work->trial->work_pool, i));

		for (int kind = 0; kind < MAX_COUNTERS; kind++)
			more.of[kind] -= work->last[i].of[kind];
		counts__add(&work->last[i], &more);
		counts__add(&work->current[i], &more);
		counts__add(&run->counts, &more);
	}
	measure__spend(work->trial, time,
		       (double)(counts__of(&run->counts, ANY_KIND) - before),
		       time);
	work->trial->progress += counts__of(&run->counts, ANY_KIND) != before;
	return trial__check(work->trial);
}

static int warm_slice(void *arg)
{
	struct work *work = arg;
	int64_t time;

	work->trial->shared->slices.kept = false;
	time = run_slice(work->trial, NAP);
	work->trial->shared->slices.kept = true;
	for (int i = 0; i < work->nr_workers; i++)
		work->last[i] = worker__timed_counts(
			pool__worker(work->trial->work_pool, i));
	return time < 0 ? -1 : trial__check(work->trial);
}

/* Runs for @length, and then until an operation ends, so that no rate is 0. */
static int fill_run(struct work *work, struct run *run, int64_t length)
{
	struct pk_trial *trial = work->trial;
	int64_t next;

	for (int i = 0; i < work->nr_workers; i++)
		work->current[i] = (struct counts){ 0 };
	while (run->time < length)
		if (add_slice(work, run, length - run->time))
			return -1;
	next = trial__await_count(trial, run->time,
				  counts__of(&run->counts, ANY_KIND));
	for (int64_t more = next;
	     !run->time || !counts__of(&run->counts, ANY_KIND);
	     more = MIN(2 * more, LONGEST_SLICE))
		if (add_slice(work, run, more))
			return -1;
	trial->shared->slices.needs_count = false;
	return 0;
}

static void keep_run(struct work *work, const struct run *run)
{
	for (int i = 0; i < work->nr_workers; i++)
		counts__add(&work->kept[i], &work->current[i]);
	counts__add(&work->all.counts, &run->counts);
	work->all.time += run->time;
	array_push(work->runs, work->nr_runs, *run);
}

static int run_all(struct work *work)
{
	struct pk_trial *trial = work->trial;

	while ((int64_t)work->nr_runs < trial->config.repeat) {
		const unsigned int before = trial__disturbances(trial);
		struct run run = { 0 };
		const int error = fill_run(
			work, &run,
			measure__run_time(trial, (int64_t)work->nr_runs + 1,
					  work->all.time));
		const bool spoiled = trial__disturbances(trial) != before;

		if (!spoiled && run.time && counts__of(&run.counts, ANY_KIND))
			keep_run(work, &run);
		if (error || measure__note(trial, spoiled))
			return -1;
	}
	return 0;
}

static double rate_of(const struct counts *counts, int kind, int64_t time)
{
	return (double)counts__of(counts, kind) * NSEC_PER_SEC / (double)time;
}

/* The rate of one kind of operation, divided among @sharers. */
static struct metric *report_rate(const struct work *work, const char *name,
				  int kind, int sharers)
{
	struct metric *metric = measure__report(
		work->trial,
		&(struct pk_metric){ name, "ops/s", PK_HIGHER, true },
		rate_of(&work->all.counts, kind, work->all.time) / sharers);

	array_for_each(run, work->runs, work->nr_runs)
		numbers__add(&metric->runs,
			     rate_of(&run->counts, kind, run->time) / sharers);
	if (kind == ANY_KIND)
		turn__report(work->trial, metric,
			     (double)NSEC_PER_SEC / sharers);
	return metric;
}

static void report_percent(struct pk_trial *trial, const char *name,
			   enum pk_better better, double percent)
{
	struct metric *metric = measure__report(
		trial, &(struct pk_metric){ name, "%", better, true }, percent);

	numbers__add(&metric->runs, percent);
}

/* Each thread's rate over the whole, and how evenly they shared the work. */
static void report_threads(const struct work *work, struct metric *rate)
{
	struct stats rates = { 0 };
	double variance;

	for (int i = 0; i < work->nr_workers; i++) {
		const double figure = rate_of(&work->kept[i], ANY_KIND,
					      work->all.time);

		numbers__add(&rate->threads, figure);
		stats__add(&rates, figure);
	}
	if (rates.min == 0)
		pk_warn(work->trial, "starved",
			"some threads did nothing in the time given; run for longer or with fewer");

	variance = rates.squares / work->nr_workers;
	report_percent(work->trial, "spread", PK_LOWER,
		       100 * (rates.max - rates.min) / rates.max);
	/* Jain's index. */
	report_percent(work->trial, "fairness", PK_HIGHER,
		       100 / (1 + variance / (rates.mean * rates.mean)));
}

static void report(const struct work *work)
{
	const struct pk_trial *trial = work->trial;
	const char *const *kinds = trial->bench->counters;
	const int nr = work->nr_workers;

	report_threads(work,
		       report_rate(work, "rate", ANY_KIND,
				   trial->bench->rate_per_thread ? nr : 1));
	report_rate(work, "total", ANY_KIND, 1);
	for (int kind = 0; kinds && kind < MAX_COUNTERS && kinds[kind];
	     kind++) {
		struct numbers *counts =
			&report_rate(work, kinds[kind], kind, nr)->counts;

		for (int i = 0; i < nr; i++)
			array_push(counts->items, counts->nr,
				   (double)work->kept[i].of[kind]);
	}
	trial->record->detail.runtime = trial->config.time;
	trial->record->detail.measured = work->all.time;
}

int measure__work(struct pk_trial *trial)
{
	const int nr = pk_threads(trial);
	const struct pk_pool_options options = {
		.count = nr,
		.work = trial->bench->pk.work,
		.processes = trial->config.processes,
	};
	const int64_t warm_up = measure__warm_up_time(trial);
	struct work work = { .trial = trial, .nr_workers = nr };
	int error;

	work.last = pk_map(trial, 3 * sizeof(struct counts) * nr);
	if (!work.last)
		return -1;
	work.current = work.last + nr;
	work.kept = work.current + nr;
	trial->shared->slices.due = INT64_MAX;
	trial->work_pool = pk_pool_new(trial, &options);
	if (!trial->work_pool || pk_pool_start(trial->work_pool) ||
	    (warm_up && add_slice(&work, &(struct run){ 0 }, warm_up)))
		return -1;

	trial->shared->slices.kept = true;
	error = measure__begin(trial, warm_slice, NULL, &work);
	trial->started = clock__now();
	error = measure__finish(trial, error ?: run_all(&work));
	if (work.nr_runs)
		report(&work);
	free(work.runs);
	return error;
}
