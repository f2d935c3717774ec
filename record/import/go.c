/*
 * Go's benchmark format, from go test -bench or perfkit's own -f go. Each
 * result line is a trial, and each run of a test program an invocation.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

#define BLANKS " \t"
#define PREFIX "Benchmark"
/* Any "key: value" is a setting, so a long log has no end of them. */
#define SETTINGS_MAX 32

struct go_log {
	struct import *import;
	struct map directions; /* from a unit to "lower" or "higher" */
	struct map full_names; /* from a result's name to it with any -PROCS */
	const char *package, *label;
	struct fields machine;
	int64_t procs; /* of the log's first result; 0 if it has none */
	bool knows_package; /* of this run; otherwise .package is the last one's
			     */
	bool running; /* a run has begun, and as yet has not ended */
	bool named_failure; /* in this run */
	bool in_other_table; /* Google Benchmark's, whose names may be like Go's
			      */
};

static const struct go_unit {
	const char *go, *name, *unit;
	enum better better;
	double scale;
} go_units[] = {
	{ "ns/op", "time", "ns", BETTER_LOWER, 1 },
	{ "sec/op", "time", "ns", BETTER_LOWER, 1e9 },
	{ "MB/s", "bandwidth", "B/s", BETTER_HIGHER, 1e6 },
	{ "B/s", "bandwidth", "B/s", BETTER_HIGHER, 1 },
	{ "ops/s", "rate", "ops/s", BETTER_HIGHER, 1 },
	{ "B/op", "B/op", "B", BETTER_LOWER, 1 },
	{ "allocs/op", "allocs/op", "count", BETTER_LOWER, 1 },
};

/* Other programs' messages, which look like settings. */
static const char *const not_settings[] = {
	"debug", "error", "fatal",  "go",	 "hint",    "info",
	"make",	 "panic", "remote", "stress-ng", "warning",
};

static bool is_ours(const struct go_log *go)
{
	return go->package && !strcmp(go->package, "perfkit");
}

static bool ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) &&
	       !strcmp(text + strlen(text) - strlen(end), end);
}

static struct go_unit usual_meaning(const char *text, bool ours)
{
	const double scale = counted_time_scale(text);

	array_for_each(known, go_units, ARRAY_SIZE(go_units))
		if (!strcmp(text, known->go))
			return *known;
	/* perfkit's own figures come back in the units that they had. */
	if (scale == 1 || (scale && !ours))
		return (struct go_unit){ text, text, "ns", BETTER_LOWER,
					 scale };
	return (struct go_unit){ text, text, text, usual_direction(text), 1 };
}

static struct go_unit describe_unit(const struct go_log *go, const char *text)
{
	const char *declared = map__get(&go->directions, text, strlen(text));
	struct go_unit unit = usual_meaning(text, is_ours(go));

	if (declared)
		unit.better = *declared == 'l' ? BETTER_LOWER : BETTER_HIGHER;
	return unit;
}

/* perfkit writes its headline first, and the others as p99-ns or NAME-UNIT. */
static void add_our_figure(const struct go_log *go, struct record *record,
			   char *text, double value)
{
	struct go_unit unit = describe_unit(go, text);
	char *dash = strrchr(text, '-');

	if (!record->nr_metrics) {
		unit.name = import__look_up(go->import, record).headline ?:
				    unit.name;
	} else if (dash) {
		*dash = '\0';
		unit.unit = dash + 1;
		for (int i = 0; i < NR_PERCENTILES; i++) {
			if (!strcmp(text, percentile_names[i])) {
				record->metrics[0].percentiles[i] = value;
				return;
			}
		}
	}
	record__set_figure(record, unit.name, unit.unit, unit.better,
			   value * unit.scale);
}

static void add_figure(const struct go_log *go, struct record *record,
		       const char *text, double value, double precision)
{
	const struct go_unit unit = describe_unit(go, text);
	struct metric *metric = record__set_figure(record, unit.name, unit.unit,
						   unit.better,
						   value * unit.scale);

	metric__set_precision(metric, precision);
	if (!strcmp(metric->name, "time"))
		record->headline = metric->name;
}

/* Undoes what export__go() does to a record's name, workload and params. */
static void restore_our_name(struct record *record)
{
	struct fields *params = &record->params;
	const struct field *workload = fields__find(params, "workload");

	record->benchmark =
		intern_format("%c%s",
			      tolower((unsigned char)*record->benchmark),
			      record->benchmark + 1);
	if (workload && workload == params->items &&
	    workload->value.type == VALUE_INTEGER &&
	    workload->value.integer > 1 && workload->value.integer < 1000000) {
		record->workload = workload->value.integer;
		memmove(params->items, params->items + 1,
			--params->nr * sizeof(*params->items));
	}
}

/* Takes the -8 off BenchmarkName-8, and returns 8; or else 0. */
static int64_t cut_procs(char *name)
{
	char *dash = strrchr(name, '-');
	int64_t procs;

	if (!dash || !isdigit((unsigned char)dash[1]) ||
	    !parse_integer(dash + 1, &procs))
		return 0;
	*dash = '\0';
	return procs;
}

/* "ok  example.org/a  1.2s", which go test adds after a program's run. */
static const char *read_summary(const char *line)
{
	const char *rest = pattern__match(line, "ok", NULL) ?:
				   pattern__match(line, "FAIL", NULL);
	const char *name = rest ? rest + strspn(rest, BLANKS) : NULL;
	const size_t length = name ? strcspn(name, BLANKS) : 0;

	return name != rest && isblank((unsigned char)name[length]) &&
			       pattern__match(name + length, " @s", NULL) ?
		       intern_take(xstrndup(name, length)) :
		       NULL;
}

static bool is_verdict(const char *line)
{
	return !strcmp(line, "PASS") || !strcmp(line, "FAIL");
}

/* A program that dies prints neither PASS nor FAIL, nor what it was running. */
static bool is_crash(const char *line)
{
	return text__starts_with(line, "panic: ") ||
	       text__starts_with(line, "fatal error: ") ||
	       text__starts_with(line, "*** Test killed") ||
	       pattern__match(line, "signal: *$", NULL) ||
	       pattern__match(line, "^Csignal: *$", NULL);
}

/*
 * Go prints "pkg:" only with the first result, so failures can come before it.
 * Without that line, the summary at the end names the package.
 */
static void find_package(struct go_log *go, bool has_result)
{
	struct import ahead = *go->import;
	const char *line, *name = NULL;
	bool ended = false;

	while (!go->knows_package && !name &&
	       (line = import__next_line(&ahead))) {
		name = read_summary(line);
		if (ended && (is_verdict(line) || is_crash(line) ||
			      strstr(line, PREFIX)))
			break;
		if (text__starts_with(line, "pkg: ")) {
			name = has_result || ended ?
				       NULL :
				       pattern__match(line, "pkg: ", NULL);
			break;
		}
		ended |= is_verdict(line) || is_crash(line);
	}
	go->package = intern(name) ?: go->package;
	go->knows_package = true;
}

/* @name is as Go prints it. NULL after naming the damage. */
static struct record *start_record(const struct go_log *go, char *name)
{
	struct record *record = import__new_record(go->import, NULL);
	const int64_t procs = cut_procs(name);
	char *underscore = strrchr(name, '_');

	/* perfkit's spelling of a last -1 or 0-3, which would read as procs. */
	if (is_ours(go) && underscore && underscore > name &&
	    strchr("=0123456789", underscore[-1]) &&
	    pattern__match(underscore, "_@$", NULL))
		*underscore = '-';
	/* A function that is called just Benchmark keeps that name. */
	if (!strchr("/", name[strlen(PREFIX)]))
		name += strlen(PREFIX);
	if (go->package && !is_ours(go))
		fields__add(&record->params, "pkg",
			    value__of_text(go->package));
	if (procs)
		fields__add(&record->params, "gomaxprocs",
			    value__of_integer(procs));
	if (!record__set_name(record, name, '=')) {
		import__damage(go->import, IMPORT_TOO_MANY);
		record__delete(record);
		return NULL;
	}
	if (is_ours(go))
		restore_our_name(record);
	record->label = go->label;
	record->machine = fields__without(&go->machine, NULL);
	return record;
}

/* ReportMetric() takes any number, such as 0/0. */
static bool is_non_number(const char *text)
{
	return !strcmp(text, "NaN") || !strcmp(text, "+Inf") ||
	       !strcmp(text, "-Inf");
}

/* Returns NULL, or what is wrong with the words after the name. */
static const char *read_figures(const struct go_log *go, struct record *record,
				char *rest)
{
	const char *count = strtok_r(NULL, BLANKS, &rest), *number;
	int64_t iterations;
	double value;

	if (!count || !parse_integer(count, &iterations) || iterations < 0)
		return "a Go result needs a count of iterations after its name";
	/* perfkit gives its rounds, or 1 if it has none. */
	if (is_ours(go) && iterations > 1)
		record->rounds = iterations;
	for (int i = 0; (number = strtok_r(NULL, BLANKS, &rest)); i++) {
		char *unit = strtok_r(NULL, BLANKS, &rest);

		if (unit && is_non_number(number) && strcmp(unit, "ns/op") != 0)
			continue;
		if (!parse_figure(number, &value) || !unit ||
		    (!isalpha((unsigned char)*unit) &&
		     parse_figure(unit, &(double){ 0 })) ||
		    (text__starts_with("ns/o", unit) &&
		     strcmp(unit, "ns") != 0))
			return "each figure of a Go result needs a finite number and a unit";
		if (i >= IMPORT_NAMES_MAX)
			return IMPORT_TOO_MANY;
		if (!*rest && import__line_is_unfinished(go->import) &&
		    !ends_with(unit, "/op") && !ends_with(unit, "/s"))
			return IMPORT_CUT;
		if (is_ours(go))
			add_our_figure(go, record, unit, value);
		else
			add_figure(go, record, unit, value,
				   printed_precision(number));
	}
	return record->nr_metrics ? NULL : "a Go result has no figure";
}

static void read_result(struct go_log *go, const char *line)
{
	const unsigned char initial = line[strlen(PREFIX)];
	char *copy = xstrdup(line), *rest;
	char *name = strtok_r(copy, BLANKS, &rest);
	struct record *record = NULL;
	const char *flaw;

	/* go test -v prints a name alone, and logs after "NAME:". */
	if (line[strlen(name) + strspn(line + strlen(name), BLANKS)] &&
	    !ends_with(name, ":") && !islower(initial)) {
		find_package(go, true);
		record = start_record(go, name);
	}
	flaw = record ? read_figures(go, record, rest) : NULL;
	go->running |= record && !flaw;
	if (!flaw)
		import__finish(go->import, &record);
	/* "Benchmark 1: gzip" and the like are other text. */
	else if (!go->in_other_table &&
		 (isalnum(initial) || initial == '_' || initial > 0x7f))
		import__damage(go->import, flaw);
	record__delete(record);
	free(copy);
}

/* It may follow the name on the line that was to hold the result. */
static bool read_failure(struct go_log *go, const char *line)
{
	const char *failed = strstr(line, "--- FAIL: " PREFIX);
	const char *mark = failed ?: strstr(line, "--- SKIP: " PREFIX);
	const char *full_name;
	struct record *record;
	char *name;

	if (!mark)
		return false;
	mark = strstr(mark, PREFIX);
	/* Go leaves out the -PROCS if the very first iteration fails. */
	full_name = map__get(&go->full_names, mark, strcspn(mark, BLANKS));
	mark = full_name ?: mark;
	name = xstrndup(mark, strcspn(mark, BLANKS));
	if (!full_name && go->procs &&
	    !ends_with(name, phrase("-%" PRId64, go->procs).text))
		text__append(&name, "-%" PRId64, go->procs);
	go->named_failure |= failed != NULL;
	find_package(go, false);
	record = start_record(go, name);
	if (record)
		record->reason = intern(failed ? REASON_FAILED :
						 "it called Skip");
	import__finish(go->import, &record);
	free(name);
	return true;
}

/* Returns whether @line ends a run. */
static bool read_end(struct go_log *go, const char *line)
{
	const bool crashed = go->running && !is_ours(go) && is_crash(line);
	const bool is_summary = read_summary(line);

	if (!crashed && !is_summary && !is_verdict(line))
		return false;
	if (crashed || (go->running && is_summary && *line == 'F'))
		import__damage(
			go->import,
			"a run of Go benchmarks crashed or was stopped here");
	else if (go->running && *line == 'F' && !go->named_failure)
		import__damage(
			go->import,
			"a run of Go benchmarks failed here, and names none of them");
	import__start_invocation(go->import);
	go->running = go->named_failure = go->knows_package = false;
	if (is_summary)
		go->package = NULL;
	return true;
}

static void set_fact(struct fields *machine, const char *key, const char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(not_settings); i++)
		if (!strcmp(key, not_settings[i]))
			return;
	if (!strcmp(key, "cpu"))
		key = machine_fact_names[MACHINE_CPU_NAME];
	if (machine->nr < SETTINGS_MAX || fields__find(machine, key))
		fields__set(machine, key, value__of_text(value));
}

static void read_setting(struct go_log *go, const char *line)
{
	struct captures key;
	const char *value = pattern__match(line, "*:", &key);

	if (!value || (*value && !isblank((unsigned char)*value)))
		return;
	for (const char *c = key.word; *c; c++)
		if (isupper((unsigned char)*c) || *c == '.')
			return;
	value += strspn(value, BLANKS);
	value = *value ? value : NULL;
	if (!strcmp(key.word, "goos") || !strcmp(key.word, "pkg")) {
		import__start_invocation(go->import);
		go->running = true;
		go->in_other_table = false;
	}
	go->knows_package |= !strcmp(key.word, "pkg");
	if (!strcmp(key.word, "pkg"))
		go->package = intern(value);
	else if (!strcmp(key.word, "label"))
		go->label = intern(value);
	else
		set_fact(&go->machine, key.word, value);
	/* An appended run of perfkit names a label only if it has one. */
	if (!strcmp(key.word, "pkg") && is_ours(go))
		go->label = NULL;
}

static void note_direction(struct go_log *go, const char *line)
{
	struct captures unit;
	const char *rest = pattern__match(line, "Unit * ", &unit);
	char *better = rest ? strstr(rest, "better=") : NULL;

	if (better && (pattern__match(better, "better=lower", NULL) ||
		       pattern__match(better, "better=higher", NULL)))
		*map__place(&go->directions, unit.word,
			    strlen(unit.word)) = better + strlen("better=");
}

static void note_full_name(struct go_log *go, const char *line)
{
	const size_t length = strcspn(line, BLANKS);
	char *name = xstrndup(line, length);
	/* go test -v prints a name alone, without the -PROCS. */
	const int64_t procs = line[length] ? cut_procs(name) : 0;

	if (line[length]) {
		/* Under -cpu 1,2,4 a name comes with several. */
		void **own = map__place(&go->full_names, line, length);

		*own = *own ?: (void *)line;
		*map__place(&go->full_names, name, strlen(name)) = (void *)line;
	}
	go->procs = go->procs ?: procs;
	free(name);
}

/* Notes what holds for the whole log, wherever it stands. */
static void look_ahead(struct go_log *go)
{
	const char *line;

	while ((line = import__next_line(go->import))) {
		if (text__starts_with(line, "Unit "))
			note_direction(go, line);
		else if (text__starts_with(line, PREFIX))
			note_full_name(go, line);
	}
	import__rewind(go->import);
}

void import_go(struct import *import)
{
	struct go_log go = { .import = import };
	const char *line;

	look_ahead(&go);
	while ((line = import__next_line(import))) {
		if (is_go_event(line))
			import__damage(import,
				       "a line of go test -json is not whole");
		else if (read_failure(&go, line) || read_end(&go, line))
			continue;
		else if (pattern__match(line, GOOGLE_HEADING, NULL))
			go.in_other_table = true;
		else if (text__starts_with(line, PREFIX))
			read_result(&go, line);
		else if (islower((unsigned char)*line))
			read_setting(&go, line);
	}
	map__exit(&go.full_names);
	map__exit(&go.directions);
	fields__exit(&go.machine);
}
