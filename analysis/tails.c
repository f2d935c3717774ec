/* Counts the rounds behind a percentile, and pools trials that have too few. */
#include "analysis/observations.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/dataset.h"
#include "analysis/query.h"

/* COUNT_UNKNOWN if the trial does not say, or has no such figure. */
static int64_t rounds_behind(const struct trial_summary *trial,
			     const struct measure *measure)
{
	const struct figure *figure = trial_summary__figure(trial, measure);

	return figure ? figure->samples ?: trial->rounds : COUNT_UNKNOWN;
}

int64_t tail__rounds_needed(const struct group *group,
			    const struct measure *measure)
{
	int64_t fewest;

	if (measure->percentile < 0)
		return 0;
	fewest = percentile__fewest_rounds(measure->percentile);
	array_for_each(trial, group->trials, group->nr_trials) {
		const int64_t rounds = rounds_behind(trial, measure);

		if (rounds != COUNT_UNKNOWN && rounds < fewest)
			return fewest;
	}
	return 0;
}

static int compare_invocations(const void *left, const void *right)
{
	const struct trial_summary *a = left, *b = right;
	const uintptr_t x = (uintptr_t)a->invocation,
			y = (uintptr_t)b->invocation;

	return (x > y) - (x < y);
}

/* NAN if they cannot be pooled, or have too few rounds even so. */
static double pool_trials(const struct trial_summary *trials, size_t nr,
			  const struct measure *measure)
{
	const int64_t fewest = percentile__fewest_rounds(measure->percentile);
	struct histogram *histogram = xcalloc(1, sizeof(*histogram));
	double value = NAN;
	int64_t rounds = 0;
	bool usable = true;

	array_for_each(trial, trials, nr) {
		usable &= trial->nr_buckets && trial->rounds > 0 &&
			  trial->figures[0].measure->name == measure->metric;
		rounds += MIN(trial->figures[0].samples ?: trial->rounds,
			      fewest);
		histogram__add_metric(
			histogram,
			&(struct metric){ .buckets = trial->buckets,
					  .nr_buckets = trial->nr_buckets });
	}
	if (usable && rounds >= fewest &&
	    histogram->stats.count >= (uint64_t)fewest)
		value = histogram__percentile(
			histogram, percentile_ranks[measure->percentile]);
	free(histogram);
	return value;
}

bool tail__pool(const struct group *group, const struct measure *measure,
		struct numbers *values)
{
	const size_t nr = group->nr_trials;
	struct trial_summary *trials = xcalloc(nr, sizeof(*trials));
	double value = 0;

	for (size_t i = 0; i < nr; i++)
		trials[i] = group->trials[i];
	qsort(trials, nr, sizeof(*trials), compare_invocations);
	for (size_t start = 0, end; start < nr && !isnan(value); start = end) {
		const char *invocation = trials[start].invocation;

		/* A trial with no invocation is one of its own. */
		end = start + 1;
		while (invocation && end < nr &&
		       trials[end].invocation == invocation)
			end++;
		value = pool_trials(trials + start, end - start, measure);
		array_push(values->items, values->nr, value);
	}
	free(trials);
	return !isnan(value);
}
