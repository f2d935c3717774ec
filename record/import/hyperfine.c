/*
 * hyperfine --export-json. Each run of a command is a trial. Where a log has
 * several commands, each is a label and the param "command", so that it
 * is a side within a file and matches itself across files.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/json-log.h"

static const struct json_shape shape = { "results", "command", "results" };

/* A command as it was typed, before its parameters were filled in. */
struct typed_command {
	const char *text;
	size_t nr_doubts;
};

/* Turns "gzip -1" back into "gzip -{level}". */
static struct typed_command restore_placeholders(const json_t *result)
{
	const char *rest = json__get_text(result, "command") ?: "", *name;
	json_t *params = json_object_get(result, "parameters"), *value;
	struct typed_command command = { rest, 0 };
	char *text = xstrdup(rest);

	json_object_foreach(params, name, value) {
		const char *wanted = json_string_value(value) ?: "";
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

/* How often @key was counted before. */
static size_t count_key(struct map *counts, const char *key)
{
	void **count = map__place(counts, key, strlen(key));
	const size_t before = (uintptr_t)*count;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	*count = (void *)(uintptr_t)(before + 1);
	return before;
}

static struct fields read_params(const json_t *result)
{
	json_t *parameters = json_object_get(result, "parameters"), *value;
	struct fields params = { 0 };
	const char *name;

	json_object_foreach(parameters, name, value)
		fields__add(&params, name,
			    json_is_string(value) ?
				    value__guess(json_string_value(value)) :
				    value__normal(json__read_value(value)));
	return params;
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
	struct map points = { 0 }, texts = { 0 };

	for (size_t i = 0; i < nr; i++) {
		struct fields params = read_params(json_array_get(results, i));
		const struct typed_command guess =
			restore_placeholders(json_array_get(results, i));
		struct typed_command *command;

		places[i] = count_key(&points, fields__identity(&params));
		command = &commands[places[i]];
		if (!command->text || guess.nr_doubts < command->nr_doubts)
			*command = guess;
		fields__exit(&params);
	}
	for (size_t i = 0; i < nr && commands[i].text; i++) {
		const size_t before = count_key(&texts, commands[i].text);

		if (before)
			commands[i].text = intern_format("%s #%zu",
							 commands[i].text,
							 before + 1);
	}
	for (size_t i = 0; i < nr; i++)
		names[i] = commands[places[i]].text;
	map__exit(&points);
	map__exit(&texts);
	free(commands);
	free(places);
	return names;
}

static void read_run(struct record *record, const json_t *result, size_t run)
{
	const json_t *status =
		json_array_get(json_object_get(result, "exit_codes"), run);
	const double memory = json__read_number(json_array_get(
		json_object_get(result, "memory_usage_byte"), run));

	record__set_figure(record, "time", "ns", BETTER_LOWER,
			   1e9 * json__read_number(json_array_get(
					 json_object_get(result, "times"),
					 run)));
	if (memory > 0)
		record__set_figure(record, "max_rss", "B", BETTER_LOWER,
				   memory);
	if (json_is_null(status))
		record->reason = intern(REASON_FAILED ": a signal killed it");
	else if (status && json__read_number(status) != 0)
		record->reason = intern_format(REASON_FAILED " with status %g",
					       json__read_number(status));
}

static const char *find_flaw(const json_t *result)
{
	json_t *times = json_object_get(result, "times"), *time;
	size_t i;

	if (!json__get_text(result, "command") || !json_array_size(times))
		return "a result of hyperfine lacks its command or its times";
	if (json_object_size(json_object_get(result, "parameters")) >
	    IMPORT_NAMES_MAX)
		return IMPORT_TOO_MANY;
	json_array_foreach(times, i, time)
		if (!(json__read_number(time) >= 0))
			return "one of hyperfine's times is not a number of seconds";
	return NULL;
}

static void read_result(struct import *import, const json_t *result,
			const char *label)
{
	const size_t nr = json_array_size(json_object_get(result, "times"));
	const char *flaw = find_flaw(result);

	if (flaw)
		import__damage(import, flaw);
	for (size_t run = 0; !flaw && run < nr; run++) {
		struct record *record = import__new_record(import, "command");

		record->label = label;
		record->params = read_params(result);
		if (label && !fields__find(&record->params, COMMAND_PARAM))
			fields__add(&record->params, COMMAND_PARAM,
				    value__of_text(label));
		fields__add(&record->detail.others, "command",
			    json__read_value(
				    json_object_get(result, "command")));
		read_run(record, result, run);
		import__finish(import, &record);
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
		import__start_invocation(import);
		json_array_foreach(json_object_get(file->json, shape.list), i,
				   json)
			read_result(import, json,
				    several ? file->names[i] : NULL);
		json_decref(file->json);
		free(file->names);
	}
	free(files);
}
