/* What every schedule does with one execution of a side's command. */
#include <stdlib.h>

#include "experiment/side.h"
#include "util/signals.h"

void side_trial__init(struct side_trial *trial,
		      const struct experiment *experiment, int side,
		      size_t point)
{
	const struct experiment_spec *spec = experiment->spec;

	trial->side = side;
	trial->point = point;
	trial->command = params__expand(&spec->params, point,
					spec->sides[side].command);
}

int side_trial__exit(struct side_trial *trial)
{
	free(trial->command);
	return launch__exit(&trial->launch);
}

int experiment__blame(struct experiment *experiment, int side, bool in_prepare)
{
	/* One --prepare for all may be building the commit under test. */
	if (!side && !signals__interrupt() &&
	    !(in_prepare && experiment->spec->shares_prepare))
		experiment->baseline_failed = true;
	return -1;
}
