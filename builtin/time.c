/* perfkit time: measures any commands, and says whether they differ. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/query.h"
#include "builtin/builtin.h"
#include "cli/time-run.h"
#include "record/write.h"
#include "ui/document.h"
#include "ui/units.h"
#include "ui/views/views.h"
#include "util/file.h"

#define WARM_UPS_MAX 1000000

struct timing {
	struct experiment experiment; /* first, for OPT_EXPERIMENT */
	struct timer timer;
	struct string_list params;
	int64_t warm_ups;

	int64_t next_estimate;
};

static const struct pk_option options[] = {
	{ PK_INT(0, "warmup", struct timing, warm_ups, 0, WARM_UPS_MAX),
	  .initial = 1,
	  .help = "run each command this many times before measuring" },
	{ OPT_STRINGS(0, "param", struct timing, params),
	  .value_name = "NAME=LIST",
	  .help = "put each value for {NAME}, as in level=1,6,9 or jobs=1..16" },
	{ PK_STRING(0, "input", struct timing, timer.input),
	  .value_name = "FILE",
	  .help = "give each run FILE as standard input" },
	{ PK_FLAG(0, "ignore-failure", struct timing, timer.ignore_failure),
	  .help = "measure a command even if it fails" },
	{ PK_FLAG(0, "together", struct timing, timer.together),
	  .help = "run the commands at once on one CPU, and judge their CPU time" },
	OPT_EXPERIMENT,
	{ 0 },
};

static bool is_alone(const struct timing *timing)
{
	return timing->experiment.commands.nr == 1;
}

static bool is_used(const struct timing *timing, const struct time_param *param)
{
	const struct experiment *experiment = &timing->experiment;
	bool used = time_param__is_in(param, timing->timer.input ?: "");

	array_for_each(text, experiment->commands.items,
		       experiment->commands.nr)
		used |= time_param__is_in(param, *text);
	array_for_each(text, experiment->prepares.items,
		       experiment->prepares.nr)
		used |= time_param__is_in(param, *text);
	return used;
}

static int check_params(struct timing *timing)
{
	struct time_params *params = &timing->timer.params;

	if (time_params__parse(params, &timing->params))
		return -1;
	array_for_each(param, params->items, params->nr) {
		if (!strcmp(param->name, TOGETHER_PARAM))
			return fail("--param needs another name than '%s'",
				    param->name);
		if (!is_used(timing, param))
			return fail(
				"no command, --prepare or --input has {%s}, so --param would change nothing",
				param->name);
	}
	return 0;
}

/* An option that is given, and means nothing without a second command. */
static const char *comparing_option(const struct timing *timing)
{
	const struct judge *judge = &timing->experiment.judge;

	if (timing->timer.together)
		return "together";
	if (looks__are_wanted(&timing->experiment.looks))
		return experiment__stopping_option(&timing->experiment);
	if (judge->fail_on_regression)
		return "fail-on-regression";
	return judge->fail_on_unsure ? "fail-on-unsure" : NULL;
}

static int check_usage(struct timing *timing)
{
	const struct string_list *texts = &timing->experiment.commands;

	if (!texts->nr || texts->nr > SIDES_MAX)
		return fail(
			"time needs 1 to %d commands, each in quotes, as in 'gzip -c file'",
			SIDES_MAX);
	array_for_each(command, texts->items, texts->nr)
		if (!(*command)[strspn(*command, " \t\n")])
			return fail("a command is empty");
	if (is_alone(timing) && comparing_option(timing))
		return fail("--%s needs two or more commands to compare",
			    comparing_option(timing));
	if (timing->timer.together && timing->experiment.prepares.nr > 1)
		return fail(
			"with --together every command would feel every --prepare; give only one");
	return check_params(timing);
}

/* For the progress line: the first point's medians, and the first change. */
static void estimate(struct timing *timing)
{
	struct experiment *experiment = &timing->experiment;
	const struct sides *sides = &experiment->set.sides;
	const struct measure *measure;
	struct names metrics;
	double old, new;

	if (!experiment->progress.enabled || !experiment->nr_pairs ||
	    clock__now() < timing->next_estimate)
		return;
	metrics = metrics__split(experiment->judge.question.metrics);
	measure = group__measure(sides->items[0]->groups[0], metrics.items[0]);
	free(metrics.items);
	old = group__summary(sides->items[0]->groups[0], measure).median;
	experiment->estimate = units__figure(old, measure->unit);
	if (!is_alone(timing) && old > 0) {
		new = group__summary(sides->items[1]->groups[0], measure)
			      .median;
		experiment->estimate =
			phrase("%s -> %s (%s%%)", experiment->estimate.text,
			       units__figure(new, measure->unit).text,
			       units__change(100 * (new / old - 1)).text);
	}
	timing->next_estimate = clock__now() + 200 * NSEC_PER_MSEC;
}

static int warm_up(struct timing *timing)
{
	struct experiment *experiment = &timing->experiment;

	experiment->warming_up = true;
	for (int64_t i = 0; i < timing->warm_ups; i++)
		if (timer__warm_up(&timing->timer))
			return -1;
	experiment->warming_up = false;
	experiment->start = experiment->progress.start = clock__now();
	return 0;
}

static int run_pair(struct experiment *experiment, const int *order,
		    struct records *records)
{
	struct timing *timing = (struct timing *)experiment;

	if (!experiment->nr_pairs && warm_up(timing))
		return -1;
	estimate(timing);
	return timer__run_pair(&timing->timer, order, records);
}

static void try_baseline(struct experiment *experiment)
{
	timer__try_baseline(&((struct timing *)experiment)->timer);
}

/* One command has no comparison, so these formats get its trials. */
static int print_trial(struct experiment *experiment,
		       const struct record *record)
{
	const int format = experiment->judge.format;

	if (format != FORMAT_JSON && format != JUDGE_FORMAT_CSV)
		return 0;
	if (term__is_terminal(stdout))
		progress__clear(&experiment->progress);
	judge__print_record(&experiment->judge, record);
	return file__flush_stdout();
}

static int show_figures(struct timing *timing)
{
	struct experiment *experiment = &timing->experiment;
	struct judge *judge = &experiment->judge;
	const char *usual = judge->format == FORMAT_SIMPLE ? NULL :
							     "time,cpu,max_rss";
	struct names metrics;
	int error;

	if (!experiment__close(experiment))
		return STATUS_FAILED;
	metrics = metrics__split(judge->question.metrics ?: usual);
	error = result__print(
		&(struct result){ .report = { .figures = &experiment->set,
					      .metrics = metrics.items,
					      .nr_metrics = metrics.nr },
				  .command = experiment->commands.items[0],
				  .name = experiment->names.nr ?
						  experiment->names.items[0] :
						  NULL },
		judge);
	free(metrics.items);
	return error || experiment->save_failed ? STATUS_FAILED : STATUS_OK;
}

static int show_comparison(struct timing *timing)
{
	struct experiment *experiment = &timing->experiment;
	struct comparison *comparison = experiment__judge(experiment);

	if (comparison)
		comparison__add_unjudged(comparison, &experiment->set,
					 "time,cpu,max_rss");
	return experiment__end(experiment, comparison);
}

static int time_commands(struct timing *timing)
{
	struct experiment *experiment = &timing->experiment;
	int status = check_usage(timing) ? STATUS_USAGE :
					   experiment__begin(experiment);

	if (status != STATUS_PROCEED)
		return status;
	if (is_alone(timing))
		experiment->print_trial = print_trial;
	timing->timer.experiment = experiment;
	experiment->failed = timer__start(&timing->timer);
	if (!experiment->failed)
		experiment__run(experiment);
	experiment__check_baseline(experiment);
	if (timer__stop(&timing->timer))
		experiment->failed = true;
	return is_alone(timing) ? show_figures(timing) :
				  show_comparison(timing);
}

static int run_time(int argc, char **argv)
{
	struct timing timing = { .experiment.run_pair = run_pair,
				 .experiment.try_baseline = try_baseline };
	int status = experiment__parse(&timing.experiment, &cmd_time, argc,
				       argv);

	if (status == STATUS_PROCEED)
		status = time_commands(&timing);
	time_params__exit(&timing.timer.params);
	free(timing.params.items);
	experiment__exit(&timing.experiment);
	return status;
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
