/* Splits a file into lines, and sorts them into records, text and damage. */
#include "record/load.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "record/json-kinds.h"
#include "util/number.h"

#define FAULTS_SHOWN 10
/* Reading ends after this many broken or binary lines and no record. */
#define HOPELESS 1000

struct fault {
	size_t line;
	char why[JSON_ERROR_TEXT_LENGTH];
};

struct reading {
	struct loader *loader;
	struct lines *lines;
	bool among_text; /* a command's output */
	size_t nr_records, nr_faults;
	struct fault faults[FAULTS_SHOWN];

	/* These count until the first record. */
	struct log log;
	size_t nr_broken; /* lines that were meant as records */
	size_t nr_binary;
	bool has_prefixed; /* a line with other text before a record's key */
	const char *filter; /* for jq, if the file starts as other JSON */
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
	record->command = json__get_text(json, "command");
	record->command_line = json__get_text(json, "command_line");

	if (!strcmp(kind, "bench"))
		return bench_json__read(record, json);
	if (!strcmp(kind, "comparison")) {
		record->kind = RECORD_COMPARISON;
		record->comparison = xmalloc(sizeof(*record->comparison));
		return comparison_json__read(record->comparison, json);
	}
	if (!strcmp(kind, "machine")) {
		record->kind = RECORD_MACHINE;
		record->survey = xcalloc(1, sizeof(*record->survey));
		return survey_json__read(record->survey, json);
	}
	record->kind = RECORD_OTHER;
	if (!strcmp(kind, "cpuid") || !strcmp(kind, "cacheline")) {
		record->survey = xcalloc(1, sizeof(*record->survey));
		survey_json__read_hardware(record->survey, json);
	}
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

static void note_fault(void *arg, size_t line, const char *why)
{
	struct reading *reading = arg;

	if (reading->nr_faults < FAULTS_SHOWN) {
		struct fault *fault = &reading->faults[reading->nr_faults];

		fault->line = line;
		snprintf(fault->why, sizeof(fault->why), "%s", why);
	}
	reading->nr_faults++;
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

static int hand_on(void *arg, struct record *record)
{
	struct reading *reading = arg;
	const struct loader *loader = reading->loader;

	bring_up_to_date(loader, record);
	reading->nr_records++;
	return loader->take(loader->arg, record);
}

/* Among text, only a line that was meant as a record is damage. */
static int refuse_line(struct reading *reading, bool meant, const char *why)
{
	reading->nr_broken += meant;
	if (meant || !reading->among_text)
		note_fault(reading, reading->lines->number, why);
	return 0;
}

static int accept_record(struct reading *reading, json_t *json)
{
	const double format = json__get_number(json, "format");
	struct record *record;
	const char *flaw;

	if (format > RECORD_FORMAT)
		return fail(
			"%s:%zu: format %g, from perfkit %s, is newer than this perfkit's format %d; upgrade to read it",
			reading->lines->name, reading->lines->number, format,
			json__get_text(json, "perfkit") ?: "of unknown version",
			RECORD_FORMAT);
	record = record__new_undated();
	json__mask(json);
	record->source = json_incref(json);
	flaw = read_json(record, json);
	if (!flaw)
		return hand_on(reading, record);
	record__delete(record);
	return refuse_line(reading, !isnan(format), flaw);
}

static int read_record(struct reading *reading)
{
	struct lines *lines = reading->lines;
	const char *text = lines->text + strspn(lines->text, " \t");
	json_error_t error;
	json_t *record;
	int result;

	if (text == lines->text + lines->length)
		return 0;
	if (!reading->nr_records && !reading->nr_faults &&
	    (!strcmp(text, "{") || !strcmp(text, "[") ||
	     text__starts_with(text, "[{")))
		reading->filter = *text == '{' ? "." : ".[]";
	/* The parser's words are wanted only for the faults that are shown. */
	if (*text != '{' &&
	    (reading->among_text || reading->nr_faults >= FAULTS_SHOWN))
		return refuse_line(reading, false, "");
	record = json_loadb(lines->text, lines->length, JSON_ALLOW_NUL, &error);
	if (!record)
		return refuse_line(reading,
				   *text == '{' && strstr(text, "\"format\""),
				   json__explain(&error));
	result = accept_record(reading, record);
	json_decref(record);
	return result;
}

/* Hands on the records. Until there is one, keeps the text. */
static int read_lines(struct reading *reading)
{
	struct lines *lines = reading->lines;
	int got;

	while ((got = lines__next(lines)) > 0) {
		if (read_record(reading))
			return -1;
		if (reading->nr_records)
			continue;
		reading->has_prefixed |= *lines->text != '{' &&
					 strstr(lines->text, "\"format\"");
		reading->nr_binary += strlen(lines->text) < lines->length;
		if (reading->nr_broken > HOPELESS && !reading->among_text)
			break;
		if (reading->nr_binary > HOPELESS && !reading->among_text)
			return fail("'%s' is not text", lines->name);
		if (log__add(&reading->log, lines))
			return -1;
	}
	return got < 0 ? -1 : 0;
}

static bool is_of_records(const struct reading *reading)
{
	return reading->nr_records || reading->nr_broken;
}

static int hand_on_imported(void *arg, struct record *record)
{
	record__mask(record);
	return hand_on(arg, record);
}

static int import_text(struct reading *reading)
{
	reading->nr_faults = 0;
	return import__all(
		&(struct import){ .log = &reading->log,
				  .take = hand_on_imported,
				  .damage = note_fault,
				  .arg = reading,
				  .look_up = reading->loader->look_up });
}

/* Says why the input has no results, with advice where there is a remedy. */
static int explain_no_results(const struct reading *reading)
{
	const char *name = reading->lines->name;
	const bool has_records = log__has(&reading->log, "\"format\"") &&
				 log__has(&reading->log, "\"kind\"");

	if (has_records && reading->filter)
		return fail(
			"'%s' is JSON, but not one record a line; convert it with jq -c '%s'",
			name, reading->filter);
	if (has_records && reading->has_prefixed)
		return fail(
			"'%s' has text before each record; a record must start its line",
			name);
	return fail(
		"'%s' holds no records, such as perfkit bench -o FILE saves, and no results of %s",
		name, import__format_names());
}

static int report_faults(const struct reading *reading)
{
	const char *name = reading->lines->name;
	const struct fault *faults = reading->faults;

	if (reading->nr_records)
		reading->loader->source = name;
	reading->loader->nr_records += reading->nr_records;
	reading->loader->nr_damaged += reading->nr_faults;
	if (!reading->nr_records && reading->nr_faults)
		return fail("%s:%zu: %s; no line there is %s", name,
			    faults[0].line, faults[0].why,
			    reading->nr_broken ? "a perfkit record" :
						 "a whole result");
	if (!reading->nr_records && !reading->among_text)
		return explain_no_results(reading);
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
	const bool failed = read_lines(&reading) ||
			    (!is_of_records(&reading) &&
			     import_text(&reading)) ||
			    report_faults(&reading);

	log__exit(&reading.log);
	return failed ? -1 : 0;
}

int loader__read_output(struct loader *loader, struct lines *streams,
			size_t nr_streams)
{
	struct reading *readings = xcalloc(nr_streams, sizeof(*readings));
	bool failed = false, had_records = false;

	for (size_t i = 0; i < nr_streams && !failed && !had_records; i++) {
		readings[i] = (struct reading){ .loader = loader,
						.lines = &streams[i],
						.among_text = true };
		failed = read_lines(&readings[i]);
		had_records = is_of_records(&readings[i]);
		failed = failed || (had_records && report_faults(&readings[i]));
	}
	array_for_each(reading, readings, nr_streams) {
		if (!failed && !had_records)
			failed = import_text(reading) || report_faults(reading);
		log__exit(&reading->log);
	}
	free(readings);
	return failed ? -1 : 0;
}

static int read_one_file(struct loader *loader, const char *path)
{
	struct lines lines;
	int error;

	if (lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		return -1;
	error = loader__read(loader, &lines);
	lines__close(&lines);
	return error;
}

static bool is_of_type(const char *path, mode_t type)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

static int read_folder(struct loader *loader, const char *folder)
{
	struct dirent **entries;
	const int nr = scandir(folder, &entries, NULL, versionsort);
	int error = 0, nr_files = 0;

	if (nr < 0)
		return fail_errno(errno, "cannot read '%s'", folder);
	for (int i = 0; i < nr; i++) {
		const char *path = intern_format("%s/%s", folder,
						 entries[i]->d_name);

		if (!error && *entries[i]->d_name != '.' &&
		    is_of_type(path, S_IFREG)) {
			error = read_one_file(loader, path);
			nr_files++;
		}
		free(entries[i]);
	}
	free(entries);
	return nr_files ? error :
			  fail("'%s' is a directory without files", folder);
}

int loader__read_file(struct loader *loader, const char *path)
{
	return strcmp(path, "-") != 0 && is_of_type(path, S_IFDIR) ?
		       read_folder(loader, path) :
		       read_one_file(loader, path);
}
