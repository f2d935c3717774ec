/* How a trial's time is divided, and spoiled rounds and runs counted. */
#include "harness/measure.h"
#include "harness/counting.h"
#include "harness/turn.h"

#define MAX_SPOILED_IN_A_ROW 100
/* Short, because `compare` pays it in each of hundreds of trials. */
#define WARM_UP_FRACTION 40
#define WARM_UP_MAX (10 * NSEC_PER_MSEC)

int measure__begin(struct pk_trial *trial, int (*warm)(void *arg),
		   void (*end_turn)(void *arg), void *arg)
{
	profiling__begin(trial);
	return turn__begin(trial, warm, end_turn, arg) ?:
		       counting__begin(trial, warm, arg);
}

int measure__finish(struct pk_trial *trial, int error)
{
	return turn__finish(trial, counting__finish(trial, error));
}

static void sample_speed(struct pk_trial *trial)
{
	speed__sample(&trial->speed);
}

void measure__spend(struct pk_trial *trial, int64_t wall, double operations,
		    int64_t time)
{
	profiling__add_step(trial, wall, operations);
	turn__spend(trial, wall, operations, time);
	/* The reference loop would delay workers that never pause. */
	if (!trial->config.classic && !trial->bench->pk.continuous &&
	    speed__count_step(&trial->speed, wall))
		counting__leave_out(trial, sample_speed);
}

int measure__note(struct pk_trial *trial, bool spoiled)
{
	trial->progress++;
	trial->record->dropped += spoiled;
	trial->spoiled_in_a_row = spoiled ? trial->spoiled_in_a_row + 1 : 0;
	if (trial->spoiled_in_a_row < MAX_SPOILED_IN_A_ROW)
		return 0;
	return pk_fail(
		trial, 0,
		"%d %s in a row were spoiled by signals or stops; let it run undisturbed",
		MAX_SPOILED_IN_A_ROW,
		trial->bench->pk.round ? "rounds" : "runs");
}

int64_t measure__warm_up_time(const struct pk_trial *trial)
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

int64_t measure__run_time(const struct pk_trial *trial, int64_t run,
			  int64_t spent)
{
	const struct bench_config *config = &trial->config;
	const int64_t due = measure__share(config->time, run, config->repeat) -
			    spent;

	/*
	 * Make up for an overrun, but give each run at least half its time,
	 * since a very short run counts as much as a full one.
	 */
	return MAX(due, config->time / config->repeat / 2);
}

struct metric *measure__report(struct pk_trial *trial,
			       const struct pk_metric *metric, double value)
{
	struct metric *added = record__add_metric(trial->record, metric->name,
						  metric->unit,
						  (enum better)metric->better);

	added->value = round_figure(value);
	return added;
}
