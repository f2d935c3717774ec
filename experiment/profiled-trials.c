/*
 * A benchmark of ours samples itself, since only it knows its timed windows.
 * Any other command is sampled from here, as a whole.
 */
#include "experiment/side.h"
#include "profile/sampler.h"

/* A command that is on a CPU for less of its time may be working elsewhere. */
#define IDLE_SHARE 0.05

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
