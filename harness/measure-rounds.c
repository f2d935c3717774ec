/* Benchmarks that time one round at a time. */
#include <stdlib.h>

#include "harness/measure.h"
#include "harness/meter.h"

struct rounds {
	struct trial *trial;
	struct meter **meters;
	size_t nr_meters;
	/* Wall time of the kept rounds, which is what --time buys. */
	int64_t spent;
	int64_t last_end;
	unsigned int continues;
};

/* Repeats a round until one is good, and returns its wall time, or -1. */
static int64_t good_round(struct rounds *rounds)
{
	struct trial *trial = rounds->trial;

	for (;;) {
		const unsigned int continues = rounds->continues;
		const int64_t start = rounds->last_end;
		int outcome;

		trial->nr_samples = 0;
		outcome = trial->bench->round(trial);
		rounds->last_end = clock__now();
		/*
		 * After a stop the kernel restarts calls; only SIGCONT tells.
		 */
		rounds->continues = measure__continues(trial);
		if (rounds->continues != continues && outcome == 0)
			outcome = ROUND_SPOILED;
		if (outcome < 0 || trial__check(trial) ||
		    measure__tally(trial, outcome))
			return -1;
		if (!outcome)
			return rounds->last_end - start;
	}
}

static int warm_up(struct rounds *rounds)
{
	struct trial *trial = rounds->trial;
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

static double fraction_done(const struct rounds *rounds)
{
	const struct trial *trial = rounds->trial;
	const struct bench_config *config = &trial->config;

	if (config->time)
		return (double)rounds->spent / (double)config->time;
	return (double)trial->rounds / (double)config->repeat /
	       (double)MAX(config->rounds, 1);
}

static int keep_round(struct rounds *rounds)
{
	struct trial *trial = rounds->trial;
	const int64_t took = good_round(rounds);

	if (took < 0)
		return -1;
	for (size_t i = 0; i < trial->nr_samples; i++)
		meter__sample(rounds->meters[trial->samples[i].metric],
			      trial->samples[i].value);
	if (trial->bench->keep)
		trial->bench->keep(trial);
	trial->rounds++;
	rounds->spent += took;
	progress__update(&trial->progress, trial->bench->name,
			 fraction_done(rounds));
	return 0;
}

static bool run_is_over(const struct rounds *rounds, int64_t run,
			int64_t spent_before)
{
	const struct trial *trial = rounds->trial;
	const struct bench_config *config = &trial->config;

	if (trial->bench->whole_runs)
		return true;
	if (config->rounds)
		return trial->rounds == run * config->rounds;
	return rounds->spent - spent_before >=
	       measure__run_time(trial, run, spent_before);
}

static bool wants_run(const struct rounds *rounds, int64_t run)
{
	const struct bench_config *config = &rounds->trial->config;

	if (rounds->trial->bench->whole_runs && config->time &&
	    rounds->spent >= config->time)
		return false;
	return run <= (config->repeat ? config->repeat : MAX_REPEAT);
}

int measure__rounds(struct trial *trial)
{
	const struct metric *metrics = trial->bench->metrics;
	struct rounds rounds = { .trial = trial,
				 .continues = measure__continues(trial) };
	int error;

	while (metrics[rounds.nr_meters].name)
		rounds.nr_meters++;
	rounds.meters = xcalloc(rounds.nr_meters, sizeof(struct meter *));
	for (size_t i = 0; i < rounds.nr_meters; i++)
		rounds.meters[i] = meter__new(&metrics[i]);

	rounds.last_end = clock__now();
	error = warm_up(&rounds);
	trial->started = rounds.last_end;
	for (int64_t run = 1; !error && wants_run(&rounds, run); run++) {
		const int64_t spent_before = rounds.spent;

		do {
			error = keep_round(&rounds);
		} while (!error && !run_is_over(&rounds, run, spent_before));
		for (size_t i = 0; i < rounds.nr_meters; i++)
			meter__end_run(rounds.meters[i]);
	}
	trial->ended = clock__now();

	for (size_t i = 0; i < rounds.nr_meters; i++) {
		meter__report(rounds.meters[i], trial->metrics);
		meter__delete(rounds.meters[i]);
	}
	free(rounds.meters);
	return error;
}
