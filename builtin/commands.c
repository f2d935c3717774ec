/* The table of commands, and the way from main() to one of them. */
#include <string.h>

#include "builtin/builtin.h"
#include "cli/command.h"
#include "experiment/guest.h"

const struct command *const builtin_commands[] = {
	&cmd_bench,   &cmd_cpuid, &cmd_cacheline, &cmd_machine,
	&cmd_compare, &cmd_time,  &cmd_diff,	  &cmd_report,
	&cmd_test,    &cmd_help,  &cmd_version,	  NULL,
};

static int dispatch(int argc, char **argv)
{
	const struct command *command;

	if (argc < 2)
		return cmd_help.run(1, argv);
	if (!strcmp(argv[1], "--complete"))
		return complete__run(argc - 1, argv + 1);
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		command = &cmd_help;
	else if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-v"))
		command = &cmd_version;
	else
		command = command__find(argv[1]);
	return command ? command->run(argc - 1, argv + 1) :
			 command__unknown(argv[1]);
}

int builtin__main(int argc, char **argv)
{
	guest__serve_if_inside(argv[0]);
	commands = builtin_commands;
	if (process__begin())
		return STATUS_FAILED;
	if (perf_link__in_use(argv[0]))
		return process__end(
			perf_link__run(argc, argv, bench__run_as_perf));
	return process__end(dispatch(argc, argv));
}
