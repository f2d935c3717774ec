/* The one place where verdicts are counted. */
#include "analysis/counts.h"

#include <math.h>

#include "analysis/ranks.h"

/* An unsure row fails a gate if it looks worse by both of these. */
#define FAR_THRESHOLDS 10
#define FAR_PERCENT 20

static bool looks_far_worse(const struct row *row, double threshold)
{
	const double worse = -row->better * row->change;
	/* No rate can fall by ten thresholds of 10%, but its cost can rise so.
	 */
	const double cost = row->better == BETTER_HIGHER ?
				    100 * worse / (100 - worse) :
				    worse;

	return row->verdict == VERDICT_UNSURE && worse >= FAR_PERCENT &&
	       cost >= FAR_THRESHOLDS * threshold;
}

struct verdict_counts comparison__count(const struct comparison *comparison)
{
	struct verdict_counts counts = { 0 };

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const bool directed = row->better != BETTER_NEITHER;
		const size_t fewest =
			ranks__fewest_at(row->basis == BASIS_PAIRS,
					 row__rivals(row, comparison->nr_rows),
					 comparison__level(comparison));

		counts.verdicts[row->verdict]++;
		counts.provisional[row->verdict] += row->provisional;
		counts.nr_provisional += row->provisional;
		if (row->provisional)
			counts.boots = MAX(counts.boots, row->nr_boots);
		counts.fewest = MAX(counts.fewest, fewest);
		counts.bases[row->basis]++;
		counts.turns += row->turns;
		counts.pooled += row->pooled;
		counts.by_differences += row->by_differences;
		counts.directed += directed;
		if (row->rounds_needed) {
			counts.few_rounds++;
			counts.rounds_needed = MAX(counts.rounds_needed,
						   row->rounds_needed);
			continue;
		}
		counts.too_few += row->too_few;
		counts.tied += row->too_few &&
			       MIN(row->old.nr, row->new.nr) >= fewest;
		counts.looks_far_worse +=
			looks_far_worse(row, comparison->threshold);
		counts.with_needed += row->needed > 0;
		counts.zero += isnan(row->change) && row->old.nr &&
			       !row->by_differences;
		counts.untested += directed && isnan(row->p);
		counts.out_of_reach += row->better == BETTER_HIGHER &&
				       comparison->threshold >= 100;
	}
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		counts.lost += entry->lost;
	return counts;
}
