#include "arch/cpuinfo.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"

static const char *const key_names[NR_CPUINFO_KEYS] = {
	[CPUINFO_VENDOR] = "vendor_id",
	[CPUINFO_FAMILY] = "cpu family",
	[CPUINFO_MODEL] = "model",
	[CPUINFO_STEPPING] = "stepping",
	[CPUINFO_LINE_SIZE] = "clflush size",
	[CPUINFO_MODEL_NAME] = "model name",
	[CPUINFO_CPU_MODEL] = "cpu model",
	[CPUINFO_UARCH] = "uarch",
	[CPUINFO_CPU] = "cpu",
	[CPUINFO_ARM_IMPLEMENTER] = "CPU implementer",
	[CPUINFO_ARM_ARCHITECTURE] = "CPU architecture",
	[CPUINFO_ARM_VARIANT] = "CPU variant",
	[CPUINFO_ARM_PART] = "CPU part",
	[CPUINFO_ARM_REVISION] = "CPU revision",
	[CPUINFO_ISA] = "isa",
	[CPUINFO_MVENDORID] = "mvendorid",
	[CPUINFO_MARCHID] = "marchid",
	[CPUINFO_MIMPID] = "mimpid",
	[CPUINFO_REVISION] = "revision",
	[CPUINFO_MACHINE] = "machine",
	[CPUINFO_TYPE] = "type",
};

/* The first row whose key's value holds the text names the architecture. */
static const struct {
	enum cpuinfo_key key;
	const char *text, *arch;
} arch_signs[] = {
	{ CPUINFO_VENDOR, "IBM/S390", "s390" },
	{ CPUINFO_VENDOR, "", "x86" },
	{ CPUINFO_ARM_ARCHITECTURE, "8", "arm64" },
	{ CPUINFO_ARM_ARCHITECTURE, "9", "arm64" },
	{ CPUINFO_ARM_ARCHITECTURE, "AArch64", "arm64" },
	{ CPUINFO_ARM_IMPLEMENTER, "", "arm" },
	{ CPUINFO_ISA, "rv32", "riscv" },
	{ CPUINFO_ISA, "rv64", "riscv" },
	{ CPUINFO_ISA, "loongarch", "loongarch" },
	{ CPUINFO_ISA, "mips", "mips" },
	{ CPUINFO_CPU_MODEL, "MIPS", "mips" },
	{ CPUINFO_FAMILY, "Loongson", "loongarch" },
	{ CPUINFO_FAMILY, "PA-RISC", "parisc" },
	{ CPUINFO_REVISION, "pvr", "powerpc" },
	{ CPUINFO_CPU, "POWER", "powerpc" },
	{ CPUINFO_TYPE, "sun4", "sparc" },
	{ CPUINFO_CPU, "sparc", "sparc" },
	{ CPUINFO_CPU, "Alpha", "alpha" },
};

static void store(struct cpuinfo *info, size_t block, enum cpuinfo_key key,
		  char *value)
{
	const char *before = block ? info->blocks[block - 1].values[key] : NULL;
	const char **slot = &info->blocks[block].values[key];

	value = text__collapse_blanks(value);
	if (*slot || !*value)
		return;
	if (before && !strcmp(before, value)) {
		*slot = before;
		return;
	}
	array_push(info->strings, info->nr_strings, xstrdup(value));
	*slot = info->strings[info->nr_strings - 1];
}

/* s390 packs fields into a value: "level=1 type=Data line_size=256". */
static void store_packed(struct cpuinfo *info, size_t block,
			 enum cpuinfo_key key, char *value, const char *label)
{
	char *field = strstr(value, label);

	if (!field)
		return;
	field += strlen(label);
	field[strcspn(field, " ,")] = '\0';
	store(info, block, key, field);
}

static bool has_word(const char *text, const char *word)
{
	const size_t length = strlen(word);

	for (const char *at = text; (at = strcasestr(at, word)); at += length)
		if ((at == text || at[-1] == ' ') &&
		    (!at[length] || at[length] == ' '))
			return true;
	return false;
}

static void note_hypervisor(struct cpuinfo *info, size_t block, const char *key,
			    const char *value)
{
	if (block <= 1 && !strcasecmp(key, "flags") &&
	    has_word(value, "hypervisor"))
		info->hypervisor = "unknown";
	/*
	 * A pSeries machine is always a guest. Its "machine" line comes later.
	 */
	else if (!strcmp(key, "platform") && !strcmp(value, "pSeries"))
		info->hypervisor = "PowerVM";
	else if (!strcmp(key, "machine") && strstr(value, "emulated by qemu"))
		info->hypervisor = "QEMU";
}

static void parse_field(struct cpuinfo *info, size_t block, const char *key,
			char *value)
{
	const int initial = tolower((unsigned char)*key);

	note_hypervisor(info, block, key, value);
	for (int i = 0; i < NR_CPUINFO_KEYS; i++) {
		if (initial == tolower((unsigned char)*key_names[i]) &&
		    !strcasecmp(key, key_names[i])) {
			store(info, block, i, value);
			return;
		}
	}
	if (text__starts_with(key, "processor "))
		store_packed(info, block, CPUINFO_MACHINE, value, "machine = ");
	else if (text__starts_with(value, "level=1 type=Data "))
		store_packed(info, 0, CPUINFO_LINE_SIZE, value, "line_size=");
}

/* The digits of the CPU that this line introduces, or NULL. */
static const char *cpu_heading(const char *key, const char *value)
{
	const char *digits = NULL;

	if (!strcasecmp(key, "processor") || !strcasecmp(key, "cpu number"))
		digits = value;
	else if (text__starts_with(key, "processor ")) /* s390 */
		digits = key + strlen("processor ");
	else if (text__starts_with(key, "CPU") && !strcmp(value, "online"))
		digits = key + strlen("CPU"); /* sparc */

	/* Old Arm kernels have a "Processor" line that holds a name. */
	return digits && *digits && !digits[strspn(digits, "0123456789")] ?
		       digits :
		       NULL;
}

static size_t block_for(struct cpuinfo *info, int cpu)
{
	if (!cpuset__has(&info->cpus, cpu)) {
		cpuset__add(&info->cpus, cpu);
		info->block_of_cpu[cpu] = (uint16_t)info->nr_blocks;
		array_push(info->blocks, info->nr_blocks,
			   (struct cpuinfo_block){ 0 });
	}
	return info->block_of_cpu[cpu];
}

/* Old Arm kernels list several CPUs and then give their id once. */
static void share_arm_ids(struct cpuinfo *info)
{
	for (size_t block = info->nr_blocks - 1; block > 1; block--) {
		const char **earlier = info->blocks[block - 1].values;

		if (earlier[CPUINFO_ARM_IMPLEMENTER])
			continue;
		for (int key = CPUINFO_ARM_IMPLEMENTER;
		     key <= CPUINFO_ARM_REVISION; key++)
			earlier[key] = info->blocks[block].values[key];
	}
}

int cpuinfo__parse(struct cpuinfo *info, struct lines *lines)
{
	size_t block = 0;
	int got;

	info->block_of_cpu = xcalloc(CPUSET_MAX, sizeof(*info->block_of_cpu));
	array_push(info->blocks, info->nr_blocks, (struct cpuinfo_block){ 0 });
	while ((got = lines__next(lines)) > 0) {
		char *value = lines->text;
		const char *key = text__trim(strsep(&value, ":")), *digits;
		int64_t cpu;

		info->has_text |= *key != '\0';
		if (!value)
			continue;
		value = text__trim(value);
		digits = cpu_heading(key, value);
		if (digits &&
		    (!parse_integer(digits, &cpu) || cpu >= CPUSET_MAX))
			return fail("%s:%zu: CPU number '%s' is not in 0 to %d",
				    lines->name, lines->number, digits,
				    CPUSET_MAX - 1);
		if (digits)
			block = block_for(info, (int)cpu);
		parse_field(info, block, key, value);
	}
	share_arm_ids(info);
	return got;
}

void cpuinfo__exit(struct cpuinfo *info)
{
	for (size_t i = 0; i < info->nr_strings; i++)
		free(info->strings[i]);
	free(info->strings);
	free(info->blocks);
	free(info->block_of_cpu);
	*info = (struct cpuinfo){ 0 };
}

const char *cpuinfo__text(const struct cpuinfo *info, int cpu,
			  enum cpuinfo_key key)
{
	const char *own;

	if (!info->nr_blocks)
		return NULL;
	own = info->blocks[info->block_of_cpu[cpu]].values[key];
	return own ? own : info->blocks[0].values[key];
}

int cpuinfo__number(const struct cpuinfo *info, int cpu, enum cpuinfo_key key,
		    int max)
{
	const char *text = cpuinfo__text(info, cpu, key);
	unsigned long number;
	char *end;

	if (!text || !isdigit((unsigned char)*text))
		return -1;
	number = strtoul(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return !*end && number <= (unsigned long)max ? (int)number : -1;
}

const char *cpuinfo__key_name(enum cpuinfo_key key)
{
	return key_names[key];
}

const char *cpuinfo__arch(const struct cpuinfo *info)
{
	const int cpu = MAX(cpuset__first(&info->cpus), 0);

	for (size_t i = 0; i < ARRAY_SIZE(arch_signs); i++) {
		const char *value = cpuinfo__text(info, cpu, arch_signs[i].key);

		if (value && strcasestr(value, arch_signs[i].text))
			return arch_signs[i].arch;
	}
	return NULL;
}
