/*
 * Google Benchmark's JSON. Each repetition is a trial. Where a benchmark has
 * only aggregates, its median or mean is its one trial.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/json-log.h"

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

/* The rows of one registered benchmark. Two of them can share a name. */
struct instance {
	const char *name;
	double family, member; /* its place in the program; NAN if unknown */
	size_t first_row, number; /* the number counts those of its name */
	bool has_repetitions;
	json_t *typical; /* its median, or else its mean; may be NULL */
};

struct instances {
	struct instance **items;
	size_t nr;
	struct map by_key;
};

static bool is_counter(const char *key, const json_t *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(not_counters); i++)
		if (!strcmp(key, not_counters[i]))
			return false;
	return json_is_number(value);
}

static void note_precision(struct metric *metric, const json_t *row,
			   const char *key)
{
	metric__set_precision(
		metric,
		json__get_number(json_object_get(row, GOOGLE_PRECISIONS), key));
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
	note_precision(record__set_figure(record, "time", "ns", BETTER_LOWER,
					  time),
		       row, "real_time");
	if (cpu >= 0)
		note_precision(record__set_figure(record, "cpu", "ns",
						  BETTER_LOWER, cpu),
			       row, "cpu_time");
	json_object_foreach(row, key, value) {
		const double number = json__read_number(value);
		struct metric *metric;

		if (!strcmp(key, "bytes_per_second"))
			metric = record__set_figure(record, "bandwidth", "B/s",
						    BETTER_HIGHER, number);
		else if (!strcmp(key, "items_per_second"))
			metric = record__set_figure(record, "rate", "ops/s",
						    BETTER_HIGHER, number);
		else if (is_counter(key, value) && !record__metric(record, key))
			metric = record__set_figure(record, key, "count",
						    usual_direction(key),
						    number);
		else
			continue;
		note_precision(metric, row, key);
	}
	return NULL;
}

static void read_context(struct record *record, const json_t *context)
{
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
		     const struct instance *instance, const char *reason)
{
	struct record *record = import__new_record(import, NULL);
	const char *flaw = NULL;

	record->reason = reason;
	read_context(record, context);
	if (!record__set_name(record, instance->name, ':'))
		flaw = IMPORT_TOO_MANY;
	else if (!*record->benchmark)
		flaw = "a row of Google Benchmark has no name";
	else if (!reason)
		flaw = read_figures(record, row);
	record->benchmark = numbered_name(record->benchmark, instance->number);
	if (flaw) {
		import__damage(import, flaw);
		record__delete(record);
	} else {
		import__finish(import, &record);
	}
}

static bool has_row(const struct map *names, const char *base,
		    const char *suffix)
{
	const char *name = intern_format("%s%s", base, suffix);

	return map__get(names, name, strlen(name));
}

/* A benchmark may be called BM_Rolling_mean, but then it stands alone. */
static bool is_usual_aggregate(const struct map *names, const char *base,
			       const char *suffix)
{
	static const char *const usual[] = { "mean", "median", "stddev", "cv" };

	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (!strcmp(suffix, usual[i]))
			return has_row(names, base, "") ||
			       has_row(names, base, "_stddev");
	return !strcmp(suffix, "BigO") || !strcmp(suffix, "RMS");
}

/*
 * Before version 1.5, and in the table, only names tell of aggregates. One of
 * the user's own follows the usual ones, and has their count of repetitions.
 */
static void mark_aggregates(json_t *rows)
{
	struct map names = { 0 };
	json_t *row, *before = NULL;
	const char *name;
	size_t i;

	json_array_foreach(rows, i, row)
		if ((name = json__get_text(row, "name")))
			*map__place(&names, name, strlen(name)) = row;
	json_array_foreach(rows, i, row) {
		const char *type = json__get_text(row, "run_type"), *base,
			   *suffix;

		name = json__get_text(row, "name") ?: "";
		suffix = strrchr(name, '_');
		base = intern_take(xstrndup(
			name, suffix ? (size_t)(suffix - name) : strlen(name)));
		if (type ? !strcmp(type, "aggregate") :
			   suffix && (is_usual_aggregate(&names, base,
							 suffix + 1) ||
				      (base == json__get_text(before,
							      "run_name") &&
				       json__get_number(before, "iterations") ==
					       json__get_number(
						       row, "iterations")))) {
			json__set(row, "run_name",
				  json__string(
					  json__get_text(row, "run_name") ?:
						  base));
			json__set(
				row, "aggregate_name",
				json__string(
					json__get_text(row, "aggregate_name") ?:
						suffix ? suffix + 1 :
							 ""));
		}
		before = row;
	}
	map__exit(&names);
}

/* Without family_index, a benchmark's rows are those that follow each other. */
static struct instance *find_instance(struct instances *all, const json_t *row,
				      size_t index, const char *name,
				      bool may_go_on)
{
	const struct instance wanted = {
		.name = name,
		.family = json__get_number(row, "family_index"),
		.member = json__get_number(row, "per_family_instance_index"),
		.first_row = index
	};
	const char *key = intern_format("%g %g %s", wanted.family,
					wanted.member, name);
	void **place = map__place(&all->by_key, &key, sizeof(key));

	if (!*place || (isnan(wanted.family) &&
			!(may_go_on && *place == all->items[all->nr - 1]))) {
		*place = memcpy(xmalloc(sizeof(wanted)), &wanted,
				sizeof(wanted));
		array_push(all->items, all->nr, *place);
	}
	return *place;
}

static int compare_numbers(double a, double b)
{
	return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

/* As they were registered, which random interleaving does not change. */
static int compare_instances(const void *left, const void *right)
{
	const struct instance *a = *(struct instance *const *)left;
	const struct instance *b = *(struct instance *const *)right;

	return compare_numbers(a->family, b->family)	     ?:
		       compare_numbers(a->member, b->member) ?:
		       compare_numbers((double)a->first_row,
				       (double)b->first_row);
}

static void number_instances(struct instances *all)
{
	struct map counts = { 0 };

	if (all->nr)
		qsort(all->items, all->nr, sizeof(struct instance *),
		      compare_instances);
	for (size_t i = 0; i < all->nr; i++)
		all->items[i]->number = count_key(&counts, all->items[i]->name);
	map__exit(&counts);
}

/* Each row's instance, or NULL. Allocated. */
static struct instance **sort_rows(struct instances *all, json_t *rows)
{
	struct instance **owners = xcalloc(json_array_size(rows),
					   sizeof(struct instance *));
	bool after_aggregate = false;
	json_t *row;
	size_t i;

	mark_aggregates(rows);
	json_array_foreach(rows, i, row) {
		const char *aggregate = json__get_text(row, "aggregate_name");
		const char *name =
			json__get_text(row, aggregate ? "run_name" : "name") ?:
									       "";
		const bool is_first = json__get_number(row,
						       "repetition_index") == 0;
		struct instance *instance;

		/* The fit of a complexity is of a whole family. */
		if (aggregate &&
		    (!strcmp(aggregate, "BigO") || !strcmp(aggregate, "RMS")))
			continue;
		instance = find_instance(
			all, row, i, name,
			aggregate ? !after_aggregate ||
					    strcmp(aggregate, "mean") != 0 :
				    !after_aggregate && !is_first);
		instance->has_repetitions |= !aggregate;
		if (aggregate &&
		    (!strcmp(aggregate, "median") ||
		     (!strcmp(aggregate, "mean") && !instance->typical)))
			instance->typical = row;
		after_aggregate = aggregate;
		owners[i] = instance;
	}
	number_instances(all);
	return owners;
}

void import__google_rows(struct import *import, const json_t *context,
			 json_t *rows)
{
	struct instances all = { 0 };
	struct instance **owners = sort_rows(&all, rows);
	json_t *row;
	size_t i;

	import__start_invocation(import);
	import__set_date(import, json__get_text(context, "date"));
	json_array_foreach(rows, i, row) {
		const struct instance *instance = owners[i];

		if (!instance)
			continue;
		if (!json__get_text(row, "aggregate_name") ||
		    (row == instance->typical && !instance->has_repetitions))
			read_row(import, context, row, instance,
				 find_failure(row));
		else if (i == instance->first_row &&
			 !instance->has_repetitions && !instance->typical)
			read_row(
				import, context, row, instance,
				intern(REASON_FAILED
				       ": it has only aggregates, and no median or mean"));
	}
	for (i = 0; i < all.nr; i++)
		free(all.items[i]);
	free(all.items);
	map__exit(&all.by_key);
	free(owners);
}

void import_google_json(struct import *import)
{
	json_t *json;

	while ((json = import__next_object(import, &shape))) {
		/* pytest-benchmark has a list of the same name. */
		if (!json_object_get(json, "machine_info"))
			import__google_rows(import,
					    json_object_get(json, "context"),
					    json_object_get(json, shape.list));
		json_decref(json);
	}
}
