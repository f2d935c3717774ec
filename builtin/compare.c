/* perfkit compare: runs commands in turn, and says whether they differ. */
#include "builtin/builtin.h"
#include "cli/experiment-line.h"

static const struct pk_option options[] = {
	OPT_EXPERIMENT,
	{ OPT_STRINGS(0, "extract", struct experiment_line, extracts),
	  .value_name = "NAME=REGEX", .help = EXTRACT_HELP },
	/* First, so that it is not taken for the negation of the next. */
	{ OPT_PRESET(0, "no-turns", struct experiment_line, schedule),
	  .initial = SCHEDULE_SEQUENCE,
	  .help = "run whole trials, one after the other" },
	{ OPT_PRESET(0, "turns", struct experiment_line, schedule),
	  .initial = SCHEDULE_TURNS,
	  .help = "take turns whatever the commands do, and fail if that is impossible" },
	{ OPT_STRINGS(0, "kernel", struct experiment_line, kernels),
	  .value_name = "FILE",
	  .help = "run the bench command in a QEMU guest with this kernel image; once, or once for each side" },
	{ OPT_STRINGS(0, "append", struct experiment_line, appends),
	  .help = "arguments for that kernel; once, or once for each side" },
	{ PK_FLAG(0, "emulate", struct experiment_line, spec.emulate),
	  .help = "count the guests' instructions on one CPU, which needs no KVM" },
	{ PK_INT(0, "guest-cpus", struct experiment_line, spec.guest_cpus, 1,
		 GUEST_CPUS_MAX),
	  .help = "CPUs of each guest (default: as many as perfkit may use)" },
	{ PK_SIZE(0, "guest-memory", struct experiment_line, spec.guest_memory,
		  16 * MIB, 1024 * GIB),
	  .help = "memory of each guest (default 1GB)" },
	{ 0 },
};

static int complete(struct experiment_line *line)
{
	line->spec.kind = line->extracts.nr ? &extracted_sides :
					      &benchmark_sides;
	if (experiment_line__add_guests(line))
		return -1;
	if (line->commands.nr < 2 || line->commands.nr > SIDES_MAX)
		return fail(
			"compare needs 2 to %d commands, each in quotes, as in 'perfkit bench futex wake'",
			SIDES_MAX);
	array_for_each(text, line->extracts.items, line->extracts.nr)
		if (extractors__add(&line->spec.extractors, *text))
			return -1;
	return 0;
}

static int run_compare(int argc, char **argv)
{
	return experiment_line__run(&cmd_compare, argc, argv, complete);
}

const struct command cmd_compare = {
	.name = "compare",
	.summary = "Run benchmark commands in turn, and say which is better",
	.arguments = "[options] COMMAND COMMAND...",
	.example =
		"perfkit compare 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 64 -S'\n"
		"perfkit compare 'perfkit bench futex latency' 'chrt -b 0 perfkit bench futex latency'\n"
		"perfkit compare --kernel old/bzImage --kernel new/bzImage 'perfkit bench futex wake -t 64'",
	.options = options,
	.run = run_compare,
};
