/*
 * A survey is the record of `perfkit machine`: what a machine is, how it is set
 * up, how noisy it was, and what to do about that. Strings are interned, and
 * NULL if unknown; unknown sizes are 0, and other unknown numbers NAN.
 */
#ifndef PERFKIT_RECORD_SURVEY_H
#define PERFKIT_RECORD_SURVEY_H

#include "record/hardware.h"
#include "record/machine.h"

struct survey_core {
	const char *name, *id, *cpus;
	const char *design; /* microarchitecture; only from a file */
};

struct survey_cache {
	const char *name;
	int64_t size, instances;
};

struct survey_node {
	int64_t number, size;
	const char *cpus;
};

struct survey_memory {
	int64_t total, available, swap;
	int64_t limit; /* the cgroup's */
	struct survey_node *nodes;
	size_t nr_nodes;
};

/* Those beyond the facts of enum machine_fact, which are settings too. */
enum setting {
	SETTING_ISOLATED,
	SETTING_NOHZ_FULL,
	SETTING_PIDS_LIMIT,
	SETTING_CLOCKSOURCES,
	SETTING_FREQUENCY_DRIVER,
	SETTING_BOOST,
	SETTING_SMT_ACTIVE,
	SETTING_NUMA_BALANCING,
	SETTING_ASLR,
	SETTING_PERF_EVENT_PARANOID,
	NR_SETTINGS,
};

extern const char *const setting_names[NR_SETTINGS];

struct cpu_noise {
	int64_t cpu;
	double busy, wander; /* in percent */
	double reference; /* the median time of the loop */
};

struct survey_noise {
	double steal, busy; /* in percent of all the CPUs in use */
	double clock_cost;
	struct cpu_noise *cpus;
	size_t nr_cpus; /* 0 if nothing was measured */
};

struct advice {
	const char *code, *text; /* never NULL */
	const char *command;
};

/* Zero is empty. */
struct survey {
	const char *arch, *online, *hypervisor;
	struct survey_core *cores;
	size_t nr_cores;
	struct survey_cache *caches;
	size_t nr_caches;
	int64_t line_size; /* only if read from a file */
	struct survey_memory memory;
	struct fields settings;
	struct fields vulnerabilities; /* each in the kernel's words */
	struct survey_noise noise;
	struct advice *advice; /* the most important first */
	size_t nr_advice;

	/* These are empty if it was read from a file. */
	struct cpuid_record whole_cpu;
	struct caches whole_caches;
	const char *boost_off; /* the value that turns boost off, */
	const char *boost_file; /* and the files that take it */
};

/*
 * Fills in all but the noise and the advice, for work on the CPUs @used. The
 * survey borrows from @system.
 */
int survey__describe(struct survey *survey, struct system *system,
		     const struct cpuset *used);
struct value survey__setting(const struct survey *survey, enum setting setting);
/* Takes NULL. */
void survey__delete(struct survey *survey);

/* What stands between a machine and good figures, and how to remove it. */

/* Fills in the advice, from all the rest. */
void survey__advise(struct survey *survey);

#endif
