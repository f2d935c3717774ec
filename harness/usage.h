/*
 * The kernel's running totals, from which counters are made. Each function adds
 * what one source holds; a source that cannot be read makes its totals NAN.
 */
#ifndef PERFKIT_HARNESS_USAGE_H
#define PERFKIT_HARNESS_USAGE_H

#include <sys/resource.h>

#include "harness/pmu.h"

/* Zero is empty. */
struct usage {
	/* Here the user and system times may be only samples, at each tick. */
	double of[NR_COUNTERS];
	double cpu_time; /* which is exact */
	/* That of the tasks whose migrations and waits are in the totals. */
	double task_time;
};

/* CPU time, switches and faults: of processes that have ended, */
void usage__add_ended(struct usage *usage, const struct rusage *rusage);
/* of all our threads, ended or not, with no file to read, */
void usage__add_self(struct usage *usage);
/* and of another process. */
void usage__add_process(struct usage *usage, pid_t pid);

/* Only the CPU time and faults of the calling thread. */
void usage__add_thread(struct usage *usage);

/* Migrations and waits, from a task's files in /proc. Each text may be NULL. */
void usage__parse_task(struct usage *usage, const char *sched,
		       const char *schedstat);
void usage__add_task(struct usage *usage, pid_t pid, pid_t tid);
/* Whether those tasks used @cpu_time, so that no other is missing. */
bool usage__covers(const struct usage *usage, double cpu_time);
/* Makes the migrations and waits unknown. */
void usage__drop_tasks(struct usage *usage);

void usage__add_pmu(struct usage *usage, const struct pmu_events *pmu);

/* The inter-processor interrupts in a text like /proc/interrupts, or NULL. */
double usage__parse_ipis(const char *interrupts);
/* The idle entries of all CPUs in @folder, such as /sys/devices/system/cpu. */
double usage__read_idle_entries(const char *folder);
void usage__add_machine(struct usage *usage);

/* Adds what was used between two readings. */
void usage__add_between(struct usage *usage, const struct usage *before,
			const struct usage *after);
/*
 * Divides the CPU time between user and system as the ticks were, or if there
 * was no tick, as they are in @lifetime.
 */
void usage__divide_cpu_time(struct usage *usage, const struct usage *lifetime);

#endif
