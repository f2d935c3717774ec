/* The live machine, and what every kind of system shares. */
#include "arch/system.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "arch/cpuinfo.h"
#include "arch/id.h"
#include "arch/native.h"
#include "util/number.h"

#define CPUINFO_PATH "/proc/cpuinfo"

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
	struct x86_regs regs;
	uint64_t ctr;

	if (uname(&names))
		return phrase("%s", native__cpuid(0, 0, &regs) ? "x86" :
				    native__ctr(&ctr)	       ? "arm64" :
								 "");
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

bool system__read_cpuinfo(struct system *system)
{
	struct sysroot *root = &system->root;
	FILE *file = sysroot__stream(root, CPUINFO_PATH);
	struct lines lines;

	system->cpuinfo_read = true;
	system->cpuinfo_name = xasprintf("%s" CPUINFO_PATH,
					 root->capture ? root->capture : "");
	if (!file)
		return false;
	lines__attach(&lines, file, system->cpuinfo_name, CPUINFO_MAX_LINE,
		      CPUINFO_MAX_SIZE);
	if (cpuinfo__parse(&system->cpuinfo, &lines)) {
		cpuinfo__exit(&system->cpuinfo);
		root->failed = system->kind == SYSTEM_CAPTURE;
	}
	lines__close(&lines);
	return true;
}

const struct cpuinfo *system__cpuinfo(struct system *system)
{
	struct cpuinfo *info = &system->cpuinfo;

	if (system->cpuinfo_read || !system__read_cpuinfo(system))
		return info;
	/* Under qemu-user the file is the host's. */
	if (info->arch && info->id_kind != system->id_kind)
		cpuinfo__exit(info);
	/* A container may see its own CPUs here, and all in sysfs. */
	cpuinfo__renumber(info,
			  cpuset__count(&info->cpus) ==
					  cpuset__count(&system->allowed) ?
				  &system->allowed :
				  &system->online);
	return info;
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
	system->sysfs_lists_online = list.nr;
	name_list__exit(&list);
}

void system__find_online(struct system *system)
{
	struct sysroot *root = &system->root;

	system->sysfs_lists_online = sysroot__parse_list(
		root, sysroot__text(root, SYS_CPU "/online"), &system->online);
	if (!system->sysfs_lists_online)
		online_from_folders(system);
}

struct system *system__new_live(void)
{
	struct system *system = xcalloc(1, sizeof(*system));

	system->arch = live_arch();
	system->id_kind = id_kind_of(system->arch.text);
	if (cpuset__get_affinity(&system->allowed))
		system->allowed = (struct cpuset){ 0 };
	system__find_online(system);
	if (cpuset__empty(&system->online))
		system->online = system->allowed;
	if (cpuset__empty(&system->online))
		system->online = system__cpuinfo(system)->cpus;
	if (cpuset__empty(&system->online))
		cpuset__add(&system->online, MAX(sched_getcpu(), 0));
	return system;
}

void system__delete(struct system *system)
{
	if (!system)
		return;
	system__unpin(system);
	cpuinfo__exit(&system->cpuinfo);
	free(system->cpuinfo_name);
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
