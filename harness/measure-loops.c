/* Benchmarks that repeat one operation, timed in batches. */
#include <unistd.h>

#include "harness/measure.h"
#include "harness/meter.h"

/* Long enough to hide the clock, short enough to notice an interrupt. */
#define BATCH_TIME NSEC_PER_MSEC
/* A copy timed for less than this would mostly measure the clock. */
#define SHORTEST_COPY (20 * NSEC_PER_USEC)

struct tally {
	int64_t count;
	int64_t time; /* as measured */
	int64_t wall; /* as --time counts it */
	uint64_t cycles;
};

struct loops {
	struct trial *trial;
	int64_t batch, batch_time;
	/* The fewest operations that the clock can time. */
	int64_t fewest;
	struct tally total;
	struct meter *time, *rate, *bandwidth, *cycles;
};

static void tally__add(struct tally *tally, const struct tally *more)
{
	tally->count += more->count;
	tally->time += more->time;
	tally->wall += more->wall;
	tally->cycles += more->cycles;
}

static int read_cycles(const struct trial *trial, uint64_t *cycles)
{
	*cycles = 0;
	if (trial->cycles_fd < 0)
		return 0;
	errno = 0;
	/* A pinned counter that lost its place reads as the end of the file. */
	if (read(trial->cycles_fd, cycles, sizeof(*cycles)) != sizeof(*cycles))
		return fail_errno(
			errno,
			"cannot read the cycle counter; is another tool using it?");
	return 0;
}

static int run_batch(struct loops *loops, int64_t count, struct tally *tally)
{
	struct trial *trial = loops->trial;
	struct tally batch = { .count = count };
	uint64_t cycles_before;
	int64_t start;

	if (read_cycles(trial, &cycles_before))
		return -1;
	start = clock__now();
	if (trial->bench->loop(trial, count))
		return -1;
	batch.wall = clock__now() - start;
	if (read_cycles(trial, &batch.cycles))
		return -1;
	batch.cycles -= cycles_before;
	batch.time = trial->own_time ? trial->own_time : batch.wall;
	tally__add(tally, &batch);

	if (count == loops->batch && batch.wall < loops->batch_time / 2)
		loops->batch *= 2;
	return trial__advance(trial);
}

/* Doubles as perf's one untimed call. */
static int find_fewest(struct loops *loops)
{
	for (;; loops->fewest *= 2) {
		struct tally tally = { 0 };

		loops->batch = loops->fewest;
		if (run_batch(loops, loops->fewest, &tally))
			return -1;
		if (tally.time >= SHORTEST_COPY)
			return 0;
	}
}

static int warm_up(struct loops *loops)
{
	const int64_t time = measure__warm_up_time(loops->trial);
	struct tally tally = { 0 };

	if (loops->trial->bytes && find_fewest(loops))
		return -1;
	while (tally.wall < time)
		if (run_batch(loops, loops->batch, &tally))
			return -1;
	return 0;
}

static void show_progress(const struct loops *loops, const struct tally *run)
{
	struct trial *trial = loops->trial;
	const struct bench_config *config = &trial->config;

	progress__update(&trial->progress, trial->bench->name,
			 config->loops ?
				 (double)(loops->total.count + run->count) /
					 (double)config->loops :
				 (double)(loops->total.wall + run->wall) /
					 (double)config->time);
}

/* Runs until it has @count operations and has taken @wall. */
static int fill_run(struct loops *loops, struct tally *run, int64_t count,
		    int64_t wall)
{
	const int64_t shortest = loops->trial->bytes ? SHORTEST_COPY / 2 : 1;

	while (run->count < count || run->wall < wall || run->time < shortest) {
		const int64_t batch = run->count < count ?
					      MIN(loops->batch,
						  count - run->count) :
					      loops->batch;

		if (run_batch(loops, batch, run))
			return -1;
		show_progress(loops, run);
	}
	return 0;
}

static void keep_run(struct loops *loops, const struct tally *run)
{
	const double rate = (double)run->count * NSEC_PER_SEC /
			    (double)run->time;
	const double bytes = (double)loops->trial->bytes;

	tally__add(&loops->total, run);
	meter__add_run(loops->time, (double)run->time / (double)run->count);
	if (bytes > 0)
		meter__add_run(loops->bandwidth, rate * bytes);
	else
		meter__add_run(loops->rate, rate);
	if (loops->trial->cycles_fd >= 0)
		meter__add_run(loops->cycles,
			       (double)run->cycles /
				       ((double)run->count * bytes));
}

static int one_run(struct loops *loops, int64_t index, int64_t nr_runs)
{
	const struct bench_config *config = &loops->trial->config;
	const int64_t share = measure__share(config->loops, index + 1,
					     nr_runs) -
			      measure__share(config->loops, index, nr_runs);
	const int64_t wall = measure__run_time(loops->trial, index + 1,
					       loops->total.wall);
	bool spoiled;

	do {
		const unsigned int continues = measure__continues(loops->trial);
		struct tally run = { 0 };
		const int error = fill_run(loops, &run,
					   MAX(share, loops->fewest), wall);

		spoiled = measure__continues(loops->trial) != continues;
		if (!spoiled && run.time > 0)
			keep_run(loops, &run);
		if (error || measure__tally(loops->trial, spoiled))
			return -1;
	} while (spoiled);
	return 0;
}

static void report(const struct loops *loops)
{
	struct meter *const meters[] = { loops->bandwidth, loops->time,
					 loops->rate, loops->cycles };
	struct trial *trial = loops->trial;

	for (size_t i = 0; i < ARRAY_SIZE(meters); i++) {
		meter__report(meters[i], trial->metrics);
		meter__delete(meters[i]);
	}
	json__set(trial->detail, "operations",
		  json_integer(loops->total.count));
	json__set(trial->detail, "measured", json_integer(loops->total.time));
	if (trial->cycles_fd >= 0)
		json__set(trial->detail, "cycles",
			  json_integer((json_int_t)loops->total.cycles));
}

int measure__loops(struct trial *trial)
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
		.time = meter__new(&(struct metric)METRIC_TIME("time")),
		.rate = meter__new(&(struct metric)METRIC_RATE("rate")),
		.bandwidth = meter__new(&(struct metric){ .name = "bandwidth",
							  .unit = "B/s",
							  .better = "higher" }),
		.cycles = meter__new(&(struct metric){ .name = "cycles",
						       .unit = "cycles/B",
						       .better = "lower" }),
	};
	int error = warm_up(&loops);

	trial->started = clock__now();
	for (int64_t run = 0; run < nr_runs && !error; run++)
		error = one_run(&loops, run, nr_runs);
	trial->ended = clock__now();
	report(&loops);
	return error;
}
