/* CPUID registers saved by `cpuid -r`, or by AIDA64 as InstLatx64 has them. */
#ifndef PERFKIT_ARCH_X86_DUMP_H
#define PERFKIT_ARCH_X86_DUMP_H

#include "arch/x86/leaves.h"
#include "util/cpuset.h"
#include "util/lines.h"

struct x86_dump_cpu {
	struct x86_leaf *leaves;
	size_t nr_leaves;
};

/* Zero is empty. */
struct x86_dump {
	struct cpuset cpus;
	struct x86_dump_cpu *by_number;
};

int x86_dump__parse(struct x86_dump *dump, struct lines *lines);
void x86_dump__exit(struct x86_dump *dump);
bool x86_dump__cpu(const struct x86_dump *dump, int number,
		   struct x86_cpu *cpu);

#endif
