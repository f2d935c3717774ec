/* What outside the benchmark can make its figures wrong. */
#ifndef PERFKIT_HARNESS_NOISE_H
#define PERFKIT_HARNESS_NOISE_H

#include "harness/trial.h"
#include "record/survey.h"

struct noise {
	/* Scheduler ticks of the CPUs in use; both 0 if unknown. */
	uint64_t stolen, total;
	uint64_t nr_throttled;
	double quota;
	/* The ticks in which a task ran. */
	uint64_t working;
	int64_t time; /* of the reading */
	/* CPU time of this process and the children that it has reaped. */
	int64_t ours;
};

/* Adds up the lines of /proc/stat that belong to @cpus. */
void noise__parse_stat(struct noise *noise, const char *stat,
		       const struct cpuset *cpus);
struct noise noise__read(const struct cpuset *cpus);
/* In percent; NAN if the ticks between the two readings are too few. */
double noise__steal(const struct noise *before, const struct noise *after,
		    int nr_cpus);
/* A warning's text if other tasks took a real share of the CPUs, or NULL. */
const char *noise__busy(const struct noise *before, const struct noise *after,
			int nr_cpus);
/* Warns about what happened between the two readings. */
void noise__judge(struct record *record, int nr_cpus,
		  const struct noise *before, const struct noise *after);
/* @clocksource may be NULL; @cost is that of one reading, in nanoseconds. */
void noise__judge_clock(struct pk_trial *trial, const char *clocksource,
			double cost);
double noise__clock_cost(void);

/* Measures how noisy a machine is while no benchmark runs. */

/* Fills the empty @noise. It takes 1.3 s, however many @cpus there are. */
int survey_noise__measure(struct survey_noise *noise,
			  const struct cpuset *cpus);

#endif
