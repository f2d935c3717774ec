/*
 * Reads the facts about this machine for a record. Records get posted in
 * public, so nothing here may name a host or a user.
 */
#include "record/machine.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "arch/core-types.h"
#include "arch/system.h"
#include "record/metric.h"
#include "util/cgroup.h"

const char *const machine_fact_names[NR_MACHINE_FACTS] = {
	[MACHINE_KERNEL] = "kernel",
	[MACHINE_KERNEL_BUILD] = "kernel_build",
	[MACHINE_BOOT] = "boot",
	[MACHINE_ARCH] = "arch",
	[MACHINE_CPUID] = "cpuid",
	[MACHINE_CPU_NAME] = "cpu_name",
	[MACHINE_ONLINE] = "online",
	[MACHINE_CPUS] = "cpus",
	[MACHINE_HYPERVISOR] = "hypervisor",
	[MACHINE_CLOCKSOURCE] = "clocksource",
	[MACHINE_GOVERNOR] = "governor",
	[MACHINE_CPUIDLE] = "cpuidle",
	[MACHINE_SMT] = "smt",
	[MACHINE_THP] = "thp",
	[MACHINE_MITIGATIONS] = "mitigations",
	[MACHINE_POLICY] = "policy",
	[MACHINE_SCHED_EXT] = "sched_ext",
	[MACHINE_CPU_QUOTA] = "cpu_quota",
};

const char *machine__fact(const struct fields *machine, enum machine_fact fact)
{
	return machine ? value__text(fields__get(machine,
						 machine_fact_names[fact])) :
			 NULL;
}

/* As plain ASCII; NULL and "" are unknown. */
static void set_fact(struct fields *machine, enum machine_fact fact,
		     const char *text)
{
	fields__add(machine, machine_fact_names[fact],
		    value__of_text(text && *text ? intern_ascii(text) : NULL));
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_bytes(hash, text, strlen(text));
}

static void describe_kernel(struct fields *machine, struct sysroot *root)
{
	const char *boot = sysroot__text(root,
					 "/proc/sys/kernel/random/boot_id");
	struct utsname names;
	const bool named = !uname(&names);

	set_fact(machine, MACHINE_KERNEL, named ? names.release : NULL);
	set_fact(machine, MACHINE_KERNEL_BUILD, named ? names.version : NULL);
	set_fact(machine, MACHINE_BOOT,
		 boot ? intern_format("%016" PRIx64,
				      hash_text(HASH_START, boot)) :
			NULL);
}

static void append_item(char **list, const char *separator, const char *item)
{
	if (item && *item)
		text__append(list, "%s%s", *list ? separator : "", item);
}

static void describe_cores(struct fields *machine, struct system *system,
			   const struct cpuset *used)
{
	struct core_types cores = { 0 };
	char *ids = NULL, *names = NULL;

	/* x86 cores share one id, and asking each would mean moving to each. */
	if (system__id_kind(system) == ID_ARM ?
		    core_types__detect(&cores, system, used) :
		    core_types__sample(&cores, system, used))
		cores.nr = 0;
	for (size_t i = 0; i < cores.nr; i++) {
		const struct core *core = &cores.types[i].core;

		append_item(&ids, " + ", cpu_id__format(&core->id).text);
		append_item(&names, " + ", core__names(core).name);
	}
	set_fact(machine, MACHINE_CPUID, intern_take(ids));
	set_fact(machine, MACHINE_CPU_NAME, intern_take(names));
	core_types__exit(&cores);
}

/* "always [madvise] never" */
static const char *chosen_setting(const char *choices)
{
	const char *start = choices ? strchr(choices, '[') : NULL;

	return start ? intern_take(
			       xstrndup(start + 1, strcspn(start + 1, "]"))) :
		       NULL;
}

static const char *describe_cpuidle(struct sysroot *root)
{
	char *text = NULL;

	append_item(&text, "",
		    sysroot__text(root, SYS_CPU "/cpuidle/current_driver"));
	if (text && strcmp(text, "none") != 0)
		append_item(&text, "/",
			    sysroot__text(root, SYS_CPU
					  "/cpuidle/current_governor_ro"));
	return intern_take(text);
}

/* Counts, and a hash that changes when the method of any mitigation does. */
static const char *describe_mitigations(struct sysroot *root)
{
	int nr_mitigated = 0, nr_vulnerable = 0;
	uint64_t hash = HASH_START;
	struct name_list list;
	bool complete = true;

	if (!sysroot__list(root, SYS_VULNERABILITIES, &list))
		return NULL;
	for (size_t i = 0; i < list.nr && complete; i++) {
		const char *state = sysroot__text(root,
						  SYS_VULNERABILITIES "/%s",
						  list.names[i]);

		complete = state;
		if (!state || !strcmp(state, "Not affected"))
			continue;
		hash = hash_text(hash_text(hash, list.names[i]), state);
		if (strstr(state, "Mitigation"))
			nr_mitigated++;
		else if (strcasestr(state, "vulnerable"))
			nr_vulnerable++;
	}
	name_list__exit(&list);
	if (!complete)
		return NULL;
	return intern_format("%d mitigated, %d vulnerable (%08" PRIx64 ")",
			     nr_mitigated, nr_vulnerable, hash >> 32);
}

static const char *describe_policy(void)
{
	/* By the kernel's numbers, not all of which libc knows. */
	static const char *const names[] = { "other",	 "fifo", "rr",
					     "batch",	 NULL,	 "idle",
					     "deadline", "ext" };
	const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;

	return policy >= 0 && policy < (int)ARRAY_SIZE(names) ? names[policy] :
								NULL;
}

/* The scheduler that is loaded, else the state, such as "disabled". */
static const char *describe_sched_ext(struct sysroot *root)
{
	const char *name = sysroot__text(root,
					 "/sys/kernel/sched_ext/root/ops");

	return intern(
		name ?: sysroot__text(root, "/sys/kernel/sched_ext/state"));
}

void machine__describe_settings(struct fields *machine, struct sysroot *root,
				int cpu)
{
	set_fact(machine, MACHINE_CLOCKSOURCE,
		 sysroot__text(root, SYS_CLOCKSOURCE "/current_clocksource"));
	set_fact(machine, MACHINE_GOVERNOR,
		 sysroot__text(root, SYS_CPU "/cpu%d/cpufreq/scaling_governor",
			       cpu));
	set_fact(machine, MACHINE_CPUIDLE, describe_cpuidle(root));
	set_fact(machine, MACHINE_SMT,
		 sysroot__text(root, SYS_CPU "/smt/control"));
	set_fact(machine, MACHINE_THP,
		 chosen_setting(sysroot__text(
			 root, "/sys/kernel/mm/transparent_hugepage/enabled")));
	set_fact(machine, MACHINE_MITIGATIONS, describe_mitigations(root));
	set_fact(machine, MACHINE_POLICY, describe_policy());
	set_fact(machine, MACHINE_SCHED_EXT, describe_sched_ext(root));
}

struct value machine__quota(double cpus)
{
	return value__of_decimal(cpus > 0 ? round_figure(cpus) : NAN);
}

bool clocksource__is_slow(const char *name)
{
	static const char *const slow[] = { "hpet", "acpi_pm", "pit", "jiffies",
					    "refined-jiffies" };

	for (size_t i = 0; name && i < ARRAY_SIZE(slow); i++)
		if (!strcmp(name, slow[i]))
			return true;
	return false;
}

int machine__describe(struct fields *machine, const struct cpuset *used)
{
	struct system *system = system__new_live();
	bool failed;

	describe_kernel(machine, &system->root);
	set_fact(machine, MACHINE_ARCH, system->arch.text);
	describe_cores(machine, system, used);
	set_fact(machine, MACHINE_ONLINE, cpuset__list(&system->online));
	set_fact(machine, MACHINE_CPUS, cpuset__list(used));
	set_fact(machine, MACHINE_HYPERVISOR,
		 platform__hypervisor(system).text);
	machine__describe_settings(machine, &system->root, cpuset__first(used));
	fields__add(machine, machine_fact_names[MACHINE_CPU_QUOTA],
		    machine__quota(cgroup__cpu_quota().cpus));
	failed = system__failed(system);
	system__delete(system);
	return failed ? -1 : 0;
}
