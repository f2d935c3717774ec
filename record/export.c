#include "record/export.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"

static const char *const record_columns[] = {
	"benchmark", "workload", "label", "time", "invocation", "status", NULL
};
static const char *const pair_columns[] = { "index", "side", NULL };
static const char *const machine_columns[] = { "kernel", "cpu_name", NULL };
static const char *const metric_columns[] = { "unit", "better", "value", "min",
					      "p50",  "p90",	"p99",	 "p999",
					      "max",  NULL };
static const char *const comparison_columns[] = {
	"benchmark", "params",	    "new_params", "metric", "unit",
	"old_name",  "new_name",    "old",	  "new",    "n_old",
	"n_new",     "change",	    "low",	  "high",   "p",
	"verdict",   "provisional", NULL
};

static void csv_text(const char *text, FILE *file)
{
	/* What a spreadsheet would run as a formula, even after blanks. */
	const char first = text[strspn(text, " \t\r\n")];
	const bool formula = (first && strchr("=+-@", first)) ||
			     *text == '\t' || *text == '\r';
	const bool quoted = strpbrk(text, "\",;\t\r\n");

	fprintf(file, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', file);
		if (iscntrl((unsigned char)*text) && !strchr("\t\r\n", *text))
			fprintf(file, "\\%03o", (unsigned char)*text);
		else
			fputc(*text, file);
	}
	fputs(quoted ? "\"" : "", file);
}

static void csv_value(const json_t *value, FILE *file)
{
	char *text = json_is_object(value) ? params__plain(value) :
					     json__plain(value);

	if (json_is_number(value))
		fputs(text, file);
	else
		csv_text(text, file);
	free(text);
}

/* The names themselves if @header, else those members of @object. */
static void csv_columns(const char *const *names, bool header,
			const json_t *object, FILE *file)
{
	for (; *names; names++) {
		if (header)
			fputs(*names, file);
		else
			csv_value(json_object_get(object, *names), file);
		if (names[1])
			fputc(',', file);
	}
}

/*
 * A second header would break every reader, so only the first record's params
 * get columns. That covers a sweep; the "params" column covers the rest.
 */
static void csv_header(struct exporter *exporter, const json_t *record,
		       FILE *file)
{
	const char *key;
	json_t *value;

	exporter->param_columns =
		params__without(json_object_get(record, "params"), NULL);
	csv_columns(record_columns, true, NULL, file);
	fputc(',', file);
	csv_columns(machine_columns, true, NULL, file);
	fputs(",params,metric,", file);
	csv_columns(metric_columns, true, NULL, file);
	fputs(",from_cpu,to_cpu,pair,side", file);
	json_object_foreach(exporter->param_columns, key, value) {
		fputc(',', file);
		csv_text(key, file);
	}
	fputc('\n', file);
}

struct csv_row {
	const json_t *record;
	const char *name;
	const json_t *metric;
	const json_t *from_cpu, *to_cpu;
};

static void csv_row(const struct exporter *exporter, const struct csv_row *row,
		    FILE *file)
{
	const json_t *params = json_object_get(row->record, "params");
	const char *key;
	json_t *value;

	csv_columns(record_columns, false, row->record, file);
	fputc(',', file);
	csv_columns(machine_columns, false,
		    json_object_get(row->record, "machine"), file);
	fputc(',', file);
	csv_value(params, file);
	fputc(',', file);
	csv_text(row->name, file);
	fputc(',', file);
	csv_columns(metric_columns, false, row->metric, file);
	fputc(',', file);
	csv_value(row->from_cpu, file);
	fputc(',', file);
	csv_value(row->to_cpu, file);
	fputc(',', file);
	csv_columns(pair_columns, false, json_object_get(row->record, "pair"),
		    file);
	json_object_foreach(exporter->param_columns, key, value) {
		fputc(',', file);
		csv_value(json_object_get(params, key), file);
	}
	fputc('\n', file);
}

static void csv_matrix(const struct exporter *exporter, struct csv_row row,
		       FILE *file)
{
	const json_t *matrix = json_object_get(row.metric, "matrix");
	const json_t *cpus = json_object_get(matrix, "cpus");
	json_t *cell = json_pack("{s:O?, s:O?}", "unit",
				 json_object_get(row.metric, "unit"), "better",
				 json_object_get(row.metric, "better"));
	json_t *values, *value;
	size_t from, to;

	row.metric = cell;
	json_array_foreach(json_object_get(matrix, "values"), from, values) {
		json_array_foreach(values, to, value) {
			if (!json_is_number(value))
				continue;
			json_object_set(cell, "value", value);
			row.from_cpu = json_array_get(cpus, from);
			row.to_cpu = json_array_get(cpus, to);
			csv_row(exporter, &row, file);
		}
	}
	json_decref(cell);
}

void export__csv(struct exporter *exporter, const json_t *record, FILE *file)
{
	json_t *metrics = json_object_get(record, "metrics"), *metric;
	struct csv_row row = { .record = record, .name = "" };

	if (!exporter->param_columns)
		csv_header(exporter, record, file);
	if (!json_object_size(metrics))
		csv_row(exporter, &row, file);
	json_object_foreach(metrics, row.name, metric) {
		row.metric = metric;
		csv_row(exporter, &row, file);
		if (json_object_get(metric, "matrix"))
			csv_matrix(exporter, row, file);
	}
}

void export__comparison_csv(struct exporter *exporter, const json_t *comparison,
			    FILE *file)
{
	json_t *row;
	size_t i;

	if (!exporter->param_columns) {
		exporter->param_columns = json_object();
		csv_columns(comparison_columns, true, NULL, file);
		fputc('\n', file);
	}
	json_array_foreach(json_object_get(comparison, "rows"), i, row) {
		csv_columns(comparison_columns, false, row, file);
		fputc('\n', file);
	}
}

/* Go's fields end at any blank, and a name's parts at a slash. */
static char *go_word(char *text, const char *also_banned)
{
	for (char *c = text; *c; c++)
		if (*c <= ' ' || *c > '~' || strchr(also_banned, *c))
			*c = '_';
	return text;
}

/* Whether @value is news for @key. */
static bool go_announce(struct exporter *exporter, const char *key,
			const char *value)
{
	const char *before = json__text(exporter->announced, key);

	if (!strcmp(before ? before : "", value))
		return false;
	json__set(exporter->announced, key, json_string(value));
	return true;
}

static void go_setting(struct exporter *exporter, const char *key,
		       const char *value, FILE *file)
{
	char *printable = text__ascii(value ? value : "");

	if (go_announce(exporter, key, printable))
		fprintf(file, "%s:%s%s\n", key, *printable ? " " : "",
			printable);
	free(printable);
}

/* "futex/wake" becomes "BenchmarkFutex/wake/threads=64". */
static char *go_name(const json_t *record)
{
	const char *benchmark = json__text(record, "benchmark"), *key;
	const int64_t workload = json__integer(record, "workload");
	char *name = xasprintf("Benchmark%c%s", toupper(*benchmark & 0x7f),
			       benchmark + 1);
	json_t *value;
	char *dash;

	if (workload > 1)
		text__append(&name, "/workload=%" PRId64, workload);
	json_object_foreach(json_object_get(record, "params"), key, value) {
		char *text = go_word(json__plain(value), "/");

		if (*text)
			text__append(&name, "/%s=%s", key, text);
		free(text);
	}
	/* A final "-8" would be read as GOMAXPROCS. */
	dash = strrchr(name, '-');
	if (dash && !dash[1 + strspn(dash + 1, "0123456789")])
		*dash = '_';
	return go_word(name, "");
}

/* Adds a figure to @line, declaring its unit ahead of the line if it is new. */
static void go_figure(struct exporter *exporter, char **line, const char *name,
		      const json_t *metric, const char *field, FILE *file)
{
	const char *unit = json__text(metric, "unit");
	const char *better = json__text(metric, "better");
	const double value = json__number(metric, field);
	char *full, *declaration;

	if (!unit || !*unit || isnan(value))
		return;
	full = go_word(name ? xasprintf("%s-%s", name, unit) :
			      xstrdup(strcmp(unit, "ns") ? unit : "ns/op"),
		       "");
	declaration = xasprintf("Unit %s", full);
	if (better && (!strcmp(better, "lower") || !strcmp(better, "higher")) &&
	    go_announce(exporter, declaration, "declared"))
		fprintf(file, "%s better=%s\n", declaration, better);
	text__append(line, " %.15g %s", value, full);
	free(declaration);
	free(full);
}

void export__go(struct exporter *exporter, const json_t *record, FILE *file)
{
	static const char *const tails[] = { "p99", "p999" };
	const json_t *machine = json_object_get(record, "machine");
	const json_t *headline = record__metric(record, NULL);
	const char *benchmark = json__text(record, "benchmark"), *name;
	json_t *metric;
	char *line;

	if (!record__has_status(record, "ok") || !benchmark || !*benchmark ||
	    isnan(json__number(headline, "value")))
		return;
	if (!exporter->announced)
		exporter->announced = json_object();
	/* No kernel: benchstat compares only results whose settings agree. */
	go_setting(exporter, "goos", "linux", file);
	go_setting(exporter, "pkg", "perfkit", file);
	go_setting(exporter, "cpu", json__text(machine, "cpu_name"), file);
	go_setting(exporter, "label", json__text(record, "label"), file);

	line = go_name(record);
	text__append(&line, " %" PRId64,
		     MAX(json__integer(record, "rounds"), 1));
	go_figure(exporter, &line, NULL, headline, "value", file);
	for (size_t i = 0; i < ARRAY_SIZE(tails); i++)
		go_figure(exporter, &line, tails[i], headline, tails[i], file);
	json_object_foreach(json_object_get(record, "metrics"), name, metric)
		if (metric != headline)
			go_figure(exporter, &line, name, metric, "value", file);
	fprintf(file, "%s\n", line);
	free(line);
}

void exporter__exit(struct exporter *exporter)
{
	json_decref(exporter->param_columns);
	json_decref(exporter->announced);
	*exporter = (struct exporter){ 0 };
}
