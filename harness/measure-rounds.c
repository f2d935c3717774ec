/*
 * Benchmarks that time one round at a time. A round's samples are kept only if
 * nothing disturbed it, and only if they are figures that a record can hold.
 */
#include <stdlib.h>

#include "harness/counting.h"
#include "harness/measure.h"
#include "harness/meter.h"
#include "harness/turn.h"

/* A round that takes this many times as long as the quickest has stalled. */
#define STALL_FACTOR 4
/* The greatest that the histogram holds: three days, in nanoseconds. */
#define MAX_SAMPLE 0x1p48

struct rounds {
	struct pk_trial *trial;
	struct meter *meters;
	int nr_meters;
	/* Wall time of the kept rounds, which is what --time buys. */
	int64_t spent;
	int64_t last_end, quickest;
	unsigned int disturbances;
};

/* Repeats a round until one is good, and returns its wall time, or -1. */
static int64_t good_round(struct rounds *rounds)
{
	struct pk_trial *trial = rounds->trial;

	for (;;) {
		const unsigned int before = rounds->disturbances;
		const int64_t start = rounds->last_end;

		trial->nr_samples = 0;
		if (trial__hook(trial, "round", trial->bench->pk.round(trial)))
			return -1;
		rounds->last_end = clock__now();
		counting__add(trial,
			      trial->bench->pk.continuous ?
				      (double)trial->collector.lengths.nr :
				      1);
		rounds->disturbances = trial__disturbances(trial);
		if (trial__check(trial) ||
		    measure__note(trial, rounds->disturbances != before))
			return -1;
		if (rounds->disturbances != before)
			continue;
		rounds->quickest = MIN(rounds->quickest,
				       rounds->last_end - start);
		return rounds->last_end - start;
	}
}

static int warm_up(struct rounds *rounds)
{
	struct pk_trial *trial = rounds->trial;
	const int64_t end = clock__now() + measure__warm_up_time(trial);

	if (trial->bench->whole_runs ||
	    (trial->config.classic && trial->bench->in_perf))
		return 0;
	do {
		if (good_round(rounds) < 0)
			return -1;
	} while (rounds->last_end < end);
	return 0;
}

/* The time and any stop between turns belong to no round. */
static void start_afresh(struct rounds *rounds)
{
	rounds->disturbances = trial__disturbances(rounds->trial);
	rounds->last_end = clock__now();
}

static int warm_round(void *arg)
{
	start_afresh(arg);
	return good_round(arg) < 0 ? -1 : 0;
}

/* Returns its wall time, or -1. */
static int64_t round_in_turn(struct rounds *rounds)
{
	const int64_t away = rounds->trial->away;

	if (turn__hold(rounds->trial))
		return -1;
	if (rounds->trial->away != away)
		start_afresh(rounds);
	return good_round(rounds);
}

static void end_turn(void *arg)
{
	struct rounds *rounds = arg;

	array_for_each(meter, rounds->meters, rounds->nr_meters)
		meter__end_turn(meter);
}

static int keep_samples(struct rounds *rounds)
{
	struct pk_trial *trial = rounds->trial;
	const char *name = trial->bench->pk.name;

	array_for_each(sample, trial->samples, trial->nr_samples) {
		if (sample->metric < 0 || sample->metric >= rounds->nr_meters)
			return pk_fail(
				trial, 0,
				"%s gave a sample for metric %d, but its metrics are 0 to %d",
				name, sample->metric, rounds->nr_meters - 1);
		if (!(sample->value >= 0 && sample->value <= MAX_SAMPLE))
			return pk_fail(
				trial, 0,
				"%s gave the sample %g; expected a number from 0 to %g",
				name, sample->value, MAX_SAMPLE);
		meter__sample(&rounds->meters[sample->metric], sample->value);
		meter__weigh(&rounds->meters[sample->metric], sample->value,
			     sample->weight);
	}
	if (trial->bench->keep)
		trial->bench->keep(trial);
	trial->record->rounds++;
	return 0;
}

/*
 * A timed run goes on past its end until most of its rounds have not stalled,
 * or a stall that used up its time would be its median. Up to a limit, since
 * the rounds of some benchmarks differ that much by nature.
 */
static bool run_is_over(const struct rounds *rounds, int64_t nr, int64_t stalls,
			int64_t time_left)
{
	const struct pk_trial *trial = rounds->trial;

	if (trial->bench->whole_runs)
		return true;
	if (trial->config.rounds)
		return nr >= trial->config.rounds;
	return time_left <= 0 && (nr >= 3 || !stalls);
}

/*
 * A round of a continuous benchmark only collects, so --rounds counts its
 * samples: those of the rarest metric, unless that falls far behind the first.
 */
static int64_t count_samples(const struct rounds *rounds)
{
	uint64_t fewest = rounds->meters->run.count;

	if (!rounds->trial->bench->pk.continuous)
		return 0;
	array_for_each(meter, rounds->meters, rounds->nr_meters)
		if (!meter->metric->averaged)
			fewest = MIN(fewest, meter->run.count);
	return (int64_t)MAX(fewest, rounds->meters->run.count / 2);
}

static int one_run(struct rounds *rounds, int64_t number)
{
	struct pk_trial *trial = rounds->trial;
	const struct bench_config *config = &trial->config;
	const int64_t end = trial->bench->whole_runs ?
				    0 :
				    rounds->spent +
					    measure__run_time(trial, number,
							      rounds->spent);
	int64_t nr = 0, stalls = 0;

	do {
		const int64_t took = round_in_turn(rounds);

		if (took < 0 || keep_samples(rounds))
			return -1;
		nr = MAX(nr + 1, config->rounds ? count_samples(rounds) : 0);
		stalls += took > STALL_FACTOR * rounds->quickest;
		rounds->spent += took;
		measure__spend(trial, took, 1, took);
		if (!config->time)
			trial->done =
				((double)(number - 1) +
				 (double)nr / (double)MAX(config->rounds, nr)) /
				(double)config->repeat;
	} while (!run_is_over(rounds, nr, stalls, end - rounds->spent));
	return 0;
}

static bool wants_run(const struct rounds *rounds, int64_t number)
{
	const struct bench_config *config = &rounds->trial->config;

	if (rounds->trial->bench->whole_runs && config->time &&
	    rounds->spent >= config->time)
		return false;
	return number <= (config->repeat ?: MAX_REPEAT);
}

static void make_meters(struct rounds *rounds)
{
	static const struct pk_metric usual[] = { PK_TIME("time"), { 0 } };
	const struct pk_metric *metrics = rounds->trial->bench->pk.metrics;

	if (!metrics || !metrics->name)
		metrics = usual;
	do
		rounds->nr_meters++;
	while (metrics[rounds->nr_meters].name);
	rounds->meters = xcalloc(rounds->nr_meters, sizeof(*rounds->meters));
	for (int i = 0; i < rounds->nr_meters; i++) {
		rounds->meters[i].metric = &metrics[i];
		rounds->meters[i].keeps_turns = rounds->trial->turn->taking &&
						!metrics[i].averaged;
	}
}

int measure__rounds(struct pk_trial *trial)
{
	struct rounds rounds = { .trial = trial,
				 .quickest = INT64_MAX,
				 .disturbances = trial__disturbances(trial) };
	int error;

	make_meters(&rounds);
	trial->record->rounds = 0;
	rounds.last_end = clock__now();
	error = warm_up(&rounds) ?:
			measure__begin(trial, warm_round, end_turn, &rounds);
	start_afresh(&rounds);
	trial->started = rounds.last_end;
	for (int64_t run = 1; !error && wants_run(&rounds, run); run++) {
		error = one_run(&rounds, run);
		array_for_each(meter, rounds.meters, rounds.nr_meters)
			meter__end_run(meter);
	}
	error = measure__finish(trial, error);
	if (!error && !rounds.meters->runs.nr)
		error = pk_fail(trial, 0,
				"no round of %s called pk_sample() for '%s'",
				trial->bench->pk.name,
				rounds.meters->metric->name);
	array_for_each(meter, rounds.meters, rounds.nr_meters)
		meter__report(meter, trial);
	free(rounds.meters);
	return error;
}
