#include "bench/cache/false-sharing.h"

#include <math.h>
#include <stdlib.h>

#include "arch/topology.h"
#include "harness/harness.h"
#include "util/stats.h"

#define MEASURING_TIME (120 * NSEC_PER_MSEC)
#define ATTEMPTS 3
#define RUNS 15
#define UPDATES 1024
#define RIVAL_BATCH 32
#define SPINS 10000
/* Sharing must cost this many times the usual to count as seen at all. */
#define CLEAR_SLOWDOWN 1.5
/* A distance is far enough when no more than this part of that cost is left. */
#define LEFTOVER 0.25

struct arena {
	/*
	 * The point that the rival is asked to work on, and the one it is on.
	 */
	atomic_int asked APART;
	atomic_int current APART;
	_Atomic uint64_t
		counters[(FALSE_SHARING_NEAREST << FALSE_SHARING_POINTS) /
			 sizeof(uint64_t)] __attribute__((aligned(2048)));
};

struct false_sharing {
	struct trial trial;
	struct pool rival;
	struct arena *arena;
};

static const struct metric metrics[FALSE_SHARING_POINTS + 1] = {
	METRIC_TIME("8"),   METRIC_TIME("16"),	 METRIC_TIME("32"),
	METRIC_TIME("64"),  METRIC_TIME("128"),	 METRIC_TIME("256"),
	METRIC_TIME("512"), METRIC_TIME("1024"),
};

static int distance_of(int point)
{
	return FALSE_SHARING_NEAREST << point;
}

static int run_rival(struct worker *worker)
{
	struct arena *arena = ((struct false_sharing *)worker->trial)->arena;

	while (!worker__stopping(worker)) {
		const int point = arena->asked;

		if (arena->current != point)
			arena->current = point;
		for (int i = 0; i < RIVAL_BATCH; i++)
			arena->counters[distance_of(point) /
					sizeof(uint64_t)]++;
		worker__count(worker, RIVAL_BATCH);
	}
	return 0;
}

/* Returns 0 if the rival is not running just now. */
static double time_point(struct false_sharing *state, int point)
{
	struct arena *arena = state->arena;
	const _Atomic uint64_t *progress = &state->rival.workers->counts[0];
	uint64_t before;
	int64_t start, time;

	arena->asked = point;
	for (int spins = 0; arena->current != point; spins++)
		if (spins == SPINS)
			return 0;
	before = *progress;
	start = clock__now();
	for (int i = 0; i < UPDATES; i++)
		arena->counters[0]++;
	time = clock__now() - start;
	return *progress - before >= UPDATES / 8 ? (double)time / UPDATES : 0;
}

static int sharing_round(struct trial *trial)
{
	for (int point = 0; point < FALSE_SHARING_POINTS; point++) {
		const double time = time_point((struct false_sharing *)trial,
					       point);

		if (time > 0)
			trial__sample(trial, point, time);
	}
	return 0;
}

static int sharing_setup(struct trial *trial)
{
	struct false_sharing *state = (struct false_sharing *)trial;
	const int cpu = cpuset__first(&trial->cpus);

	state->arena = trial__map(trial, sizeof(*state->arena));
	state->rival =
		(struct pool){ .nr = 1, .run = run_rival, .after_cpu = cpu };
	return !state->arena || trial__pin(trial, cpu) ?
		       -1 :
		       pool__start(&state->rival, trial);
}

static const struct benchmark false_sharing = {
	.name = "cacheline/measure",
	.size = sizeof(struct false_sharing),
	.default_time = MEASURING_TIME,
	.metrics = metrics,
	.setup = sharing_setup,
	.round = sharing_round,
};

int false_sharing__distance(const double times[FALSE_SHARING_POINTS])
{
	const double usual = fmin(times[FALSE_SHARING_POINTS - 1],
				  times[FALSE_SHARING_POINTS - 2]);
	const double limit = usual + LEFTOVER * (times[0] - usual);
	int first_fast = 0;

	for (int point = 0; point < FALSE_SHARING_POINTS; point++)
		if (!(times[point] > 0))
			return 0;
	if (times[0] < CLEAR_SLOWDOWN * usual)
		return 0;
	while (times[first_fast] > limit)
		first_fast++;
	/*
	 * One clean step, with a level stretch after it; anything else is
	 * noise.
	 */
	for (int point = first_fast; point < FALSE_SHARING_POINTS; point++)
		if (times[point] > limit)
			return 0;
	return first_fast < FALSE_SHARING_POINTS - 1 ? distance_of(first_fast) :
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

/* The median of a point's runs; NAN if the rival ran in too few of them. */
static double figure_of(const json_t *record, int point)
{
	const json_t *runs = json_object_get(
		record__metric(record, metrics[point].name), "runs");
	const size_t nr = json_array_size(runs);
	double figures[RUNS];

	for (size_t i = 0; i < nr; i++)
		figures[i] = json_number_value(json_array_get(runs, i));
	return nr >= RUNS / 3 ? median(figures, nr) : NAN;
}

static json_t *outcome(int distance, json_t *cpus, json_t *curve,
		       const char *reason)
{
	return json_pack("{s:o?, s:o?, s:o, s:s?}", "false_sharing",
			 distance ? json_integer(distance) : NULL, "cpus", cpus,
			 "curve", curve, "reason", distance ? NULL : reason);
}

static json_t *read_curve(const json_t *record, const struct cpuset *pair)
{
	double times[FALSE_SHARING_POINTS];
	json_t *curve = json_array();

	for (int point = 0; point < FALSE_SHARING_POINTS; point++) {
		times[point] = figure_of(record, point);
		json_array_append_new(curve,
				      json_pack("[i, o]", distance_of(point),
						json__figure(times[point])));
	}
	return outcome(
		false_sharing__distance(times), json__cpus(pair), curve,
		"the curve has no clear step; the CPUs may be busy, emulated, or threads of one core of the host");
}

static json_t *attempt(const struct cpuset *pair)
{
	struct trial *trial = trial__new(&false_sharing, pair);
	json_t *record, *measured = NULL;

	trial->config.repeat = RUNS;
	record = trial__resolve(trial) ? NULL : harness__run(trial, NULL);
	if (record && record__has_status(record, "ok"))
		measured = read_curve(record, pair);
	json_decref(record);
	free(trial);
	return measured;
}

json_t *false_sharing__measure(const struct cpuset *cpus)
{
	struct cpuset pair = { 0 };

	if (find_two_cores(cpus, &pair))
		return NULL;
	if (cpuset__empty(&pair))
		return outcome(
			0, NULL, json_array(),
			cpuset__count(cpus) < 2 ?
				"it takes two CPUs, and only one is allowed" :
				"it takes two physical cores, and the CPUs allowed are threads of one");

	/* What blurs a curve, such as a burst of other work, often passes. */
	for (int tries = 1;; tries++) {
		json_t *measured = attempt(&pair);

		if (!measured || json__integer(measured, "false_sharing") ||
		    tries == ATTEMPTS)
			return measured;
		json_decref(measured);
	}
}
