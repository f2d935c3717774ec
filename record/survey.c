/* Gathers a survey from /proc and /sys. Nothing in it names a host or user. */
#include "record/survey.h"

#include <stdlib.h>
#include <string.h>

#include "util/cgroup.h"
#include "util/number.h"

#define SYS_NODE "/sys/devices/system/node"
#define NO_TURBO SYS_CPU "/intel_pstate/no_turbo"
#define BOOST SYS_CPU "/cpufreq/boost"

const char *const setting_names[NR_SETTINGS] = {
	[SETTING_ISOLATED] = "isolated",
	[SETTING_NOHZ_FULL] = "nohz_full",
	[SETTING_PIDS_LIMIT] = "pids_limit",
	[SETTING_CLOCKSOURCES] = "clocksources",
	[SETTING_FREQUENCY_DRIVER] = "frequency_driver",
	[SETTING_BOOST] = "boost",
	[SETTING_SMT_ACTIVE] = "smt_active",
	[SETTING_NUMA_BALANCING] = "numa_balancing",
	[SETTING_ASLR] = "aslr",
	[SETTING_PERF_EVENT_PARANOID] = "perf_event_paranoid",
};

struct value survey__setting(const struct survey *survey, enum setting setting)
{
	return fields__get(&survey->settings, setting_names[setting]);
}

/* Interned; NULL for NULL or "". */
static const char *ascii(const char *text)
{
	return text && *text ? intern_ascii(text) : NULL;
}

static const char *cpu_list(const struct cpuset *cpus)
{
	return cpuset__empty(cpus) ? NULL : cpuset__list(cpus);
}

/* NULL also for the "(null)" that some kernels print for an empty list. */
static const char *read_cpu_list(struct sysroot *root, const char *path)
{
	const char *text = sysroot__text(root, "%s", path);
	struct cpuset cpus;

	return text && strcmp(text, "(null)") != 0 &&
			       sysroot__parse_list(root, text, &cpus) ?
		       cpu_list(&cpus) :
		       NULL;
}

static int describe_hardware(struct survey *survey, struct system *system)
{
	struct cpuid_record *cpu = &survey->whole_cpu;
	struct caches *caches = &survey->whole_caches;

	if (core_types__detect(&cpu->cores, system, &system->online) ||
	    core_types__add_unnumbered(&cpu->cores, system) ||
	    cpuid_record__describe(cpu, system) ||
	    caches__read(caches, system, &system->online))
		return -1;
	system__unpin(system);
	survey->arch = ascii(cpu->arch);
	survey->online = cpu_list(&cpu->online);
	survey->hypervisor = ascii(cpu->hypervisor.text);
	array_for_each(type, cpu->cores.types, cpu->cores.nr) {
		const struct part_names names = core__names(&type->core);

		array_push(survey->cores, survey->nr_cores,
			   (struct survey_core){
				   ascii(names.name) ?: ascii(names.codename),
				   ascii(cpu_id__format(&type->core.id).text),
				   cpu_list(&type->cpus), NULL });
	}
	array_for_each(kind, caches->kinds, caches->nr_kinds)
		array_push(survey->caches, survey->nr_caches,
			   (struct survey_cache){
				   intern(cache__name(&kind->cache).text),
				   kind->cache.size,
				   kind->sharing_unknown ? 0 :
							   kind->instances });
	return 0;
}

/* From a line such as "MemTotal:  16384 kB". @meminfo may be NULL. */
static int64_t size_after(const char *meminfo, const char *key)
{
	const double size = number_after_key(meminfo, key) * KIB;

	return size > 0 && size < 0x1p63 ? (int64_t)size : 0;
}

static void describe_memory(struct survey_memory *memory, struct sysroot *root)
{
	const char *meminfo = sysroot__text(root, "/proc/meminfo");
	struct name_list list;

	memory->total = size_after(meminfo, "MemTotal:");
	memory->available = size_after(meminfo, "MemAvailable:");
	memory->swap = size_after(meminfo, "SwapTotal:");
	sysroot__list(root, SYS_NODE, &list);
	array_for_each(name, list.names, list.nr) {
		struct survey_node node;

		if (!text__starts_with(*name, "node") ||
		    !parse_integer(*name + strlen("node"), &node.number))
			continue;
		node.cpus = read_cpu_list(
			root, intern_format(SYS_NODE "/%s/cpulist", *name));
		node.size = size_after(
			sysroot__text(root, SYS_NODE "/%s/meminfo", *name),
			"MemTotal:");
		array_push(memory->nodes, memory->nr_nodes, node);
	}
	name_list__exit(&list);
}

static void set(struct survey *survey, enum setting setting, struct value value)
{
	fields__set(&survey->settings, setting_names[setting], value);
}

static void set_fact(struct survey *survey, enum machine_fact fact,
		     const char *text)
{
	fields__set(&survey->settings, machine_fact_names[fact],
		    value__of_text(ascii(text)));
}

static struct value read_integer(struct sysroot *root, const char *path)
{
	const char *text = sysroot__text(root, "%s", path);
	int64_t number;

	return text && parse_integer(text, &number) ?
		       value__of_integer(number) :
		       (struct value){ 0 };
}

/* True if the file holds @on. */
static struct value read_flag(struct sysroot *root, const char *path, int on)
{
	const struct value number = read_integer(root, path);

	return number.type ? value__of_flag(number.integer == on) : number;
}

/* The different values of a file of each CPU's cpufreq folder. */
static const char *frequency_values(struct sysroot *root,
				    const struct cpuset *cpus, const char *file)
{
	struct fields seen = { 0 };
	char *list = NULL;

	cpuset__for_each(cpu, cpus) {
		const char *text = ascii(sysroot__text(
			root, SYS_CPU "/cpu%d/cpufreq/%s", cpu, file));

		if (!text || fields__find(&seen, text))
			continue;
		fields__add(&seen, text, value__of_flag(true));
		text__append(&list, "%s%s", list ? " / " : "", text);
	}
	fields__exit(&seen);
	return intern_take(list);
}

/* intel_pstate has a switch of its own; some drivers have one for each CPU. */
static struct value read_boost(struct survey *survey, struct sysroot *root,
			       const struct cpuset *used)
{
	struct value boost = read_flag(root, NO_TURBO, 0);
	const char *each;

	survey->boost_off = boost.type ? "1" : "0";
	survey->boost_file = boost.type ? NO_TURBO : BOOST;
	if (!boost.type)
		boost = read_flag(root, BOOST, 1);
	if (boost.type)
		return boost;
	survey->boost_file = SYS_CPU "/cpu*/cpufreq/boost";
	each = frequency_values(root, used, "boost");
	return each ? value__of_flag(strchr(each, '1')) : boost;
}

static void describe_settings(struct survey *survey, struct sysroot *root,
			      const struct cpuset *used)
{
	set_fact(survey, MACHINE_KERNEL,
		 sysroot__text(root, "/proc/sys/kernel/osrelease"));
	set_fact(survey, MACHINE_KERNEL_BUILD,
		 sysroot__text(root, "/proc/sys/kernel/version"));
	set_fact(survey, MACHINE_CPUS, cpu_list(used));
	machine__describe_settings(&survey->settings, root,
				   cpuset__first(used));
	set_fact(survey, MACHINE_GOVERNOR,
		 frequency_values(root, used, "scaling_governor"));

	set(survey, SETTING_FREQUENCY_DRIVER,
	    value__of_text(frequency_values(root, used, "scaling_driver")));
	set(survey, SETTING_BOOST, read_boost(survey, root, used));
	set(survey, SETTING_SMT_ACTIVE,
	    read_flag(root, SYS_CPU "/smt/active", 1));
	set(survey, SETTING_ISOLATED,
	    value__of_text(read_cpu_list(root, SYS_CPU "/isolated")));
	set(survey, SETTING_NOHZ_FULL,
	    value__of_text(read_cpu_list(root, SYS_CPU "/nohz_full")));
	set(survey, SETTING_CLOCKSOURCES,
	    value__of_text(ascii(sysroot__text(root, SYS_CLOCKSOURCE
					       "/available_clocksource"))));
	set(survey, SETTING_NUMA_BALANCING,
	    read_integer(root, "/proc/sys/kernel/numa_balancing"));
	set(survey, SETTING_ASLR,
	    read_integer(root, "/proc/sys/kernel/randomize_va_space"));
	set(survey, SETTING_PERF_EVENT_PARANOID,
	    read_integer(root, "/proc/sys/kernel/perf_event_paranoid"));
}

/* For "no limit", cgroup v1 gives a number just below 2^63. */
static int64_t whole_limit(double limit)
{
	return limit < 0x1p62 ? (int64_t)limit : 0;
}

static void describe_limits(struct survey *survey, struct sysroot *root)
{
	const struct cgroup_limits limits = cgroup__limits(root);
	const int64_t pids = whole_limit(limits.pids);

	survey->memory.limit = whole_limit(limits.memory);
	fields__set(&survey->settings, machine_fact_names[MACHINE_CPU_QUOTA],
		    machine__quota(limits.cpus));
	set(survey, SETTING_PIDS_LIMIT,
	    pids ? value__of_integer(pids) : (struct value){ 0 });
}

static void describe_vulnerabilities(struct fields *states,
				     struct sysroot *root)
{
	struct name_list list;

	sysroot__list(root, SYS_VULNERABILITIES, &list);
	array_for_each(name, list.names, list.nr)
		fields__add(states, ascii(*name),
			    value__of_text(ascii(sysroot__text(
				    root, SYS_VULNERABILITIES "/%s", *name))));
	name_list__exit(&list);
}

int survey__describe(struct survey *survey, struct system *system,
		     const struct cpuset *used)
{
	if (describe_hardware(survey, system))
		return -1;
	describe_memory(&survey->memory, &system->root);
	describe_settings(survey, &system->root, used);
	describe_limits(survey, &system->root);
	describe_vulnerabilities(&survey->vulnerabilities, &system->root);
	/* The policy is this process's, and says nothing about a capture. */
	if (system->kind != SYSTEM_LIVE)
		set_fact(survey, MACHINE_POLICY, NULL);
	return system__failed(system) ? -1 : 0;
}

void survey__delete(struct survey *survey)
{
	if (!survey)
		return;
	free(survey->cores);
	free(survey->caches);
	free(survey->memory.nodes);
	fields__exit(&survey->settings);
	fields__exit(&survey->vulnerabilities);
	free(survey->noise.cpus);
	free(survey->advice);
	cpuid_record__exit(&survey->whole_cpu);
	caches__exit(&survey->whole_caches);
	free(survey);
}
