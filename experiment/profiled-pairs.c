/*
 * The extra pairs of --why, which follow those of the verdict. A benchmark of
 * ours samples itself, since only it knows its timed windows. Any other command
 * is sampled from here, as a whole.
 */
#include "experiment/side.h"
#include "profile/sampler.h"

#define USUAL_PROFILING (6 * NSEC_PER_SEC)
/* Profiles need more time than the verdict, but a short run stays short. */
#define MOST_TIMES_LONGER 3
#define FEWEST_PAIRS 5
#define PAIRS_WANTED 24
#define MOST_PAIRS 1000
/* A command that is on a CPU for less of its time may be working elsewhere. */
#define IDLE_SHARE 0.05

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

void side_trial__begin_profile(struct experiment *experiment,
			       const struct side_trial *trial)
{
	struct outer_profiling *profiling = &experiment->profiling;

	if (!trial->request->profile)
		return;
	profiling->nr_records = trial->records->nr;
	if (!profiling->samples_itself[trial->side] &&
	    !experiment->spec->sides[trial->side].guest.accel)
		profiling->sampler = sampler__new(&(struct sampling){
			.pid = profiling->starter,
			.from_exec = true,
			.stacks = trial->request->profile == PROFILE_STACKS,
			.expected = profiling->expected });
	profiling->start = clock__now();
}

void experiment__drain_profile(const struct experiment *experiment)
{
	if (experiment->profiling.sampler)
		sampler__drain(experiment->profiling.sampler);
}

static struct profile *profile_of_command(struct experiment *experiment,
					  const struct record *record)
{
	struct outer_profiling *profiling = &experiment->profiling;
	const bool is_timed = experiment->spec->kind == &timed_sides;
	struct profile *profile = sampler__finish(
		profiling->sampler, NULL, 1,
		is_timed ? record__figure(record) :
			   (double)(clock__now() - profiling->start));
	double cpu_time = 0;

	profile->per = PER_RUN;
	profile->metric = record->headline;
	array_for_each(function, profile->functions, profile->nr_functions)
		cpu_time += function->cost;
	if (cpu_time < IDLE_SHARE * profile->total)
		warnings__add(
			&profile->notes, "idle",
			"Work done through sudo, ssh, a container's daemon or a server is not sampled, and counts as off the CPU.");
	if (!is_timed && profile->total > 0)
		warnings__add(
			&profile->notes, "untimed",
			"The whole command was sampled, also what its figure leaves out.");
	return profile;
}

static struct profile *profile_of_several(void)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));

	profile->unit = intern("ns");
	warnings__add(
		&profile->notes, "several",
		"No function can be named: a command's samples cannot be shared among its several results; give it one benchmark.");
	return profile;
}

void side_trial__end_profile(struct experiment *experiment,
			     const struct side_trial *trial, bool succeeded)
{
	struct outer_profiling *profiling = &experiment->profiling;
	const struct records *records = trial->records;

	if (!trial->request || !trial->request->profile)
		return;
	for (size_t i = profiling->nr_records; i < records->nr; i++) {
		struct record *record = records->items[i];

		profiling->samples_itself[trial->side] |= record->profile !=
							  NULL;
		if (succeeded && profiling->sampler &&
		    !profiling->samples_itself[trial->side])
			record->profile =
				records->nr - profiling->nr_records > 1 ?
					profile_of_several() :
					profile_of_command(experiment, record);
		record->profiled = true;
	}
	sampler__delete(profiling->sampler);
	profiling->sampler = NULL;
}
