/* Splits a file into lines, and sorts them into records and damage. */
#include "record/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/json-kinds.h"
#include "util/date.h"

#define FAULTS_SHOWN 10
/* Past this many bad lines and no good one, it is some other kind of file. */
#define HOPELESS 1000

struct fault {
	size_t line;
	char why[JSON_ERROR_TEXT_LENGTH];
};

struct reading {
	struct loader *loader;
	struct lines *lines;
	size_t nr_records, nr_faults;
	struct fault faults[FAULTS_SHOWN];
};

/* Fills the new @record. Returns NULL, or what is wrong with @json. */
static const char *read_json(struct record *record, const json_t *json)
{
	const char *kind = json__get_text(json, "kind") ?: "";
	const char *time = json__get_text(json, "time");

	if (json__get_number(json, "format") != RECORD_FORMAT || !*kind)
		return "it lacks a record's format and kind";
	if (time && parse_time(time, &record->time))
		record->time_text = time;
	else
		record->time = 0;
	record->benchmark = json__get_text(json, "benchmark");
	record->label = json__get_text(json, "label");
	record->invocation = json__get_text(json, "invocation");

	if (!strcmp(kind, "bench"))
		return bench_json__read(record, json);
	if (!strcmp(kind, "comparison")) {
		record->kind = RECORD_COMPARISON;
		record->comparison = xmalloc(sizeof(*record->comparison));
		return comparison_json__read(record->comparison, json);
	}
	record->kind = RECORD_OTHER;
	/* Other kinds are passed over in silence; a result must not be. */
	return json_object_get(json_object_get(json, "metrics"),
			       json__get_text(json, "headline")) ?
		       "it has figures, but its kind is not bench" :
		       NULL;
}

struct record *record__parse(const char *line, size_t length)
{
	json_t *json = json_loadb(line, length, JSON_ALLOW_NUL, NULL);
	struct record *record = record__new_undated();

	if (read_json(record, json)) {
		record__delete(record);
		record = NULL;
	}
	json_decref(json);
	return record;
}

static int note_fault(struct reading *reading, const char *why)
{
	if (reading->nr_faults < FAULTS_SHOWN) {
		struct fault *fault = &reading->faults[reading->nr_faults];

		fault->line = reading->lines->number;
		snprintf(fault->why, sizeof(fault->why), "%s", why);
	}
	reading->nr_faults++;
	return 0;
}

static void describe(const struct loader *loader, const char *benchmark,
		     struct fields *params)
{
	if (loader->describe && !params->described)
		loader->describe(benchmark, params);
}

/* Adds what an older release did not write. */
static void bring_up_to_date(const struct loader *loader, struct record *record)
{
	const struct comparison *comparison = record->comparison;

	if (record->kind == RECORD_BENCH) {
		if (loader->complete)
			loader->complete(record->benchmark, &record->params);
		describe(loader, record->benchmark, &record->params);
	}
	if (!comparison)
		return;
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		describe(loader, row->old.benchmark, &row->old.params);
		describe(loader, row->new.benchmark, &row->new.params);
	}
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		describe(loader, entry->benchmark, &entry->params);
}

static int accept_record(struct reading *reading, json_t *json)
{
	struct loader *loader = reading->loader;
	const double format = json__get_number(json, "format");
	struct record *record;
	const char *flaw;

	if (format > RECORD_FORMAT)
		return fail(
			"%s:%zu: format %g, from perfkit %s, is newer than this perfkit's format %d; upgrade to read it",
			reading->lines->name, reading->lines->number, format,
			json__get_text(json, "perfkit") ?: "of unknown version",
			RECORD_FORMAT);
	if (loader->among_text && isnan(format))
		return 0;
	record = record__new_undated();
	record->source = json_incref(json);
	flaw = read_json(record, json);
	if (flaw) {
		record__delete(record);
		return note_fault(reading, flaw);
	}
	bring_up_to_date(loader, record);
	reading->nr_records++;
	return loader->take(loader->arg, record);
}

/* Where valid JSON is beyond the parser, says which limit it met. */
static const char *explain(const json_error_t *error)
{
	switch (json_error_code(error)) {
	case json_error_numeric_overflow:
		return "a number is past the limit, which is 2^63 - 1 for a whole one; write it as a string";
	case json_error_stack_overflow:
		return "it nests deeper than the limit of 2048 levels";
	case json_error_null_byte_in_key:
		return "a key's name holds \\u0000, which only a value may";
	default:
		return error->text;
	}
}

static int read_record(struct reading *reading)
{
	struct lines *lines = reading->lines;
	const char *text = lines->text + strspn(lines->text, " \t");
	json_error_t error;
	json_t *record;
	int result;

	if (text == lines->text + lines->length ||
	    (reading->loader->among_text && *text != '{'))
		return 0;
	if (!reading->nr_records && !reading->nr_faults &&
	    (!strcmp(text, "{") || !strcmp(text, "[") ||
	     text__starts_with(text, "[{")))
		return fail(
			"'%s' is JSON, but not one record a line; convert it with jq -c '%s'",
			lines->name, *text == '{' ? "." : ".[]");
	record = json_loadb(lines->text, lines->length, JSON_ALLOW_NUL, &error);
	if (!record)
		return reading->loader->among_text &&
				       !strstr(text, "\"format\"") ?
			       0 :
			       note_fault(reading, explain(&error));
	result = accept_record(reading, record);
	json_decref(record);
	return result;
}

static int report_faults(const struct reading *reading)
{
	const char *name = reading->lines->name;
	const struct fault *faults = reading->faults;

	if (!reading->nr_records && reading->nr_faults)
		return fail("%s:%zu: %s; no line there is a perfkit record",
			    name, faults[0].line, faults[0].why);
	if (!reading->nr_records && !reading->loader->among_text)
		return fail(
			"'%s' holds no records; save some with perfkit bench -o FILE",
			name);
	for (size_t i = 0; i < MIN(reading->nr_faults, FAULTS_SHOWN); i++)
		warning("%s:%zu: damaged line left out: %s", name,
			faults[i].line, faults[i].why);
	if (reading->nr_faults > FAULTS_SHOWN)
		warning("%s: %zu more damaged line%s left out", name,
			reading->nr_faults - FAULTS_SHOWN,
			plural(reading->nr_faults - FAULTS_SHOWN));
	return 0;
}

int loader__read(struct loader *loader, struct lines *lines)
{
	struct reading reading = { .loader = loader, .lines = lines };
	int got;

	while ((got = lines__next(lines)) > 0) {
		if (read_record(&reading))
			return -1;
		if (!reading.nr_records && reading.nr_faults > HOPELESS)
			break;
	}
	loader->nr_records += reading.nr_records;
	loader->nr_damaged += reading.nr_faults;
	return got < 0 ? -1 : report_faults(&reading);
}

int loader__read_file(struct loader *loader, const char *path)
{
	struct lines lines;
	int error;

	if (lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		return -1;
	error = loader__read(loader, &lines);
	lines__close(&lines);
	return error;
}
