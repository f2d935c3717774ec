/* A command line, one word a line. It is parsed and planned, but never run. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bench-line.h"
#include "harness/run.h"
#include "tests/fuzz/fuzz.h"

#define MAX_WORDS 32
/* More than any command's options take. */
#define OPTIONS_SIZE 65536

static void plan_bench(int argc, char **argv)
{
	const struct cpuset cpus = { .words = { 0xf } };
	struct bench_line line = { .command = &cmd_bench };
	struct plan plan = { 0 };

	if (bench_line__parse(&line, argc, argv) == STATUS_PROCEED &&
	    line.bench && !plan__init(&plan, line.bench, &line.options, &cpus))
		assert(plan.nr_points > 0);
	plan__exit(&plan);
	bench_line__exit(&line);
}

static void parse_command(const struct command *command, int argc, char **argv)
{
	void *options = xcalloc(1, OPTIONS_SIZE);
	struct string_list words = { 0 };

	command__parse(command, argc, argv, options, &words);
	opt__for_each(opt, command->options) {
		const struct string_list *list = opt__field(opt, options);

		if (opt->type == OPT_TYPE_STRINGS)
			free(list->items);
	}
	free(words.items);
	free(options);
}

void fuzz(char *text, size_t length)
{
	char *argv[MAX_WORDS + 1] = { 0 };
	const struct command *command;
	int argc = 0;

	if (!length)
		return;
	do
		argv[argc++] = strsep(&text, "\n");
	while (text && *text && argc < MAX_WORDS);

	command = command__find(argv[0]);
	if (!command)
		command__unknown(argv[0]);
	else if (command == &cmd_bench)
		plan_bench(argc, argv);
	else
		parse_command(command, argc, argv);
}
