/* What a change means for one sequence. Steps and doubts both ask. */
#include <math.h>
#include <string.h>

#include "analysis/history.h"

double change_in_percent(double change)
{
	return 100 * expm1(change);
}

bool sequence__matters(const struct sequence *sequence, double change)
{
	return round_figure(fabs(change_in_percent(change))) >
	       sequence->history->found.threshold;
}

double sequence__harm(const struct sequence *sequence, double change)
{
	return -change * sequence->history->found.series.better;
}

bool sequence__is_worse(const struct sequence *sequence, double change)
{
	return sequence__harm(sequence, change) > 0 &&
	       sequence__matters(sequence, change);
}

double sequence__median(const struct sequence *sequence, size_t first)
{
	double logs[LEVEL_VALUES_MIN];

	memcpy(logs, sequence->logs + first, sizeof(logs));
	return median(logs, LEVEL_VALUES_MIN);
}
