/* Inputs held in the binary, since self-tests may have no files to read. */
#ifndef PERFKIT_TESTS_FIXTURES_H
#define PERFKIT_TESTS_FIXTURES_H

#include "arch/system.h"

/* Leaves 0 and 1 of an Alder Lake and of a Milan, as AIDA64 writes them. */
#define INTEL_LEAVES                                            \
	"CPUID 00000000: 00000020-756E6547-6C65746E-49656E69\n" \
	"CPUID 00000001: 00090672-00800800-7FFAFBFF-BFEBFBFF\n"
#define AMD_LEAVES                                              \
	"CPUID 00000000: 00000010-68747541-444D4163-69746E65\n" \
	"CPUID 00000001: 00A00F11-00020800-FFFA3203-178BFBFF\n" \
	"CPUID 80000000: 80000028-68747541-444D4163-69746E65\n"

void fixture__lines(struct lines *lines, const char *text);
/* From a dump or a cpuinfo. NULL if it is refused. */
struct system *fixture__dump(const char *text);
/* A CPU list to compare, cut short past a phrase's length. */
struct phrase fixture__cpus(const struct cpuset *cpus);

/* A new folder in /tmp. Each of @files is a path, and a text or NULL for a
 * folder. */
struct phrase fixture__tree(const char *const files[][2], size_t nr);
void fixture__remove_tree(const struct phrase *tree,
			  const char *const files[][2], size_t nr);

#endif
