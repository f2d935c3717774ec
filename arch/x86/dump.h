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

struct dump_parser {
	struct x86_dump *dump;
	struct lines *lines;
	long heading; /* the CPU named since the last registers */
	int current, previous;
	bool starts_late; /* registers came before any leaf 0 */
};

void dump_parser__init(struct dump_parser *parser, struct x86_dump *dump,
		       struct lines *lines);
/* Leaves the current line as it is. */
int dump_parser__read_line(struct dump_parser *parser);
int dump_parser__finish(const struct dump_parser *parser);

void x86_dump__exit(struct x86_dump *dump);
bool x86_dump__cpu(const struct x86_dump *dump, int number,
		   struct x86_cpu *cpu);

#endif
