/*
 * stress-ng --metrics or --metrics-brief, with or without --log-brief. Each
 * stressor is a benchmark, and each run an invocation. A failure can be told
 * after the table, so a run's records are held until it ends.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

/* A longer line is no command that somebody typed. */
#define COMMAND_MAX 4096

/* Messages of any level after which a stressor's figure means nothing. */
static const char *const failure_signs[] = {
	"untrustworthy",     "finished prematurely", "corrupted",
	"terminated on sig", "terminated on SIG",    "terminated with",
	"aborted early",     "aborted via",
};

struct stress_run {
	struct import *import;
	struct records records;
	struct map by_name;
	const char *command; /* the last that the log shows, or NULL */
	const char *failure; /* one that named no stressor, or NULL */
	bool blames_stressor; /* another failure did name one */
	bool is_brief; /* its messages have no prefix */
	bool in_table, had_table;
};

static struct record *add_stressor(struct stress_run *run, const char *name)
{
	void **place = map__place(&run->by_name, name, strlen(name));

	if (!*place) {
		*place = import__new_record(
			run->import, intern_format("stress-ng/%s", name));
		array_push(run->records.items, run->records.nr, *place);
	}
	return *place;
}

/* The first that @text names, as in "cpu:" or "(stress-ng-cpu)"; or NULL. */
static struct record *find_named(const struct stress_run *run, const char *text)
{
	struct record *record = NULL;

	while (*text && !record) {
		const char *name = pattern__match(text, "stress-ng-", NULL) ?:
					   text;
		const size_t length = strcspn(name, " :()");

		record = map__get(&run->by_name, name, length);
		text = strchrnul(name + length, '(');
		text += *text == '(';
	}
	return record;
}

/* Most runs do not name their method, so naming the default changes nothing. */
static void set_method(struct record *record, const char *method)
{
	const bool is_switch = !strcmp(record->benchmark, "stress-ng/switch");

	fields__set(&record->params, "method",
		    value__of_text(strcmp(method, is_switch ? "pipe" : "all") ?
					   method :
					   NULL));
}

static void take_method_from_command(const char *command, struct record *record)
{
	const struct phrase option = phrase("--%s-method",
					    strchr(record->benchmark, '/') + 1);
	const char *method = find_option(command, option.text);

	if (method && isalnum((unsigned char)*method))
		set_method(record,
			   phrase("%.*s", (int)strcspn(method, " ';"), method)
				   .text);
}

static void finish(struct stress_run *run, struct record **place)
{
	struct record *record = *place;
	struct fields known;

	if (run->command && !fields__find(&record->params, "method"))
		take_method_from_command(run->command, record);
	known = fields__sorted(&record->params);
	fields__exit(&record->params);
	record->params = known;
	if (run->failure && !run->blames_stressor)
		record__fail(record, run->failure);
	if (!run->had_table && !record->reason)
		record->reason =
			intern("stress-ng printed no table; give it --metrics");
	import__finish(run->import, place);
}

static void end_run(struct stress_run *run)
{
	/* One that came before any stressor is of the run that follows. */
	const char *failure = run->records.nr ? NULL : run->failure;

	array_for_each(record, run->records.items, run->records.nr)
		finish(run, record);
	records__exit(&run->records);
	map__exit(&run->by_name);
	import__start_invocation(run->import);
	*run = (struct stress_run){ .import = run->import,
				    .command = run->command,
				    .failure = failure };
}

/* "2 futex, 1 switch" */
static void read_instances(struct stress_run *run, const char *list)
{
	struct captures found;

	while (list && (list = pattern__match(list, " @ ", &found))) {
		char *name = xstrndup(list, strcspn(list, ","));
		struct fields *params = &add_stressor(run, name)->params;
		const struct value before = fields__get(params, "instances");

		/* A stressor can be named twice. */
		fields__set(
			params, "instances",
			value__normal(value__of_decimal(
				found.numbers[0] +
				(before.type ? value__number(before) : 0))));
		list = pattern__match(list + strlen(name), ",", NULL);
		free(name);
	}
}

/* "futex (2) switch (1)" */
static void read_failures(struct stress_run *run, const char *list,
			  const char *reason)
{
	struct captures found;

	while ((list = pattern__match(list, " * (@)", &found))) {
		struct record *record = add_stressor(run, found.word);

		record->reason = record->reason ?: intern(reason);
		run->blames_stressor |= text__starts_with(reason,
							  REASON_FAILED);
	}
}

static void read_failure(struct stress_run *run, const char *text)
{
	struct record *record = find_named(run, text);

	if (record)
		record__fail(record, text);
	else if (!run->failure)
		run->failure = text;
	run->blames_stressor |= record != NULL;
}

/* "cpu: using method 'fft'", or "switch 12.50 nanosecs ... (mq method)" */
static bool read_method(const struct stress_run *run, const char *text)
{
	const char *chosen = strstr(text, "using method '");
	const char *remark = strchr(text, '(');
	struct captures found;

	if ((!chosen || !pattern__match(chosen, "using method '*'", &found)) &&
	    (!remark || !pattern__match(remark, "(* method)", &found)))
		return false;
	if (find_named(run, text))
		set_method(find_named(run, text), found.word);
	return true;
}

static void read_row(struct stress_run *run, const char *text)
{
	struct captures found;
	const char *rest = pattern__match(text, "* @ @ @ @ @ @", &found);
	const struct record *named = find_named(run, text);
	struct record *record;

	if (rest && (!*rest || isblank((unsigned char)*rest)) &&
	    strchr(text, '.')) {
		record = add_stressor(run, found.word);
		if (record->nr_metrics) {
			import__damage(
				run->import,
				"stress-ng has a second row for one stressor");
		} else if ((found.numbers[0] || found.numbers[1]) &&
			   (*rest || !import__figure_is_cut(run->import, 2))) {
			metric__set_precision(
				record__set_figure(record, "rate", "ops/s",
						   BETTER_HIGHER,
						   found.numbers[4]),
				found.precisions[4]);
			metric__set_precision(
				record__set_figure(record, "cpu_rate", "ops/s",
						   BETTER_HIGHER,
						   found.numbers[5]),
				found.precisions[5]);
		}
	} else if (named && !named->nr_metrics &&
		   pattern__match(text, "* @", NULL)) {
		/* Older versions put "futex 12.50 nanosecs" after its row. */
		import__damage(run->import,
			       "a row of stress-ng needs six numbers");
	}
}

static bool has_failure_sign(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(failure_signs); i++)
		if (strstr(text, failure_signs[i]))
			return true;
	return false;
}

/* Whether it is one of the last lines, which list the stressors by outcome. */
static bool read_outcome(struct stress_run *run, const char *text)
{
	const char *rest;

	if ((rest = pattern__match(text, "failed: @", NULL)))
		read_failures(run, rest + (*rest == ':'), REASON_FAILED);
	else if ((rest = pattern__match(text, "metrics untrustworthy: @",
					NULL)))
		read_failures(run, rest + (*rest == ':'),
			      REASON_FAILED ": its metrics are untrustworthy");
	else if ((rest = pattern__match(text, "skipped: @", NULL)))
		read_failures(run, rest + (*rest == ':'),
			      "stress-ng skipped it");
	return rest;
}

/* Sets @is_failure if it has that level. NULL unless @line has a prefix. */
static const char *skip_prefix(const char *line, bool *is_failure)
{
	const char *pid = text__starts_with(line, "stress-ng:") ?
				  strchr(line, '[') :
				  NULL;
	const char *text = pid ? pattern__match(pid, "[@] ", NULL) : NULL;
	const size_t before = text ? (size_t)(pid - line) : 0;

	*is_failure = memmem(line, before, "fail:", 5) ||
		      memmem(line, before, "error:", 6);
	return text;
}

/* Under --log-brief, any line of a run may be one of its messages. */
static void read_line(struct stress_run *run, const char *line)
{
	bool is_failure;
	const char *message = skip_prefix(line, &is_failure);
	const char *text = message ?: line, *rest;
	const char *command = strstr(text, "stress-ng -");

	if ((rest = pattern__match(text, "dispatching hogs:", NULL))) {
		end_run(run);
		read_instances(run, rest);
		run->is_brief = !message;
	} else if (pattern__match(text, "stressor bogo ops real time", NULL)) {
		if (run->had_table)
			end_run(run);
		run->in_table = run->had_table = true;
		run->is_brief = !message;
	} else if (command && !is_failure) {
		if (run->had_table)
			end_run(run);
		run->command = strnlen(command, COMMAND_MAX) < COMMAND_MAX ?
				       command :
				       NULL;
	} else if ((!message && !run->is_brief) || read_outcome(run, text) ||
		   read_method(run, text)) {
		return;
	} else if (strstr(text, "successful run completed")) {
		if (strstr(text, "unsuccessful") && !run->failure)
			run->failure = "stress-ng calls the run unsuccessful";
		run->in_table = run->is_brief = false;
	} else if (has_failure_sign(text) ||
		   (is_failure &&
		    (strstr(line, " fail:") || find_named(run, text)))) {
		/* Any other error, as of --perf, leaves the run successful. */
		read_failure(run, text);
	} else if (strstr(text, "miscellaneous metrics")) {
		run->in_table = false;
	} else if (run->in_table) {
		read_row(run, text);
	}
}

void import_stress_ng(struct import *import)
{
	struct stress_run run = { .import = import };
	const char *line;

	while ((line = import__next_line(import)))
		read_line(&run, line);
	/* Under --quiet, a failure may be all that it prints. */
	if (run.failure && !run.records.nr &&
	    log__has(import->log, "bogo-ops-per-second"))
		import__damage(import, "stress-ng reports a failure above");
	end_run(&run);
}
