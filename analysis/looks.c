/* Documentation/verdicts.md lists the counts and levels that these give. */
#include "analysis/looks.h"

#include <math.h>

#include "analysis/ranks.h"

/* The first look has one share in this many. Later ones have slowly less. */
#define FIRST_SHARE 5
/* A rare cost is sized once known to this many percent, or this share of it. */
#define SIZED_PERCENT 5
#define SIZED_SHARE 0.5
/* In percent: the change of the totals that earns an unsure row more time. */
#define WORSE_TOTALS 2 /* with a gate */
#define FAR_TOTALS 10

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
	if (row->in_doubt ||
	    (looks->until_sure && row->verdict == VERDICT_UNSURE))
		return true;
	/* More pairs cannot give a change from a count of 0 a percentage. */
	if (looks->precision <= 0 || (row->by_differences && isnan(row->low)))
		return false;
	return !(row->high - row->change <= looks->precision &&
		 row->change - row->low <= looks->precision);
}

enum look looks__take(struct looks *looks, const struct comparison *comparison)
{
	enum look look = LOOK_ENOUGH;

	looks->nr_taken++;
	looks->due *= 2;
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		if (needs_more(looks, row))
			return LOOK_GO_ON;
		if (!isnan(row->p) && !row__has_changed(row))
			look = LOOK_SAME;
	}
	return look;
}

/* Judged on the cost, since a rate's interval shrinks as it nears -100%. */
static bool is_sized(const struct row *row)
{
	const double width = (row->high - row->low) / 2;
	const double scale = row->better == BETTER_HIGHER ?
				     fmin(1 + row->change / 100, 1) :
				     1;

	return width <= scale * fmax(SIZED_PERCENT * scale,
				     SIZED_SHARE * fabs(row->change));
}

static const char *why_more(const struct row *row, double threshold, bool gated)
{
	if (row->in_doubt)
		return "the totals differed from the typical figures, which a rare or late cost would explain";
	if (row->by_totals && !is_sized(row))
		return "a rare or late cost takes longer to size";
	if (row->verdict != VERDICT_UNSURE || isnan(row->p))
		return NULL;
	if (gated &&
	    (-row->better * row->change > threshold ||
	     -row->better * row->other_change > fmax(threshold, WORSE_TOTALS)))
		return "a gated row was unsure, and looked worse than the threshold";
	/* In much noise, a rare cost lies within the interval and raises no
	 * doubt. */
	if (fabs(row->other_change) >= fmax(threshold, FAR_TOTALS))
		return "a row was unsure, and the sides' totals lay far apart";
	return NULL;
}

const char *comparison__wants_more(const struct comparison *comparison,
				   bool gated)
{
	const char *reason = NULL;

	array_for_each(row, comparison->rows, comparison->nr_rows)
		reason = reason ?: why_more(row, comparison->threshold, gated);
	return reason;
}
