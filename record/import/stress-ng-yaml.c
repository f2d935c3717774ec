/*
 * stress-ng --yaml. Each document is an invocation. It tells of no failure and
 * of no instances, so where a log has the table too, only that is read.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "record/import/import.h"

/* stress-ng nests four deep, and libyaml is slow on thousands. */
#define DEPTH_MAX 32

struct yaml_run {
	struct import *import;
	struct records records;
	const char *kernel;
	/* Where the parser is: */
	int depth;
	struct phrase section, key;
	bool awaits_value;
};

static void read_metric(struct yaml_run *run, const char *key, const char *text)
{
	struct record *record =
		run->records.nr ? run->records.items[run->records.nr - 1] :
				  NULL;
	const bool is_rate = !strcmp(key, "bogo-ops-per-second-real-time");
	double value;

	if (!strcmp(key, "stressor")) {
		record = import__new_record(
			run->import, intern_format("stress-ng/%s", text));
		record__add_metric(record, "rate", "ops/s", BETTER_HIGHER);
		array_push(run->records.items, run->records.nr, record);
	} else if (!record) {
		return;
	} else if (!strcmp(key, "wall-clock-time")) {
		if (parse_figure(text, &value) && !value)
			record__fail(record, "it did not run");
	} else if (is_rate ||
		   !strcmp(key, "bogo-ops-per-second-usr-sys-time")) {
		if (parse_figure(text, &value))
			record__set_figure(record,
					   is_rate ? "rate" : "cpu_rate",
					   "ops/s", BETTER_HIGHER, value);
		else
			import__damage(run->import,
				       "a rate of stress-ng is not a number");
	}
}

static void read_scalar(struct yaml_run *run, const char *text)
{
	const char *key = run->key.text;
	double seconds;

	run->awaits_value = !run->awaits_value;
	if (run->awaits_value && run->depth == 1)
		run->section = phrase("%.60s", text);
	else if (run->awaits_value)
		run->key = phrase("%.60s", text);
	else if (!strcmp(run->section.text, "metrics"))
		read_metric(run, key, text);
	else if (!strcmp(key, "epoch-secs") && parse_figure(text, &seconds))
		import__set_time(run->import, seconds);
	else if (!strcmp(key, "release"))
		run->kernel = intern(text);
}

/* False unless all of @text is YAML. */
static bool parse(struct yaml_run *run, const char *text, size_t length)
{
	yaml_event_type_t type = YAML_NO_EVENT;
	yaml_parser_t parser;
	yaml_event_t event;

	if (!yaml_parser_initialize(&parser))
		out_of_memory();
	yaml_parser_set_input_string(&parser, (const unsigned char *)text,
				     length);
	while (type != YAML_STREAM_END_EVENT && run->depth < DEPTH_MAX &&
	       yaml_parser_parse(&parser, &event)) {
		type = event.type;
		if (type == YAML_SCALAR_EVENT)
			read_scalar(run, (const char *)event.data.scalar.value);
		else
			run->awaits_value = false;
		run->depth += (type == YAML_MAPPING_START_EVENT ||
			       type == YAML_SEQUENCE_START_EVENT) -
			      (type == YAML_MAPPING_END_EVENT ||
			       type == YAML_SEQUENCE_END_EVENT);
		yaml_event_delete(&event);
	}
	yaml_parser_delete(&parser);
	return type == YAML_STREAM_END_EVENT;
}

static bool starts_document(const char *line)
{
	return !strcmp(line, "system-info:") || !strcmp(line, "metrics:");
}

/* Goes to the last line of the document, and returns all of it, allocated. */
static char *take_document(struct import *import, size_t *length)
{
	const char *start = import->indented, *line;
	struct import ahead = *import;
	char *text;

	while ((line = import__next_line(&ahead)) && strcmp(line, "...") != 0 &&
	       strcmp(line, "---") != 0 && strcmp(line, "system-info:") != 0)
		*import = ahead;
	*length = (size_t)(import->log->text + import->next - start);
	text = xmalloc(*length);
	for (size_t i = 0; i < *length; i++)
		text[i] = (char)(start[i] ?: '\n');
	return text;
}

static void read_document(struct import *import)
{
	struct yaml_run run = { .import = import };
	size_t length;
	char *text = take_document(import, &length);
	bool whole = false;

	import__start_invocation(import);
	if (memmem(text, length, "stressor:", strlen("stressor:")) &&
	    !import__figure_is_cut(import, 6)) {
		whole = parse(&run, text, length);
		if (!whole)
			import__damage(
				import,
				"stress-ng's YAML, which ends here, cannot be read");
	}
	for (size_t i = 0; i < run.records.nr && whole; i++) {
		if (run.kernel)
			fields__add(&run.records.items[i]->machine,
				    machine_fact_names[MACHINE_KERNEL],
				    value__of_text(run.kernel));
		warnings__add(
			&run.records.items[i]->warnings, "unchecked",
			"stress-ng's YAML gives figures even for a run that failed; its log tells");
		import__finish(import, &run.records.items[i]);
	}
	records__exit(&run.records);
	free(text);
}

void import_stress_ng_yaml(struct import *import)
{
	const char *line;

	if (!log__has(import->log, "bogo-ops") ||
	    log__has(import->log, "(usr+sys time)"))
		return;
	while ((line = import__next_line(import)))
		if (starts_document(line))
			read_document(import);
}
