/* perfkit help: lists the commands, or has one describe itself. */
#include <stdlib.h>
#include <string.h>

#include "builtin/builtin.h"
#include "ui/term/term.h"

static void list_commands(void)
{
	puts("usage: perfkit COMMAND [options]");
	term__print(stdout, STYLE_BOLD, "\nCommands:\n");
	for (const struct command *const *command = commands; *command;
	     command++)
		term__wrap(stdout, printf("  %-11s", (*command)->name),
			   (*command)->summary);
	print_examples("perfkit bench futex wake -t 64\nperfkit help bench");
}

/* "help bench futex wake" is "bench futex wake --help". */
static int ask_command(const struct command *command, int argc, char **argv)
{
	char **words = xcalloc(argc + 2, sizeof(*words));
	char option[] = "--help";
	int status;

	memcpy(words, argv, argc * sizeof(*words));
	words[argc] = option;
	status = command->run(argc + 1, words);
	free(words);
	return status;
}

static int run_help(int argc, char **argv)
{
	const struct command *command;
	int status;

	if (argc > 1 && argv[1][0] != '-') {
		command = command__find(argv[1]);
		return command ? ask_command(command, argc - 1, argv + 1) :
				 command__unknown(argv[1]);
	}
	status = command__parse(&cmd_help, argc, argv, NULL, NULL);
	if (status != STATUS_PROCEED)
		return status;
	list_commands();
	return STATUS_OK;
}

const struct command cmd_help = {
	.name = "help",
	.summary = "List the commands, or describe one",
	.arguments = "[COMMAND [COLLECTION [BENCHMARK]]]",
	.example = "perfkit help bench futex wake",
	.words = WORDS_COMMAND,
	.run = run_help,
};
