/* perfkit compare: runs commands in turn, and says whether they differ. */
#include <stdlib.h>

#include "analysis/query.h"
#include "analysis/turns.h"
#include "builtin/builtin.h"
#include "cli/busy.h"
#include "cli/turns.h"

/* More pairs than this in the default time did not narrow the interval. */
#define PAIR_TIME_IN_TURNS (50 * NSEC_PER_MSEC)

enum {
	TURNS_IF_SAFE,
	TURNS_NEVER,
	TURNS_ALWAYS,
};

struct compare {
	struct experiment experiment; /* first, for OPT_EXPERIMENT */
	int wish;
	struct trial_runner runner;
	struct string_list extracts;
	struct extractors extractors;
	struct turns turns;
	struct pair_spread spread;
	bool lengthened; /* some trial ran the rounds that a tail needs */
	struct busy_watch busy;
};

static const struct pk_option options[] = {
	OPT_EXPERIMENT,
	{ OPT_STRINGS(0, "extract", struct compare, extracts),
	  .value_name = "NAME=REGEX",
	  .help = "take a figure from any output; NAME may be NAME:UNIT or NAME:UNIT:lower|higher; may be repeated" },
	/* First, so that it is not taken for the negation of the next. */
	{ OPT_PRESET(0, "no-turns", struct compare, wish),
	  .initial = TURNS_NEVER,
	  .help = "run whole trials, one after the other" },
	{ OPT_PRESET(0, "turns", struct compare, wish), .initial = TURNS_ALWAYS,
	  .help = "take turns whatever the commands do, and fail if that is impossible" },
	{ 0 },
};

static int run_whole_trial(struct experiment *experiment, int side,
			   struct records *records)
{
	struct trial_runner *runner = &((struct compare *)experiment)->runner;
	const char *prepare = experiment__prepare(experiment, side);
	const bool prepared = !prepare ||
			      !trial_runner__run(runner, prepare, NULL);

	if (prepared &&
	    !trial_runner__run(runner, experiment->commands.items[side],
			       records))
		return 0;
	experiment__note_failure(experiment, side, !prepared);
	return -1;
}

static void try_baseline(struct experiment *experiment)
{
	struct records records = { 0 };

	run_whole_trial(experiment, 0, &records);
	records__exit(&records);
}

static int run_whole_trials(struct experiment *experiment, const int *order,
			    struct records *records)
{
	array_for_each(side, order, experiment->commands.nr)
		if (run_whole_trial(experiment, *side, &records[*side]))
			return -1;
	return 0;
}

/*
 * A pair with turns is worth more time than one without. A large change needs
 * little of it, so trials start short if the first look may end the run.
 */
static int64_t time_with_turns(const struct compare *compare)
{
	const struct experiment *experiment = &compare->experiment;
	const struct looks *looks = &experiment->looks;
	/* Of a pair's time, for each of its trials. */
	const int64_t share = PAIR_TIME_IN_TURNS *
			      (int64_t)experiment->nr_pairs /
			      (int64_t)MAX(experiment->set.nr_records, 1);

	if ((looks->until_sure && !looks->nr_taken) ||
	    pair_spread__is_wide(&compare->spread))
		return SHORT_TRIAL;
	return MAX(share / SHORT_TRIAL, 1) * SHORT_TRIAL;
}

/* The first row stands for all. Short trials have too few turns to tell. */
static void note_spread(struct compare *compare, const struct records *records)
{
	const struct metric *old = record__metric(records[0].items[0], NULL);
	const struct metric *new = record__metric(records[1].items[0], NULL);

	if (old && new && compare->runner.trial_time > SHORT_TRIAL)
		pair_spread__add(&compare->spread, &old->turns, &new->turns);
}

/* A continuous benchmark counts its samples instead, and may overshoot. */
static bool was_lengthened(const struct record *record, const char *command,
			   int64_t asked)
{
	array_for_each(metric, record->metrics, record->nr_metrics)
		if (metric->samples >= asked)
			return !command__gives_length(command);
	return record->rounds == asked;
}

static void note_lengths(struct compare *compare, const struct records *records)
{
	const struct string_list *sides = &compare->experiment.commands;
	const int64_t asked = compare->runner.trial_rounds;

	for (size_t i = 0; i < sides->nr && asked; i++)
		array_for_each(record, records[i].items, records[i].nr)
			compare->lengthened |=
				was_lengthened(*record, sides->items[i], asked);
}

/*
 * A command that prints its results may have run elsewhere, as under ssh, or
 * as no child of ours, as in a container. Its work would count as others'.
 */
static void look_for_others(struct compare *compare, struct records *records)
{
	const size_t nr_sides = compare->experiment.commands.nr;

	if (compare->runner.took_printed)
		return;
	array_for_each(own, records, nr_sides) {
		for (size_t i = 0; i < own->nr; i++) {
			const char *list = machine__fact(
				&own->items[i]->machine, MACHINE_CPUS);
			struct cpuset cpus;

			if (list && cpuset__parse(&cpus, list))
				busy_watch__add_cpus(&compare->busy, &cpus);
		}
	}
	busy_watch__look(&compare->busy, 0);
	array_for_each(own, records, nr_sides)
		for (size_t i = 0; i < own->nr; i++)
			busy_watch__warn(&compare->busy, own->items[i]);
}

static int run_pair(struct experiment *experiment, const int *order,
		    struct records *records)
{
	struct compare *compare = (struct compare *)experiment;
	int outcome = TURNS_GIVEN_UP;

	if (compare->turns.possible) {
		compare->runner.trial_time = time_with_turns(compare);
		outcome = turns__run_pair(&compare->turns, order, records);
	}
	if (outcome < 0 &&
	    compare->runner.failed_command == experiment->commands.items[0])
		experiment__note_failure(experiment, 0, false);
	if (outcome == TURNS_GIVEN_UP)
		outcome = run_whole_trials(experiment, order, records);
	note_lengths(compare, records);
	if (outcome)
		return outcome;
	note_spread(compare, records);
	look_for_others(compare, records);
	return 0;
}

static int compare_commands(struct compare *compare)
{
	struct experiment *experiment = &compare->experiment;
	struct comparison *comparison;
	int status;

	if (experiment->commands.nr < 2 ||
	    experiment->commands.nr > SIDES_MAX) {
		complain(
			0,
			"compare needs 2 to %d commands, each in quotes, as in 'perfkit bench futex wake'",
			SIDES_MAX);
		return STATUS_USAGE;
	}
	array_for_each(text, compare->extracts.items, compare->extracts.nr)
		if (extractors__add(&compare->extractors, *text))
			return STATUS_USAGE;
	status = experiment__begin(experiment);
	if (status != STATUS_PROCEED)
		return status;
	compare->runner =
		(struct trial_runner){ .timeout = experiment->timeout,
				       .why = experiment->why,
				       .extractors = &compare->extractors,
				       .tick = experiment__show_progress,
				       .arg = experiment };
	compare->runner.trial_rounds =
		metrics__fewest_rounds(experiment->judge.question.metrics);
	compare->turns.vouched = compare->wish == TURNS_ALWAYS;
	if (trial_runner__start(&compare->runner) ||
	    (compare->wish != TURNS_NEVER &&
	     turns__init(&compare->turns, experiment, &compare->runner))) {
		trial_runner__exit(&compare->runner);
		experiment__close(experiment);
		return experiment__cannot_start(experiment);
	}
	experiment__run(experiment);
	experiment__check_baseline(experiment);
	trial_runner__exit(&compare->runner);
	comparison = experiment__judge(experiment);
	if (comparison)
		comparison->why_whole = compare->turns.obstacle;
	if (comparison && compare->lengthened)
		comparison->tail_rounds = compare->runner.trial_rounds;
	return experiment__end(experiment, comparison);
}

static int run_compare(int argc, char **argv)
{
	struct compare compare = { .experiment.run_pair = run_pair,
				   .experiment.try_baseline = try_baseline };
	int status = experiment__parse(&compare.experiment, &cmd_compare, argc,
				       argv);

	if (status == STATUS_PROCEED)
		status = compare_commands(&compare);
	turns__exit(&compare.turns);
	experiment__exit(&compare.experiment);
	extractors__exit(&compare.extractors);
	free(compare.extracts.items);
	return status;
}

const struct command cmd_compare = {
	.name = "compare",
	.summary = "Run benchmark commands in turn, and say which is better",
	.arguments = "[options] COMMAND COMMAND...",
	.example =
		"perfkit compare 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 64 -S'\n"
		"perfkit compare 'perfkit bench futex latency' 'chrt -b 0 perfkit bench futex latency'",
	.options = options,
	.run = run_compare,
};
