/* The facts about its machine that a trial's record holds. */
#ifndef PERFKIT_RECORD_MACHINE_H
#define PERFKIT_RECORD_MACHINE_H

#include "record/fields.h"
#include "util/sysroot.h"

#define SYS_VULNERABILITIES SYS_CPU "/vulnerabilities"
#define SYS_CLOCKSOURCE "/sys/devices/system/clocksource/clocksource0"

enum machine_fact {
	MACHINE_KERNEL,
	MACHINE_KERNEL_BUILD,
	MACHINE_BOOT,
	MACHINE_ARCH,
	MACHINE_CPUID,
	MACHINE_CPU_NAME,
	MACHINE_ONLINE,
	MACHINE_CPUS,
	MACHINE_HYPERVISOR,
	MACHINE_CLOCKSOURCE,
	MACHINE_GOVERNOR,
	MACHINE_CPUIDLE,
	MACHINE_SMT,
	MACHINE_THP,
	MACHINE_MITIGATIONS,
	MACHINE_POLICY,
	MACHINE_SCHED_EXT,
	MACHINE_CPU_QUOTA,
	NR_MACHINE_FACTS,
};

/* A fact of results read from another tool: the name of its format. */
#define MACHINE_TOOL "tool"

extern const char *const machine_fact_names[NR_MACHINE_FACTS];

/* NULL unless it is known, and text. @machine may be NULL. */
const char *machine__fact(const struct fields *machine, enum machine_fact fact);

/* Fills the empty @machine. Leaves the thread's affinity as it was. */
int machine__describe(struct fields *machine, const struct cpuset *used);
/* Adds just the facts from MACHINE_CLOCKSOURCE to MACHINE_SCHED_EXT. */
void machine__describe_settings(struct fields *machine, struct sysroot *root,
				int cpu);
/* The value of MACHINE_CPU_QUOTA, for a quota that is 0 if there is none. */
struct value machine__quota(double cpus);

/* Whether it is known to be slow or coarse. Takes NULL. */
bool clocksource__is_slow(const char *name);

#endif
