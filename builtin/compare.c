/* perfkit compare: runs commands in turn, and says whether they differ. */
#include <stdlib.h>

#include "builtin/builtin.h"
#include "cli/turns.h"

/* More pairs than this in the default time did not narrow the interval. */
#define PAIR_TIME_IN_TURNS (40 * NSEC_PER_MSEC)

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

static int run_whole_trials(struct experiment *experiment, const int *order,
			    struct records *records)
{
	struct trial_runner *runner = &((struct compare *)experiment)->runner;

	array_for_each(side, order, experiment->commands.nr) {
		const char *prepare = experiment__prepare(experiment, *side);

		if ((prepare && trial_runner__run(runner, prepare, NULL)) ||
		    trial_runner__run(runner, experiment->commands.items[*side],
				      &records[*side]))
			return -1;
	}
	return 0;
}

/*
 * A pair with turns is worth more time than one without. The first are short
 * all the same, for comparisons that end early.
 */
static int64_t time_with_turns(const struct experiment *experiment)
{
	const int64_t nr_pairs = (int64_t)experiment->nr_pairs;
	const int64_t share = PAIR_TIME_IN_TURNS * nr_pairs /
			      (int64_t)MAX(experiment->set.nr_records, 1);

	return MAX(MIN(share / SHORT_TRIAL, 1 + nr_pairs / 3), 1) * SHORT_TRIAL;
}

static int run_pair(struct experiment *experiment, const int *order,
		    struct records *records)
{
	struct compare *compare = (struct compare *)experiment;
	int outcome = 1;

	if (compare->turns.possible) {
		compare->runner.trial_time = time_with_turns(experiment);
		outcome = turns__run_pair(&compare->turns, order, records);
	}
	return outcome > 0 ? run_whole_trials(experiment, order, records) :
			     outcome;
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
				       .extractors = &compare->extractors,
				       .tick = experiment__show_progress,
				       .arg = experiment };
	compare->turns.vouched = compare->wish == TURNS_ALWAYS;
	if (!trial_runner__start(&compare->runner) &&
	    (compare->wish == TURNS_NEVER ||
	     !turns__init(&compare->turns, experiment, &compare->runner)))
		experiment__run(experiment);
	trial_runner__exit(&compare->runner);
	comparison = experiment__judge(experiment);
	if (comparison)
		comparison->why_whole = compare->turns.obstacle;
	turns__exit(&compare->turns);
	return experiment__end(experiment, comparison);
}

static int run_compare(int argc, char **argv)
{
	struct compare compare = { .experiment.run_pair = run_pair };
	int status = command__parse(&cmd_compare, argc, argv, &compare,
				    &compare.experiment.commands);

	if (status == STATUS_PROCEED)
		status = compare_commands(&compare);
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
