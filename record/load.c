#include "record/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dataset.h"
#include "record/params.h"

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

bool record__is(const json_t *record, const char *kind)
{
	return !strcmp(json__text(record, "kind") ?: "", kind);
}

static bool has_text(const json_t *object, const char *key)
{
	return json_string_length(json_object_get(object, key));
}

static bool is_count(const json_t *object, const char *key, int64_t limit)
{
	return json_is_integer(json_object_get(object, key)) &&
	       json__integer(object, key) >= 0 &&
	       json__integer(object, key) < limit;
}

static bool is_absent(const json_t *value)
{
	return !value || json_is_null(value);
}

static const char *metrics_flaw(json_t *metrics)
{
	const char *name;
	json_t *metric;

	json_object_foreach(metrics, name, metric) {
		const json_t *value = json_object_get(metric, "value");
		const char *better = json__text(metric, "better") ?: "";

		if (!is_absent(json_object_get(metric, "better")) &&
		    strcmp(better, "lower") != 0 &&
		    strcmp(better, "higher") != 0)
			return "a metric's better is not lower, higher or null";
		if (!is_absent(value) && !json_is_number(value))
			return "a metric's value is not a number";
	}
	return NULL;
}

static const char *bench_flaw(const json_t *record)
{
	const json_t *params = json_object_get(record, "params");
	const json_t *pair = json_object_get(record, "pair");
	const json_t *headline = record__metric(record, NULL);
	const json_t *value = json_object_get(headline, "value");
	const double workload = json__number(record, "workload");
	int64_t seconds;

	if (!has_text(record, "benchmark"))
		return "it names no benchmark";
	if (!record__has_status(record, "ok") &&
	    !record__has_status(record, "interrupted") &&
	    !record__has_status(record, "skipped"))
		return "its status is not ok, interrupted or skipped";
	if (has_text(record, "time") &&
	    !parse_time(json__text(record, "time"), &seconds))
		return "its time is not like 2026-12-25T11:00:00Z";
	if (!json_is_object(params))
		return "it has no params";
	if (!(fabs(workload) < 1e9) || workload != floor(workload))
		return "it has no workload number";
	if (!is_absent(pair) && (!is_count(pair, "index", INT64_MAX) ||
				 !is_count(pair, "side", SIDES_MAX)))
		return "its pair lacks an index or a side";
	if (record__has_status(record, "ok") &&
	    (!has_text(headline, "unit") ||
	     !(json_is_number(value) || json_is_null(value))))
		return "its headline metric lacks a unit or a value";
	return metrics_flaw(json_object_get(record, "metrics"));
}

static const char *comparison_flaw(const json_t *record)
{
	static const char *const keys[] = { "benchmark", "metric", "unit",
					    "verdict" };
	const json_t *rows = json_object_get(record, "rows");
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		for (size_t j = 0; j < ARRAY_SIZE(keys); j++)
			if (!json__text(row, keys[j]))
				return "a row of it is incomplete";
	return json_is_array(rows) ? NULL : "it has no rows";
}

static const char *flaw(const json_t *record)
{
	if (json__number(record, "format") != RECORD_FORMAT ||
	    !has_text(record, "kind"))
		return "it lacks a record's format and kind";
	if (record__is(record, "comparison"))
		return comparison_flaw(record);
	if (record__is(record, "bench"))
		return bench_flaw(record);
	/* Other kinds are passed over in silence; a result must not be. */
	return record__metric(record, NULL) ?
		       "it has figures, but its kind is not bench" :
		       NULL;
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

static int accept_record(struct reading *reading, json_t *record)
{
	struct loader *loader = reading->loader;
	const double format = json__number(record, "format");

	if (format > RECORD_FORMAT)
		return fail(
			"%s:%zu: format %g, from perfkit %s, is newer than this perfkit's format %d; upgrade to read it",
			reading->lines->name, reading->lines->number, format,
			json__text(record, "perfkit") ?: "of unknown version",
			RECORD_FORMAT);
	if (loader->among_text && isnan(format))
		return 0;
	if (flaw(record))
		return note_fault(reading, flaw(record));
	if (loader->complete && record__is(record, "bench"))
		loader->complete(record);
	reading->nr_records++;
	return loader->take(loader->arg, record);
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
	record = json_loadb(lines->text, lines->length, 0, &error);
	if (!record)
		return reading->loader->among_text &&
				       !strstr(text, "\"format\"") ?
			       0 :
			       note_fault(reading, error.text);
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
