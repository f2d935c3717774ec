/* Checks the options of an experiment, and makes its spec from them. */
#include "cli/experiment-line.h"

#include <stdlib.h>
#include <string.h>

/* The parser stops at the first fault, which may come before the option. */
static bool mentions_bisect(int argc, char **argv)
{
	array_for_each(word, argv, argc)
		if (!strcmp(*word, "--bisect") ||
		    text__starts_with(*word, "--bisect="))
			return true;
	return false;
}

static int parse(struct experiment_line *line, const struct command *command,
		 int argc, char **argv)
{
	const int status = command__parse(command, argc, argv, line,
					  &line->commands);

	line->spec.command_line = command_line__of(argc, argv, &line->commands);
	line->judge.command_line = line->spec.command_line;
	if (status == STATUS_USAGE)
		line->bisect = mentions_bisect(argc, argv);
	if (line->bisect) {
		process__use_bisect_statuses();
		line->spec.looks.until_sure = true;
		line->spec.checks_baseline = true;
		line->judge.fail_on_unsure = true;
	}
	return status;
}

/* The option that lets the figures end the run, without dashes; or NULL. */
static const char *stopping_option(const struct experiment_line *line)
{
	if (line->bisect)
		return "bisect";
	if (line->spec.looks.until_sure)
		return "until-sure";
	return looks__are_wanted(&line->spec.looks) ? "precision" : NULL;
}

/* An option that is given, and means nothing without a second command. */
static const char *comparing_option(const struct experiment_line *line)
{
	if (line->schedule == SCHEDULE_TOGETHER)
		return "together";
	if (stopping_option(line))
		return stopping_option(line);
	if (line->judge.fail_on_regression)
		return "fail-on-regression";
	return line->judge.fail_on_unsure ? "fail-on-unsure" : NULL;
}

static int check_count(const struct string_list *list, const char *option,
		       size_t nr_sides)
{
	if (list->nr > 1 && list->nr != nr_sides)
		return fail(
			"%zu --%s for %zu commands; give one, or one for each",
			list->nr, option, nr_sides);
	return 0;
}

static int check_usage(const struct experiment_line *line)
{
	const size_t nr = line->commands.nr;

	if (nr == 1 && comparing_option(line))
		return fail("--%s needs two or more commands to compare",
			    comparing_option(line));
	if (line->spec.folded && !line->spec.why)
		return fail("--folded needs --why");
	if (line->spec.folded && nr != 2)
		return fail(
			"--folded needs two commands, as a flame graph has two sides");
	if (line->spec.nr_pairs && line->spec.time)
		return fail(
			"--trials and --time both say how long to run; give one");
	if (line->spec.nr_pairs && stopping_option(line))
		return fail(
			"--trials and --%s both say how long to run; give the limit with --time",
			stopping_option(line));
	if (line->names.nr && line->names.nr != nr)
		return fail("%zu --name for %zu commands; give one for each",
			    line->names.nr, nr);
	return check_count(&line->prepares, "prepare", nr)     ?:
		       check_count(&line->setups, "setup", nr) ?:
		       check_count(&line->cleanups, "cleanup", nr);
}

/* Returns whether any text has @param. */
static bool note_uses(const struct experiment_line *line,
		      const struct param *param)
{
	const struct string_list *const lists[] = {
		&line->commands, &line->prepares, &line->setups,
		&line->cleanups, &line->kernels,  &line->appends
	};
	bool used = param__is_in(param, line->input ?: "");

	array_for_each(list, lists, ARRAY_SIZE(lists)) {
		array_for_each(text, (*list)->items, (*list)->nr) {
			used |= param__is_in(param, *text);
			param__remember_secrets(param, *text);
		}
	}
	return used;
}

/* Gives the one command once for each value, which add_side() puts in. */
static int take_sides(struct experiment_line *line, const struct param *param)
{
	if (!param)
		return fail("--sides %s needs --param %s=LIST", line->sides,
			    line->sides);
	if (line->commands.nr != 1)
		return fail(
			"--sides needs one command, which is run with each value");
	if (param->nr_values < 2 || param->nr_values > SIDES_MAX)
		return fail("--sides needs 2 to %d values of %s", SIDES_MAX,
			    param->name);
	while (line->commands.nr < param->nr_values) {
		const char *command = line->commands.items[0];

		array_push(line->commands.items, line->commands.nr, command);
	}
	params__take(&line->spec.params, param, &line->sides_param);
	return 0;
}

static int read_params(struct experiment_line *line)
{
	struct params *params = &line->spec.params;
	const struct param *of_sides = NULL;

	if (params__parse(params, &line->params))
		return -1;
	array_for_each(param, params->items, params->nr) {
		if (!strcmp(param->name, TOGETHER_PARAM))
			return fail("--param needs another name than '%s'",
				    param->name);
		if (!note_uses(line, param))
			return fail(
				"no command or --input has {%s}, so --param would change nothing",
				param->name);
		if (line->sides && !strcmp(param->name, line->sides))
			of_sides = param;
	}
	/* Only now is it known which values are secret. */
	line->spec.command_line =
		intern_take(without_secrets(xstrdup(line->spec.command_line)));
	line->judge.command_line = line->spec.command_line;
	return line->sides ? take_sides(line, of_sides) : 0;
}

/* Of an option that is given once for all sides, or once for each. */
static const char *text_for_side(const struct string_list *list, size_t side)
{
	return list->nr ? list->items[side % list->nr] : NULL;
}

/* Puts in the side's value of --sides. Equal results have equal pointers. */
static const char *fill_in(const struct experiment_line *line, size_t side,
			   const char *text)
{
	if (!text || !line->sides)
		return text;
	return intern_take(params__expand(&line->sides_param, side, text));
}

static const char *name_of_side(const struct experiment_line *line, size_t side)
{
	if (line->names.nr)
		return intern_take(
			without_secrets(xstrdup(line->names.items[side])));
	if (line->sides && !secret__is_named(line->sides))
		return intern_take(without_secrets(
			xstrdup(line->sides_param.items->values[side].text)));
	return intern(side_name(side, line->commands.nr).text);
}

static struct guest guest_for_side(const struct experiment_line *line,
				   size_t side)
{
	if (!line->kernels.nr)
		return (struct guest){ 0 };
	return (struct guest){
		.accel = intern(line->spec.emulate ? ACCEL_ICOUNT : ACCEL_KVM),
		.kernel = intern(fill_in(line, side,
					 text_for_side(&line->kernels, side))),
		.append = intern(fill_in(line, side,
					 text_for_side(&line->appends, side))),
	};
}

static int add_side(struct experiment_line *line)
{
	struct experiment_spec *spec = &line->spec;
	const size_t side = spec->nr_sides;
	const char *name = name_of_side(line, side);
	bool is_taken = !*name;

	array_for_each(earlier, spec->sides, side)
		is_taken |= earlier->name == name;
	if (is_taken)
		return fail("each side needs a --name of its own, not '%s'",
			    name);
	spec->sides[spec->nr_sides++] = (struct side_spec){
		.name = name,
		.command = fill_in(line, side, line->commands.items[side]),
		.prepare = fill_in(line, side,
				   text_for_side(&line->prepares, side)),
		.setup = fill_in(line, side,
				 text_for_side(&line->setups, side)),
		.cleanup = fill_in(line, side,
				   text_for_side(&line->cleanups, side)),
		.input = fill_in(line, side, line->input),
		.guest = guest_for_side(line, side),
	};
	return 0;
}

static int make_spec(struct experiment_line *line)
{
	struct experiment_spec *spec = &line->spec;

	if (check_usage(line))
		return -1;
	while (spec->nr_sides < line->commands.nr)
		if (add_side(line))
			return -1;
	array_for_each(text, line->tags.items, line->tags.nr)
		if (tags__parse(&spec->tags, *text))
			return -1;
	spec->named = line->names.nr || line->sides;
	spec->shares_prepare = spec->sides->prepare;
	array_for_each(side, spec->sides, spec->nr_sides)
		spec->shares_prepare &= side->prepare == spec->sides->prepare;
	if (line->schedule == SCHEDULE_TOGETHER && spec->sides->prepare &&
	    !spec->shares_prepare)
		return fail(
			"with --together every command would feel every --prepare; give only one");
	spec->schedule = line->schedule;
	spec->gated = judge__is_gate(&line->judge);
	spec->question = line->judge.question;
	spec->loader = judge__loader(NULL, NULL);
	return 0;
}

static int check_page(const struct experiment_line *line)
{
	const char *page = line->judge.html, *output = line->spec.output;
	const char *input = line->input;

	/* Neither may exist yet, so the names are compared. */
	if (page && output && !strcmp(page, output)) {
		complain(0, "--html and --output both name '%s'", page);
		return STATUS_USAGE;
	}
	return judge__check_page(&line->judge,
				 &(struct string_list){ .items = &input,
							.nr = input != NULL });
}

static void experiment_line__exit(struct experiment_line *line)
{
	struct string_list *const lists[] = {
		&line->commands, &line->names,	 &line->prepares,
		&line->tags,	 &line->params,	 &line->extracts,
		&line->kernels,	 &line->appends, &line->setups,
		&line->cleanups
	};

	array_for_each(list, lists, ARRAY_SIZE(lists))
		free((*list)->items);
	params__exit(&line->spec.params);
	params__exit(&line->sides_param);
	extractors__exit(&line->spec.extractors);
	fields__exit(&line->spec.tags);
}

int experiment_line__run(const struct command *command, int argc, char **argv,
			 int (*complete)(struct experiment_line *line))
{
	struct experiment_line *line = xcalloc(1, sizeof(*line));
	int status = parse(line, command, argc, argv);

	if (status == STATUS_PROCEED &&
	    (read_params(line) || complete(line) || make_spec(line) ||
	     guests__check_sides(&line->spec)))
		status = STATUS_USAGE;
	if (status == STATUS_PROCEED)
		status = check_page(line);
	if (status == STATUS_PROCEED && line->spec.folded)
		status = overwrite__check(line->spec.folded, OUTPUT_STACKS);
	if (status == STATUS_PROCEED)
		status = session__run(line, argc, argv);
	judge__exit(&line->judge);
	experiment_line__exit(line);
	free(line);
	return status;
}
