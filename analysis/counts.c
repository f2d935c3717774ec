/* The one place where verdicts are counted. */
#include "analysis/counts.h"

#include <math.h>

#include "analysis/ranks.h"

struct verdict_counts comparison__count(const struct comparison *comparison)
{
	struct verdict_counts counts = {
		.fewest = ranks__fewest_at(comparison->interleaved,
					   comparison->nr_rows,
					   comparison__level(comparison))
	};

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const bool directed = row->better != BETTER_NEITHER;

		counts.verdicts[row->verdict]++;
		counts.provisional[row->verdict] += row->basis == BASIS_TRIALS;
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
			       MIN(row->old.nr, row->new.nr) >= counts.fewest;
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
