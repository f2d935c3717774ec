/* The options with which `cpuid` and `cacheline` choose what to describe. */
#ifndef PERFKIT_CLI_SUBJECT_H
#define PERFKIT_CLI_SUBJECT_H

#include "arch/system.h"
#include "cli/command.h"

struct subject {
	const char *sysroot, *dump;
	struct cpuset cpus;
	struct system *system;
};

/* The rows, for a struct that has a member named subject. */
#define OPT_SUBJECT(owner)                                                                               \
	{ OPT_CPUS(0, "cpu", owner, subject.cpus),                                                       \
	  .help = "describe only these CPUs" },                                                          \
		{ OPT_CPUS(0, "cpus", owner, subject.cpus),                                              \
		  .help = "the same as --cpu" },                                                         \
		{ PK_STRING(0, "sysroot", owner, subject.sysroot),                                       \
		  .value_name = "PATH",                                                                  \
		  .help = "read a folder with proc/ and sys/, or a cpuinfo file; - is standard input" }, \
	{                                                                                                \
		PK_STRING(0, "dump", owner, subject.dump),                                               \
			.value_name = "FILE",                                                            \
			.help = "decode registers saved by 'cpuid -r' or AIDA64; - is standard input"    \
	}

/*
 * Sets .system, and .cpus to those online if none were chosen. Returns
 * STATUS_PROCEED, or the status to exit with; close it either way.
 */
int subject__open(struct subject *subject);
/* Says what a cpuinfo that was handed to us seems to lack. */
void subject__warn(const struct subject *subject);
void subject__close(struct subject *subject);

#endif
