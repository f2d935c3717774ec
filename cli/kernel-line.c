/* Turns compare's options for kernels into sides that are guests. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bench-line.h"
#include "cli/experiment-line.h"
#include "experiment/commands.h"
#include "harness/run.h"

#define USUAL_MEMORY GIB
/* Linux takes 2048 bytes, of which perfkit's own arguments need some. */
#define LONGEST_APPEND 1700

/* The first given option that has a meaning only with --kernel, or NULL. */
static const char *find_guest_option(const struct experiment_line *line)
{
	if (line->appends.nr)
		return "append";
	if (line->spec.emulate)
		return "emulate";
	if (line->spec.guest_cpus)
		return "guest-cpus";
	return line->spec.guest_memory ? "guest-memory" : NULL;
}

/* A guest has only the running program, which must not pass for another. */
static bool is_this_program(const char *word)
{
	struct stat named, own;

	if (!strchr(word, '/'))
		return !strcmp(word, "perfkit") ||
		       !strcmp(word, program_invocation_short_name);
	return !stat(word, &named) && !stat("/proc/self/exe", &own) &&
	       named.st_dev == own.st_dev && named.st_ino == own.st_ino;
}

/* Plans each benchmark as a guest will, which checks its options. */
static int check_plans(const struct bench_line *line, int nr_cpus)
{
	struct cpuset cpus = line->config.cpus;
	int error = 0;

	for (int cpu = 0; cpu < nr_cpus && cpuset__empty(&line->config.cpus);
	     cpu++)
		cpuset__add(&cpus, cpu);
	for (size_t i = 0; i < line->suite.nr_members && !error; i++) {
		const struct benchmark *bench = line->suite.members[i];
		struct opt_line options = { 0 };
		struct plan plan = { 0 };

		error = suite__select_options(&line->suite, bench, &line->options, &options) ?:
				plan__init(&plan, bench, &options, &cpus);
		plan__exit(&plan);
		opt_line__exit(&options);
	}
	return error;
}

static int check_bench_line(const struct experiment_spec *spec, char **words,
			    const char *command)
{
	struct bench_line line = { .command = command__find("bench"),
				   .prints_no_help = true };
	int nr = 0, status, error = -1;

	while (words[nr])
		nr++;
	status = bench_line__parse(&line, nr, words);
	if (status == STATUS_OK)
		complain(0,
			 "'%s' names no benchmark to run; see 'perfkit bench'",
			 command);
	else if (status == STATUS_PROCEED && line.config.output)
		complain(
			0,
			"a guest's files are lost with it; give -o to compare, not to bench");
	else if (status == STATUS_PROCEED)
		error = check_plans(&line, (int)spec->guest_cpus);
	bench_line__exit(&line);
	return error;
}

static int check_command(const struct experiment_spec *spec,
			 const char *command)
{
	char **words = words__split(command), **rest = words;
	int error;

	while (rest && *rest && word__is_assignment(*rest))
		rest++;
	if (rest && *rest && is_this_program(*rest) && rest[1] &&
	    !strcmp(rest[1], "bench"))
		error = check_bench_line(spec, rest + 1, command);
	else
		error = fail(
			"a guest has no shell and no program but this one, so it cannot run '%s'; give a line such as 'perfkit bench futex wake'",
			command);
	words__free(words);
	return error;
}

static int check_count(const struct string_list *list, const char *what,
		       size_t nr_sides)
{
	if (list->nr > 1 && list->nr != nr_sides)
		return fail("%zu %s for %zu sides; give one, or one for each",
			    list->nr, what, nr_sides);
	return 0;
}

static int check_usage(const struct experiment_line *line, size_t nr_sides)
{
	if (!line->commands.nr)
		return fail(
			"--kernel needs a command in quotes, as in 'perfkit bench futex wake'");
	if (nr_sides < 2 || nr_sides > SIDES_MAX)
		return fail(
			"compare needs 2 to %d sides; give --kernel, --append or a command once for each",
			SIDES_MAX);
	if (line->extracts.nr || line->schedule == SCHEDULE_TURNS)
		return fail("--%s does not work with --kernel",
			    line->extracts.nr ? "extract" : "turns");
	if (line->spec.emulate && line->spec.guest_cpus > 1)
		return fail(
			"--emulate counts instructions on one CPU, so it takes no --guest-cpus");
	if (check_count(&line->kernels, "--kernel", nr_sides) ||
	    check_count(&line->appends, "--append", nr_sides) ||
	    check_count(&line->commands, "commands", nr_sides))
		return -1;
	array_for_each(append, line->appends.items, line->appends.nr)
		if (strlen(*append) > LONGEST_APPEND)
			return fail("--append takes at most %d bytes",
				    LONGEST_APPEND);
	return 0;
}

static int size_guests(struct experiment_spec *spec)
{
	struct cpuset cpus;

	if (cpuset__get_affinity(&cpus))
		return fail_errno(errno, "cannot read the affinity");
	if (!spec->guest_cpus)
		spec->guest_cpus = spec->emulate ? 1 :
						   MIN(cpuset__count(&cpus),
						       GUEST_CPUS_MAX);
	spec->guest_memory = spec->guest_memory ?: USUAL_MEMORY;
	return 0;
}

int experiment_line__add_guests(struct experiment_line *line)
{
	const size_t nr_sides = MAX(MAX(line->kernels.nr, line->appends.nr),
				    line->commands.nr);

	if (!line->kernels.nr)
		return find_guest_option(line) ? fail("--%s needs --kernel",
						      find_guest_option(line)) :
						 0;
	if (check_usage(line, nr_sides) || size_guests(&line->spec))
		return -1;
	while (line->commands.nr < nr_sides) {
		const char *command = line->commands.items[0];

		array_push(line->commands.items, line->commands.nr, command);
	}
	line->spec.kind = &guest_sides;
	return 0;
}

static int check_side(const struct experiment_spec *spec,
		      const struct side_spec *side)
{
	int error = 0;

	/* Set to anything else, it would let emulated time pass for time. */
	if (strstr(side->command, GUEST_VARIABLE "=") ||
	    strstr(side->guest.append ?: "", GUEST_VARIABLE "="))
		return fail(
			GUEST_VARIABLE
			" tells a guest whether it is emulated, so only perfkit may set it");
	array_for_each(param, spec->params.items, spec->params.nr)
		if (param__is_in(param, side->guest.kernel) ||
		    param__is_in(param, side->guest.append ?: ""))
			return fail(
				"a guest boots once for all points, so {%s} in --kernel or --append needs --sides %s",
				param->name, param->name);
	for (size_t i = 0; i < spec->params.nr_points && !error; i++) {
		char *command = params__expand(&spec->params, i, side->command);

		error = check_command(spec, command);
		free(command);
	}
	return error;
}

int guests__check_sides(const struct experiment_spec *spec)
{
	array_for_each(side, spec->sides, spec->nr_sides)
		if (side->guest.accel && check_side(spec, side))
			return -1;
	return 0;
}
