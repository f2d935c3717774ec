/* Documentation/verdicts.md lists the counts and levels that these give. */
#include "analysis/looks.h"

#include <math.h>

#include "analysis/ranks.h"

/* The first look has one share in this many. Later ones have slowly less. */
#define FIRST_SHARE 5

double looks__level(const struct looks *looks)
{
	/* For k from c on, the terms c / (k (k + 1)) add up to 1. */
	const double c = FIRST_SHARE - 1, k = c + (double)looks->nr_taken;

	return round_figure(SIGNIFICANCE * c / (k * (k + 1)));
}

void looks__plan(struct looks *looks, size_t nr_rows)
{
	looks->due = ranks__fewest_at(true, nr_rows, looks__level(looks));
}

static bool needs_more(const struct looks *looks, const struct row *row)
{
	/* More pairs cannot mend a row that has no test. */
	if (isnan(row->p))
		return false;
	if (looks->until_sure &&
	    (row->verdict == VERDICT_UNSURE || row->may_hide_stalls))
		return true;
	/* Nor can they give a percentage of a count of 0. */
	if (looks->precision <= 0 || (row->by_differences && isnan(row->low)))
		return false;
	return !(row->high - row->change <= looks->precision &&
		 row->change - row->low <= looks->precision);
}

bool looks__take(struct looks *looks, const struct comparison *comparison)
{
	looks->nr_taken++;
	looks->due *= 2;
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (needs_more(looks, row))
			return false;
	return true;
}
