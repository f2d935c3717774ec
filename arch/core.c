/* Describes one CPU from one source: its registers, or its block of cpuinfo. */
#include "arch/core.h"

#include <string.h>

#include "arch/cpuinfo.h"
#include "arch/id.h"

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

const char *core_role__name(enum core_role role)
{
	static const char *const names[] = {
		[ROLE_PERFORMANCE] = "performance",
		[ROLE_EFFICIENCY] = "efficiency",
		[ROLE_LOW_POWER] = "low-power",
	};

	return names[role];
}

struct part_names core__names(const struct core *core)
{
	const char *const *values = core->described.values;
	struct part_names names = { .vendor = values[CPUINFO_VENDOR] };
	const struct cpu_id *id = core__best_id(core);

	if (id->kind == ID_ARM)
		return midr__names(id->midr);
	if (id->kind == ID_X86)
		names = x86__names(&id->x86,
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

enum id_source core__from_registers(struct system *system, int cpu,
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

static bool describes_core(enum cpuinfo_key key, const char *arch)
{
	/* powerpc ends the file with the name of the whole computer. */
	if (key == CPUINFO_MACHINE)
		return !strcmp(arch, "s390");
	return key == CPUINFO_VENDOR || key >= CPUINFO_FIRST_DETAIL ||
	       (key >= CPUINFO_MODEL_NAME && key <= CPUINFO_CPU);
}

enum id_source core__from_block(const struct system *system,
				const struct cpuinfo_block *block,
				struct core *core)
{
	const char **values = core->described.values;
	enum id_source source = NR_ID_SOURCES;
	struct cpu_id id;
	const enum id_extent extent = cpuinfo__id(&system->cpuinfo, block, &id);

	*core = (struct core){ 0 };
	if (extent != ID_ABSENT) {
		*(extent == ID_WHOLE ? &core->id : &core->partial_id) = id;
		if (id.kind == ID_X86)
			values[CPUINFO_MODEL_NAME] =
				cpuinfo_block__known(block, CPUINFO_MODEL_NAME);
		return SOURCE_CPUINFO;
	}
	for (int key = 0; key < NR_CPUINFO_KEYS; key++) {
		if (describes_core(key, system->arch.text))
			values[key] = cpuinfo_block__known(block, key);
		if (values[key])
			source = SOURCE_CPUINFO;
	}
	return source;
}

bool system__block_is_whole(const struct system *system,
			    const struct cpuinfo_block *block)
{
	const struct cpuinfo *info = &system->cpuinfo;
	struct core core;

	if (core__from_block(system, block, &core) == NR_ID_SOURCES)
		return false;
	if (system->id_kind != ID_NONE)
		return core.id.kind != ID_NONE;
	if (block->cpu != CPUINFO_NO_CPU || block == info->blocks)
		return !block->is_cut;
	/* A block without a CPU number must have every key that a CPU's has. */
	return !cpuset__empty(&info->cpus) && info->arch &&
	       cpuinfo_block__covers(
		       block, cpuinfo__block(info, cpuset__first(&info->cpus)));
}

bool core__same_part(const struct core *a, const struct core *b)
{
	struct cpu_id b_id = b->id;

	/* gVisor's cpuinfo has no stepping, though the registers have one. */
	if (b_id.kind == ID_X86 && b_id.x86.stepping < 0)
		b_id.x86.stepping = a->id.x86.stepping;
	if (!cpu_id__equal(&a->id, &b_id) ||
	    !cpu_id__equal(&a->partial_id, &b->partial_id))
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
