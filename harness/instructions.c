/*
 * In an emulated guest the clock moves one nanosecond for each instruction, so
 * what a trial times there is a count. This file makes its record say so, and
 * takes out every figure that would pass for real time.
 */
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/trial.h"

/* Of what was timed, at least this much must have been spent running. */
#define BUSY_SHARE 0.9
/* A prime, somewhat below the period of samples. */
#define SCATTER_PERIOD 70001

bool clock_counts_instructions(void)
{
	return !strcmp(getenv(GUEST_VARIABLE) ?: "", ACCEL_ICOUNT);
}

static int skip(struct pk_trial *trial, const char *reason)
{
	return pk_unsupported(trial, "it has no instruction count, as %s",
			      reason);
}

/* Our CPU time, with that of reaped workers. getrusage() cannot fail here. */
static int64_t cpu_time_used(void)
{
	struct rusage own = { 0 }, children = { 0 };

	getrusage(RUSAGE_SELF, &own);
	getrusage(RUSAGE_CHILDREN, &children);
	return clock__cpu_time(&own) + clock__cpu_time(&children);
}

/*
 * An exact timer falls into step with an exact loop, and would sample the same
 * few places over and over. A second timer, which records nothing, keeps
 * shifting the loop. Where it is refused so is the sampler, which says why.
 */
static int scatter_samples(struct pk_trial *trial)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_CPU_CLOCK,
					.sample_period = SCATTER_PERIOD };
	const int fd = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1,
				    PERF_FLAG_FD_CLOEXEC);

	return fd >= 0 && pk_own_fd(trial, fd, "perf_event_open") < 0 ? -1 : 0;
}

int instructions__admit(struct pk_trial *trial)
{
	const char *reason = trial->bench->uncountable;

	if (!clock_counts_instructions())
		return 0;
	trial->cpu_before = cpu_time_used();
	if (reason)
		return skip(trial, reason);
	return trial->options.profile ? scatter_samples(trial) : 0;
}

/* The clock also moves while the CPU is idle, by as much as was slept. */
static bool timed_a_sleep(const struct pk_trial *trial)
{
	const struct record *record = trial->record;
	const struct metric *headline = record__metric(record, NULL);
	double timed = (double)record->elapsed;

	/* A round may sleep before or after the part that it times. */
	if (trial->bench->pk.round)
		timed = strcmp(headline->unit, "ns") ?
				0 :
				headline->value * (double)record->rounds;
	return (double)(cpu_time_used() - trial->cpu_before) <
	       BUSY_SHARE * timed;
}

/* Free-running workers report only rates. On one CPU their total is a cost. */
static void add_cost_of_operation(struct record *record)
{
	struct metric *cost = record__add_metric(record, "time", "ns",
						 BETTER_LOWER);
	const struct metric *total = record__metric(record, "total");

	cost->value = round_figure(NSEC_PER_SEC / total->value);
	array_for_each(rate, total->runs.items, total->runs.nr)
		numbers__add(&cost->runs, NSEC_PER_SEC / *rate);
	record->detail.scales_with = NULL;
}

static bool is_timeless(const char *unit)
{
	return !strcmp(unit, "count") || !strcmp(unit, "%") ||
	       !strcmp(unit, "B");
}

static void convert_metrics(struct record *record, bool keep)
{
	size_t nr = 0;

	array_for_each(metric, record->metrics, record->nr_metrics) {
		const bool is_time = !strcmp(metric->unit, "ns");

		if (is_time)
			metric->unit = intern(UNIT_INSTRUCTIONS);
		metric->follows_reference = false;
		if (keep && (is_time || is_timeless(metric->unit)))
			record->metrics[nr++] = *metric;
		else
			metric__exit(metric);
	}
	record->nr_metrics = nr;
	if (!keep)
		record->headline = NULL;
}

static void forget_times(struct record *record)
{
	record->elapsed = COUNT_UNKNOWN;
	record->detail.measured = COUNT_UNKNOWN;
	record->detail.runtime = COUNT_UNKNOWN;
	record->detail.cycles = COUNT_UNKNOWN;
	record->reference = NAN;
	if (record->profile) {
		record->profile->unit = intern(UNIT_INSTRUCTIONS);
		record->profile->metric = record->profile->metric ?
						  record->headline :
						  NULL;
	}
	for (int i = 0; i < NR_COUNTERS && record->counters; i++)
		if (!strcmp(counter_kinds[i].unit, "ns"))
			record->counters->values[i] = NAN;
}

static void choose_headline(struct pk_trial *trial)
{
	struct record *record = trial->record;
	const char *unit;

	if (trial->bench->pk.work)
		add_cost_of_operation(record);
	if (!trial->bench->pk.round)
		record->headline = intern("time");
	if (record->profile && record->profile->metric)
		record->profile->metric = record->headline;
	unit = record__metric(record, NULL)->unit;
	if (timed_a_sleep(trial))
		skip(trial, "it sleeps while it is timed");
	else if (strcmp(unit, "ns") != 0 && !is_timeless(unit))
		skip(trial, "its figure is not in nanoseconds");
}

void instructions__convert(struct pk_trial *trial)
{
	struct record *record = trial->record;

	if (!clock_counts_instructions())
		return;
	if (record->status == TRIAL_OK)
		choose_headline(trial);
	convert_metrics(record, record->status == TRIAL_OK);
	forget_times(record);
}
