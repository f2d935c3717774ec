/*
 * Samples a profiled trial, and keeps the samples of its timed windows. A round
 * reports only how long its window was. Where that lay is found among the
 * readings of pk_now() in the same step.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/trial.h"
#include "profile/sampler.h"

#define READINGS_MAX 512

/* Of the current step. Workers share it, even if they are processes. */
struct readings {
	atomic_uint nr;
	int64_t times[READINGS_MAX];
};

struct profiling {
	struct sampler *sampler;
	/* All kept steps, and the parts of them that hooks have timed. */
	struct windows steps, parts;
	double operations, operations_of_parts;
	bool has_begun;
	bool hook_times; /* and not the harness */
};

const char *const profile_wish_names[NR_PROFILE_WISHES] = {
	[PROFILE_OFF] = "off",
	[PROFILE_FUNCTIONS] = "functions",
	[PROFILE_STACKS] = "stacks",
};

static struct readings *readings;

int64_t pk_now(void)
{
	const int64_t now = clock__now();

	if (readings && readings->nr < READINGS_MAX) {
		const unsigned int place = readings->nr++;

		if (place < READINGS_MAX)
			readings->times[place] = now;
	}
	return now;
}

int profiling__prepare(struct pk_trial *trial)
{
	const enum profile_wish wish = trial->options.profile;

	if (!wish)
		return 0;
	trial->record->profiled = true;
	trial->config.why = false;
	trial->profiling = xcalloc(1, sizeof(*trial->profiling));
	trial->profiling->sampler = sampler__new(
		&(struct sampling){ .stacks = wish == PROFILE_STACKS,
				    .expected = trial->config.time });
	readings = trial__map_as(trial, sizeof(*readings), MAP_SHARED);
	return readings ? 0 : -1;
}

void profiling__begin(struct pk_trial *trial)
{
	if (!trial->profiling)
		return;
	sampler__start(trial->profiling->sampler);
	trial->profiling->has_begun = true;
	readings->nr = 0;
}

/*
 * Two readings that are @length apart, or else the only two. They are sorted.
 */
static bool add_part(struct windows *parts, const int64_t *times, size_t nr,
		     double length)
{
	size_t start = 0, end = 1;

	while (nr > 2 && end < nr &&
	       times[end] - times[start] != (int64_t)length)
		if (times[end] - times[start] < (int64_t)length)
			end++;
		else
			start++;
	if (end < nr)
		windows__add(parts, times[start], times[end]);
	return end < nr;
}

static void find_parts(struct pk_trial *trial, double operations)
{
	struct profiling *profiling = trial->profiling;
	const size_t nr = MIN(readings->nr, READINGS_MAX);
	int64_t times[READINGS_MAX];

	memcpy(times, readings->times, nr * sizeof(*times));
	qsort(times, nr, sizeof(*times), compare_int64);
	if (trial->own_time &&
	    add_part(&profiling->parts, times, nr, (double)trial->own_time))
		profiling->operations_of_parts += operations;
	array_for_each(sample, trial->samples, trial->nr_samples)
		if (!sample->metric &&
		    add_part(&profiling->parts, times, nr,
			     sample->value * (sample->weight ?: 1)))
			profiling->operations_of_parts++;
}

void profiling__add_step(struct pk_trial *trial, int64_t wall,
			 double operations)
{
	struct profiling *profiling = trial->profiling;
	const struct pk_benchmark *bench = &trial->bench->pk;
	int64_t end;

	if (!profiling || !profiling->has_begun)
		return;
	end = bench->work ? trial->shared->slices.end : clock__now();
	windows__add(&profiling->steps, end - wall, end);
	profiling->operations += bench->continuous ?
					 (double)trial->collector.lengths.nr :
					 operations;
	profiling->hook_times = bench->round || trial->own_time;
	if (profiling->hook_times && !bench->continuous)
		find_parts(trial, operations);
	sampler__drain(profiling->sampler);
	readings->nr = 0;
}

void profiling__finish(struct pk_trial *trial)
{
	struct profiling *profiling = trial->profiling;
	struct windows *windows;
	struct profile *profile;
	double operations;
	int sharers;

	if (!profiling || !profiling->operations)
		return;
	windows = profiling->parts.nr ? &profiling->parts : &profiling->steps;
	operations = profiling->operations_of_parts ?: profiling->operations;
	/* A rate for each thread counts every thread's time. */
	sharers = trial->bench->rate_per_thread ? pk_threads(trial) : 1;
	profile = sampler__finish(profiling->sampler, windows, operations,
				  sharers * windows->length / operations);
	profile->per = trial__counted_per(trial);
	if (profiling->parts.nr || !profiling->hook_times)
		profile->metric = trial->record->headline;
	else if (!trial->bench->pk.continuous)
		warnings__add(
			&profile->notes, "untimed",
			"Untimed work was sampled too, since the figure is no difference of two calls of pk_now().");
	trial->record->profile = profile;
}

void profiling__exit(struct pk_trial *trial)
{
	if (!trial->profiling)
		return;
	readings = NULL;
	sampler__delete(trial->profiling->sampler);
	windows__exit(&trial->profiling->steps);
	windows__exit(&trial->profiling->parts);
	free(trial->profiling);
	trial->profiling = NULL;
}
