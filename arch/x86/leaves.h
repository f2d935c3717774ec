/* Decodes the CPUID leaves of one CPU, saved or live. */
#ifndef PERFKIT_ARCH_X86_LEAVES_H
#define PERFKIT_ARCH_X86_LEAVES_H

#include "arch/cache-geometry.h"
#include "arch/id.h"
#include "arch/native.h"

#define X86_MAX_CACHES 8

struct x86_leaf {
	uint32_t leaf, subleaf;
	struct x86_regs regs;
};

struct x86_cpu {
	const struct x86_leaf *saved; /* NULL for the CPU that we run on */
	size_t nr_saved;
	uint32_t max_basic, max_extended;
	struct x86_regs features; /* leaf 1 */
	struct x86_id id;
};

struct x86_core_kind {
	enum core_role role;
	uint32_t native_model;
	bool hybrid; /* other CPUs may be of another kind */
	bool uniform; /* known to have none but its main kind of core */
};

struct x86_cache {
	struct cache cache;
	/* Equal on the CPUs that share the cache. */
	uint64_t instance;
};

/* False without leaves 0 and 1. */
bool x86_cpu__init(struct x86_cpu *cpu, const struct x86_leaf *saved,
		   size_t nr_saved);
/* Zeros for a leaf that the CPU does not have. */
struct x86_regs x86_cpu__leaf(const struct x86_cpu *cpu, uint32_t leaf,
			      uint32_t subleaf);
bool x86_cpu__has_leaf(const struct x86_cpu *cpu, uint32_t leaf);

/* These two give "" for none. */
struct phrase x86_cpu__brand(const struct x86_cpu *cpu);
struct phrase x86_cpu__hypervisor(const struct x86_cpu *cpu);
struct x86_core_kind x86_cpu__core_kind(const struct x86_cpu *cpu);

size_t x86_cpu__caches(const struct x86_cpu *cpu,
		       struct x86_cache caches[X86_MAX_CACHES]);
int x86_cpu__flush_size(const struct x86_cpu *cpu);

static inline uint32_t bit_field(uint32_t value, int high, int low)
{
	return value >> low & (UINT32_MAX >> (31 - high + low));
}

#endif
