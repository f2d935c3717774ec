/* The JSON of a trial's record. */
#include <math.h>
#include <string.h>

#include "record/json-kinds.h"

#define WORKLOAD_MAX 999999999

/* The counts of a detail, which are left out where they are unknown. */
static const struct {
	const char *key;
	size_t offset;
} detail_counts[] = {
	{ "pid", offsetof(struct detail, pid) },
	{ "operations", offsetof(struct detail, operations) },
	{ "measured", offsetof(struct detail, measured) },
	{ "runtime", offsetof(struct detail, runtime) },
	{ "settling_time", offsetof(struct detail, settling_time) },
	{ "default_time", offsetof(struct detail, default_time) },
	{ "cycles", offsetof(struct detail, cycles) },
	{ "exit_status", offsetof(struct detail, exit_status) },
	{ "calibration", offsetof(struct detail, calibration) },
};

static int64_t *detail_count(const struct detail *detail, size_t index)
{
	return (int64_t *)((char *)detail + detail_counts[index].offset);
}

static json_t *write_detail(const struct record *record)
{
	const struct detail *detail = &record->detail;
	json_t *json = json_object(), *caches;

	for (size_t i = 0; i < ARRAY_SIZE(detail_counts); i++)
		if (*detail_count(detail, i) != COUNT_UNKNOWN)
			json__set(json, detail_counts[i].key,
				  json__count(*detail_count(detail, i)));
	if (record->elapsed != COUNT_UNKNOWN || !isnan(detail->steal))
		json__set(json, "steal", json__figure(detail->steal));
	if (detail->scales_with)
		json__set(json, "scales_with",
			  json__string(detail->scales_with));
	json_object_update_new(json, json__fields(&detail->others));
	if (!detail->lists_caches)
		return json;
	caches = json_array();
	array_for_each(cache, detail->caches, detail->nr_caches)
		json_array_append_new(
			caches, json_pack("{s:o?, s:I}", "name",
					  json__string(cache->name), "size",
					  (json_int_t)cache->size));
	json__set(json, "caches", caches);
	json__set(json, "huge_pages", json__value(detail->huge_pages));
	return json;
}

static void read_caches(struct detail *detail, const json_t *list)
{
	json_t *cache;
	size_t i;

	detail->lists_caches = true;
	json_array_foreach(list, i, cache)
		array_push(detail->caches, detail->nr_caches,
			   (struct cache_size){
				   .name = json__get_text(cache, "name") ?:
						   intern(""),
				   .size = json__get_count(cache, "size", 0),
			   });
}

static void read_other_detail(struct fields *others, const char *key,
			      const json_t *json)
{
	json_t *item;
	size_t i;

	if (!json_is_array(json))
		fields__add(others, key, json__read_value(json));
	json_array_foreach(json, i, item)
		fields__add(others, key, json__read_value(item))->listed = true;
}

static bool read_detail_count(struct detail *detail, const json_t *json,
			      const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(detail_counts); i++) {
		if (!strcmp(key, detail_counts[i].key)) {
			*detail_count(detail, i) =
				json__get_count(json, key, COUNT_UNKNOWN);
			return true;
		}
	}
	return false;
}

static void read_detail(struct detail *detail, json_t *json, bool with_others)
{
	const char *key;
	json_t *value;

	json_object_foreach(json, key, value) {
		if (!strcmp(key, "steal"))
			detail->steal = json__read_number(value);
		else if (!strcmp(key, "caches"))
			read_caches(detail, value);
		else if (!strcmp(key, "huge_pages"))
			detail->huge_pages = json__read_value(value);
		else if (!strcmp(key, "scales_with"))
			detail->scales_with = json__get_text(json, key);
		else if (!read_detail_count(detail, json, key) && with_others)
			read_other_detail(&detail->others, key, value);
	}
}

static json_t *write_pair(const struct pair *pair)
{
	json_t *json = json_object();

	json__set(json, "index", json__count(pair->index));
	json__set(json, "side", json__count((int64_t)pair->side));
	json__set(json, "name", json__string(pair->name));
	if (pair->command)
		json__set(json, "command", json__string(pair->command));
	json__set(json, "threshold", json__figure(pair->threshold));
	if (pair->metrics)
		json__set(json, "metrics", json__string(pair->metrics));
	if (pair->level > 0)
		json__set(json, "level", json__figure(pair->level));
	if (pair->is_long)
		json__set(json, "long", json_true());
	if (pair->refutes)
		json__set(json, "refutes", json_true());
	return json;
}

static const char *read_pair(struct pair *pair, const json_t *json)
{
	if (!json || json_is_null(json))
		return NULL;
	*pair = (struct pair){
		.index = json__get_count(json, "index", COUNT_UNKNOWN),
		.side = json__get_count(json, "side", SIDES_MAX),
		.name = json__get_text(json, "name"),
		.command = json__get_text(json, "command"),
		.threshold = json__get_number(json, "threshold"),
		.metrics = json__get_text(json, "metrics"),
		.is_long = json_is_true(json_object_get(json, "long")),
		.refutes = json_is_true(json_object_get(json, "refutes")),
	};
	if (pair->index == COUNT_UNKNOWN || pair->side >= SIDES_MAX)
		return "its pair lacks an index or a side";
	return level_json__read(&pair->level, json);
}

static json_t *write_metrics(const struct record *record)
{
	json_t *json = json_object();

	array_for_each(metric, record->metrics, record->nr_metrics)
		json__set(json, metric->name, metric_json__write(metric));
	return json;
}

static const char *read_metrics(struct record *record, const json_t *json)
{
	json_t *metrics = json_object_get(json, "metrics"), *metric;
	const char *headline = json__get_text(json, "headline");
	const char *name, *flaw = NULL;
	const json_t *value;

	if (json_object_size(metrics) > NAMES_MAX)
		return TOO_MANY("metrics");
	json_object_foreach(metrics, name, metric)
		flaw = flaw  ?:
			       metric_json__read(
				       record__add_metric(record, name, NULL,
							  BETTER_NEITHER),
				       metric);
	record->headline = headline;
	record->judged = json__get_text(json, "judged");

	metric = json_object_get(metrics, headline);
	value = json_object_get(metric, "value");
	if (record->status == TRIAL_OK &&
	    (!json_string_length(json_object_get(metric, "unit")) ||
	     !(json_is_number(value) || json_is_null(value))))
		return "its headline metric lacks a unit or a value";
	return flaw;
}

static void write_profile(json_t *json, const struct record *record)
{
	if (record->profiled)
		json__set(json, "profiled", json_true());
	if (record->profile && !json_object_get(json, "profile"))
		json__set(json, "profile",
			  profile_json__write(record->profile));
}

static void write_commands(json_t *json, const struct record *record)
{
	if (record->command)
		json__set(json, "command", json__string(record->command));
	if (record->command_line)
		json__set(json, "command_line",
			  json__string(record->command_line));
	if (record->setup)
		json__set(json, "setup", json__string(record->setup));
	if (record->prepare)
		json__set(json, "prepare", json__string(record->prepare));
}

static json_t *write_fresh(const struct record *record)
{
	json_t *json = json__record("bench");

	json__set(json, "time", json__string(record->time_text));
	json__set(json, "benchmark", json__string(record->benchmark));
	json__set(json, "workload", json_integer(record->workload));
	json__set(json, "label", json__string(record->label));
	json__set(json, "invocation", json__string(record->invocation));
	write_commands(json, record);
	json__set(json, "status",
		  json_string(trial_status_names[record->status]));
	params_json__write(json, "params", &record->params);
	json__set(json, "machine", json__fields(&record->machine));
	guest_json__write(json, &record->guest);
	if (record->tags.nr)
		json__set(json, "tags", json__fields(&record->tags));
	if (record->reason)
		json__set(json, "reason", json__string(record->reason));
	json__set(json, "rounds", json__count(record->rounds));
	json__set(json, "dropped", json__count(record->dropped));
	json__set(json, "elapsed", json__count(record->elapsed));
	if (!isnan(record->reference))
		json__set(json, "reference", json__figure(record->reference));
	if (record->took_turns)
		json__set(json, "turns", json_true());
	json__set(json, "warnings",
		  warnings_json__write(&record->warnings, false));
	json__set(json, "headline", json__string(record->headline));
	if (record->judged)
		json__set(json, "judged", json__string(record->judged));
	json__set(json, "metrics", write_metrics(record));
	if (record->counters)
		json__set(json, "counters",
			  counters_json__write(record->counters));
	write_profile(json, record);
	json__set(json, "detail", write_detail(record));
	if (record__is_paired(record))
		json__set(json, "pair", write_pair(&record->pair));
	return json;
}

/* Its source, with what was changed since it was read. */
static json_t *write_again(const struct record *record)
{
	json_t *json = json_copy(record->source);
	json_t *params = json__fields(&record->params);
	const bool adopted = record->invocation !=
			     json__get_text(json, "invocation");

	json_object_update_existing(params, json_object_get(json, "params"));
	json__set(json, "params", params);
	if (!json_object_get(json, "guest"))
		guest_json__write(json, &record->guest);
	if (record->tags.nr)
		json__set(json, "tags", json__fields(&record->tags));
	else if (json_object_size(json_object_get(json, "tags")))
		json_object_del(json, "tags");
	if (!record__is_paired(record) &&
	    json_is_object(json_object_get(json, "pair")))
		json_object_del(json, "pair");
	if (record->warnings.nr >
	    json_array_size(json_object_get(json, "warnings")))
		json__set(json, "warnings",
			  warnings_json__write(&record->warnings, false));
	if (adopted && record__is_paired(record))
		json__set(json, "pair", write_pair(&record->pair));
	if (adopted)
		json__set(json, "invocation", json__string(record->invocation));
	write_commands(json, record);
	if (record->label != json__get_text(json, "label"))
		json__set(json, "label", json__string(record->label));
	write_profile(json, record);
	return json;
}

json_t *bench_json__write(const struct record *record)
{
	return record->source ? write_again(record) : write_fresh(record);
}

const char *bench_json__read(struct record *record, const json_t *json)
{
	const json_t *machine = json_object_get(json, "machine");
	const json_t *tags = json_object_get(json, "tags");
	const int status = json__get_choice(json, "status", trial_status_names,
					    NR_TRIAL_STATUSES);

	if (!record->benchmark || !*record->benchmark)
		return "it names no benchmark";
	if (status < 0)
		return "its status is not ok, interrupted or skipped";
	if (!record->time_text &&
	    json_string_length(json_object_get(json, "time")))
		return "its time is not like 2026-12-25T11:00:00Z";
	if (!json_is_object(json_object_get(json, "params")))
		return "it has no params";
	record->workload = json__get_integer(json, "workload", INT64_MAX);
	if (record->workload > WORKLOAD_MAX || record->workload < -WORKLOAD_MAX)
		return "it has no workload number";
	if (json_object_size(machine) > NAMES_MAX)
		return TOO_MANY("facts about its machine");
	if (json_object_size(tags) > NAMES_MAX)
		return TOO_MANY("tags");

	record->status = status;
	if (json__get_number(json, "reference") > 0)
		record->reference = json__get_number(json, "reference");
	record->profiled = json__get_flag(json, "profiled");
	record->took_turns = json__get_flag(json, "turns");
	record->reason = json__get_text(json, "reason");
	record->setup = json__get_text(json, "setup");
	record->prepare = json__get_text(json, "prepare");
	record->machine = json__read_fields(machine);
	record->guest = guest_json__read(json);
	record->tags = json__read_fields(tags);
	record->rounds = json__get_count(json, "rounds", COUNT_UNKNOWN);
	record->dropped = json__get_count(json, "dropped", COUNT_UNKNOWN);
	record->elapsed = json__get_count(json, "elapsed", COUNT_UNKNOWN);
	record->counters =
		counters_json__read(json_object_get(json, "counters"));
	/*
	 * Unknown details stay in the source JSON: as fields, their interned
	 * texts would never be freed.
	 */
	read_detail(&record->detail, json_object_get(json, "detail"),
		    !record->source);
	return params_json__read(&record->params, json, "params") ?:
		       read_pair(&record->pair, json_object_get(json, "pair")) ?:
		       read_metrics(record, json) ?:
		       profile_json__read(&record->profile, json_object_get(json, "profile")) ?:
		       warnings_json__read(&record->warnings,
					   json_object_get(json, "warnings"));
}
