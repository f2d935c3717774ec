#include "arch/cores.h"

#include <stdlib.h>
#include <string.h>

#include "arch/arm64/midr.h"
#include "arch/x86/names.h"

#define ARROW_LAKE_H 0xc5
#define NATIVE_MODEL_CRESTMONT 2

const char *id_source__name(enum id_source source)
{
	static const char *const names[NR_ID_SOURCES + 1] = {
		[SOURCE_ARGUMENT] = "argument",
		[SOURCE_ENVIRONMENT] = "PERF_CPUID",
		[SOURCE_SYSFS] = "sysfs",
		[SOURCE_MRS] = "mrs",
		[SOURCE_CPUID] = "cpuid",
		[SOURCE_DUMP] = "dump",
		[SOURCE_CPUINFO] = "cpuinfo",
	};

	return names[source];
}

struct part_names core__names(const struct core *core)
{
	const char *const *values = core->described.values;
	struct part_names names = { .vendor = values[CPUINFO_VENDOR] };

	if (core->id.kind == ID_ARM)
		return midr__names(core->id.midr);
	if (core->id.kind == ID_X86)
		names = x86__names(&core->id.x86,
				   core->kind.uniform ? ROLE_PERFORMANCE :
							core->kind.role,
				   core->kind.native_model);
	if (*core->brand.text)
		names.name = core->brand.text;
	for (int key = CPUINFO_MODEL_NAME; key <= CPUINFO_CPU && !names.name;
	     key++)
		names.name = values[key];
	return names;
}

/* Returns NR_ID_SOURCES if the CPU's registers are out of reach. */
static enum id_source read_registers(struct system *system, int cpu,
				     struct core *core)
{
	struct x86_cpu x86;

	*core = (struct core){ .id.kind = system__id_kind(system) };
	if (core->id.kind == ID_ARM) {
		if (system__midr_file(system, cpu, &core->id.midr))
			return SOURCE_SYSFS;
		if (system__midr(system, cpu, &core->id.midr))
			return SOURCE_MRS;
	} else if (system__x86_cpu(system, cpu, &x86)) {
		core->id.x86 = x86.id;
		core->kind = x86_cpu__core_kind(&x86);
		core->brand = x86_cpu__brand(&x86);
		return system->kind == SYSTEM_DUMP ? SOURCE_DUMP : SOURCE_CPUID;
	}
	return NR_ID_SOURCES;
}

static bool arm_id_from_cpuinfo(const struct cpuinfo *info, int cpu,
				uint64_t *midr)
{
	const struct midr_fields fields = {
		.implementer = cpuinfo__number(info, cpu,
					       CPUINFO_ARM_IMPLEMENTER, 0xff),
		.variant = cpuinfo__number(info, cpu, CPUINFO_ARM_VARIANT, 0xf),
		.architecture = MIDR_ARCHITECTURE_CURRENT,
		.part = cpuinfo__number(info, cpu, CPUINFO_ARM_PART, 0xfff),
		.revision = cpuinfo__number(info, cpu, CPUINFO_ARM_REVISION,
					    0xf),
	};

	*midr = midr__encode(&fields);
	return fields.implementer >= 0 && fields.variant >= 0 &&
	       fields.part >= 0 && fields.revision >= 0;
}

static bool x86_id_from_cpuinfo(const struct cpuinfo *info, int cpu,
				struct x86_id *id)
{
	const char *vendor = cpuinfo__text(info, cpu, CPUINFO_VENDOR);

	id->family = cpuinfo__number(info, cpu, CPUINFO_FAMILY, X86_FAMILY_MAX);
	id->model = cpuinfo__number(info, cpu, CPUINFO_MODEL, X86_MODEL_MAX);
	id->stepping = cpuinfo__number(info, cpu, CPUINFO_STEPPING,
				       X86_STEPPING_MAX);
	return vendor && x86_id__set_vendor(id, vendor) && id->family >= 0 &&
	       id->model >= 0;
}

static bool describes_core(enum cpuinfo_key key, const char *arch)
{
	/* powerpc ends the file with the name of the whole computer. */
	if (key == CPUINFO_MACHINE)
		return !strcmp(arch, "s390");
	return key == CPUINFO_VENDOR || key >= CPUINFO_FIRST_DETAIL ||
	       (key >= CPUINFO_MODEL_NAME && key <= CPUINFO_CPU);
}

static enum id_source read_cpuinfo(struct system *system, int cpu,
				   struct core *core)
{
	const struct cpuinfo *info = system__cpuinfo(system);
	const char **values = core->described.values;
	enum id_source source = NR_ID_SOURCES;

	*core = (struct core){ .id.kind = system__id_kind(system) };
	if (core->id.kind == ID_ARM &&
	    arm_id_from_cpuinfo(info, cpu, &core->id.midr))
		return SOURCE_CPUINFO;
	if (core->id.kind == ID_X86 &&
	    x86_id_from_cpuinfo(info, cpu, &core->id.x86)) {
		values[CPUINFO_MODEL_NAME] = cpuinfo__text(info, cpu,
							   CPUINFO_MODEL_NAME);
		return SOURCE_CPUINFO;
	}

	core->id.kind = ID_NONE;
	for (int key = 0; key < NR_CPUINFO_KEYS; key++) {
		if (describes_core(key, system->arch.text))
			values[key] = cpuinfo__text(info, cpu, key);
		if (values[key])
			source = SOURCE_CPUINFO;
	}
	return source;
}

static bool same_part(const struct core *a, const struct core *b)
{
	if (!cpu_id__equal(&a->id, &b->id))
		return false;
	for (int key = 0; a->id.kind == ID_NONE && key < NR_CPUINFO_KEYS;
	     key++) {
		const char *in_a = a->described.values[key];
		const char *in_b = b->described.values[key];

		if (in_a != in_b && (!in_a || !in_b || strcmp(in_a, in_b) != 0))
			return false;
	}
	return true;
}

static struct core_type *find_exact(const struct core_types *cores,
				    const struct core *core)
{
	for (size_t i = 0; i < cores->nr; i++) {
		const struct core *known = &cores->types[i].core;

		if (same_part(known, core) &&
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

		if (!same_part(&type->core, core))
			continue;
		if (type->core.kind.role == core->kind.role &&
		    is_low_power(&type->core) == is_low_power(core))
			return type;
		only = type;
		nr_same_part++;
	}
	if (core->kind.role != ROLE_UNKNOWN || nr_same_part != 1)
		return NULL;
	/* The newcomer could be of either kind, so the group has no role. */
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

static int add_from_cpuinfo(struct core_types *cores, struct system *system,
			    const struct cpuset *cpus)
{
	const struct cpuset big = hybrid_pmu_cpus(system, "cpu_core");
	const struct cpuset small = hybrid_pmu_cpus(system, "cpu_atom");
	const struct cpuset tiny = hybrid_pmu_cpus(system, "cpu_lowpower");

	cpuset__for_each(cpu, cpus) {
		struct core core;
		const enum id_source source = read_cpuinfo(system, cpu, &core);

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
		const enum id_source source = read_registers(system, cpu,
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

int core_types__sample(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus)
{
	const int cpu = system__nearest_cpu(system, cpus);
	struct cpuset one = { 0 };

	if (cpu >= 0)
		cpuset__add(&one, cpu);
	return core_types__detect(cores, system, &one);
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
