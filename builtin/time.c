/* perfkit time: measures any commands, and says whether they differ. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "cli/experiment-line.h"

#define WARM_UPS_MAX 1000000

static const struct pk_option options[] = {
	{ PK_INT(0, "warmup", struct experiment_line, spec.nr_warm_ups, 0,
		 WARM_UPS_MAX),
	  .initial = 1,
	  .help = "run each command this many times before measuring" },
	{ PK_STRING(0, "input", struct experiment_line, input),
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

/* A file on our own standard input is meant for the commands. */
static const char *find_redirected_input(void)
{
	struct stat file;

	/* One that is partly read belongs to the script that runs us. */
	if (fstat(STDIN_FILENO, &file) || !S_ISREG(file.st_mode) ||
	    lseek(STDIN_FILENO, 0, SEEK_CUR))
		return NULL;
	return intern_take(realpath("/proc/self/fd/0", NULL));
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
	line->spec.kind = &timed_sides;
	if (!line->input)
		line->input_is_redirected =
			(line->input = find_redirected_input());
	return 0;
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
