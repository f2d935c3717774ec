/* perfkit version: one line, which scripts may parse. */
#include "builtin/builtin.h"

static int run_version(int argc, char **argv)
{
	const int status = command__parse(&cmd_version, argc, argv, NULL, NULL);

	if (status != STATUS_PROCEED)
		return status;
	puts("perfkit version " PERFKIT_VERSION);
	return STATUS_OK;
}

const struct command cmd_version = {
	.name = "version",
	.summary = "Print the version",
	.arguments = "",
	.example = "perfkit version",
	.words = WORDS_NONE,
	.run = run_version,
};
