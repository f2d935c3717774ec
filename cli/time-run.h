/*
 * Runs the commands of perfkit time, and makes a record of each run. All sides
 * are treated alike: if one needs a shell, or floods stderr, that goes for all.
 */
#ifndef PERFKIT_CLI_TIME_RUN_H
#define PERFKIT_CLI_TIME_RUN_H

#include "cli/activity.h"
#include "cli/busy.h"
#include "cli/experiment.h"
#include "cli/spawner.h"
#include "cli/time-counters.h"
#include "cli/time-params.h"
#include "harness/noise.h"

#define TOGETHER_PARAM "together"

struct timer {
	/* The caller sets these, and zeroes the rest. */
	struct experiment *experiment;
	struct time_params params;
	const char *input;
	bool together, ignore_failure;

	bool uses_shell, stderr_flooded;
	struct spawner spawner;
	struct cpuset allowed_cpus, used_cpus;
	struct fields machine;
	struct noise noise;
	struct run_counters counters; /* of the last run */
	struct busy_watch busy;
	int64_t commands_time; /* on CPUs, of all runs so far */
	struct speed speed;

	/* For --together. */
	struct activity *activities; /* one for each point and side */
	struct activity *sampled[SIDES_MAX]; /* those of the running commands */
	int64_t sampled_at;
};

/* Stop it even if this fails. */
int timer__start(struct timer *timer);
int timer__stop(struct timer *timer);

/* Runs every command once at every point, one after the other. */
int timer__warm_up(struct timer *timer);
/* As the try_baseline() of struct experiment. */
void timer__try_baseline(struct timer *timer);
/* As the run_pair() of struct experiment. A side gets a record a point. */
int timer__run_pair(struct timer *timer, const int *order,
		    struct records *records);

#endif
