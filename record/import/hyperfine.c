/*
 * hyperfine --export-json, of version 1 or 2. Each run of a command is a trial.
 * Where a log has several commands, each is a label and the param "command", so
 * that it is a side within a file and matches itself across files.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/json-log.h"

static const struct json_shape shape = { "results", "command", "results" };

/* Bounds the copies of a reference, which is compared at each point of a scan.
 */
#define REFERENCE_RUNS_MAX 100000

/* Version 2's metrics that perfkit time has too. The others keep their names.
 */
static const char *const metric_names[][2] = {
	{ "time_wall_clock", "time" },
	{ "time_cpu", "cpu" },
	{ "time_user", "user" },
	{ "time_system", "system" },
	{ "memory_peak_resident", "max_rss" },
};

/* A command as it was typed, before its parameters were filled in. */
struct typed_command {
	const char *text;
	size_t nr_doubts;
};

/* Version 2 wraps a parameter's value in an object. */
static const json_t *unwrap(const json_t *value)
{
	return json_object_get(value, "value") ?: value;
}

/* Turns "gzip -1" back into "gzip -{level}". */
static struct typed_command restore_placeholders(const json_t *result)
{
	const char *rest = json__get_text(result, "name")	     ?:
				   json__get_text(result, "command") ?:
								       "",
		   *name;
	json_t *params = json_object_get(result, "parameters"), *value;
	struct typed_command command = { rest, 0 };
	char *text = xstrdup(rest);

	json_object_foreach(params, name, value) {
		const char *wanted = json_string_value(unwrap(value)) ?: "";
		const char *at = *wanted ? strstr(text, wanted) : NULL;
		char *before = text;

		if (!at || json_object_size(params) > IMPORT_NAMES_MAX)
			continue;
		rest = at + strlen(wanted);
		/* A value that occurs twice may have been replaced wrongly. */
		command.nr_doubts += strstr(rest, wanted) != NULL;
		text = xasprintf("%.*s{%s}%s", (int)(at - before), before, name,
				 rest);
		free(before);
	}
	command.text = intern_take(text);
	return command;
}

static struct fields read_params(const json_t *result)
{
	json_t *parameters = json_object_get(result, "parameters"), *value;
	struct fields params = { 0 };
	const char *name;

	json_object_foreach(parameters, name, value)
		fields__add(
			&params, name,
			json_is_string(unwrap(value)) ?
				value__guess(json_string_value(unwrap(value))) :
				value__normal(json__read_value(unwrap(value))));
	return params;
}

static bool has_params(const json_t *result)
{
	return json_object_size(json_object_get(result, "parameters"));
}

/* The command of --reference comes first, and is no part of a scan. */
static bool has_scan_with_reference(const json_t *results)
{
	return !has_params(json_array_get(results, 0)) &&
	       has_params(json_array_get(results, 1));
}

/*
 * The name of each result's command. Every command runs once at each point of a
 * scan, so the nth result with the same parameters is of the nth command.
 */
static const char **name_commands(const json_t *results)
{
	const size_t nr = json_array_size(results);
	struct typed_command *commands = xcalloc(nr, sizeof(*commands));
	const char **names = xcalloc(nr, sizeof(*names));
	size_t *places = xcalloc(nr, sizeof(*places));
	const bool has_reference = has_scan_with_reference(results);
	struct map points = { 0 }, texts = { 0 };

	for (size_t i = 0; i < nr; i++) {
		struct fields params = read_params(json_array_get(results, i));
		const struct typed_command guess =
			restore_placeholders(json_array_get(results, i));
		struct typed_command *command;

		places[i] = count_key(&points, fields__identity(&params)) - 1 +
			    (has_reference &&
			     has_params(json_array_get(results, i)));
		command = &commands[places[i]];
		if (!command->text || guess.nr_doubts < command->nr_doubts)
			*command = guess;
		fields__exit(&params);
	}
	for (size_t i = 0; i < nr && commands[i].text; i++)
		commands[i].text = numbered_name(
			commands[i].text, count_key(&texts, commands[i].text));
	for (size_t i = 0; i < nr; i++)
		names[i] = commands[places[i]].text;
	map__exit(&points);
	map__exit(&texts);
	free(commands);
	free(places);
	return names;
}

static const char *name_metric(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(metric_names); i++)
		if (!strcmp(key, metric_names[i][0]))
			return metric_names[i][1];
	return key;
}

/* In nanoseconds, from a number of seconds or from version 2's object. */
static double read_time(const json_t *time)
{
	return json_is_object(time) ?
		       json__get_number(time, "value") *
			       (time_unit_scale(json__get_text(time, "unit") ?: "") ?:
					NAN) :
		       json__read_number(time) * 1e9;
}

static json_t *runs_of(const json_t *result)
{
	return json_object_get(result, "measurements") ?:
		       json_object_get(result, "times");
}

static double wall_time(const json_t *run)
{
	return read_time(json_object_get(run, "time_wall_clock") ?: run);
}

/*
 * Version 1's memory_usage_byte is left out. It is the most that any command
 * had used so far, and so no figure of this one.
 */
static void read_run(struct record *record, const json_t *result, size_t index)
{
	json_t *run = json_array_get(runs_of(result), index), *figure;
	const json_t *status =
		json_object_get(run, "exit_code") ?:
			json_array_get(json_object_get(result, "exit_codes"),
				       index);
	const char *key;

	record__set_figure(record, "time", "ns", BETTER_LOWER, wall_time(run));
	json_object_foreach(run, key, figure) {
		const char *unit = json__get_text(figure, "unit") ?: "count";

		if (time_unit_scale(unit))
			record__set_figure(record, name_metric(key), "ns",
					   BETTER_LOWER, read_time(figure));
		else if (json_is_object(figure))
			record__set_figure(record, name_metric(key),
					   strcmp(unit, "byte") ? unit : "B",
					   BETTER_LOWER,
					   json__get_number(figure, "value"));
	}
	if (json_is_null(status))
		record__fail(record, "a signal killed it");
	else if (status && json__read_number(status) != 0)
		record->reason = intern_format(REASON_FAILED " with status %g",
					       json__read_number(status));
}

static const char *find_flaw(const json_t *result)
{
	json_t *run;
	size_t i;

	if (!json__get_text(result, "command") ||
	    !json_array_size(runs_of(result)))
		return "a result of hyperfine lacks its command or its times";
	if (json_object_size(json_object_get(result, "parameters")) >
	    IMPORT_NAMES_MAX)
		return IMPORT_TOO_MANY;
	json_array_foreach(runs_of(result), i, run) {
		if (!(wall_time(run) >= 0))
			return "one of hyperfine's times is not a number of seconds";
		if (json_object_size(run) > IMPORT_NAMES_MAX)
			return IMPORT_TOO_MANY;
	}
	return NULL;
}

/* The records have the params of @point, which is a result too. */
static void read_result(struct import *import, const json_t *json,
			const json_t *result, const json_t *point,
			const char *name, bool several)
{
	const char *primary =
		name_metric(json__get_text(json, "primary_metric") ?: "time");
	const char *flaw = find_flaw(result) ?: find_flaw(point);

	if (flaw)
		import__damage(import, flaw);
	for (size_t run = 0; !flaw && run < json_array_size(runs_of(result));
	     run++) {
		struct record *record = import__new_record(import, "command");

		/* A lone command must not be pooled with another file's. */
		*(several ? &record->label : &record->command) = name;
		record->params = read_params(point);
		if (several && !fields__find(&record->params, COMMAND_PARAM))
			fields__add(&record->params, COMMAND_PARAM,
				    value__of_text(name));
		fields__add(&record->detail.others, "command",
			    json__read_value(
				    json_object_get(result, "command")));
		read_run(record, result, run);
		if (record__metric(record, primary))
			record->headline = intern(primary);
		import__finish(import, &record);
	}
}

/* @several is whether the log has more commands than one. */
static void read_results(struct import *import, const json_t *json,
			 const char **names, bool several)
{
	const json_t *results = json_object_get(json, shape.list);
	const json_t *reference = json_array_get(results, 0);
	const bool repeats_reference =
		several && has_scan_with_reference(results) &&
		json_array_size(results) *
				json_array_size(runs_of(reference)) <=
			REFERENCE_RUNS_MAX;

	import__start_invocation(import);
	import__set_date(import,
			 json__get_text(json_object_get(json, "metadata"),
					"start_time"));
	for (size_t i = repeats_reference; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);

		if (repeats_reference && names[i] == names[1])
			read_result(import, json, reference, result, names[0],
				    several);
		read_result(import, json, result, result, names[i], several);
	}
}

struct export_file {
	json_t *json;
	const char **names;
	size_t line;
};

void import_hyperfine(struct import *import)
{
	struct export_file *files = NULL;
	bool several = false;
	size_t nr = 0, i;
	json_t *json;

	while ((json = import__next_object(import, &shape))) {
		const json_t *results = json_object_get(json, shape.list);
		const char **names = name_commands(results);

		array_push(files, nr,
			   (struct export_file){ json, names, import->line });
		for (i = 0; i < json_array_size(results); i++)
			several |= names[i] != files[0].names[0];
	}
	array_for_each(file, files, nr) {
		import->line = file->line;
		read_results(import, file->json, file->names, several);
		json_decref(file->json);
		free(file->names);
	}
	free(files);
}
