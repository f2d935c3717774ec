/* One task's rate is that of the same side, workload and other params. */
#include "analysis/query.h"

#include <math.h>

double group__efficiency(const struct group *group)
{
	const struct point *point = group->point;
	const struct measure *measure = group__measure(group, NULL);
	const struct group *alone = group->alone ? *group->alone : NULL;
	double rate, tasks;

	if (!measure || !alone)
		return NAN;
	rate = group__summary(alone, measure).median;
	tasks = value__number(
		fields__get(&point->params, point->results->scales_with));
	if (!(rate > 0 && tasks >= 1))
		return NAN;
	return 100 * group__summary(group, measure).median / rate / tasks;
}

bool results__have_efficiency(const struct results *results,
			      const struct measure *measure)
{
	if (!results->scales_with || measure != results__measure(results, NULL))
		return false;
	results__for_each_group(group, results)
		if (group->alone && *group->alone != group &&
		    !isnan(group__efficiency(group)))
			return true;
	return false;
}
