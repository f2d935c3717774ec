/* The commands, one in each file of this folder. */
#ifndef PERFKIT_BUILTIN_BUILTIN_H
#define PERFKIT_BUILTIN_BUILTIN_H

#include "cli/command.h"

extern const struct command cmd_bench;
extern const struct command cmd_cpuid;
extern const struct command cmd_cacheline;
extern const struct command cmd_machine;
extern const struct command cmd_compare;
extern const struct command cmd_time;
extern const struct command cmd_diff;
extern const struct command cmd_report;
extern const struct command cmd_help;
extern const struct command cmd_test;
extern const struct command cmd_version;
/* All of them, and then NULL. */
extern const struct command *const builtin_commands[];

/* The whole program. Returns its exit status, or dies by an interrupt. */
int builtin__main(int argc, char **argv);
/* `perf bench ...`. May return STATUS_HAND_OVER. */
int bench__run_as_perf(int argc, char **argv);

#endif
