/*
 * Google Benchmark's JSON. Each repetition is a trial. Aggregates, such as the
 * mean, are never trials.
 */
#include <math.h>
#include <string.h>

#include "record/import/json-log.h"
#include "util/number.h"

static const struct json_shape shape = { "benchmarks", "name", "context" };

/* Any other number in a row is a counter of the benchmark's own. */
static const char *const not_counters[] = {
	"family_index", "per_family_instance_index",
	"repetitions",	"repetition_index",
	"threads",	"iterations",
	"real_time",	"cpu_time",
};

/* The rest of the context names the host, or changes from run to run. */
static const char *const machine_keys[] = {
	"num_cpus",
	"cpu_scaling_enabled",
	"library_build_type",
	"library_version",
};

static bool is_counter(const char *key, const json_t *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(not_counters); i++)
		if (!strcmp(key, not_counters[i]))
			return false;
	return json_is_number(value);
}

/* Returns NULL, or what is wrong with @row. */
static const char *read_figures(struct record *record, json_t *row)
{
	const double scale = time_unit_scale(json__get_text(row, "time_unit") ?:
						     "ns");
	const double time = scale * json__get_number(row, "real_time");
	const double cpu = scale * json__get_number(row, "cpu_time");
	const char *key;
	json_t *value;

	if (!scale || !isfinite(time) || time < 0)
		return "a row of Google Benchmark lacks a real_time in a known unit";
	if (json_object_size(row) > IMPORT_NAMES_MAX)
		return IMPORT_TOO_MANY;
	record__set_figure(record, "time", "ns", BETTER_LOWER, time);
	if (cpu >= 0)
		record__set_figure(record, "cpu", "ns", BETTER_LOWER, cpu);
	json_object_foreach(row, key, value) {
		const double number = json__read_number(value);

		if (!strcmp(key, "bytes_per_second"))
			record__set_figure(record, "bandwidth", "B/s",
					   BETTER_HIGHER, number);
		else if (!strcmp(key, "items_per_second"))
			record__set_figure(record, "rate", "ops/s",
					   BETTER_HIGHER, number);
		else if (is_counter(key, value) && !record__metric(record, key))
			record__set_figure(record, key, "count", BETTER_NEITHER,
					   number);
	}
	return NULL;
}

static void read_context(struct record *record, const json_t *context)
{
	if (parse_time(json__get_text(context, "date") ?: "", &record->time))
		record->time_text = intern(format_time(record->time).text);
	else
		record->time = 0;
	for (size_t i = 0; i < ARRAY_SIZE(machine_keys); i++) {
		const json_t *fact = json_object_get(context, machine_keys[i]);

		if (fact)
			fields__add(&record->machine, machine_keys[i],
				    value__normal(json__read_value(fact)));
	}
}

/* Why @row has no figure, or NULL. */
static const char *find_failure(const json_t *row)
{
	if (json__get_flag(row, "error_occurred"))
		return intern_format(REASON_FAILED ": %s",
				     json__get_text(row, "error_message") ?:
					     "no message");
	if (json__get_flag(row, "skipped"))
		return json__get_text(row, "skip_message") ?:
							     intern("no message");
	return NULL;
}

static void read_row(struct import *import, const json_t *context, json_t *row,
		     const char *name, const char *reason)
{
	struct record *record = import__new_record(import, name);
	const char *flaw = NULL;

	record->reason = reason;
	read_context(record, context);
	if (!record__set_name(record, name, ':'))
		flaw = IMPORT_TOO_MANY;
	else if (!*record->benchmark)
		flaw = "a row of Google Benchmark has no name";
	else if (!reason)
		flaw = read_figures(record, row);
	if (flaw) {
		import__damage(import, flaw);
		record__delete(record);
	} else {
		import__finish(import, &record);
	}
}

/* Before version 1.5, only its name marks an aggregate. */
static bool is_aggregate(const json_t *row, const char *name,
			 const struct map *seen)
{
	const char *type = json__get_text(row, "run_type");
	const char *suffix = strrchr(name, '_');

	if (type)
		return !strcmp(type, "aggregate");
	if (!suffix)
		return false;
	if (!strcmp(suffix, "_BigO") || !strcmp(suffix, "_RMS"))
		return true;
	return (!strcmp(suffix, "_mean") || !strcmp(suffix, "_median") ||
		!strcmp(suffix, "_stddev")) &&
	       map__get(seen, name, (size_t)(suffix - name));
}

static void read_rows(struct import *import, const json_t *json)
{
	const json_t *context = json_object_get(json, "context");
	json_t *rows = json_object_get(json, shape.list), *row;
	struct map seen = { 0 };
	size_t i;

	json_array_foreach(rows, i, row) {
		const char *name = json__get_text(row, "name") ?: "";

		if (is_aggregate(row, name, &seen))
			continue;
		*map__place(&seen, name, strlen(name)) = row;
		read_row(import, context, row, name, find_failure(row));
	}
	/* A benchmark that has only aggregates is named, once. */
	json_array_foreach(rows, i, row) {
		const char *name = json__get_text(row, "run_name") ?:
					   json__get_text(row, "name");

		if (!name || !json_object_get(row, "run_type") ||
		    !is_aggregate(row, name, &seen) ||
		    !json_object_get(row, "real_time") ||
		    map__get(&seen, name, strlen(name)))
			continue;
		*map__place(&seen, name, strlen(name)) = row;
		read_row(
			import, context, row, name,
			intern("it has only aggregates; run it without --benchmark_report_aggregates_only"));
	}
	map__exit(&seen);
}

void import_google_benchmark(struct import *import)
{
	json_t *json;

	while ((json = import__next_object(import, &shape))) {
		import__start_invocation(import);
		/* pytest-benchmark has a list of the same name. */
		if (!json_object_get(json, "machine_info"))
			read_rows(import, json);
		json_decref(json);
	}
}
