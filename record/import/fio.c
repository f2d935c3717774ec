/*
 * fio --output-format=json or json+. Each job is a benchmark, with a record for
 * each direction, and each run an invocation.
 */
#include <math.h>
#include <string.h>

#include "record/import/json-log.h"

/* The second is what fio --client prints. */
static const struct json_shape shapes[] = {
	{ "jobs", "jobname", "fio version" },
	{ "client_stats", "jobname", "client_stats" },
};

static const char *const directions[] = { "read", "write", "trim", "mixed",
					  "sync" };

/* Scripts give one name to jobs that differ in these. */
static const char *const param_options[] = { "rw",	"rwmixread", "bs",
					     "iodepth", "numjobs",   "ioengine",
					     "direct" };

/* With one of these the rate was the input, and the result is the latency. */
static const char *const rate_options[] = { "rate", "rate_iops" };

/* fio has percentiles for one of these. Before version 3 it counted in us. */
static const struct {
	const char *key;
	double scale;
} latencies[] = {
	{ "clat_ns", 1 }, { "lat_ns", 1 }, { "clat", 1e3 }, { "lat", 1e3 }
};

struct report {
	json_t *json, *jobs;
	bool interrupted;
};

static const char *get_option(const struct report *report, const json_t *job,
			      const char *name)
{
	return json__get_text(json_object_get(job, "job options"), name) ?:
		       json__get_text(json_object_get(report->json,
						      "global options"),
				      name);
}

static struct record *start_record(struct import *import,
				   const struct report *report,
				   const json_t *job, const char *name)
{
	struct record *record = import__new_record(import, name);
	const double error = json__get_number(job, "error");

	array_for_each(option, param_options, ARRAY_SIZE(param_options)) {
		const char *text = get_option(report, job, *option);
		int64_t size;

		if (text && !strcmp(*option, "bs") && parse_size(text, &size))
			fields__add(&record->params, *option,
				    value__of_integer(size))
				->unit = UNIT_BYTES;
		else if (text)
			fields__add(&record->params, *option,
				    value__guess(text));
	}
	record->params.described = true;
	if (report->interrupted)
		record__fail(record, "it was interrupted by a signal");
	if (error > 0 || error < 0)
		record__fail(record, phrase("fio gives error %g", error).text);
	return record;
}

static void read_latency(struct record *record, const json_t *totals)
{
	json_t *latency = NULL, *percentiles = NULL, *value;
	struct metric *metric;
	const char *key;
	double scale = 1, rank;

	for (size_t i = 0; i < ARRAY_SIZE(latencies) && !percentiles; i++) {
		json_t *kind = json_object_get(totals, latencies[i].key);

		percentiles = json_object_get(kind, "percentile");
		if (json__get_number(kind, "max") > 0 &&
		    (percentiles || !latency)) {
			latency = kind;
			scale = latencies[i].scale;
		} else {
			percentiles = NULL;
		}
	}
	if (!latency)
		return;
	metric = record__set_figure(record, "latency", "ns", BETTER_LOWER,
				    scale * json__get_number(latency, "mean"));
	metric->samples = json__get_count(
		latency, "N", json__get_count(totals, "total_ios", 0));
	metric->percentiles[PERCENTILE_MIN] = scale *
					      json__get_number(latency, "min");
	metric->percentiles[PERCENTILE_MAX] = scale *
					      json__get_number(latency, "max");
	json_object_foreach(percentiles, key, value)
		for (int i = PERCENTILE_50; i < PERCENTILE_MAX; i++)
			if (parse_figure(key, &rank) &&
			    rank == percentile_ranks[i])
				metric->percentiles[i] =
					scale * json__read_number(value);
}

/* A sync has only a latency. */
static void read_figures(struct record *record, const json_t *totals)
{
	const double bytes = json__get_number(totals, "bw_bytes");

	if (json_object_get(totals, "iops")) {
		record__set_figure(record, "rate", "ops/s", BETTER_HIGHER,
				   json__get_number(totals, "iops"));
		record__set_figure(record, "bandwidth", "B/s", BETTER_HIGHER,
				   isnan(bytes) ?
					   json__get_number(totals, "bw") *
						   KIB :
					   bytes);
	}
	read_latency(record, totals);
}

/* A rate that is no number counts, so that it is named as failed. */
static bool was_used(const json_t *totals)
{
	if (json_object_get(totals, "iops"))
		return json__get_number(totals, "iops") != 0;
	return json__get_number(json_object_get(totals, "lat_ns"), "max") > 0;
}

static void read_job(struct import *import, const struct report *report,
		     const json_t *job, const char *name)
{
	struct record *record;
	bool did_any = false;

	array_for_each(direction, directions, ARRAY_SIZE(directions)) {
		const json_t *totals = json_object_get(job, *direction);

		if (!was_used(totals))
			continue;
		did_any = true;
		record = start_record(import, report, job, name);
		fields__add(&record->params, "direction",
			    value__of_text(*direction));
		read_figures(record, totals);
		array_for_each(option, rate_options, ARRAY_SIZE(rate_options))
			if (get_option(report, job, *option) &&
			    record__metric(record, "latency")) {
				record->headline = intern("latency");
				/* A job that no longer keeps up is worse too.
				 */
				record->judged =
					record__metric(record, "rate") ?
						intern("latency,rate") :
						NULL;
			}
		import__finish(import, &record);
	}
	if (did_any)
		return;
	record = start_record(import, report, job, name);
	record__fail(record, "it did no I/O");
	import__finish(import, &record);
}

/* Without --group_reporting, the clones of --numjobs share a name. */
static void read_report(struct import *import, const struct report *report)
{
	struct map counts = { 0 };
	json_t *job;
	size_t i;

	import__start_invocation(import);
	import__set_time(import, json__get_number(report->json, "timestamp"));
	json_array_foreach(report->jobs, i, job) {
		const char *name = intern_format(
			"fio/%s", json__get_text(job, "jobname") ?: "");

		read_job(import, report, job,
			 numbered_name(name, count_key(&counts, name)));
	}
	map__exit(&counts);
}

/* The sum of @key over all jobs and directions. */
static double add_up(const struct report *report, const char *key)
{
	double sum = 0;
	json_t *job;
	size_t i;

	json_array_foreach(report->jobs, i, job)
		array_for_each(direction, directions, ARRAY_SIZE(directions))
			sum += fmax(json__get_number(
					    json_object_get(job, *direction),
					    key),
				    0);
	return sum;
}

/*
 * --status-interval prints the run so far, again and again. A later report of
 * one run has more time behind it than has passed since the earlier.
 */
static bool continues(const struct report *earlier, const struct report *later)
{
	const json_t *job = json_array_get(later->jobs, 0);
	const double passed = json__get_number(later->json, "timestamp_ms") -
			      json__get_number(earlier->json, "timestamp_ms");
	const double gained = add_up(later, "runtime") -
			      add_up(earlier, "runtime");

	return passed > 0 &&
	       passed < 1e3 * (json__get_number(job, "elapsed") - 1) &&
	       json_equal(json_object_get(job, "job options"),
			  json_object_get(json_array_get(earlier->jobs, 0),
					  "job options")) &&
	       (gained > passed / 2 ||
		(!gained && add_up(later, "iops") == add_up(earlier, "iops")));
}

static void read_reports(struct import *import, const struct json_shape *shape)
{
	static const char signal[] = "fio: terminating on signal";
	struct report held = { 0 }, next;
	size_t from = 0;

	while ((next.json = import__next_object(import, shape))) {
		next.jobs = json_object_get(next.json, shape->list);
		next.interrupted = memmem(import->log->text + from,
					  import->parsed - from, signal,
					  strlen(signal));
		from = import->parsed;
		if (held.json && continues(&held, &next))
			next.interrupted |= held.interrupted;
		else if (held.json)
			read_report(import, &held);
		json_decref(held.json);
		held = next;
	}
	if (!held.json)
		return;
	/* Where standard error was added last. */
	held.interrupted |= memmem(import->log->text + from,
				   import->log->length - from, signal,
				   strlen(signal)) != NULL;
	read_report(import, &held);
	json_decref(held.json);
}

void import_fio(struct import *import)
{
	if (!log__has(import->log, "\"fio version\""))
		return;
	array_for_each(shape, shapes, ARRAY_SIZE(shapes)) {
		import__rewind(import);
		read_reports(import, shape);
	}
}
