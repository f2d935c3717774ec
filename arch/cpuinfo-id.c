/* Builds an id from one block's lines alone, and guesses no part of it. */
#include "arch/cpuinfo.h"

#include <fnmatch.h>
#include <string.h>

#include "arch/id.h"

#define ARM1136_PART 0xb36

/* The first row whose pattern fits its key's value decides. */
static const struct {
	enum cpuinfo_key key;
	enum id_kind id_kind;
	const char *pattern, *arch;
} arch_signs[] = {
	{ CPUINFO_VENDOR, ID_NONE, "IBM/*", "s390" },
	{ CPUINFO_VENDOR, ID_X86, "*", "x86" },
	{ CPUINFO_ARM_ARCHITECTURE, ID_ARM, "[89]*", "arm64" },
	{ CPUINFO_ARM_ARCHITECTURE, ID_ARM, "AArch64", "arm64" },
	{ CPUINFO_ARM_ARCHITECTURE, ID_ARM, "[3-7]*", "arm" },
	{ CPUINFO_ARM_IMPLEMENTER, ID_ARM, "*", NULL },
	{ CPUINFO_ARM_PART, ID_ARM, "0x*", NULL },
	{ CPUINFO_ISA, ID_NONE, "rv[36][24]*", "riscv" },
	{ CPUINFO_MVENDORID, ID_NONE, "0x*", "riscv" },
	{ CPUINFO_ISA, ID_NONE, "loongarch*", "loongarch" },
	{ CPUINFO_ISA, ID_NONE, "*mips*", "mips" },
	{ CPUINFO_CPU_MODEL, ID_NONE, "*MIPS*", "mips" },
	{ CPUINFO_FAMILY, ID_NONE, "Loongson*", "loongarch" },
	{ CPUINFO_FAMILY, ID_NONE, "PA-RISC*", "parisc" },
	{ CPUINFO_REVISION, ID_NONE, "*(pvr *", "powerpc" },
	{ CPUINFO_TYPE, ID_NONE, "sun4*", "sparc" },
	{ CPUINFO_CPU, ID_NONE, "POWER[0-9]*", "powerpc" },
	{ CPUINFO_CPU, ID_NONE, "*sparc*", "sparc" },
	{ CPUINFO_CPU, ID_NONE, "Alpha", "alpha" },
	{ CPUINFO_FAMILY, ID_X86, "[0-9]*", "x86" },
	{ CPUINFO_STEPPING, ID_X86, "[0-9]*", "x86" },
	{ CPUINFO_LINE_SIZE, ID_X86, "64", "x86" },
};

/* The lines of an id, in the kernel's order. */
static const struct {
	enum id_kind kind;
	enum cpuinfo_key key;
	int max; /* 0 for text */
} id_lines[] = {
	{ ID_X86, CPUINFO_VENDOR, 0 },
	{ ID_X86, CPUINFO_FAMILY, X86_FAMILY_MAX },
	{ ID_X86, CPUINFO_MODEL, X86_MODEL_MAX },
	{ ID_X86, CPUINFO_STEPPING, 0 },
	{ ID_ARM, CPUINFO_ARM_IMPLEMENTER, 0xff },
	{ ID_ARM, CPUINFO_ARM_VARIANT, 0xf },
	{ ID_ARM, CPUINFO_ARM_PART, 0xfff },
	{ ID_ARM, CPUINFO_ARM_REVISION, 0xf },
};

void cpuinfo__find_arch(struct cpuinfo *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(arch_signs); i++) {
		const char *value = cpuinfo__any(info, arch_signs[i].key);

		if (value &&
		    !fnmatch(arch_signs[i].pattern, value, FNM_CASEFOLD)) {
			info->arch = arch_signs[i].arch;
			info->id_kind = arch_signs[i].id_kind;
			return;
		}
	}
}

const char *cpuinfo_block__known(const struct cpuinfo_block *block,
				 enum cpuinfo_key key)
{
	const char *value = block->values[key];

	return value && strcasecmp(value, "unknown") != 0 ? value : NULL;
}

static int arm_architecture(const char *name, int part)
{
	static const char *const old_names[] = { "4",	"4T",	"5",   "5T",
						 "5TE", "5TEJ", "6TEJ" };

	/* Of the ARMv6 cores, only the first has the old kind of field. */
	for (size_t i = 0; name && i < ARRAY_SIZE(old_names); i++)
		if (!strcasecmp(name, old_names[i]) &&
		    (*name != '6' || part == ARM1136_PART))
			return (int)i + 1;
	return MIDR_ARCHITECTURE_CURRENT;
}

static enum id_extent arm_id(const struct cpuinfo_block *block, uint64_t *midr)
{
	struct midr_fields fields = {
		.implementer = cpuinfo_block__number(
			block, CPUINFO_ARM_IMPLEMENTER, 0xff),
		.variant = cpuinfo_block__number(block, CPUINFO_ARM_VARIANT,
						 0xf),
		.part = cpuinfo_block__number(block, CPUINFO_ARM_PART, 0xfff),
		.revision = cpuinfo_block__number(block, CPUINFO_ARM_REVISION,
						  0xf),
	};
	const bool is_whole = fields.variant >= 0 && fields.revision >= 0;

	if (fields.implementer < 0 || fields.part < 0)
		return ID_ABSENT;
	fields.architecture = arm_architecture(
		block->values[CPUINFO_ARM_ARCHITECTURE], fields.part);
	if (!is_whole)
		fields.variant = fields.revision = 0;
	*midr = midr__encode(&fields);
	return is_whole ? ID_WHOLE : ID_PART_ONLY;
}

static enum id_extent x86_id(const struct cpuinfo *info,
			     const struct cpuinfo_block *block,
			     struct x86_id *id)
{
	const char *vendor = cpuinfo_block__known(block, CPUINFO_VENDOR);

	id->family = cpuinfo_block__number(block, CPUINFO_FAMILY,
					   X86_FAMILY_MAX);
	id->model = cpuinfo_block__number(block, CPUINFO_MODEL, X86_MODEL_MAX);
	id->stepping = cpuinfo_block__number(block, CPUINFO_STEPPING,
					     X86_STEPPING_MAX);
	if (!vendor || !x86_id__set_vendor(id, vendor) || id->family < 0 ||
	    id->model < 0)
		return ID_ABSENT;
	return block->values[CPUINFO_STEPPING] || info->omits_stepping ?
		       ID_WHOLE :
		       ID_PART_ONLY;
}

enum id_extent cpuinfo__id(const struct cpuinfo *info,
			   const struct cpuinfo_block *block, struct cpu_id *id)
{
	*id = (struct cpu_id){ .kind = info->id_kind };
	if (id->kind == ID_ARM)
		return arm_id(block, &id->midr);
	return id->kind == ID_X86 ? x86_id(info, block, &id->x86) : ID_ABSENT;
}

char *cpuinfo__missing_lines(const struct cpuinfo *info,
			     const struct cpuinfo_block *block)
{
	enum id_kind previous = ID_NONE;
	char *list = NULL;

	if (info->arch && info->id_kind == ID_NONE)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(id_lines); i++) {
		const enum cpuinfo_key key = id_lines[i].key;
		const enum id_kind kind = id_lines[i].kind;
		const int max = id_lines[i].max;

		if (info->id_kind != ID_NONE && info->id_kind != kind)
			continue;
		if (max ? cpuinfo_block__number(block, key, max) >= 0 :
			  block->values[key] != NULL)
			continue;
		if (list)
			text__append(&list,
				     kind == previous ? ", " : " on x86, or ");
		text__append(&list, "'%s'", cpuinfo__key_name(key));
		previous = kind;
	}
	if (list && info->id_kind == ID_NONE)
		text__append(&list, " on Arm");
	return list;
}
