/*
 * When an experiment has run enough pairs. Stopping whenever a result looks
 * significant would multiply false alarms, so the figures are judged only at
 * planned moments: at a look, and when the time is up.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "analysis/ranks.h"
#include "experiment/side.h"

/* A long pair that is unsure of a smaller change is not worth another. */
#define NOTABLE_CHANGE 2

static int64_t elapsed(const struct experiment *experiment)
{
	return clock__now() - experiment->start;
}

static size_t nr_counted(const struct experiment *experiment)
{
	return experiment->nr_pairs - experiment->nr_given_up;
}

void stopping__plan(struct experiment *experiment)
{
	experiment->fewest_pairs = ranks__fewest(true, experiment->nr_tests);
	if (!looks__are_wanted(&experiment->looks))
		return;
	looks__plan(&experiment->looks, experiment->nr_tests);
	experiment->fewest_pairs = experiment->looks.due;
}

double stopping__share_done(const struct experiment *experiment)
{
	const double pairs = (double)nr_counted(experiment);

	if (experiment->spec->nr_pairs && !experiment->why_long)
		return pairs / (double)experiment->spec->nr_pairs;
	return fmax(fmin(pairs / (double)experiment->fewest_pairs,
			 (double)elapsed(experiment) /
				 (double)experiment->time),
		    pairs / PAIRS_MAX);
}

static bool is_enough(struct experiment *experiment)
{
	const bool may_be_same = elapsed(experiment) >=
				 MIN(experiment->spec->kind->default_time,
				     experiment->time);

	if (nr_counted(experiment) >= experiment->looks.due ||
	    (experiment->look == LOOK_SAME && may_be_same)) {
		struct comparison *comparison = experiment__compare(experiment);

		experiment->looks.due = nr_counted(experiment);
		experiment->look = looks__take(&experiment->looks, comparison);
		comparison__delete(comparison);
	}
	return experiment->look == LOOK_ENOUGH ||
	       (experiment->look == LOOK_SAME && may_be_same);
}

/* Where pairs are costly, the default time buys only the fewest that will do.
 */
static bool is_worth_settling(const struct experiment *experiment,
			      const struct row *row, int64_t limit)
{
	return experiment->spec->kind->pair_time &&
	       row->verdict == VERDICT_UNSURE && row->needed &&
	       (double)row->needed * (double)experiment->last_pair_time <
		       (double)limit;
}

static const char *why_more(const struct experiment *experiment, int64_t limit)
{
	struct comparison *comparison = experiment__compare(experiment);
	const char *why = comparison__wants_more(comparison,
						 experiment->spec->gated);

	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->verdict == VERDICT_UNSURE &&
		    fabs(row->change) > NOTABLE_CHANGE)
			why = why ?: experiment->why_long;
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (is_worth_settling(experiment, row, limit))
			why = why ?: "a few more boots could settle a row that was unsure";
	comparison__delete(comparison);
	return why;
}

/* Once the time is up: doubles it if that was the default, and is too little.
 */
static bool extend(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	/* The last pair must end within it too. */
	const int64_t limit = spec->kind->default_limit / 2 -
			      experiment->last_pair_time;
	const size_t fewest = ranks__fewest_at(true, experiment->nr_tests,
					       LEVEL_WHEN_LONGER);
	const size_t lacking = fewest - MIN(nr_counted(experiment) + 1, fewest);
	const char *why;

	if (spec->time || (spec->nr_pairs && !experiment->why_long) ||
	    spec->nr_sides == 1 || experiment->nr_pairs >= PAIRS_MAX ||
	    elapsed(experiment) +
			    (int64_t)lacking * experiment->last_pair_time >=
		    limit)
		return false;
	why = why_more(experiment, limit);
	if (!why)
		return false;
	experiment->why_longer = experiment->why_longer ?: why;
	experiment->time = MIN(2 * elapsed(experiment), limit);
	experiment->fewest_pairs = fewest;
	return true;
}

bool stopping__goes_on(struct experiment *experiment)
{
	if (!experiment->nr_tests)
		return false;
	/* One long pair is what tells a reader that the short ones are void. */
	if (!nr_counted(experiment))
		return true;
	if (experiment->why_long && experiment->spec->time &&
	    elapsed(experiment) >= experiment->time)
		return false;
	if (!looks__are_wanted(&experiment->looks))
		return stopping__share_done(experiment) < 1 ||
		       extend(experiment);
	experiment->has_enough = is_enough(experiment);
	return !experiment->has_enough && stopping__share_done(experiment) < 1;
}

double stopping__level(const struct experiment *experiment)
{
	if (looks__are_wanted(&experiment->looks))
		return looks__level(&experiment->looks);
	return experiment->why_longer ? LEVEL_WHEN_LONGER : 0;
}
