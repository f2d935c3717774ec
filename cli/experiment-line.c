/* Checks the options of an experiment, runs it, and shows how it went. */
#include "cli/experiment-line.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/counts.h"
#include "analysis/query.h"
#include "experiment/experiment.h"
#include "ui/term/term.h"
#include "ui/units.h"
#include "util/file.h"

#define PROGRESS_DELAY (200 * NSEC_PER_MSEC)
#define COMMAND_METRICS "time,cpu,max_rss"

struct session {
	int argc;
	char **argv;
	struct experiment_line line;
	struct experiment experiment;
	struct progress progress;
	struct phrase estimate;
	int64_t next_estimate;
};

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

static bool is_used(const struct experiment_line *line,
		    const struct param *param)
{
	const struct string_list *const lists[] = {
		&line->commands, &line->prepares, &line->setups,
		&line->cleanups, &line->kernels,  &line->appends
	};
	bool used = param__is_in(param, line->input ?: "");

	array_for_each(list, lists, ARRAY_SIZE(lists))
		array_for_each(text, (*list)->items, (*list)->nr)
			used |= param__is_in(param, *text);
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
		if (!is_used(line, param))
			return fail(
				"no command or --input has {%s}, so --param would change nothing",
				param->name);
		if (line->sides && !strcmp(param->name, line->sides))
			of_sides = param;
	}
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
		return line->sides_param.items->values[side].text;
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

static double first_median(const struct side *side,
			   const struct measure *measure)
{
	return group__summary(side->groups[0], measure).median;
}

/* For the progress line: the first point's medians, and the first change. */
static struct phrase estimate(const struct experiment *experiment)
{
	struct side *const *sides = experiment->set.sides.items;
	struct names metrics =
		metrics__split(experiment->spec->question.metrics);
	const struct measure *measure = group__measure(sides[0]->groups[0],
						       metrics.items[0]);
	double old, new;

	free(metrics.items);
	if (!measure)
		return phrase("%s", "");
	old = first_median(sides[0], measure);
	new = experiment->spec->nr_sides > 1 ? first_median(sides[1], measure) :
					       0;
	if (!(old > 0 && new > 0))
		return phrase(", %s", units__figure(old, measure->unit).text);
	return phrase(", %s -> %s (%s%%)",
		      units__figure(old, measure->unit).text,
		      units__figure(new, measure->unit).text,
		      units__change(100 * (new / old - 1)).text);
}

static void show_progress(void *arg, const char *activity, double done)
{
	struct session *session = arg;

	if (!session->progress.enabled)
		return;
	if (session->experiment.nr_pairs &&
	    clock__now() >= session->next_estimate) {
		session->estimate = estimate(&session->experiment);
		session->next_estimate = clock__now() + PROGRESS_DELAY;
	}
	progress__update(&session->progress,
			 phrase("%s%s", activity, session->estimate.text).text,
			 done < 0 ? PROGRESS_UNKNOWN : done);
}

/* One command has no comparison, so these formats get its trials. */
static int print_trial(void *arg, const struct record *record)
{
	struct session *session = arg;
	const int format = session->line.judge.format;

	if (format != FORMAT_JSON && format != JUDGE_FORMAT_CSV)
		return 0;
	if (term__is_terminal(stdout))
		progress__clear(&session->progress);
	judge__print_record(&session->line.judge, record);
	return file__flush_stdout();
}

static int show_figures(struct session *session)
{
	const struct experiment_spec *spec = &session->line.spec;
	struct judge *judge = &session->line.judge;
	const char *usual = judge->format == FORMAT_SIMPLE ? NULL :
							     COMMAND_METRICS;
	const struct names metrics = metrics__split(judge->question.metrics ?:
							    usual);
	const struct result result = {
		.report = { .figures = &session->experiment.set,
			    .metrics = metrics.items,
			    .nr_metrics = metrics.nr },
		.command = spec->sides->command,
		.name = spec->named ? spec->sides->name : NULL,
	};
	const int error = result__print(&result, judge);

	free(metrics.items);
	return error ? STATUS_FAILED : STATUS_OK;
}

/* It is not the default, since only the user knows what the commands write. */
static void suggest_together(const struct session *session,
			     const struct comparison *comparison)
{
	const struct experiment_line *line = &session->line;
	struct string_list words = { 0 };
	const char *rerun;

	if (!session->experiment.suits_together || comparison->interrupted ||
	    judge__exports(&line->judge) || line->judge.question.metrics ||
	    !comparison__count(comparison).verdicts[VERDICT_UNSURE])
		return;
	array_push(words.items, words.nr, *session->argv);
	array_push(words.items, words.nr, "--together");
	if (line->input_is_redirected) {
		array_push(words.items, words.nr, "--input");
		array_push(words.items, words.nr, line->input);
	}
	for (int i = 1; i < session->argc; i++)
		array_push(words.items, words.nr, session->argv[i]);
	warning("if the commands write no file in common, this is several times sharper:");
	rerun = command_line__of((int)words.nr, (char **)words.items,
				 &line->commands);
	/* The line starts with plain "perfkit", which may not be on PATH. */
	if (text__starts_with(rerun, "perfkit ") &&
	    !strpbrk(program_invocation_name, " \t\n'\"\\$`&|;<>()*?["))
		rerun = intern_format("%s%s", program_invocation_name,
				      rerun + strlen("perfkit"));
	complain__quote(rerun);
	free(words.items);
}

/* By now, whatever feeds a pipe has had the time to start. */
static void warn_of_unread_input(const struct experiment_line *line)
{
	struct stat file;
	int nr_waiting = 0;

	if (line->spec.kind == &timed_sides && !line->input &&
	    !fstat(STDIN_FILENO, &file) && !S_ISCHR(file.st_mode) &&
	    !ioctl(STDIN_FILENO, FIONREAD, &nr_waiting) && nr_waiting)
		warning("the commands got no input, as each run could not read ours afresh; give a file with --input");
}

static int show_comparison(struct session *session)
{
	const struct experiment *experiment = &session->experiment;
	const struct names metrics =
		metrics__split(session->line.judge.question.metrics);
	const struct result result = {
		.comparison = experiment__judge(experiment),
		.report = { .figures = &experiment->set,
			    .metrics = metrics.items,
			    .nr_metrics = metrics.nr },
	};
	int status = STATUS_FAILED;

	if (experiment->spec->kind == &timed_sides)
		comparison__add_unjudged(result.comparison, &experiment->set,
					 COMMAND_METRICS);
	if (!result__print(&result, &session->line.judge) &&
	    !result.comparison->interrupted)
		status = result__status(&result, &session->line.judge);
	suggest_together(session, result.comparison);
	if (experiment->spec->folded &&
	    comparison__save_stacks(result.comparison,
				    experiment->spec->folded))
		status = status ?: STATUS_FAILED;
	comparison__delete(result.comparison);
	free(metrics.items);
	return status;
}

static int run_session(struct session *session)
{
	struct experiment *experiment = &session->experiment;
	const bool is_alone = session->line.spec.nr_sides == 1;
	int status = STATUS_FAILED;
	bool has_result;

	experiment->spec = &session->line.spec;
	experiment->set.keep_shapes = session->line.judge.html;
	experiment->observer = (struct observer){
		.progress = show_progress,
		.record = is_alone ? print_trial : NULL,
		.arg = session,
	};
	progress__start(&session->progress, PROGRESS_DELAY);
	has_result = experiment__run(experiment);
	progress__clear(&session->progress);
	warn_of_unread_input(&session->line);
	if (has_result)
		status = is_alone ? show_figures(session) :
				    show_comparison(session);

	/* These are no commit's fault, so a bisection ends and does not skip.
	 */
	if (session->line.bisect && experiment->baseline_failed)
		complain(0, "the baseline fails, so no commit can be judged");
	if (session->line.bisect &&
	    (experiment->baseline_failed || experiment->cannot_start))
		return STATUS_USAGE;
	if (status == STATUS_OK &&
	    (experiment->save_failed || experiment->cleanup_failed))
		return STATUS_FAILED;
	return status;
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
	struct session *session = xcalloc(1, sizeof(*session));
	struct experiment_line *line = &session->line;
	int status = parse(line, command, argc, argv);

	session->argc = argc;
	session->argv = argv;
	if (status == STATUS_PROCEED &&
	    (read_params(line) || complete(line) || make_spec(line) ||
	     guests__check_sides(&line->spec)))
		status = STATUS_USAGE;
	if (status == STATUS_PROCEED)
		status = check_page(line);
	if (status == STATUS_PROCEED && line->spec.folded)
		status = overwrite__check(line->spec.folded, OUTPUT_STACKS);
	if (status == STATUS_PROCEED)
		status = run_session(session);
	experiment__exit(&session->experiment);
	judge__exit(&line->judge);
	experiment_line__exit(line);
	free(session);
	return status;
}
