/*
 * Benchmarks whose workers run freely, while the main thread reads their
 * counts.
 */
#include <stdlib.h>

#include "harness/measure.h"
#include "harness/meter.h"

#define SHORTEST_NAP (100 * NSEC_PER_USEC)

struct counts {
	uint64_t of[MAX_COUNTERS];
};

struct work {
	struct trial *trial;
	int nr_workers;
	/*
	 * For each worker: when this run began, in this run, in all kept runs.
	 */
	struct counts *before, *run, *kept;
	int64_t spent;
	struct meter *rate, *total, *kinds[MAX_COUNTERS];
};

static int run_worker(struct worker *worker)
{
	int (*const work)(struct worker *) = worker->trial->bench->work;

	if (!worker__await(worker))
		return 0;
	while (!worker__stopping(worker))
		if (work(worker))
			return -1;
	return 0;
}

static uint64_t counts__sum(const struct counts *counts)
{
	uint64_t sum = 0;

	for (int i = 0; i < MAX_COUNTERS; i++)
		sum += counts->of[i];
	return sum;
}

static void begin_run(struct work *work)
{
	pool__for_each(worker, &work->trial->workers)
		for (int i = 0; i < MAX_COUNTERS; i++)
			work->before[worker->index].of[i] = worker->counts[i];
}

/* Returns what all the workers together have done in this run. */
static struct counts read_run(struct work *work)
{
	struct counts all = { 0 };

	pool__for_each(worker, &work->trial->workers) {
		struct counts *run = &work->run[worker->index];

		for (int i = 0; i < MAX_COUNTERS; i++) {
			run->of[i] = worker->counts[i] -
				     work->before[worker->index].of[i];
			all.of[i] += run->of[i];
		}
	}
	return all;
}

static void keep_run(struct work *work, const struct counts *all, int64_t time)
{
	const struct benchmark *bench = work->trial->bench;
	const double seconds = (double)time / NSEC_PER_SEC;
	const double total = (double)counts__sum(all) / seconds;

	work->spent += time;
	for (int worker = 0; worker < work->nr_workers; worker++)
		for (int i = 0; i < MAX_COUNTERS; i++)
			work->kept[worker].of[i] += work->run[worker].of[i];

	meter__add_run(work->rate,
		       bench->total_rate ? total : total / work->nr_workers);
	meter__add_run(work->total, total);
	for (int i = 0; i < MAX_COUNTERS && work->kinds[i]; i++)
		meter__add_run(work->kinds[i],
			       (double)all->of[i] / seconds / work->nr_workers);
}

/* Returns ROUND_SPOILED if the process was stopped meanwhile. */
static int try_run(struct work *work, int64_t length)
{
	struct trial *trial = work->trial;
	const unsigned int continues = measure__continues(trial);
	const int64_t start = clock__now();
	int64_t now, deadline = start + length;
	struct counts all;
	int error;

	begin_run(work);
	do {
		error = trial__sleep_until(trial, deadline);
		all = read_run(work);
		now = clock__now();
		/* A rate of zero says only that no worker had a CPU yet. */
		deadline = now + MAX(length, SHORTEST_NAP);
		error = error ? error : trial__check(trial);
	} while (!error && !counts__sum(&all));

	if (measure__continues(trial) != continues)
		return error ? error : ROUND_SPOILED;
	/*
	 * The stump that an interrupt leaves would weigh as much as a whole
	 * run.
	 */
	if (counts__sum(&all) && now > start &&
	    (!work->spent || now - start >= length / 8))
		keep_run(work, &all, now - start);
	return error;
}

static int run_all(struct work *work)
{
	struct trial *trial = work->trial;
	const struct bench_config *config = &trial->config;

	for (int64_t run = 1; run <= config->repeat;) {
		const int outcome = try_run(
			work, measure__run_time(trial, run, work->spent));

		if (outcome < 0 || measure__tally(trial, outcome))
			return -1;
		run += !outcome;
	}
	return 0;
}

static void report_figure(struct trial *trial, const char *name,
			  const char *better, double percent)
{
	struct meter *meter = meter__new(&(struct metric){
		.name = name, .unit = "%", .better = better });

	meter__add_run(meter, percent);
	meter__report(meter, trial->metrics);
	meter__delete(meter);
}

/* Each thread's rate over the whole, and how evenly they shared the work. */
static void report_threads(const struct work *work, json_t *rate)
{
	json_t *figures = json_array();
	struct stats rates = { 0 };
	double variance;

	for (int i = 0; i < work->nr_workers; i++) {
		const double figure = (double)counts__sum(&work->kept[i]) *
				      NSEC_PER_SEC / (double)work->spent;

		json_array_append_new(figures, json__figure(figure));
		stats__add(&rates, figure);
	}
	json__set(rate, "threads", figures);
	if (rates.min == 0)
		trial__warn(
			work->trial, "starved",
			"some threads did nothing in the time given; run for longer or with fewer");

	variance = rates.squares / work->nr_workers;
	report_figure(work->trial, "spread", "lower",
		      100 * (rates.max - rates.min) / rates.max);
	/* Jain's index. */
	report_figure(work->trial, "fairness", "higher",
		      100 / (1 + variance / (rates.mean * rates.mean)));
}

static void report_kind(const struct work *work, int kind)
{
	json_t *metric = meter__report(work->kinds[kind], work->trial->metrics);
	json_t *counts = json_array();

	for (int i = 0; i < work->nr_workers; i++)
		json_array_append_new(
			counts,
			json_integer((json_int_t)work->kept[i].of[kind]));
	json__set(metric, "counts", counts);
}

static void report(const struct work *work)
{
	struct trial *trial = work->trial;

	if (!work->spent)
		return;
	report_threads(work, meter__report(work->rate, trial->metrics));
	meter__report(work->total, trial->metrics);
	for (int i = 0; i < MAX_COUNTERS && work->kinds[i]; i++)
		report_kind(work, i);
	json__set(trial->detail, "runtime", json_integer(trial->config.time));
	json__set(trial->detail, "measured", json_integer(work->spent));
}

static int start_workers(struct trial *trial)
{
	struct pool *pool = &trial->workers;

	pool->nr = (int)trial->config.threads;
	pool->run = run_worker;
	pool->after_cpu = -1;
	if (pool__start(pool, trial) || pool__gather(pool) ||
	    pool__release(pool))
		return -1;
	return trial__sleep_until(trial,
				  clock__now() + measure__warm_up_time(trial));
}

int measure__work(struct trial *trial)
{
	const char *const *names = trial->bench->counters;
	const int nr = (int)trial->config.threads;
	struct work work = { .trial = trial, .nr_workers = nr };
	int error;

	work.before = trial__map(trial, 3 * sizeof(struct counts) * nr);
	if (!work.before)
		return -1;
	work.run = work.before + nr;
	work.kept = work.run + nr;
	work.rate = meter__new(&(struct metric)METRIC_RATE("rate"));
	work.total = meter__new(&(struct metric)METRIC_RATE("total"));
	for (int i = 0; names && i < MAX_COUNTERS && names[i]; i++)
		work.kinds[i] =
			meter__new(&(struct metric)METRIC_RATE(names[i]));

	error = start_workers(trial);
	trial->started = clock__now();
	if (!error)
		error = run_all(&work);
	trial->ended = clock__now();
	if (pool__stop(&trial->workers))
		error = -1;

	report(&work);
	meter__delete(work.rate);
	meter__delete(work.total);
	for (int i = 0; i < MAX_COUNTERS && work.kinds[i]; i++)
		meter__delete(work.kinds[i]);
	return error;
}
