/*
 * A metric's figure is the mean of its runs' medians. A run that was one long
 * stall is left out of it, so it never lies above the samples' 99th percentile.
 */
#include "harness/meter.h"

#include <math.h>
#include <stdlib.h>

#include "harness/measure.h"

/* A stalled run is above p99, and this many times the median. */
#define STALL_FACTOR 2

void meter__sample(struct meter *meter, double value)
{
	uint64_t slot = meter->run.count;

	if (slot >= METER_RESERVOIR)
		slot = random__below(&meter->random, slot + 1);
	if (slot < METER_RESERVOIR)
		meter->reservoir[slot] = value;
	if (meter->keeps_turns && meter->turn.nr < METER_RESERVOIR)
		array_push(meter->turn.items, meter->turn.nr, value);
	stats__add(&meter->run, value);
	histogram__add(&meter->histogram, value);
}

void meter__weigh(struct meter *meter, double value, double weight)
{
	meter->run_ratio.amount += value * weight;
	meter->run_ratio.per += weight;
	meter->ratio.amount += value * weight;
	meter->ratio.per += weight;
}

static double ratio_or(struct ratio ratio, double mean)
{
	return ratio.per > 0 ? ratio.amount / ratio.per : mean;
}

void meter__end_run(struct meter *meter)
{
	const size_t nr = MIN(meter->run.count, METER_RESERVOIR);

	if (!nr)
		return;
	numbers__add(&meter->runs,
		     meter->metric->averaged ?
			     ratio_or(meter->run_ratio, meter->run.mean) :
			     median(meter->reservoir, nr));
	meter->run = (struct stats){ 0 };
	meter->run_ratio = (struct ratio){ 0 };
}

void meter__end_turn(struct meter *meter)
{
	struct numbers *turn = &meter->turn;

	if (meter->keeps_turns)
		numbers__add(&meter->turns, median(turn->items, turn->nr));
	free(turn->items);
	*turn = (struct numbers){ 0 };
}

static double mean_up_to(const struct numbers *runs, double limit)
{
	struct stats kept = { 0 };

	array_for_each(run, runs->items, runs->nr)
		if (*run <= limit)
			stats__add(&kept, *run);
	return kept.count ? kept.mean : limit;
}

static double typical_figure(const struct metric *metric)
{
	const double p99 = metric->percentiles[PERCENTILE_99];
	const double p50 = metric->percentiles[PERCENTILE_50];

	return fmin(mean_up_to(&metric->runs, fmax(p99, STALL_FACTOR * p50)),
		    p99);
}

static void add_buckets(struct metric *metric,
			const struct histogram *histogram)
{
	for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
		if (histogram->counts[i])
			array_push(metric->buckets, metric->nr_buckets,
				   (struct bucket){
					   round_figure(
						   histogram__upper_bound(i)),
					   histogram->counts[i] });
	}
}

void meter__report(struct meter *meter, struct pk_trial *trial)
{
	const struct benchmark *bench = trial->bench;
	struct metric *metric;

	free(meter->turn.items);
	if (!meter->runs.nr) {
		free(meter->turns.items);
		return;
	}
	metric = measure__report(trial, meter->metric,
				 ratio_or(meter->ratio,
					  mean_up_to(&meter->runs, INFINITY)));
	metric->runs = meter->runs;
	metric->turns = meter->turns;
	if (meter->metric->averaged)
		return;
	if (bench->pk.continuous)
		metric->samples = (int64_t)meter->histogram.stats.count;
	for (int i = 0; i < NR_PERCENTILES; i++)
		metric->percentiles[i] = round_figure(histogram__percentile(
			&meter->histogram, percentile_ranks[i]));
	metric->mean = round_figure(meter->histogram.stats.mean);
	if (trial->record->nr_metrics == 1)
		add_buckets(metric, &meter->histogram);
	/* Where the figure is perf's, it is the plain mean. */
	if (!bench->whole_runs && !(bench->in_perf && trial->config.classic))
		metric->value = round_figure(typical_figure(metric));
}
