#include "harness/measure.h"

#include "util/signals.h"

/* Short, because `compare` pays it in each of hundreds of trials. */
#define WARM_UP_FRACTION 40
#define WARM_UP_MAX (10 * NSEC_PER_MSEC)

unsigned int measure__continues(const struct trial *trial)
{
	return signals__continues() + trial->news->continues;
}

int measure__tally(struct trial *trial, bool spoiled)
{
	trial->steps++;
	trial->dropped += spoiled;
	trial->spoiled_in_a_row = spoiled ? trial->spoiled_in_a_row + 1 : 0;
	if (trial->spoiled_in_a_row < MAX_SPOILED_IN_A_ROW)
		return 0;
	trial->failed = true;
	return fail(
		"%d %s in a row were spoiled by signals or stops; let it run undisturbed",
		MAX_SPOILED_IN_A_ROW, trial->bench->round ? "rounds" : "runs");
}

int64_t measure__warm_up_time(const struct trial *trial)
{
	if (trial->config.classic)
		return 0;
	return MIN(trial->config.time / WARM_UP_FRACTION, WARM_UP_MAX);
}

int64_t measure__share(int64_t total, int64_t nr_runs, int64_t of)
{
	/* In two parts, since total * nr_runs can overflow. */
	return total / of * nr_runs + total % of * nr_runs / of;
}

int64_t measure__run_time(const struct trial *trial, int64_t run, int64_t spent)
{
	const struct bench_config *config = &trial->config;
	const int64_t due = measure__share(config->time, run, config->repeat) -
			    spent;

	/*
	 * Make up for an overrun, but leave no stump to weigh as much as a run.
	 */
	return MAX(due, config->time / config->repeat / 2);
}
