/* Caches and topology, from made-up registers and sysfs trees. */
#include "arch/caches.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "arch/topology.h"
#include "record/machine.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"

/* A 48 KB L1d for two threads, and a 30 MB L3 for 128 APIC ids. */
#define INTEL_CPU(apic)                                         \
	INTEL_LEAVES                                            \
	"CPUID 00000004: FC004121-02C0003F-0000003F-00000000\n" \
	"CPUID 00000004: FC1FC163-02C0003F-00009FFF-00000004\n" \
	"CPUID 0000000B: 00000001-00000002-00000100-000000" apic "\n"

static struct caches caches_of(const char *dump)
{
	struct system *system = fixture__dump(dump);
	struct caches caches = { 0 };

	CHECK(system);
	CHECK_INT(caches__read(&caches, system, &system->online), 0);
	caches__ask_other_sources(&caches, system, &system->online);
	system__delete(system);
	return caches;
}

/* Name, size, line size, ways and instances. */
static struct phrase row(const struct caches *caches, size_t index)
{
	const struct cache *cache;

	CHECK(index < caches->nr_kinds);
	cache = &caches->kinds[index].cache;
	return phrase("%s %" PRId64 "K %d %d x%d", cache__name(cache).text,
		      cache->size / 1024, cache->line_size, cache->ways,
		      caches->kinds[index].instances);
}

static void test_instances(void)
{
	struct caches caches = caches_of(INTEL_CPU("00") INTEL_CPU(
		"02") INTEL_CPU("01") INTEL_CPU("80"));

	CHECK_INT(caches.nr_kinds, 2);
	CHECK_STR(row(&caches, 0).text, "L1d 48K 64 12 x3");
	CHECK_STR(row(&caches, 1).text, "L3 30720K 64 12 x2");
	CHECK_INT(caches__source(&caches), LINE_CPUID);
	CHECK_INT(caches.line_sizes[LINE_SYSCONF], 0);
	caches__exit(&caches);
}

static void test_legacy_leaves(void)
{
	struct caches caches = caches_of(
		AMD_LEAVES
		"CPUID 80000005: FF30FF10-FF30FF20-40020140-20040120\n"
		"CPUID 80000006: 20800000-42004200-02008140-0030B140\n");

	CHECK_STR(row(&caches, 0).text, "L1d 64K 64 2 x1");
	CHECK_STR(row(&caches, 1).text, "L1i 32K 32 4 x1");
	CHECK_STR(row(&caches, 2).text, "L2 512K 64 16 x1");
	CHECK_STR(row(&caches, 3).text, "L3 6144K 64 48 x1");
	caches__exit(&caches);
}

/* One of twelve cores, in a package that claims a 12 MB L3 of 96 ways. */
#define MAGNY_COURS_CPU(apic)                                         \
	"CPUID 00000000: 00000005-68747541-444D4163-69746E65\n"       \
	"CPUID 00000001: 00100F91-" apic "0C0800-00802009-178BFBFF\n" \
	"CPUID 80000000: 8000001B-68747541-444D4163-69746E65\n"       \
	"CPUID 80000006: 00000000-00000000-00000000-0060D140\n"       \
	"CPUID 80000008: 00003030-00000000-0000400B-00000000\n"
#define NORTHWOOD_THREAD(apic)                                        \
	"CPUID 00000000: 00000002-756E6547-6C65746E-49656E69\n"       \
	"CPUID 00000001: 00000F29-" apic "020809-00004400-BFEBFBFF\n" \
	"CPUID 80000000: 80000008-00000000-00000000-00000000\n"       \
	"CPUID 80000006: 00000000-00000000-02006040-00000000\n"

static void test_legacy_sharing(void)
{
	struct caches dies = caches_of(MAGNY_COURS_CPU("00") MAGNY_COURS_CPU(
		"05") MAGNY_COURS_CPU("06") MAGNY_COURS_CPU("10"));
	struct caches threads = caches_of(NORTHWOOD_THREAD("00")
						  NORTHWOOD_THREAD("01"));

	CHECK_STR(row(&dies, 0).text, "L3 6144K 64 48 x3");
	CHECK_STR(row(&threads, 0).text, "L2 512K 64 8 x1");
	caches__exit(&dies);
	caches__exit(&threads);
}

static void test_next_source(void)
{
	struct caches flush_only = caches_of(INTEL_LEAVES);
	struct caches caches = { 0 };

	CHECK_INT(flush_only.nr_kinds, 0);
	CHECK_INT(caches__line_size(&flush_only), 64);
	caches__exit(&flush_only);

	CHECK_INT(caches__source(&caches), NR_LINE_SOURCES);
	CHECK_INT(caches__line_size(&caches), 0);
	caches.line_sizes[LINE_CPUINFO] = 128;
	CHECK_INT(caches__line_size(&caches), 128);
	caches.line_sizes[LINE_CTR] = 32;
	CHECK_INT(caches__line_size(&caches), 32);
}

static int padding_for(const struct caches *caches, const char *id_text)
{
	struct cpu_id id;

	CHECK(cpu_id__parse(&id, id_text));
	return padding__choose(caches, &id).bytes;
}

static void test_padding(void)
{
	struct cache_kind l3 = { .cache = { 3, CACHE_UNIFIED, 0, 128, 0 } };
	struct caches caches = { .kinds = &l3 };

	CHECK_INT(padding_for(&caches, "GenuineIntel-6-8F-8"), 0);
	caches.line_sizes[LINE_SYSFS] = 64;
	CHECK_INT(padding_for(&caches, "GenuineIntel-6-8F-8"), 128);
	CHECK_INT(padding_for(&caches, "AuthenticAMD-25-1-1"), 64);
	caches.nr_kinds = 1;
	CHECK_INT(padding_for(&caches, "0x481fd010"), 128);
	caches.writeback_granule = 256;
	CHECK_INT(padding_for(&caches, "0x481fd010"), 256);
}

static void test_masks(void)
{
	struct sysroot live = { 0 };
	struct cpuset cpus;

	CHECK(sysroot__parse_mask(&live, "01,80000000,0000010F", &cpus));
	CHECK_STR(fixture__cpus(&cpus).text, "0-3,8,63-64");
	CHECK(!sysroot__parse_mask(&live, "0-3", &cpus));
	CHECK(!sysroot__parse_mask(&live, "1,2", &cpus));
}

static void put_cpu_file(const char *root, int cpu, const char *name,
			 const char *text)
{
	char *path = xasprintf("%s" SYS_CPU "/cpu%d/%s", root, cpu, name);
	FILE *file;

	for (char *slash = path + strlen(root);
	     (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		CHECK(!mkdir(path, 0700) || errno == EEXIST);
		*slash = '/';
	}
	file = fopen(path, "we");
	CHECK(file);
	CHECK(fputs(text, file) >= 0);
	CHECK(!fclose(file));
	free(path);
}

static int remove_entry(const char *path, UNUSED const struct stat *status,
			UNUSED int type, UNUSED struct FTW *walk)
{
	return remove(path);
}

/* Two threads a core, two cores an L3, two L3s a package; CPU 16 is bare. */
static struct topology *two_packages(void)
{
	char directory[] = "/tmp/perfkit-test-XXXXXX";
	struct sysroot root = { 0 };
	struct topology *topology;
	struct cpuset cpus;

	if (!mkdtemp(directory))
		test__skip("cannot write to /tmp");
	for (int cpu = 0; cpu < 16; cpu++) {
		put_cpu_file(directory, cpu, "topology/thread_siblings",
			     phrase("%x", 0x3 << (cpu & ~1)).text);
		put_cpu_file(directory, cpu, "topology/core_siblings",
			     phrase("%x", 0xff << (cpu & ~7)).text);
		put_cpu_file(directory, cpu, "cache/index0/shared_cpu_map",
			     phrase("%x", 0xf << (cpu & ~3)).text);
		put_cpu_file(directory, cpu, "cache/index0/level", "3");
		put_cpu_file(directory, cpu, "cache/index0/type", "Unified");
	}
	CHECK(cpuset__parse(&cpus, "1-16"));
	CHECK_INT(sysroot__open_capture(&root, directory), 0);
	topology = topology__read(&root, &cpus);
	sysroot__exit(&root);
	CHECK(!nftw(directory, remove_entry, SYSROOT_MAX_DEPTH,
		    FTW_DEPTH | FTW_PHYS));
	return topology;
}

static void test_relations(void)
{
	struct topology *topology = two_packages();

	CHECK_INT(topology__relation(topology, 2, 3), CPU_RELATION_SMT);
	CHECK_INT(topology__relation(topology, 1, 3), CPU_RELATION_LLC);
	CHECK_INT(topology__relation(topology, 7, 1), CPU_RELATION_PACKAGE);
	CHECK_INT(topology__relation(topology, 7, 8), CPU_RELATION_REMOTE);
	CHECK_INT(topology__relation(topology, 1, 16), CPU_RELATION_UNKNOWN);
	CHECK_INT(topology__relation(topology, 0, 1), CPU_RELATION_UNKNOWN);
	topology__delete(topology);
}

static void test_live_machine(void)
{
	struct cpuset before, after;
	struct data_cache found[CACHE_MAX_LEVEL];
	struct topology *topology;
	struct fields machine = { 0 };
	int nr;

	CHECK_INT(cpuset__get_affinity(&before), 0);
	CHECK_INT(machine__describe(&machine, &before), 0);
	nr = topology__data_caches(cpuset__first(&before), found,
				   ARRAY_SIZE(found));
	topology = topology__new(&before);
	CHECK(topology);
	CHECK_INT(cpuset__get_affinity(&after), 0);

	CHECK(cpuset__equal(&before, &after));
	CHECK(machine__fact(&machine, MACHINE_ARCH) &&
	      machine__fact(&machine, MACHINE_ONLINE));
	CHECK(nr >= 0);
	for (int i = 0; i < nr; i++)
		CHECK(found[i].size > 0 &&
		      (!i || found[i].name[1] >= found[i - 1].name[1]));
	CHECK_INT(topology__relation(topology, cpuset__first(&before),
				     CPUSET_MAX - 1),
		  CPU_RELATION_UNKNOWN);
	topology__delete(topology);
	fields__exit(&machine);
}

const struct test_suite suite_caches = {
	.name = "Caches",
	.cases =
		(const struct test_case[]){
			{ "Instances are counted by APIC id", test_instances },
			{ "AMD's older leaves", test_legacy_leaves },
			{ "Who shares a cache, in older leaves",
			  test_legacy_sharing },
			{ "The next source, else unknown", test_next_source },
			{ "Padding", test_padding },
			{ "Sharing masks", test_masks },
			{ "How two CPUs relate", test_relations },
			{ "Describing this machine keeps the affinity",
			  test_live_machine },
			{ 0 },
		},
};
