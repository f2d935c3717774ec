#include "analysis/dataset.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "analysis/shapes.h"

/* More than anyone will look at, and a bound on the memory that they take. */
#define SHAPES_MAX 2048

static const char *const percentiles[] = { "min", "p50",  "p90",
					   "p99", "p999", "max" };

/* One hash table serves everything: a key's first letter says what it is. */
static void *look_up(const struct dataset *set, const char *key)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (void *)(intptr_t)json__integer(set->index, key);
}

/* Returns the table's own copy of @key. */
static const char *enter(struct dataset *set, const char *key,
			 const void *thing)
{
	if (!set->index)
		set->index = json_object();
	json_object_set_new_nocheck(set->index, key,
				    json_integer((intptr_t)thing));
	return json_object_iter_key(json_object_iter_at(set->index, key));
}

static const char *intern(struct dataset *set, const char *text)
{
	const char *shared;
	char *key;

	if (!text)
		return NULL;
	key = xasprintf("t%s", text);
	shared = json_object_iter_key(json_object_iter_at(set->index, key));
	if (!shared)
		shared = enter(set, key, NULL);
	free(key);
	return shared + 1;
}

struct series *dataset__series(struct dataset *set, const char *key,
			       const char *name)
{
	char *full_key = xasprintf("s%s", key);
	struct series *series = look_up(set, full_key);

	if (!series) {
		series = xcalloc(1, sizeof(*series));
		series->name = xstrdup(name);
		series->place = set->nr_series;
		series->warnings = json_object();
		array_push(set->series, set->nr_series, series);
		enter(set, full_key, series);
	}
	free(full_key);
	return series;
}

static struct family *find_benchmark(struct dataset *set, const char *name)
{
	const char *shared = intern(set, name);
	const struct phrase key = phrase("b%p", shared);
	struct family *benchmark = look_up(set, key.text);

	if (!benchmark) {
		benchmark = xcalloc(1, sizeof(*benchmark));
		benchmark->name = shared;
		array_push(set->benchmarks, set->nr_benchmarks, benchmark);
		enter(set, key.text, benchmark);
	}
	return benchmark;
}

static void join_siblings(struct dataset *set, struct point *point,
			  const char *identity)
{
	const struct phrase key = phrase("r%p %p", point->benchmark, identity);
	struct point *first = look_up(set, key.text);

	point->sibling = first ? first->sibling : point;
	if (first)
		first->sibling = point;
	else
		enter(set, key.text, point);
}

static struct point *find_point(struct dataset *set, const json_t *record)
{
	struct family *benchmark =
		find_benchmark(set, json__text(record, "benchmark"));
	const json_t *params = json_object_get(record, "params");
	const double number = json__number(record, "workload");
	const int64_t workload = fabs(number) < 1e9 ? (int64_t)number : 1;
	char *text = params__identity(params);
	const char *identity = intern(set, text);
	const struct phrase key = phrase("p%p %p %" PRId64, benchmark, identity,
					 workload);
	struct point *point = look_up(set, key.text);

	free(text);
	if (!point) {
		point = xmalloc(sizeof(*point));
		*point = (struct point){ .benchmark = benchmark,
					 .place = benchmark->nr_points,
					 .workload = workload,
					 .params = params__without(params,
								   NULL) };
		join_siblings(set, point, identity);
		array_push(benchmark->points, benchmark->nr_points, point);
		enter(set, key.text, point);
	}
	return point;
}

struct sample *dataset__sample(const struct dataset *set,
			       const struct point *point,
			       const struct series *series)
{
	return look_up(set, phrase("a%p %p", point, series).text);
}

static struct sample *find_sample(struct dataset *set, struct point *point,
				  struct series *series)
{
	struct sample *sample = dataset__sample(set, point, series);

	if (!sample) {
		sample = xmalloc(sizeof(*sample));
		*sample = (struct sample){ .point = point,
					   .place = point->nr_samples,
					   .series = series };
		array_push(point->samples, point->nr_samples, sample);
		array_push(series->samples, series->nr_samples, sample);
		enter(set, phrase("a%p %p", point, series).text, sample);
	}
	return sample;
}

static const json_t *find_machine(struct dataset *set, const json_t *facts)
{
	json_t *machine = json_copy((json_t *)facts), *known;
	char *text, *key;

	json_object_del(machine, "boot");
	text = json__plain(machine);
	key = xasprintf("m%s", text);
	known = look_up(set, key);
	if (!known) {
		known = json_incref(machine);
		array_push(set->machines, set->nr_machines, known);
		enter(set, key, known);
	}
	json_decref(machine);
	free(text);
	free(key);
	return known;
}

static const json_t *note_machine(struct dataset *set, struct series *series,
				  const json_t *facts)
{
	const json_t *machine;
	struct phrase key;

	if (!json_is_object(facts))
		return NULL;
	/* Usually the same as in the record before, which is quick to see. */
	if (!json_equal(facts, set->last_facts)) {
		json_decref(set->last_facts);
		set->last_facts = json_incref((json_t *)facts);
		set->last_machine = find_machine(set, facts);
	}
	machine = set->last_machine;
	key = phrase("u%p %p", machine, series);
	if (!look_up(set, key.text)) {
		array_push(series->machines, series->nr_machines, machine);
		enter(set, key.text, machine);
	}
	return machine;
}

static void note_warnings(struct series *series, const json_t *warnings)
{
	json_t *warning;
	size_t i;

	json_array_foreach(warnings, i, warning) {
		const char *code = json__text(warning, "code");
		const char *text = json__text(warning, "text");
		const json_t *seen;

		if (!code || !text)
			continue;
		seen = json_object_get(series->warnings, code);
		json__set(series->warnings, code,
			  json_pack("{s:s, s:I}", "text", text, "count",
				    (json_int_t)json__integer(seen, "count") +
					    1));
	}
}

/* @field is NULL for the metric's value. */
static const struct measure *find_measure(struct dataset *set, const char *name,
					  const char *field,
					  const json_t *metric)
{
	const char *unit = json__text(metric, "unit") ?: "";
	const char *better = json__text(metric, "better") ?: "";
	const int sign = !strcmp(better, "higher") - !strcmp(better, "lower");
	char *key = xasprintf("f%d %zu %s%s.%s", sign, strlen(unit), unit, name,
			      field ?: "");
	struct measure *measure = look_up(set, key);

	if (!measure) {
		measure = xmalloc(sizeof(*measure));
		*measure = (struct measure){
			field ? xasprintf("%s.%s", name, field) : xstrdup(name),
			intern(set, unit), sign
		};
		array_push(set->measures, set->nr_measures, measure);
		enter(set, key, measure);
	}
	free(key);
	return measure;
}

static void add_metric(struct dataset *set, struct trial *trial,
		       const char *name, const json_t *metric)
{
	for (size_t i = 0; i <= ARRAY_SIZE(percentiles); i++) {
		const char *field = i ? percentiles[i - 1] : NULL;
		const double value = json__number(metric, field ?: "value");

		if (!isnan(value))
			array_push(trial->figures, trial->nr_figures,
				   (struct figure){ find_measure(set, name,
								 field, metric),
						    value });
	}
}

static void add_figures(struct dataset *set, struct trial *trial,
			const json_t *record)
{
	const json_t *headline = record__metric(record, NULL);
	const char *name;
	json_t *value;
	size_t i;

	add_metric(set, trial, json__text(record, "headline"), headline);
	json_object_foreach(json_object_get(record, "metrics"), name, value)
		if (value != headline)
			add_metric(set, trial, name, value);

	trial->least_run = trial->greatest_run = trial->figures[0].value;
	json_array_foreach(json_object_get(headline, "runs"), i, value) {
		const double run = json_is_number(value) ?
					   json_number_value(value) :
					   NAN;

		trial->least_run = fmin(trial->least_run, run);
		trial->greatest_run = fmax(trial->greatest_run, run);
	}
}

static void replace(json_t **kept, json_t *value)
{
	json_decref(*kept);
	*kept = json_incref(value);
}

static void add_shapes(struct dataset *set, struct sample *sample,
		       const json_t *record)
{
	json_t *headline = record__metric(record, NULL);
	json_t *detail = json_object_get(record, "detail");
	const bool had_one = sample->histogram || sample->matrix;

	if (json_object_get(detail, "caches"))
		replace(&sample->detail, detail);
	if (!had_one && set->nr_shapes >= SHAPES_MAX)
		return;
	if (json_is_object(json_object_get(headline, "matrix")))
		replace(&sample->matrix, headline);
	if (json_array_size(json_object_get(headline, "histogram"))) {
		if (!sample->histogram)
			sample->histogram = xcalloc(1,
						    sizeof(*sample->histogram));
		histogram__add_metric(sample->histogram, headline);
	}
	set->nr_shapes += !had_one && (sample->histogram || sample->matrix);
}

static void note_problem(struct dataset *set, struct sample *sample,
			 const json_t *record)
{
	const char *reason = json__text(record, "reason");
	char *problem = xasprintf("%s%s%s",
				  record__has_status(record, "ok") ?
					  "no figure" :
				  json__text(record, "status") ?:
								 "?",
				  reason ? ": " : "", reason ?: "");

	sample->problem = intern(set, problem);
	sample->nr_problems++;
	free(problem);
}

void dataset__add(struct dataset *set, struct series *series,
		  const json_t *record)
{
	struct sample *sample = find_sample(set, find_point(set, record),
					    series);
	const json_t *pair = json_object_get(record, "pair");
	struct trial trial = {
		.machine = note_machine(set, series,
					json_object_get(record, "machine")),
		.invocation = intern(set, json__text(record, "invocation")),
		.pair = json_is_object(pair) ? json__integer(pair, "index") :
					       -1,
		.side = json__integer(pair, "side"),
		.steal = json__number(json_object_get(record, "detail"),
				      "steal"),
	};

	set->nr_records++;
	series->nr_records++;
	note_warnings(series, json_object_get(record, "warnings"));
	if (!record__has_status(record, "ok") ||
	    isnan(json__number(record__metric(record, NULL), "value"))) {
		note_problem(set, sample, record);
		return;
	}
	if (!parse_time(json__text(record, "time") ?: "", &trial.time))
		trial.time = 0;
	add_figures(set, &trial, record);
	array_push(sample->trials, sample->nr_trials, trial);
	if (set->keep_shapes)
		add_shapes(set, sample, record);
}

static void free_series(struct series *series)
{
	for (size_t i = 0; i < series->nr_samples; i++) {
		struct sample *sample = series->samples[i];

		for (size_t j = 0; j < sample->nr_trials; j++)
			free(sample->trials[j].figures);
		free(sample->trials);
		free(sample->histogram);
		json_decref(sample->matrix);
		json_decref(sample->detail);
		free(sample);
	}
	json_decref(series->warnings);
	free(series->machines);
	free(series->samples);
	free(series->name);
	free(series);
}

static void free_benchmark(struct family *benchmark)
{
	for (size_t i = 0; i < benchmark->nr_points; i++) {
		json_decref(benchmark->points[i]->params);
		free(benchmark->points[i]->samples);
		free(benchmark->points[i]);
	}
	free(benchmark->points);
	free(benchmark);
}

void dataset__exit(struct dataset *set)
{
	for (size_t i = 0; i < set->nr_series; i++)
		free_series(set->series[i]);
	for (size_t i = 0; i < set->nr_benchmarks; i++)
		free_benchmark(set->benchmarks[i]);
	for (size_t i = 0; i < set->nr_machines; i++)
		json_decref(set->machines[i]);
	for (size_t i = 0; i < set->nr_measures; i++) {
		free(set->measures[i]->name);
		free(set->measures[i]);
	}
	free(set->series);
	free(set->benchmarks);
	free(set->machines);
	free(set->measures);
	json_decref(set->index);
	json_decref(set->last_facts);
	*set = (struct dataset){ 0 };
}
