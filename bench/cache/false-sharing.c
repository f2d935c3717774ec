/*
 * The main thread times updates of one counter while a peer on another core
 * updates a second, at each distance in turn.
 */
#include "bench/cache/cache.h"

#include <math.h>
#include <stdatomic.h>

#include "arch/topology.h"
#include "harness/run.h"
#include "util/stats.h"

#define MEASURING_TIME (120 * NSEC_PER_MSEC)
#define ATTEMPTS 3
#define RUNS 15
#define UPDATES 1024
#define PEER_BATCH 32
#define SPINS 10000
/* Sharing must cost this many times the usual to count as seen at all. */
#define CLEAR_SLOWDOWN 1.5
/* A distance is far enough when no more than this part of that cost is left. */
#define LEFTOVER 0.25

struct shared_words {
	/*
	 * By index: the distance that the peer is asked to use, and now uses.
	 */
	atomic_int asked APART;
	atomic_int current APART;
	_Atomic uint64_t
		words[(FALSE_SHARING_NEAREST << FALSE_SHARING_DISTANCES) /
		      sizeof(uint64_t)] __attribute__((aligned(2048)));
};

struct sharing {
	const struct pk_worker *peer;
	struct shared_words *counters;
};

/* How many distances a round could time, and then the time at each. */
static const struct pk_metric metrics[FALSE_SHARING_DISTANCES + 2] = {
	{ .name = "distances", .unit = "count", .averaged = true },
	PK_TIME("8"),
	PK_TIME("16"),
	PK_TIME("32"),
	PK_TIME("64"),
	PK_TIME("128"),
	PK_TIME("256"),
	PK_TIME("512"),
	PK_TIME("1024"),
};

static int distance_of(int index)
{
	return FALSE_SHARING_NEAREST << index;
}

static int run_peer(struct pk_worker *worker)
{
	const struct sharing *state = pk_state(pk_worker_trial(worker));
	struct shared_words *counters = state->counters;

	while (!pk_stopping(worker)) {
		const int index = counters->asked;

		if (counters->current != index)
			counters->current = index;
		for (int i = 0; i < PEER_BATCH; i++)
			counters->words[distance_of(index) /
					sizeof(uint64_t)]++;
		pk_count(worker, PEER_BATCH);
	}
	return 0;
}

/* Returns 0 if the peer is not running just now. */
static double time_distance(struct sharing *state, int index)
{
	struct shared_words *counters = state->counters;
	uint64_t before;
	int64_t start, time;

	counters->asked = index;
	for (int spins = 0; counters->current != index; spins++)
		if (spins == SPINS)
			return 0;
	before = pk_counted(state->peer);
	start = pk_now();
	for (int i = 0; i < UPDATES; i++)
		counters->words[0]++;
	time = pk_now() - start;
	return pk_counted(state->peer) - before >= UPDATES / 8 ?
		       (double)time / UPDATES :
		       0;
}

static int sharing_round(struct pk_trial *trial)
{
	int timed = 0;

	for (int index = 0; index < FALSE_SHARING_DISTANCES; index++) {
		const double time = time_distance(pk_state(trial), index);

		if (time > 0)
			pk_sample(trial, 1 + index, time);
		timed += time > 0;
	}
	pk_sample(trial, 0, timed);
	return 0;
}

static int sharing_setup(struct pk_trial *trial)
{
	struct sharing *state = pk_state(trial);
	const struct pk_pool_options options = { .count = 1,
						 .run = run_peer,
						 .first_cpu = 1 };
	struct pk_pool *pool;

	state->counters = pk_map(trial, sizeof(*state->counters));
	pool = state->counters ? pk_pool_new(trial, &options) : NULL;
	if (!pool)
		return -1;
	state->peer = pk_pool_worker(pool, 0);
	return pk_pin(trial, 0) ? -1 : pk_pool_start(pool);
}

static const struct benchmark false_sharing = {
	.pk.name = "cacheline/measure",
	.pk.state_size = sizeof(struct sharing),
	.pk.default_time = MEASURING_TIME,
	.pk.metrics = metrics,
	.pk.setup = sharing_setup,
	.pk.round = sharing_round,
};

int false_sharing__distance(const double times[FALSE_SHARING_DISTANCES])
{
	const double usual = fmin(times[FALSE_SHARING_DISTANCES - 1],
				  times[FALSE_SHARING_DISTANCES - 2]);
	const double limit = usual + LEFTOVER * (times[0] - usual);
	int first_fast = 0;

	for (int index = 0; index < FALSE_SHARING_DISTANCES; index++)
		if (!(times[index] > 0))
			return 0;
	if (times[0] < CLEAR_SLOWDOWN * usual)
		return 0;
	while (times[first_fast] > limit)
		first_fast++;
	/* Anything but one step with a flat stretch after it is noise. */
	for (int index = first_fast; index < FALSE_SHARING_DISTANCES; index++)
		if (times[index] > limit)
			return 0;
	return first_fast < FALSE_SHARING_DISTANCES - 1 ?
		       distance_of(first_fast) :
		       0;
}

/* Adds two CPUs that are not threads of one core, if there are such. */
static int find_two_cores(const struct cpuset *cpus, struct cpuset *pair)
{
	struct topology *topology = topology__new(cpus);
	const int first = cpuset__first(cpus);
	int other = cpuset__next(cpus, first);

	if (!topology)
		return -1;
	while (other >= 0 &&
	       topology__relation(topology, first, other) == CPU_RELATION_SMT)
		other = cpuset__next(cpus, other);
	topology__delete(topology);
	if (other >= 0) {
		cpuset__add(pair, first);
		cpuset__add(pair, other);
	}
	return 0;
}

/* The median of a distance's runs; NAN if the peer ran in too few of them. */
static double figure_of(const struct record *record, int index)
{
	struct metric *metric = record__metric(record, metrics[1 + index].name);

	if (!metric || metric->runs.nr < RUNS / 3)
		return NAN;
	return round_figure(median(metric->runs.items, metric->runs.nr));
}

static int measure_curve(struct false_sharing *result)
{
	struct pk_trial *trial = trial__new(&false_sharing, &result->cpus);
	struct record *record = NULL;
	bool ok;

	trial__config(trial)->repeat = RUNS;
	if (!trial__resolve(trial))
		record = trial__run(trial, &(struct run_options){ 0 });
	ok = record && record->status == TRIAL_OK;
	for (int index = 0; ok && index < FALSE_SHARING_DISTANCES; index++)
		result->times[index] = figure_of(record, index);
	record__delete(record);
	trial__delete(trial);
	return ok ? 0 : -1;
}

int false_sharing__measure(struct false_sharing *result,
			   const struct cpuset *cpus)
{
	*result = (struct false_sharing){ 0 };
	if (find_two_cores(cpus, &result->cpus))
		return -1;
	if (cpuset__empty(&result->cpus)) {
		result->reason =
			cpuset__count(cpus) < 2 ?
				"it takes two CPUs, and only one is allowed" :
				"it takes two physical cores, and the CPUs allowed are threads of one";
		return 0;
	}

	/* A burst of other work can hide the step, so measure again. */
	for (int tries = 0; tries < ATTEMPTS && !result->distance; tries++) {
		if (measure_curve(result))
			return -1;
		result->distance = false_sharing__distance(result->times);
	}
	if (!result->distance)
		result->reason =
			"the curve has no clear step; the CPUs may be busy, emulated, or threads of one core of the host";
	return 0;
}
