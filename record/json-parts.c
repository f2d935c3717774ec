/* The JSON of params, warnings and metrics. */
#include <math.h>
#include <string.h>

#include "record/json-kinds.h"
#include "util/text.h"

/* No significance level that compare uses is near this small. */
#define LEVEL_MIN 1e-6

static const char *const unit_names[] = {
	[UNIT_BYTES] = "B", [UNIT_NANOSECONDS] = "ns"
};

void params_json__write(json_t *owner, const char *key,
			const struct fields *params)
{
	json_t *units, *defaults;

	json__set(owner, key, json__fields(params));
	if (!params->described)
		return;
	units = json_object();
	defaults = json_array();
	fields__for_each(param, params) {
		if (param->unit != UNIT_NONE)
			json__set(units, param->name,
				  json_string(unit_names[param->unit]));
		if (param->is_default)
			json_array_append_new(defaults,
					      json__string(param->name));
	}
	json__set(owner, phrase("%s_units", key).text, units);
	json__set(owner, phrase("%s_at_default", key).text, defaults);
}

const char *params_json__read(struct fields *params, const json_t *owner,
			      const char *key)
{
	const json_t *json = json_object_get(owner, key);
	const json_t *units = json_object_get(owner,
					      phrase("%s_units", key).text);
	json_t *name;
	size_t i;

	if (json_object_size(json) > NAMES_MAX)
		return TOO_MANY("params");
	*params = json__read_fields(json);
	params->described = json_is_object(units);
	if (!params->described)
		return NULL;
	fields__for_each(param, params) {
		const int unit = json__get_choice(units, param->name,
						  unit_names,
						  ARRAY_SIZE(unit_names));

		param->unit = MAX(unit, UNIT_NONE);
	}
	json_array_foreach(json_object_get(owner,
					   phrase("%s_at_default", key).text),
			   i, name) {
		struct field *param = fields__find(params,
						   json_string_value(name));

		if (param)
			param->is_default = true;
	}
	return NULL;
}

json_t *warnings_json__write(const struct warnings *warnings, bool counted)
{
	json_t *list = json_array();

	array_for_each(entry, warnings->items, warnings->nr) {
		json_t *json = json_object();

		json__set(json, "code", json__string(entry->code));
		json__set(json, "text", json__string(entry->text));
		if (counted)
			json__set(json, "count",
				  json__count((int64_t)entry->count));
		json_array_append_new(list, json);
	}
	return list;
}

const char *warnings_json__read(struct warnings *warnings, const json_t *json)
{
	json_t *entry;
	size_t i;

	if (json_array_size(json) > NAMES_MAX)
		return TOO_MANY("warnings");
	json_array_foreach(json, i, entry) {
		const struct warning read = {
			.code = json__get_text(entry, "code"),
			.text = json__get_text(entry, "text"),
			.count = json__get_count(entry, "count", 1),
		};

		if (read.code && read.text)
			array_push(warnings->items, warnings->nr, read);
	}
	return NULL;
}

const char *better_json__read(enum better *better, const json_t *owner)
{
	const struct value value =
		json__read_value(json_object_get(owner, "better"));

	for (*better = BETTER_LOWER; *better <= BETTER_HIGHER; ++*better)
		if (value__equal(value, value__of_text(better__name(*better))))
			return NULL;
	*better = BETTER_NEITHER;
	return "a metric's better is not lower, higher or null";
}

static json_t *write_figures(const double *figures, size_t nr)
{
	json_t *list = json_array();

	array_for_each(figure, figures, nr)
		json_array_append_new(list,
				      json__figure(*figure) ?: json_null());
	return list;
}

/* Whole numbers are shorter, and quicker to load. */
static json_t *write_whole(double number)
{
	return json__value(value__normal(value__of_decimal(number))) ?:
		       json_null();
}

static json_t *write_counts(const struct numbers *counts)
{
	json_t *list = json_array();

	array_for_each(count, counts->items, counts->nr)
		json_array_append_new(list, write_whole(*count));
	return list;
}

static struct numbers read_numbers(const json_t *list)
{
	struct numbers numbers = { 0 };
	json_t *number;
	size_t i;

	json_array_foreach(list, i, number)
		array_push(numbers.items, numbers.nr,
			   json__read_number(number));
	return numbers;
}

static json_t *write_buckets(const struct metric *metric)
{
	json_t *list = json_array();

	array_for_each(bucket, metric->buckets, metric->nr_buckets)
		json_array_append_new(list,
				      json_pack("[o, I]",
						write_whole(round_figure(
							bucket->upper_bound)),
						(json_int_t)bucket->count));
	return list;
}

static void read_buckets(struct metric *metric, const json_t *list)
{
	json_t *pair;
	size_t i;

	json_array_foreach(list, i, pair) {
		const double bound = json__read_number(json_array_get(pair, 0));
		const double count = json__read_number(json_array_get(pair, 1));

		if (bound > 0 && count >= 1 && count <= 1e12)
			array_push(metric->buckets, metric->nr_buckets,
				   (struct bucket){ bound, (uint64_t)count });
	}
}

static json_t *write_matrix(const struct matrix *matrix)
{
	const size_t nr = matrix->nr_cpus;
	json_t *cpus = json_array(), *rows = json_array();

	for (size_t i = 0; i < nr; i++) {
		json_array_append_new(cpus, json_integer(matrix->cpus[i]));
		json_array_append_new(
			rows, write_figures(&matrix->values[i * nr], nr));
	}
	return json_pack("{s:o, s:o}", "cpus", cpus, "values", rows);
}

static const char *read_matrix(struct matrix *matrix, const json_t *json)
{
	const json_t *cpus = json_object_get(json, "cpus");
	const json_t *rows = json_object_get(json, "values");
	const size_t nr = json_array_size(cpus);

	if (!nr)
		return NULL;
	/* First, so that a short line cannot ask for a vast table. */
	for (size_t i = 0; i < nr; i++)
		if (json_array_size(json_array_get(rows, i)) != nr)
			return "a matrix lacks a row or a column for some CPU";
	*matrix = matrix__new(nr);
	for (size_t i = 0; i < nr; i++) {
		matrix->cpus[i] = json__read_integer(json_array_get(cpus, i),
						     0);
		for (size_t j = 0; j < nr; j++)
			matrix->values[i * nr + j] = json__read_number(
				json_array_get(json_array_get(rows, i), j));
	}
	return NULL;
}

static void set_figures(json_t *json, const char *key,
			const struct numbers *figures)
{
	if (figures->nr)
		json__set(json, key,
			  write_figures(figures->items, figures->nr));
}

json_t *metric_json__write(const struct metric *metric)
{
	json_t *json = json_object();

	json__set(json, "unit", json__string(metric->unit));
	json__set(json, "better", json_string(better__name(metric->better)));
	json__set(json, "value", json__figure(metric->value));
	if (metric->resolution > 0)
		json__set(json, "resolution", json__figure(metric->resolution));
	if (!isnan(metric->mean))
		json__set(json, MEAN_NAME, json__figure(metric->mean));
	if (metric->follows_reference)
		json__set(json, "follows_reference", json_true());
	if (metric->samples)
		json__set(json, "samples", json__count(metric->samples));
	set_figures(json, "runs", &metric->runs);
	for (int i = 0; i < NR_PERCENTILES; i++)
		if (!isnan(metric->percentiles[i]))
			json__set(json, percentile_names[i],
				  json__figure(metric->percentiles[i]));
	if (metric->nr_buckets)
		json__set(json, "histogram", write_buckets(metric));
	set_figures(json, "turns", &metric->turns);
	set_figures(json, "threads", &metric->threads);
	if (metric->counts.nr)
		json__set(json, "counts", write_counts(&metric->counts));
	if (metric->matrix.nr_cpus)
		json__set(json, "matrix", write_matrix(&metric->matrix));
	return json;
}

const char *metric_json__read(struct metric *metric, const json_t *json)
{
	const json_t *value = json_object_get(json, "value");

	metric->unit = json__get_text(json, "unit") ?: intern("");
	metric->value = json__read_number(value);
	metric->resolution = fmax(json__get_number(json, "resolution"), 0);
	metric->mean = json__get_number(json, MEAN_NAME);
	metric->follows_reference = json__get_flag(json, "follows_reference");
	metric->samples = json__get_count(json, "samples", 0);
	metric->runs = read_numbers(json_object_get(json, "runs"));
	for (int i = 0; i < NR_PERCENTILES; i++)
		metric->percentiles[i] = json__get_number(json,
							  percentile_names[i]);
	read_buckets(metric, json_object_get(json, "histogram"));
	metric->turns = read_numbers(json_object_get(json, "turns"));
	metric->threads = read_numbers(json_object_get(json, "threads"));
	metric->counts = read_numbers(json_object_get(json, "counts"));

	if (value && !json_is_null(value) && !json_is_number(value))
		return "a metric's value is not a number";
	return better_json__read(&metric->better, json) ?:
		       read_matrix(&metric->matrix,
				   json_object_get(json, "matrix"));
}

const char *level_json__read(double *level, const json_t *json)
{
	const json_t *value = json_object_get(json, "level");

	*level = json_number_value(value);
	if (!value || json_is_null(value) ||
	    (*level >= LEVEL_MIN && *level <= SIGNIFICANCE))
		return NULL;
	*level = 0;
	return "its level is not a number from 0.000001 to 0.05";
}

void guest_json__write(json_t *parent, const struct guest *guest)
{
	if (guest->accel)
		json__set(parent, "guest",
			  json_pack("{s:o?, s:o?, s:o?}", "accel",
				    json__string(guest->accel), "kernel",
				    json__string(guest->kernel), "append",
				    json__string(guest->append)));
}

struct guest guest_json__read(const json_t *parent)
{
	const json_t *json = json_object_get(parent, "guest");

	return (struct guest){ .accel = json__get_text(json, "accel"),
			       .kernel = json__get_text(json, "kernel"),
			       .append = json__get_text(json, "append") };
}
