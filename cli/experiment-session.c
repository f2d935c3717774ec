/* Runs an experiment, shows its progress and outcome, and picks the status. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/counts.h"
#include "analysis/query.h"
#include "cli/experiment-line.h"
#include "experiment/experiment.h"
#include "ui/term/term.h"
#include "ui/units.h"
#include "util/file.h"

#define PROGRESS_DELAY (200 * NSEC_PER_MSEC)
#define COMMAND_METRICS "time,cpu,max_rss"

struct session {
	int argc;
	char **argv;
	struct experiment_line *line;
	struct experiment experiment;
	struct progress progress;
	struct phrase estimate;
	int64_t next_estimate;
};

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
	const int format = session->line->judge.format;

	if (format != FORMAT_JSON && format != JUDGE_FORMAT_CSV)
		return 0;
	if (term__is_terminal(stdout))
		progress__clear(&session->progress);
	judge__print_record(&session->line->judge, record);
	return file__flush_stdout();
}

static int show_figures(struct session *session)
{
	const struct experiment_spec *spec = &session->line->spec;
	struct judge *judge = &session->line->judge;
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
	const struct experiment_line *line = session->line;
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
		metrics__split(session->line->judge.question.metrics);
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
	if (!result__print(&result, &session->line->judge) &&
	    !result.comparison->interrupted)
		status = result__status(&result, &session->line->judge);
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
	const bool is_alone = session->line->spec.nr_sides == 1;
	int status = STATUS_FAILED;
	bool has_result;

	experiment->spec = &session->line->spec;
	experiment->set.keep_shapes = session->line->judge.html;
	experiment->observer = (struct observer){
		.progress = show_progress,
		.record = is_alone ? print_trial : NULL,
		.arg = session,
	};
	progress__start(&session->progress, PROGRESS_DELAY);
	has_result = experiment__run(experiment);
	progress__clear(&session->progress);
	warn_of_unread_input(session->line);
	if (has_result)
		status = is_alone ? show_figures(session) :
				    show_comparison(session);

	/* These are no commit's fault: end a bisection, and do not skip. */
	if (session->line->bisect && experiment->baseline_failed)
		complain(0, "the baseline fails, so no commit can be judged");
	if (session->line->bisect &&
	    (experiment->baseline_failed || experiment->cannot_start))
		return STATUS_USAGE;
	if (status == STATUS_OK &&
	    (experiment->save_failed || experiment->cleanup_failed))
		return STATUS_FAILED;
	return status;
}

int session__run(struct experiment_line *line, int argc, char **argv)
{
	struct session *session = xcalloc(1, sizeof(*session));
	int status;

	session->argc = argc;
	session->argv = argv;
	session->line = line;
	status = run_session(session);
	experiment__exit(&session->experiment);
	free(session);
	return status;
}
