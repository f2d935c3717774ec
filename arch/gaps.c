/* Says why a CPU has no id, or is left out of the answer. */
#include "arch/core-types.h"

#include <stdlib.h>

#include "arch/cpuinfo.h"

/*
 * Names the lines that the first of @cpus lacks, or without CPUs the first
 * block.
 */
static void report_missing_lines(const struct system *system,
				 const struct cpuset *cpus)
{
	const struct cpuinfo *info = &system->cpuinfo;
	const bool is_numbered = !cpuset__empty(cpus) || info->nr_blocks < 2;
	char *lines = cpuinfo__missing_lines(
		info, is_numbered ? cpuinfo__block(info, cpuset__first(cpus)) :
				    &info->blocks[1]);
	const char *who = cpuset__empty(cpus) ? "its CPU" : cpuset__name(cpus);

	if (lines)
		complain(
			0,
			"'%s' has no id for %s, as it is cut short or filtered; missing lines: %s%s",
			system->cpuinfo_name, who,
			cpuset__empty(&info->cpus) && !info->is_uniprocessor ?
				"'processor', " :
				"",
			lines);
	else
		complain(0, "'%s' says too little of %s", system->cpuinfo_name,
			 who);
	free(lines);
}

static void report_unlisted(const struct system *system,
			    const struct cpuset *cpus)
{
	const char *who = cpuset__name(cpus);

	if (system->cpuinfo.has_fields)
		complain(
			0,
			"'%s' lists fewer CPUs than are online, as in a container; nothing identifies %s",
			system->cpuinfo_name, who);
	else
		complain(0,
			 "nothing identifies %s: '%s' is missing or has no id",
			 who, system->cpuinfo_name);
}

int gaps__check(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus)
{
	const struct cpuinfo *info = &system->cpuinfo;
	struct cpuset listed = *cpus;

	for (size_t i = 0; i < cores->nr; i++)
		if (cores->types[i].source != NR_ID_SOURCES)
			return 0;
	if (system->cpuinfo_empty)
		return -1;
	/* Being of an unknown architecture is no fault. */
	if (cores->nr && system->id_kind == ID_NONE &&
	    (system->kind == SYSTEM_LIVE || info->has_text))
		return 0;
	if (system->kind == SYSTEM_LIVE)
		return fail(
			"no id for these CPUs: their registers cannot be read, and /proc/cpuinfo has none");
	if (!info->has_fields)
		return fail(
			"no id for these CPUs in '%s': its proc/cpuinfo is missing or incomplete",
			system->root.capture);

	cpuset__and(&listed, &info->cpus);
	if (cpuset__empty(&listed) && !cpuset__empty(&info->cpus))
		report_unlisted(system, cpus);
	else
		report_missing_lines(system, &listed);
	return -1;
}

void gaps__warn(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus)
{
	/* Other architectures have no ids to miss. */
	const bool expects_id = system->id_kind != ID_NONE ||
				(!*system->arch.text &&
				 !system->sysfs_lists_online);
	struct cpuset listed = *cpus, unlisted;
	bool any_id = false;

	for (size_t i = 0; i < cores->nr; i++) {
		const struct core_type *type = &cores->types[i];

		if (expects_id && type->core.id.kind == ID_NONE)
			continue;
		cpuset__and_not(&listed, &type->cpus);
		any_id = true;
	}
	unlisted = listed;
	cpuset__and_not(&unlisted, &system->cpuinfo.cpus);
	cpuset__and_not(&listed, &unlisted);
	if (!cpuset__empty(&listed) || !any_id)
		report_missing_lines(system, &listed);
	if (!cpuset__empty(&unlisted) && any_id)
		report_unlisted(system, &unlisted);
}
