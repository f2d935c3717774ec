/*
 * stress-ng --metrics or --metrics-brief. Each stressor is a benchmark, and
 * each run an invocation. A failure can be told after the table, so a run's
 * records are held until it ends.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

struct stress_run {
	struct import *import;
	struct records records;
	struct map by_name;
	bool in_table, had_table;
};

static struct record *find_stressor(const struct stress_run *run,
				    const char *name)
{
	return map__get(&run->by_name, name, strlen(name));
}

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

static void end_run(struct stress_run *run)
{
	array_for_each(record, run->records.items, run->records.nr) {
		if (!run->had_table && !(*record)->reason)
			(*record)->reason = intern(
				"stress-ng printed no table; give it --metrics");
		import__finish(run->import, record);
	}
	records__exit(&run->records);
	map__exit(&run->by_name);
	import__start_invocation(run->import);
	run->in_table = run->had_table = false;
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

	while ((list = pattern__match(list, " * (@)", &found)))
		add_stressor(run, found.word)->reason = intern(reason);
}

static void read_row(struct stress_run *run, const char *text)
{
	struct captures found;
	const char *rest = pattern__match(text, "* @ @ @ @ @ @", &found);
	struct record *record;

	if (rest && (!*rest || isblank((unsigned char)*rest))) {
		record = add_stressor(run, found.word);
		if (record->nr_metrics) {
			import__damage(
				run->import,
				"stress-ng has a second row for one stressor");
		} else if (found.numbers[0] || found.numbers[1]) {
			record__set_figure(record, "rate", "ops/s",
					   BETTER_HIGHER, found.numbers[4]);
			record__set_figure(record, "cpu_rate", "ops/s",
					   BETTER_HIGHER, found.numbers[5]);
		}
		return;
	}
	/* Older versions put "futex 12.50 nanosecs per call" among the rows. */
	rest = pattern__match(text, "* @ ", &found);
	if (rest && isalpha((unsigned char)*rest) && rest[-1] == ' ' &&
	    memchr(text, '.', (size_t)(rest - text)) &&
	    find_stressor(run, found.word) &&
	    find_stressor(run, found.word)->nr_metrics)
		return;
	if (pattern__match(text, "*", &found) && find_stressor(run, found.word))
		import__damage(run->import,
			       "a row of stress-ng needs six numbers");
}

/* @text follows "stress-ng: LEVEL: [PID]". */
static void read_message(struct stress_run *run, const char *text, bool failure)
{
	struct captures found;
	const char *rest;

	if ((rest = pattern__match(text, "dispatching hogs:", NULL))) {
		end_run(run);
		read_instances(run, rest);
	} else if (pattern__match(text, "stressor bogo ops real time", NULL)) {
		if (run->had_table)
			end_run(run);
		run->in_table = run->had_table = true;
	} else if ((rest = pattern__match(text, "failed: @:", NULL))) {
		read_failures(run, rest, REASON_FAILED);
	} else if ((rest = pattern__match(text, "skipped: @:", NULL))) {
		read_failures(run, rest, "stress-ng skipped it");
	} else if (failure) {
		rest = pattern__match(text, "*: ", &found);
		if (rest && find_stressor(run, found.word))
			find_stressor(run, found.word)->reason =
				intern_format(REASON_FAILED ": %s", rest);
	} else if (strstr(text, "miscellaneous metrics") ||
		   strstr(text, "run completed")) {
		run->in_table = false;
	} else if (run->in_table) {
		read_row(run, text);
	}
}

void import_stress_ng(struct import *import)
{
	struct stress_run run = { .import = import };
	const char *line;

	while ((line = import__next_line(import))) {
		const char *pid = text__starts_with(line, "stress-ng:") ?
					  strchr(line, '[') :
					  NULL;
		const char *text = pid ? pattern__match(pid, "[@] ", NULL) :
					 NULL;
		const size_t before = text ? (size_t)(pid - line) : 0;

		if (text)
			read_message(&run, text,
				     memmem(line, before, "fail:", 5) ||
					     memmem(line, before, "error:", 6));
	}
	end_run(&run);
}
