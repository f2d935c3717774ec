/* How many extra pairs --why samples after the verdict's, and for how long. */
#include "experiment/side.h"

#define USUAL_PROFILING (6 * NSEC_PER_SEC)
/* Profiles need more time than the verdict, but a short run stays short. */
#define MOST_TIMES_LONGER 3
#define FEWEST_PAIRS 5
#define PAIRS_WANTED 24
#define MOST_PAIRS 1000

static int64_t choose_budget(const struct experiment *experiment,
			     int64_t elapsed)
{
	const struct experiment_spec *spec = experiment->spec;

	return MAX(MIN(MOST_TIMES_LONGER * elapsed, USUAL_PROFILING),
		   looks__are_wanted(&spec->looks) ? 0 : spec->time);
}

/* Whether the last pair gave any side nothing, as the next would again. */
static bool is_fruitless(const struct experiment *experiment)
{
	const struct sides *sides = &experiment->set.sides;

	array_for_each(side, sides->items, sides->nr) {
		bool sampled = false;

		array_for_each(group, (*side)->groups, (*side)->nr_groups)
			sampled |= (*group)->profiles.nr &&
				   (*group)->profiles.items->profile->total > 0;
		if (!sampled)
			return true;
	}
	return false;
}

static bool wants_pair(const struct experiment *experiment, int64_t spent,
		       int64_t budget)
{
	const int64_t nr = (int64_t)experiment->profiling.nr_pairs;

	if (nr && is_fruitless(experiment))
		return false;
	if (experiment->spec->nr_pairs)
		return nr < MIN(experiment->spec->nr_pairs, MOST_PAIRS);
	return nr < FEWEST_PAIRS ||
	       (nr < MOST_PAIRS && spent + spent / nr < budget);
}

int experiment__run_profiled_pairs(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	const struct sides *sides = &experiment->set.sides;
	const int64_t start = clock__now(), elapsed = start - experiment->start;
	const int64_t budget = choose_budget(experiment, elapsed);
	struct trial_request request = {
		.profile = spec->folded ? PROFILE_STACKS : PROFILE_FUNCTIONS,
	};
	int64_t nr_trials = 0; /* in a pair */

	if (!spec->why)
		return 0;
	array_for_each(side, sides->items, sides->nr)
		nr_trials += (int64_t)MAX((*side)->nr_groups, 1);
	request.time = budget / (spec->nr_pairs ?: PAIRS_WANTED) /
		       MAX(nr_trials, 1);
	request.time = MAX(request.time - request.time % SHORT_TRIAL,
			   SHORT_TRIAL);
	experiment->profiling.expected =
		elapsed / (int64_t)(experiment->nr_pairs * spec->nr_sides *
				    spec->params.nr_points);
	experiment->activity = "profiling";
	while (wants_pair(experiment, clock__now() - start, budget)) {
		if (experiment__run_pair(experiment, &request) ||
		    experiment->failed)
			return -1;
		experiment->profiling.nr_pairs++;
	}
	return 0;
}
