/* Records get posted in public: nothing here may name a host or a user. */
#include "record/machine.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "arch/cores.h"
#include "arch/platform.h"
#include "util/cgroup.h"

#define SYS_VULNERABILITIES SYS_CPU "/vulnerabilities"
#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

json_t *json__ascii(const char *text)
{
	json_t *string;
	char *ascii;

	if (!text || !*text)
		return NULL;
	ascii = text__ascii(text);
	string = json_string(ascii);
	free(ascii);
	return string;
}

static json_t *take_text(char *text)
{
	json_t *string = json__ascii(text);

	free(text);
	return string;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * FNV_PRIME;
	return hash;
}

static void describe_kernel(json_t *machine, struct sysroot *root)
{
	const char *boot = sysroot__text(root,
					 "/proc/sys/kernel/random/boot_id");
	struct utsname names;
	const bool named = !uname(&names);

	json__set(machine, "kernel", named ? json__ascii(names.release) : NULL);
	json__set(machine, "kernel_build",
		  named ? json__ascii(names.version) : NULL);
	json__set(machine, "boot",
		  boot ? json_sprintf("%016" PRIx64,
				      hash_text(FNV_OFFSET, boot)) :
			 NULL);
}

static void append_item(char **list, const char *separator, const char *item)
{
	if (item && *item)
		text__append(list, "%s%s", *list ? separator : "", item);
}

static void describe_cores(json_t *machine, struct system *system,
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
	json__set(machine, "cpuid", take_text(ids));
	json__set(machine, "cpu_name", take_text(names));
	core_types__exit(&cores);
}

/* "always [madvise] never" */
static json_t *chosen_setting(const char *choices)
{
	const char *start = choices ? strchr(choices, '[') : NULL;

	return start ? take_text(xstrndup(start + 1, strcspn(start + 1, "]"))) :
		       NULL;
}

static json_t *describe_cpuidle(struct sysroot *root)
{
	char *text = NULL;

	append_item(&text, "",
		    sysroot__text(root, SYS_CPU "/cpuidle/current_driver"));
	if (text && strcmp(text, "none") != 0)
		append_item(&text, "/",
			    sysroot__text(root, SYS_CPU
					  "/cpuidle/current_governor_ro"));
	return take_text(text);
}

/* Counts, and a hash that changes when the method of any mitigation does. */
static json_t *describe_mitigations(struct sysroot *root)
{
	int nr_mitigated = 0, nr_vulnerable = 0;
	uint64_t hash = FNV_OFFSET;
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
	return json_sprintf("%d mitigated, %d vulnerable (%08" PRIx64 ")",
			    nr_mitigated, nr_vulnerable, hash >> 32);
}

static json_t *describe_policy(void)
{
	/* By the kernel's numbers, not all of which libc knows. */
	static const char *const names[] = { "other",	 "fifo", "rr",
					     "batch",	 NULL,	 "idle",
					     "deadline", "ext" };
	const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;

	return policy >= 0 && policy < (int)ARRAY_SIZE(names) ?
		       json__ascii(names[policy]) :
		       NULL;
}

/* The scheduler that is loaded, else the state, such as "disabled". */
static json_t *describe_sched_ext(struct sysroot *root)
{
	const char *name = sysroot__text(root,
					 "/sys/kernel/sched_ext/root/ops");

	return json__ascii(
		name ? name :
		       sysroot__text(root, "/sys/kernel/sched_ext/state"));
}

static void describe_settings(json_t *machine, struct sysroot *root, int cpu)
{
	const double quota = cgroup__cpu_quota().cpus;

	json__set(
		machine, "clocksource",
		json__ascii(sysroot__text(
			root,
			"/sys/devices/system/clocksource/clocksource0/current_clocksource")));
	json__set(machine, "governor",
		  json__ascii(sysroot__text(
			  root, SYS_CPU "/cpu%d/cpufreq/scaling_governor",
			  cpu)));
	json__set(machine, "cpuidle", describe_cpuidle(root));
	json__set(machine, "smt",
		  json__ascii(sysroot__text(root, SYS_CPU "/smt/control")));
	json__set(machine, "thp",
		  chosen_setting(sysroot__text(
			  root,
			  "/sys/kernel/mm/transparent_hugepage/enabled")));
	json__set(machine, "mitigations", describe_mitigations(root));
	json__set(machine, "policy", describe_policy());
	json__set(machine, "sched_ext", describe_sched_ext(root));
	json__set(machine, "cpu_quota", quota > 0 ? json__figure(quota) : NULL);
}

json_t *machine__describe(const struct cpuset *used)
{
	struct system *system = system__new_live();
	json_t *machine = json_object();

	describe_kernel(machine, &system->root);
	json__set(machine, "arch", json__ascii(system->arch.text));
	describe_cores(machine, system, used);
	json__set(machine, "online", json__cpus(&system->online));
	json__set(machine, "cpus", json__cpus(used));
	json__set(machine, "hypervisor",
		  json__ascii(platform__hypervisor(system).text));
	describe_settings(machine, &system->root, cpuset__first(used));
	if (system__failed(system)) {
		json_decref(machine);
		machine = NULL;
	}
	system__delete(system);
	return machine;
}
