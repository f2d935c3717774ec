#include "arch/system.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "arch/arm64/midr.h"
#include "util/number.h"

#define CPUINFO_PATH "/proc/cpuinfo"
#define CPUINFO_MAX_LINE (256 * KIB)
#define CPUINFO_MAX_SIZE (64 * MIB)
#define EMPTY_CPUINFO \
	"is empty: tar saves nothing of /proc files, so copy them with cat"

/* The start of uname's machine, and the kernel's name for the architecture. */
static const struct {
	const char *prefix, *arch;
} arch_names[] = {
	{ "x86", "x86" },
	{ "i386", "x86" },
	{ "i486", "x86" },
	{ "i586", "x86" },
	{ "i686", "x86" },
	{ "aarch64", "arm64" },
	{ "arm", "arm" },
	{ "ppc", "powerpc" },
	{ "s390", "s390" },
	{ "riscv", "riscv" },
	{ "loongarch", "loongarch" },
	{ "mips", "mips" },
	{ "sparc", "sparc" },
	{ "parisc", "parisc" },
};

static struct phrase live_arch(void)
{
	struct utsname names;

	if (uname(&names))
		return (struct phrase){ "" };
	for (size_t i = 0; i < ARRAY_SIZE(arch_names); i++)
		if (text__starts_with(names.machine, arch_names[i].prefix))
			return phrase("%s", arch_names[i].arch);
	return phrase("%s", names.machine);
}

static enum id_kind id_kind_of(const char *arch)
{
	if (!strcmp(arch, "x86"))
		return ID_X86;
	return text__starts_with(arch, "arm") ? ID_ARM : ID_NONE;
}

enum id_kind system__id_kind(const struct system *system)
{
	return id_kind_of(system->arch.text);
}

/* Returns whether the file is there. */
static bool read_cpuinfo(struct system *system)
{
	struct sysroot *root = &system->root;
	FILE *file = sysroot__stream(root, CPUINFO_PATH);
	struct lines lines;
	char *name;

	system->cpuinfo_read = true;
	if (!file)
		return false;
	name = xasprintf("%s" CPUINFO_PATH, root->capture ? root->capture : "");
	lines__attach(&lines, file, name, CPUINFO_MAX_LINE, CPUINFO_MAX_SIZE);
	if (cpuinfo__parse(&system->cpuinfo, &lines)) {
		cpuinfo__exit(&system->cpuinfo);
		root->failed = system->kind == SYSTEM_CAPTURE;
	}
	lines__close(&lines);
	free(name);
	return true;
}

const struct cpuinfo *system__cpuinfo(struct system *system)
{
	if (!system->cpuinfo_read && read_cpuinfo(system)) {
		const char *arch = cpuinfo__arch(&system->cpuinfo);

		/* Under qemu-user the file is the host's. */
		if (arch && id_kind_of(arch) != system__id_kind(system))
			cpuinfo__exit(&system->cpuinfo);
	}
	return &system->cpuinfo;
}

/*
 * Old kernels have no list, and an "online" file only for some CPUs. A capture
 * may hold the folders of only a few, so they add to what its cpuinfo lists.
 */
static void online_from_folders(struct system *system)
{
	const struct phrase too_high =
		phrase("is for a CPU above the limit of %d", CPUSET_MAX - 1);
	struct name_list list;

	system->online = system->cpuinfo.cpus;
	sysroot__list(&system->root, SYS_CPU, &list);
	for (size_t i = 0; i < list.nr; i++) {
		const char *name = list.names[i];
		bool is_online;
		int64_t cpu;

		if (!text__starts_with(name, "cpu") ||
		    !parse_integer(name + strlen("cpu"), &cpu) || cpu < 0)
			continue;
		is_online = sysroot__number(&system->root, SYS_CPU "/%s/online",
					    name) != 0;
		if (cpu >= CPUSET_MAX)
			sysroot__reject(&system->root, too_high.text);
		else if (is_online)
			cpuset__add(&system->online, (int)cpu);
		else
			cpuset__remove(&system->online, (int)cpu);
	}
	name_list__exit(&list);
}

static void online_from_sysfs(struct system *system)
{
	struct sysroot *root = &system->root;

	if (!sysroot__parse_list(root, sysroot__text(root, SYS_CPU "/online"),
				 &system->online))
		online_from_folders(system);
}

struct system *system__new_live(void)
{
	struct system *system = xcalloc(1, sizeof(*system));

	system->arch = live_arch();
	if (cpuset__get_affinity(&system->allowed))
		system->allowed = (struct cpuset){ 0 };
	online_from_sysfs(system);
	if (cpuset__empty(&system->online))
		system->online = system->allowed;
	if (cpuset__empty(&system->online))
		system->online = system__cpuinfo(system)->cpus;
	if (cpuset__empty(&system->online))
		cpuset__add(&system->online, MAX(sched_getcpu(), 0));
	return system;
}

static const char *capture_arch(struct system *system)
{
	const char *arch = cpuinfo__arch(&system->cpuinfo);
	uint64_t midr;

	if (arch)
		return arch;
	cpuset__for_each(cpu, &system->online)
		if (system__midr_file(system, cpu, &midr))
			return "arm64";
	return NULL;
}

static int survey_capture(struct system *system)
{
	const bool is_empty = read_cpuinfo(system) && !system->cpuinfo.has_text;
	const char *directory = system->root.capture, *arch;

	online_from_sysfs(system);
	arch = capture_arch(system);
	if (system__failed(system))
		return -1;
	if (arch)
		system->arch = phrase("%s", arch);
	/* A kernel built for one CPU may not number it. */
	if (arch && cpuset__empty(&system->online))
		cpuset__add(&system->online, 0);

	system->cpuinfo_empty = is_empty;
	if (is_empty)
		complain(0, "'%s" CPUINFO_PATH "' " EMPTY_CPUINFO, directory);
	if (!cpuset__empty(&system->online))
		return 0;
	return is_empty ?
		       -1 :
		       fail("no CPUs in '%s'; expected a capture with proc/cpuinfo or sys/devices/system/cpu",
			    directory);
}

struct system *system__new_capture(const char *directory)
{
	struct system *system = xcalloc(1, sizeof(*system));

	system->kind = SYSTEM_CAPTURE;
	if (sysroot__open_capture(&system->root, directory) ||
	    survey_capture(system)) {
		system__delete(system);
		return NULL;
	}
	return system;
}

struct system *system__new_dump(struct lines *lines)
{
	struct system *system = xcalloc(1, sizeof(*system));

	system->kind = SYSTEM_DUMP;
	system->arch = phrase("x86");
	system->cpuinfo_read = true;
	if (x86_dump__parse(&system->dump, lines)) {
		system__delete(system);
		return NULL;
	}
	system->online = system->dump.cpus;
	return system;
}

void system__delete(struct system *system)
{
	if (!system)
		return;
	system__unpin(system);
	cpuinfo__exit(&system->cpuinfo);
	x86_dump__exit(&system->dump);
	sysroot__exit(&system->root);
	free(system);
}

/*
 * Never leaves the inherited mask: a CPU outside it may be isolated for a
 * real-time task, which we would disturb or wait behind for ever.
 */
static bool move_to(struct system *system, int cpu)
{
	if (system->kind != SYSTEM_LIVE || cpu < 0)
		return false;
	if (cpuset__has(&system->allowed, cpu) && !cpuset__pin(cpu)) {
		system->pinned = true;
		return true;
	}
	/* A sandbox may refuse the call. */
	return sched_getcpu() == cpu;
}

void system__unpin(struct system *system)
{
	if (!system->pinned)
		return;
	system->pinned = false;
	/* Left on one CPU, a benchmark would measure wrongly. */
	if (cpuset__set_affinity(&system->allowed) && !system__failed(system)) {
		complain(errno, "cannot restore the affinity");
		system->root.failed = true;
	}
}

int system__nearest_cpu(const struct system *system, const struct cpuset *cpus)
{
	const int here = system->kind == SYSTEM_LIVE ? sched_getcpu() : -1;

	return cpuset__has(cpus, here) ? here : cpuset__first(cpus);
}

bool system__x86_cpu(struct system *system, int number, struct x86_cpu *cpu)
{
	if (system->kind == SYSTEM_DUMP)
		return x86_dump__cpu(&system->dump, number, cpu);
	return system__id_kind(system) == ID_X86 && move_to(system, number) &&
	       x86_cpu__init(cpu, NULL, 0);
}

bool system__midr(struct system *system, int number, uint64_t *midr)
{
	return move_to(system, number) && native__midr(midr);
}

bool system__midr_file(struct system *system, int number, uint64_t *midr)
{
	const char *text = sysroot__text(&system->root,
					 SYS_CPU
					 "/cpu%d/regs/identification/midr_el1",
					 number);

	return text && midr__parse(text, midr);
}
