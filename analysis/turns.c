/* Documentation/comparing.md gives the reasons for these rules. */
#include "analysis/turns.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"
#include "util/stats.h"

/* Well below 5%, or choosing the blocks would itself raise false alarms. */
#define STALL_SIGNIFICANCE 0.005

double turns__log_ratio(const struct numbers *old, const struct numbers *new)
{
	const size_t most = MIN(old->nr, new->nr);
	double *ratios = xcalloc(most, sizeof(*ratios)), result;
	size_t nr = 0;

	for (size_t i = 0; i < most; i++) {
		ratios[nr] = log(new->items[i]) - log(old->items[i]);
		nr += isfinite(ratios[nr]);
	}
	result = nr ? median(ratios, nr) : NAN;
	free(ratios);
	return result;
}

/* Of @values less @base, which may be NULL. */
static struct shift shift_of(const double *values, const double *base,
			     size_t nr)
{
	double *differences = xcalloc(nr, sizeof(*differences));
	struct shift shift;

	for (size_t i = 0; i < nr; i++)
		differences[i] = values[i] - (base ? base[i] : 0);
	shift = ranks__paired(differences, nr);
	free(differences);
	return shift;
}

static bool reaches(double log_ratio, double threshold)
{
	return fabs(100 * expm1(log_ratio)) >= threshold;
}

bool turns__hide_stalls(const double *by_turns, const double *by_blocks,
			size_t nr, double threshold)
{
	const struct shift gap = shift_of(by_blocks, by_turns, nr);
	const struct shift blocks = shift_of(by_blocks, NULL, nr);

	if (gap.p < STALL_SIGNIFICANCE)
		return true;
	/* With few pairs no gap is that certain, yet "same" must not be. */
	return gap.p < 2 * SIGNIFICANCE + ranks__least_p_paired(nr) &&
	       reaches(blocks.estimate, threshold) &&
	       !reaches(shift_of(by_turns, NULL, nr).estimate, threshold);
}
