/* perfkit time: measures any commands, and says whether they differ. */
#include <string.h>

#include "builtin/builtin.h"
#include "cli/experiment-line.h"

#define WARM_UPS_MAX 1000000

static const struct pk_option options[] = {
	{ PK_INT(0, "warmup", struct experiment_line, spec.nr_warm_ups, 0,
		 WARM_UPS_MAX),
	  .initial = 1,
	  .help = "run each command this many times before measuring" },
	{ OPT_STRINGS(0, "param", struct experiment_line, params),
	  .value_name = "NAME=LIST",
	  .help = "put each value for {NAME}, as in level=1,6,9 or jobs=1..16" },
	{ PK_STRING(0, "input", struct experiment_line, spec.input),
	  .value_name = "FILE",
	  .help = "give each run FILE as standard input" },
	{ PK_FLAG(0, "ignore-failure", struct experiment_line,
		  spec.ignore_failure),
	  .help = "measure a command even if it fails" },
	{ OPT_PRESET(0, "together", struct experiment_line, schedule),
	  .initial = SCHEDULE_TOGETHER,
	  .help = "run the commands at once on one CPU, and judge their CPU time" },
	OPT_EXPERIMENT,
	{ 0 },
};

static bool is_used(const struct experiment_line *line,
		    const struct param *param)
{
	bool used = param__is_in(param, line->spec.input ?: "");

	array_for_each(text, line->commands.items, line->commands.nr)
		used |= param__is_in(param, *text);
	array_for_each(text, line->prepares.items, line->prepares.nr)
		used |= param__is_in(param, *text);
	return used;
}

static int check_params(const struct experiment_line *line)
{
	array_for_each(param, line->spec.params.items, line->spec.params.nr) {
		if (!strcmp(param->name, TOGETHER_PARAM))
			return fail("--param needs another name than '%s'",
				    param->name);
		if (!is_used(line, param))
			return fail(
				"no command, --prepare or --input has {%s}, so --param would change nothing",
				param->name);
	}
	return 0;
}

static int complete(struct experiment_line *line)
{
	const struct string_list *texts = &line->commands;

	if (!texts->nr || texts->nr > SIDES_MAX)
		return fail(
			"time needs 1 to %d commands, each in quotes, as in 'gzip -c file'",
			SIDES_MAX);
	array_for_each(command, texts->items, texts->nr)
		if (!(*command)[strspn(*command, " \t\n")])
			return fail("a command is empty");
	if (line->schedule == SCHEDULE_TOGETHER && line->prepares.nr > 1)
		return fail(
			"with --together every command would feel every --prepare; give only one");
	line->spec.kind = &timed_sides;
	return check_params(line);
}

static int run_time(int argc, char **argv)
{
	return experiment_line__run(&cmd_time, argc, argv, complete);
}

const struct command cmd_time = {
	.name = "time",
	.summary = "Time any commands, and say which is faster",
	.arguments = "[options] COMMAND...",
	.example =
		"perfkit time 'gzip -c /bin/sh'\n"
		"perfkit time 'gzip -1 -c /bin/sh' 'gzip -2 -c /bin/sh'\n"
		"perfkit time --param level=1,6,9 --input /bin/sh 'gzip -{level}'",
	.options = options,
	.run = run_time,
};
