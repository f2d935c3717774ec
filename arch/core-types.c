/* Groups CPUs into core types. A source that says less makes no new type. */
#include "arch/core-types.h"

#include <stdlib.h>
#include <string.h>

#define ARROW_LAKE_H 0xc5
#define NATIVE_MODEL_CRESTMONT 2

static struct core_type *find_exact(const struct core_types *cores,
				    const struct core *core)
{
	for (size_t i = 0; i < cores->nr; i++) {
		const struct core *known = &cores->types[i].core;

		if (core__same_part(known, core) &&
		    known->kind.role == core->kind.role &&
		    known->kind.native_model == core->kind.native_model)
			return &cores->types[i];
	}
	return NULL;
}

/* Arrow Lake-H has a third kind of core, with a PMU of its own. */
static bool is_low_power(const struct core *core)
{
	return core->id.x86.model == ARROW_LAKE_H &&
	       core->kind.role == ROLE_EFFICIENCY &&
	       core->kind.native_model == NATIVE_MODEL_CRESTMONT;
}

/* cpuinfo says less than the registers, which must not make a new type. */
static struct core_type *find_compatible(const struct core_types *cores,
					 const struct core *core)
{
	struct core_type *only = NULL;
	size_t nr_same_part = 0;

	for (size_t i = 0; i < cores->nr; i++) {
		struct core_type *type = &cores->types[i];

		if (!core__same_part(&type->core, core))
			continue;
		if (type->core.kind.role == core->kind.role &&
		    is_low_power(&type->core) == is_low_power(core))
			return type;
		only = type;
		nr_same_part++;
	}
	if (core->kind.role != ROLE_UNKNOWN || nr_same_part != 1)
		return NULL;
	/*
	 * The added CPU could be a P or an E core, so the type's role is
	 * unknown.
	 */
	if (only->core.kind.hybrid)
		only->core.kind = (struct x86_core_kind){ 0 };
	return only;
}

static struct core_type *new_type(struct core_types *cores,
				  const struct core *core,
				  enum id_source source)
{
	array_push(cores->types, cores->nr,
		   (struct core_type){ .core = *core, .source = source });
	return &cores->types[cores->nr - 1];
}

static int add_cpu(struct core_types *cores, const struct core *core, int cpu,
		   enum id_source source)
{
	struct core_type *type = source == SOURCE_CPUINFO ?
					 find_compatible(cores, core) :
					 find_exact(cores, core);

	if (!type && cores->nr == MAX_CORE_TYPES)
		return fail("more than the limit of %d core types",
			    MAX_CORE_TYPES);
	if (!type)
		type = new_type(cores, core, source);
	if (cpu == CPUINFO_NO_CPU)
		return 0;
	cpuset__add(&type->cpus, cpu);
	if (source < NR_ID_SOURCES)
		cpuset__add(&type->by_source[source], cpu);
	return 0;
}

static struct cpuset hybrid_pmu_cpus(struct system *system, const char *pmu)
{
	struct sysroot *root = &system->root;
	const char *list = sysroot__text(root, "/sys/devices/%s/cpus", pmu);
	struct cpuset cpus;

	if (!list)
		list = sysroot__text(root,
				     "/sys/bus/event_source/devices/%s/cpus",
				     pmu);
	return sysroot__parse_list(root, list, &cpus) ? cpus :
							(struct cpuset){ 0 };
}

static bool has_whole_block(const struct system *system)
{
	for (size_t i = 0; i < system->cpuinfo.nr_blocks; i++)
		if (system__block_is_whole(system, &system->cpuinfo.blocks[i]))
			return true;
	return false;
}

static int add_from_cpuinfo(struct core_types *cores, struct system *system,
			    const struct cpuset *cpus)
{
	const struct cpuset big = hybrid_pmu_cpus(system, "cpu_core");
	const struct cpuset small = hybrid_pmu_cpus(system, "cpu_atom");
	const struct cpuset tiny = hybrid_pmu_cpus(system, "cpu_lowpower");
	const struct cpuinfo *info = system__cpuinfo(system);
	/* An incomplete block would be taken for another type of core. */
	const bool only_whole = cores->nr || has_whole_block(system);

	cpuset__for_each(cpu, cpus) {
		const struct cpuinfo_block *block = cpuinfo__block(info, cpu);
		struct core core;
		const enum id_source source = core__from_block(system, block,
							       &core);

		if (only_whole ? !system__block_is_whole(system, block) :
				 source == NR_ID_SOURCES && cores->nr)
			continue;
		if (cpuset__has(&big, cpu))
			core.kind.role = ROLE_PERFORMANCE;
		else if (cpuset__has(&small, cpu) || cpuset__has(&tiny, cpu))
			core.kind.role = ROLE_EFFICIENCY;
		core.kind.hybrid = core.kind.role != ROLE_UNKNOWN;
		if (cpuset__has(&tiny, cpu))
			core.kind.native_model = NATIVE_MODEL_CRESTMONT;
		if (add_cpu(cores, &core, cpu, source))
			return -1;
	}
	return 0;
}

/* No Arm register gives a role: the weakest cores are the efficient ones. */
static void rank_by_capacity(struct core_types *cores, struct system *system)
{
	int64_t capacities[MAX_CORE_TYPES], lowest = INT64_MAX, highest = 0;

	for (size_t i = 0; i < cores->nr; i++) {
		capacities[i] =
			sysroot__number(&system->root,
					SYS_CPU "/cpu%d/cpu_capacity",
					cpuset__first(&cores->types[i].cpus));
		lowest = MIN(lowest, capacities[i]);
		highest = MAX(highest, capacities[i]);
	}
	for (size_t i = 0; lowest > 0 && lowest < highest && i < cores->nr; i++)
		cores->types[i].core.kind.role = capacities[i] == lowest ?
							 ROLE_EFFICIENCY :
							 ROLE_PERFORMANCE;
}

static int compare_first_cpus(const void *a, const void *b)
{
	return cpuset__first(&((const struct core_type *)a)->cpus) -
	       cpuset__first(&((const struct core_type *)b)->cpus);
}

int core_types__detect(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus)
{
	struct cpuset unread = { 0 };
	int error = 0;

	cpuset__for_each(cpu, cpus) {
		struct core core;
		const enum id_source source = core__from_registers(system, cpu,
								   &core);

		if (source == NR_ID_SOURCES)
			cpuset__add(&unread, cpu);
		else if ((error = add_cpu(cores, &core, cpu, source)))
			break;
	}
	system__unpin(system);
	if (!error && !cpuset__empty(&unread))
		error = add_from_cpuinfo(cores, system, &unread);
	if (cores->nr > 1 && system__id_kind(system) == ID_ARM)
		rank_by_capacity(cores, system);
	core_types__narrow(cores, cpus);
	return error || system__failed(system) ? -1 : 0;
}

static bool has_part(const struct core_types *cores, const struct core *core)
{
	for (size_t i = 0; i < cores->nr; i++)
		if (core__same_part(&cores->types[i].core, core))
			return true;
	return false;
}

int core_types__add_unnumbered(struct core_types *cores, struct system *system)
{
	const struct cpuinfo *info = &system->cpuinfo;
	const bool only_whole = has_whole_block(system);
	size_t nr_added = 0;

	for (size_t i = 1;
	     system->kind == SYSTEM_CAPTURE && i < info->nr_blocks; i++) {
		const struct cpuinfo_block *block = &info->blocks[i];
		struct core_type added;
		struct core core;

		if (block->cpu != CPUINFO_NO_CPU ||
		    core__from_block(system, block, &core) == NR_ID_SOURCES ||
		    has_part(cores, &core))
			continue;
		if (only_whole ? !system__block_is_whole(system, block) :
				 core.partial_id.kind == ID_NONE &&
					 (cores->nr || !info->arch ||
					  info->id_kind != ID_NONE))
			continue;
		if (add_cpu(cores, &core, CPUINFO_NO_CPU, SOURCE_CPUINFO))
			return -1;
		added = cores->types[cores->nr - 1];
		memmove(&cores->types[nr_added + 1], &cores->types[nr_added],
			(cores->nr - 1 - nr_added) * sizeof(added));
		cores->types[nr_added++] = added;
	}
	return 0;
}

int core_types__sample(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus)
{
	const int cpu = system__nearest_cpu(system, cpus);
	struct cpuset one = { 0 };

	if (cpu >= 0)
		cpuset__add(&one, cpu);
	if (core_types__detect(cores, system, &one))
		return -1;
	return cores->nr ? 0 : core_types__add_unnumbered(cores, system);
}

void core_types__assume(struct core_types *cores, const struct cpu_id *id,
			enum id_source source, const struct cpuset *cpus)
{
	struct core_type *type = new_type(cores, &(struct core){ .id = *id },
					  source);

	type->cpus = type->by_source[source] = *cpus;
}

void core_types__narrow(struct core_types *cores, const struct cpuset *cpus)
{
	size_t kept = 0;

	for (size_t i = 0; i < cores->nr; i++) {
		struct core_type *type = &cores->types[i];

		cpuset__and(&type->cpus, cpus);
		for (int source = NR_ID_SOURCES; source--;) {
			cpuset__and(&type->by_source[source], cpus);
			if (!cpuset__empty(&type->by_source[source]))
				type->source = source;
		}
		if (!cpuset__empty(&type->cpus))
			memmove(&cores->types[kept++], type, sizeof(*type));
	}
	cores->nr = kept;
	if (kept > 1)
		qsort(cores->types, kept, sizeof(*cores->types),
		      compare_first_cpus);
}

void core_types__exit(struct core_types *cores)
{
	free(cores->types);
}
