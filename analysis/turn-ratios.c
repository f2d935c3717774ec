/* Documentation/verdicts.md gives the reasons for these rules. */
#include "analysis/turn-ratios.h"

#include <math.h>
#include <stdlib.h>

#include "util/stats.h"

/* A median's standard error, from one value's median absolute deviation. */
#define ERROR_PER_DEVIATION (1.253 * 1.483)
#define FEWEST_FOR_ERROR 4

static struct numbers log_ratios(const struct numbers *old,
				 const struct numbers *new)
{
	const size_t most = MIN(old->nr, new->nr);
	struct numbers ratios = { xcalloc(most, sizeof(double)), 0 };

	for (size_t i = 0; i < most; i++) {
		ratios.items[ratios.nr] = log(new->items[i]) -
					  log(old->items[i]);
		ratios.nr += isfinite(ratios.items[ratios.nr]);
	}
	return ratios;
}

/* It has no ratio, and the other turns alone would flatter its side. */
static bool has_empty_turn(const struct numbers *turns)
{
	array_for_each(figure, turns->items, turns->nr)
		if (*figure == 0)
			return true;
	return false;
}

double turns__log_ratio(const struct numbers *old, const struct numbers *new)
{
	const struct numbers ratios = log_ratios(old, new);
	const bool usable = !has_empty_turn(old) && !has_empty_turn(new);
	const double result = usable ? median(ratios.items, ratios.nr) : NAN;

	free(ratios.items);
	return result;
}

void pair_spread__add(struct pair_spread *spread, const struct numbers *old,
		      const struct numbers *new)
{
	const struct numbers ratios = log_ratios(old, new);

	if (ratios.nr >= FEWEST_FOR_ERROR) {
		const double ratio = median(ratios.items, ratios.nr);
		double error;

		array_for_each(item, ratios.items, ratios.nr)
			*item = fabs(*item - ratio);
		error = ERROR_PER_DEVIATION * median(ratios.items, ratios.nr) /
			sqrt((double)ratios.nr);
		spread->nr_jumps += spread->nr_pairs &&
				    fabs(ratio - spread->last_ratio) >
					    2 * hypot(error,
						      spread->last_error);
		spread->nr_pairs++;
		spread->last_ratio = ratio;
		spread->last_error = error;
	}
	free(ratios.items);
}

bool pair_spread__is_wide(const struct pair_spread *spread)
{
	return spread->nr_jumps >= 3 &&
	       2 * spread->nr_jumps >= spread->nr_pairs;
}
