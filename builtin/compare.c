/* perfkit compare: runs commands in turn, and says whether they differ. */
#include <stdlib.h>

#include "builtin/builtin.h"
#include "cli/compare-run.h"
#include "cli/experiment.h"

struct compare {
	struct experiment experiment; /* first, for OPT_EXPERIMENT */
	struct trial_runner runner;
	struct string_list extracts;
	struct extractors extractors;
};

static const struct pk_option options[] = {
	OPT_EXPERIMENT,
	{ OPT_STRINGS(0, "extract", struct compare, extracts),
	  .value_name = "NAME=REGEX",
	  .help = "take a figure from any output; NAME may be NAME:UNIT or NAME:UNIT:lower|higher; may be repeated" },
	{ 0 },
};

static int run_pair(struct experiment *experiment, const int *order,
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

static int compare_commands(struct compare *compare)
{
	struct experiment *experiment = &compare->experiment;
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
	if (!trial_runner__start(&compare->runner))
		experiment__run(experiment);
	trial_runner__exit(&compare->runner);
	return experiment__end(experiment, experiment__judge(experiment));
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
