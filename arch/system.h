/* The machine being described: this one, a capture, or a register dump. */
#ifndef PERFKIT_ARCH_SYSTEM_H
#define PERFKIT_ARCH_SYSTEM_H

#include "arch/cpuinfo.h"
#include "arch/x86/dump.h"
#include "util/sysroot.h"

enum system_kind {
	SYSTEM_LIVE,
	SYSTEM_CAPTURE, /* a folder, or just a cpuinfo */
	SYSTEM_DUMP,
};

struct system {
	enum system_kind kind;
	struct phrase arch; /* "" if unknown */
	enum id_kind id_kind;
	struct cpuset
		online; /* empty if unknown, which it never is when live */
	bool sysfs_lists_online;
	struct sysroot root;
	struct x86_dump dump;

	struct cpuinfo cpuinfo;
	char *cpuinfo_name;
	bool cpuinfo_read;
	bool cpuinfo_empty; /* in a capture, which has been reported */
	/* Live: the affinity found, and whether we have changed it since. */
	struct cpuset allowed;
	bool pinned;
};

/* Never NULL, but see system__failed(). */
struct system *system__new_live(void);
/* Also restores the thread's affinity. */
void system__delete(struct system *system);

/* Whether reading it has failed, which has been reported. */
static inline bool system__failed(const struct system *system)
{
	return system->root.failed;
}

/* How this architecture writes its ids. */
static inline enum id_kind system__id_kind(const struct system *system)
{
	return system->id_kind;
}

/* Read on first use, as it is slow on a large machine. May be empty. */
const struct cpuinfo *system__cpuinfo(struct system *system);

/*
 * Read a CPU's registers. On the live machine they move the thread to that CPU,
 * where it stays until system__unpin(); CPUs outside its affinity give false.
 */
bool system__x86_cpu(struct system *system, int number, struct x86_cpu *cpu);
bool system__midr(struct system *system, int number, uint64_t *midr);
void system__unpin(struct system *system);
/* Of @cpus, the one that we are on, else the first, else -1. */
int system__nearest_cpu(const struct system *system, const struct cpuset *cpus);

/* From sysfs. */
bool system__midr_file(struct system *system, int number, uint64_t *midr);

/* For the code that makes a system. The first returns whether the file is
 * there. */
bool system__read_cpuinfo(struct system *system);
void system__find_online(struct system *system);

/* Opens a machine that is not this one. Nothing of this machine is read. */

/*
 * @path is a folder with proc/ and sys/, or else a file for system__new_text();
 * "-" is standard input. These give NULL after an error line.
 */
struct system *system__open(const char *path);
/* Saved CPUID registers if the text has any, or else a cpuinfo. */
struct system *system__new_text(struct lines *lines);

/* What surrounds the cores: the hypervisor and the kernel's PMUs. */

/* Its name, "unknown" for one that gives none, or "" if there is no sign. */
struct phrase platform__hypervisor(struct system *system);

struct pmu {
	char *name;
	char *cpus, *identifier; /* may be NULL */
	bool is_core;
};

/* Zero is empty. */
struct pmus {
	struct pmu *items;
	size_t nr;
	bool known; /* false if the source does not list PMUs */
};

void pmus__read(struct pmus *pmus, struct system *system);
void pmus__exit(struct pmus *pmus);

#endif
