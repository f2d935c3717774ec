/* Questions to a parsed cpuinfo. All of them work on an empty one. */
#include "arch/cpuinfo.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void cpuinfo__exit(struct cpuinfo *info)
{
	for (size_t i = 0; i < info->nr_strings; i++)
		free(info->strings[i]);
	free(info->strings);
	free(info->blocks);
	free(info->block_of_cpu);
	*info = (struct cpuinfo){ 0 };
}

const struct cpuinfo_block *cpuinfo__block(const struct cpuinfo *info, int cpu)
{
	static const struct cpuinfo_block empty = { .cpu = CPUINFO_NO_CPU };

	if (!info->nr_blocks)
		return &empty;
	return &info->blocks[cpuset__has(&info->cpus, cpu) ?
				     info->block_of_cpu[cpu] :
				     0];
}

const char *cpuinfo__any(const struct cpuinfo *info, enum cpuinfo_key key)
{
	for (size_t i = 0; i < info->nr_blocks; i++)
		if (info->blocks[i].values[key])
			return info->blocks[i].values[key];
	return NULL;
}

void cpuinfo__assign(struct cpuinfo *info, size_t index, int cpu)
{
	info->blocks[index].cpu = cpu;
	if (cpu == CPUINFO_NO_CPU)
		return;
	cpuset__add(&info->cpus, cpu);
	info->block_of_cpu[cpu] = (uint16_t)index;
}

void cpuinfo__renumber(struct cpuinfo *info, const struct cpuset *cpus)
{
	const int nr_listed = cpuset__count(&info->cpus);
	const int nr_cpus = cpuset__count(cpus);
	struct cpuset strangers = info->cpus;
	int cpu = CPUINFO_NO_CPU;

	/* One block with no number is for all CPUs, unless they may differ. */
	if (!nr_listed && info->nr_blocks == 2 &&
	    (nr_cpus == 1 || (nr_cpus && info->id_kind == ID_NONE)))
		info->blocks[0] = info->blocks[--info->nr_blocks];

	cpuset__and_not(&strangers, cpus);
	if (cpuset__empty(&strangers) || nr_listed > nr_cpus ||
	    cpuset__next(&info->cpus, nr_listed - 1) >= 0)
		return;
	info->cpus = (struct cpuset){ 0 };
	for (size_t i = 1; i < info->nr_blocks; i++) {
		if (info->blocks[i].cpu == CPUINFO_NO_CPU)
			continue;
		/* With fewer blocks than CPUs, which is which is unknown. */
		if (nr_listed == nr_cpus)
			cpu = cpuset__next(cpus, cpu);
		cpuinfo__assign(info, i, cpu);
	}
}

static void warn_of_numbers(const struct cpuinfo *info, const char *name)
{
	const int first = cpuset__first(&info->cpus);
	const int nr_listed = cpuset__count(&info->cpus);

	if (!nr_listed && !info->is_uniprocessor)
		warning("'%s' has no 'processor' line, so the online CPUs are unknown",
			name);
	else if (first > 0 &&
		 (nr_listed != info->stated_cpus || info->id_kind != ID_NONE))
		warning("'%s' starts at CPU %d; those before it are missing or offline",
			name, first);
	else if (nr_listed && nr_listed < info->stated_cpus &&
		 !info->is_cut_short)
		warning("'%s' lists %d of at least %d CPUs: it is cut short, or from a container",
			name, nr_listed, info->stated_cpus);
}

void cpuinfo__warn(const struct cpuinfo *info, const char *name,
		   bool knows_online)
{
	if (info->lacks_first_line)
		warning("'%s' lacks its first 'processor' line; what precedes CPU 1 is read as CPU 0",
			name);
	if (!knows_online && info->has_fields)
		warn_of_numbers(info, name);
	if (info->is_spliced)
		warning("'%s' skips or repeats lines, so CPUs may be missing",
			name);
	if (info->is_cut_short)
		warning("'%s' is cut short, so CPUs may be missing", name);
	else if (info->may_end_mid_line)
		warning("'%s' ends without a newline, so its last value may be cut short",
			name);
}

int cpuinfo_block__number(const struct cpuinfo_block *block,
			  enum cpuinfo_key key, int max)
{
	const char *text = block->values[key];
	unsigned long number;
	char *end;

	if (!text || !isdigit((unsigned char)*text))
		return -1;
	number = strtoul(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return !*end && number <= (unsigned long)max ? (int)number : -1;
}

bool cpuinfo_block__covers(const struct cpuinfo_block *block,
			   const struct cpuinfo_block *other)
{
	for (int key = 0; key < NR_CPUINFO_KEYS; key++)
		if (other->values[key] && !block->values[key])
			return false;
	return true;
}
