/* The caches that CPUID describes. */
#include <string.h>

#include "arch/id.h"
#include "arch/x86/leaves.h"
#include "util/number.h"

#define LEAF_INTEL_CACHES 4
#define LEAF_TOPOLOGY 0xb
#define LEAF_AMD_FEATURES 0x80000001
#define LEAF_AMD_L1 0x80000005
#define LEAF_AMD_L2_L3 0x80000006
#define LEAF_AMD_SIZES 0x80000008
#define LEAF_AMD_CACHES 0x8000001d
#define LEAF_AMD_IDS 0x8000001e

#define FIRST_ZEN_FAMILY 0x17
#define K10_FAMILY 0x10
#define MAGNY_COURS 9
#define AMD_FULLY_ASSOCIATIVE 0xff
#define CACHE_MAX_SIZE TIB

static bool is_amd(const struct x86_cpu *cpu)
{
	return !strcmp(cpu->id.vendor, X86_AMD) ||
	       !strcmp(cpu->id.vendor, X86_HYGON);
}

static uint32_t apic_id(const struct x86_cpu *cpu, bool has_amd_ids)
{
	const struct x86_regs topology = x86_cpu__leaf(cpu, LEAF_TOPOLOGY, 0);

	if (topology.ebx)
		return topology.edx;
	if (has_amd_ids && cpu->id.family >= FIRST_ZEN_FAMILY)
		return x86_cpu__leaf(cpu, LEAF_AMD_IDS, 0).eax;
	return bit_field(cpu->features.ebx, 31, 24);
}

/* Sharers have APIC ids in one aligned block, whose size is a power of two. */
static uint64_t instance_of(uint32_t apic, uint32_t max_sharers)
{
	uint32_t block = 1;

	while (block < max_sharers)
		block *= 2;
	return apic & ~(block - 1);
}

static struct cache decode_cache(struct x86_regs regs)
{
	const int line = (int)bit_field(regs.ebx, 11, 0) + 1;
	const int partitions = (int)bit_field(regs.ebx, 21, 12) + 1;
	const int ways = (int)bit_field(regs.ebx, 31, 22) + 1;
	const double size = (regs.ecx + 1.0) * line * partitions * ways;

	return (struct cache){
		.level = (int)bit_field(regs.eax, 7, 5),
		.type = bit_field(regs.eax, 4, 0),
		.size = line > 1 && size < CACHE_MAX_SIZE ? (int64_t)size : 0,
		.line_size = plausible_line_size(line),
		.ways = line > 1 ? ways : 0,
	};
}

static size_t enumerate(const struct x86_cpu *cpu, uint32_t leaf,
			struct x86_cache *caches)
{
	const bool amd = leaf == LEAF_AMD_CACHES;
	const uint32_t apic = apic_id(cpu, amd);
	size_t nr = 0;

	for (; nr < X86_MAX_CACHES; nr++) {
		const struct x86_regs regs = x86_cpu__leaf(cpu, leaf,
							   (uint32_t)nr);
		const struct cache cache = decode_cache(regs);

		if (!cache.level || !cache.type || cache.type > CACHE_UNIFIED)
			break;
		caches[nr].cache = cache;
		caches[nr].instance =
			instance_of(apic, bit_field(regs.eax, 25, 14) + 1);
		/* Before Zen an L3 is a node's, whose ids are unaligned. */
		if (amd && cache.level == 3 &&
		    cpu->id.family < FIRST_ZEN_FAMILY)
			caches[nr].instance = bit_field(
				x86_cpu__leaf(cpu, LEAF_AMD_IDS, 0).ecx, 7, 0);
	}
	return nr;
}

static struct cache legacy_l1(enum cache_type type, uint32_t reg)
{
	const int ways = (int)bit_field(reg, 23, 16);

	return (struct cache){ 1, type, bit_field(reg, 31, 24) * KIB,
			       plausible_line_size(bit_field(reg, 7, 0)),
			       ways == AMD_FULLY_ASSOCIATIVE ? 0 : ways };
}

static struct cache legacy_outer(int level, int64_t size, uint32_t reg)
{
	static const int ways[16] = { 0,  1, 2,	 3,  4,	 6,  8,	  0,
				      16, 0, 32, 48, 64, 96, 128, 0 };

	return (struct cache){ level, CACHE_UNIFIED, size,
			       plausible_line_size(bit_field(reg, 7, 0)),
			       ways[bit_field(reg, 15, 12)] };
}

static struct x86_cache legacy_l3(const struct x86_cpu *cpu, uint32_t reg,
				  uint32_t apic)
{
	const uint32_t sizes = x86_cpu__leaf(cpu, LEAF_AMD_SIZES, 0).ecx;
	const uint32_t nr_cores = bit_field(sizes, 7, 0) + 1;
	struct x86_cache l3 = {
		legacy_outer(3, 512 * KIB * bit_field(reg, 31, 18), reg),
		instance_of(apic,
			    MAX(1U << bit_field(sizes, 15, 12), nr_cores)),
	};

	/* Two dies in a package, whose caches the leaf adds together. */
	if (cpu->id.family == K10_FAMILY && cpu->id.model == MAGNY_COURS) {
		l3.cache.size /= 2;
		l3.cache.ways /= 2;
		l3.instance += apic - l3.instance >= nr_cores / 2;
	}
	return l3;
}

/* An Intel package without leaf 4 is one core, which may have two threads. */
static uint64_t legacy_core(const struct x86_cpu *cpu, uint32_t apic)
{
	if (strcmp(cpu->id.vendor, X86_INTEL) != 0)
		return apic;
	return instance_of(apic, bit_field(cpu->features.ebx, 23, 16));
}

/* AMD before Bulldozer, Intel before Prescott, and guests shown no more. */
static size_t enumerate_legacy(const struct x86_cpu *cpu,
			       struct x86_cache *caches)
{
	const struct x86_regs l1 = x86_cpu__leaf(cpu, LEAF_AMD_L1, 0);
	const struct x86_regs outer = x86_cpu__leaf(cpu, LEAF_AMD_L2_L3, 0);
	const uint32_t apic = apic_id(cpu, false);
	const uint64_t core = legacy_core(cpu, apic);
	const struct x86_cache all[] = {
		{ legacy_l1(CACHE_DATA, l1.ecx), core },
		{ legacy_l1(CACHE_INSTRUCTION, l1.edx), core },
		{ legacy_outer(2, KIB * bit_field(outer.ecx, 31, 16),
			       outer.ecx),
		  core },
		legacy_l3(cpu, outer.edx, apic),
	};
	size_t nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (all[i].cache.size)
			caches[nr++] = all[i];
	return nr;
}

size_t x86_cpu__caches(const struct x86_cpu *cpu,
		       struct x86_cache caches[X86_MAX_CACHES])
{
	size_t nr = 0;

	if (!is_amd(cpu))
		nr = enumerate(cpu, LEAF_INTEL_CACHES, caches);
	else if (bit_field(x86_cpu__leaf(cpu, LEAF_AMD_FEATURES, 0).ecx, 22,
			   22))
		nr = enumerate(cpu, LEAF_AMD_CACHES, caches);
	return nr ? nr : enumerate_legacy(cpu, caches);
}

int x86_cpu__flush_size(const struct x86_cpu *cpu)
{
	if (!bit_field(cpu->features.edx, 19, 19))
		return 0;
	return plausible_line_size(INT64_C(8) *
				   bit_field(cpu->features.ebx, 15, 8));
}
