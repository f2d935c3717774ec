#include "harness/meter.h"

#include <stdlib.h>

struct meter *meter__new(const struct metric *metric)
{
	struct meter *meter = xcalloc(1, sizeof(*meter));

	meter->metric = *metric;
	meter->run_figures = json_array();
	return meter;
}

void meter__delete(struct meter *meter)
{
	json_decref(meter->run_figures);
	free(meter);
}

void meter__sample(struct meter *meter, double value)
{
	uint64_t slot = meter->run.count;

	if (slot >= METER_RESERVOIR)
		slot = random__below(&meter->random, slot + 1);
	if (slot < METER_RESERVOIR)
		meter->reservoir[slot] = value;
	stats__add(&meter->run, value);
	histogram__add(&meter->histogram, value);
}

void meter__add_run(struct meter *meter, double figure)
{
	stats__add(&meter->runs, figure);
	json_array_append_new(meter->run_figures, json__figure(figure));
}

void meter__end_run(struct meter *meter)
{
	const size_t nr = MIN(meter->run.count, METER_RESERVOIR);

	if (!nr)
		return;
	meter__add_run(meter, meter->metric.averaged ?
				      meter->run.mean :
				      median(meter->reservoir, nr));
	meter->run = (struct stats){ 0 };
}

static void add_percentiles(json_t *object, const struct histogram *histogram)
{
	static const struct {
		const char *key;
		double percent;
	} ranks[] = {
		{ "min", 0 },  { "p50", 50 },	 { "p90", 90 },
		{ "p99", 99 }, { "p999", 99.9 }, { "max", 100 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(ranks); i++)
		json__set(object, ranks[i].key,
			  json__figure(histogram__percentile(
				  histogram, ranks[i].percent)));
}

/* Most bounds are whole, and whole numbers are shorter and quicker to load. */
static json_t *bound_of(int bucket)
{
	const double bound = histogram__upper_bound(bucket);

	return bound >= HISTOGRAM_STEPS ? json_integer((json_int_t)bound) :
					  json__figure(bound);
}

static json_t *buckets_of(const struct histogram *histogram)
{
	json_t *buckets = json_array();

	for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
		if (histogram->counts[i])
			json_array_append_new(
				buckets,
				json_pack("[o, I]", bound_of(i),
					  (json_int_t)histogram->counts[i]));
	return buckets;
}

json_t *meter__report(const struct meter *meter, json_t *metrics)
{
	const struct metric *metric = &meter->metric;
	json_t *object;

	if (!meter->runs.count)
		return NULL;
	object = json_pack("{s:s, s:s?, s:o, s:O}", "unit", metric->unit,
			   "better", metric->better, "value",
			   json__figure(meter->runs.mean), "runs",
			   meter->run_figures);
	if (meter->histogram.stats.count && !metric->averaged) {
		add_percentiles(object, &meter->histogram);
		if (!json_object_size(metrics))
			json__set(object, "histogram",
				  buckets_of(&meter->histogram));
	}
	json__set(metrics, metric->name, object);
	return object;
}
