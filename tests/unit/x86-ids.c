/* x86 ids, names and core kinds, from made-up registers. */
#include "arch/core-types.h"
#include "arch/system.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"

#define P_CORE \
	INTEL_LEAVES "CPUID 0000001A: 40000001-00000000-00000000-00000000\n"
#define E_CORE \
	INTEL_LEAVES "CPUID 0000001A: 20000001-00000000-00000000-00000000\n"

static struct phrase id_of_signature(uint32_t signature)
{
	const struct x86_leaf leaves[] = {
		{ 0, 0, { 1, 0x756e6547, 0x6c65746e, 0x49656e69 } },
		{ 1, 0, { signature, 0, 0, 0 } },
	};
	struct x86_cpu cpu;

	CHECK(x86_cpu__init(&cpu, leaves, ARRAY_SIZE(leaves)));
	return cpu_id__format(
		&(struct cpu_id){ .kind = ID_X86, .x86 = cpu.id });
}

static void test_signatures(void)
{
	CHECK_STR(id_of_signature(0x000806f8).text, "GenuineIntel-6-8F-8");
	CHECK_STR(id_of_signature(0x00300f10).text, "GenuineIntel-18-1-0");
	CHECK_STR(id_of_signature(0x00a10f11).text, "GenuineIntel-25-11-1");
	CHECK_STR(id_of_signature(0x000507bb).text, "GenuineIntel-7-5B-B");
	/* Neither extension counts in family 5. */
	CHECK_STR(id_of_signature(0x00110543).text, "GenuineIntel-5-4-3");
}

static struct core core_of(const char *id)
{
	struct core core = { 0 };

	CHECK(cpu_id__parse(&core.id, id));
	return core;
}

static const char *codename_of(const char *id)
{
	const struct core core = core_of(id);

	return core__names(&core).codename;
}

static void test_text(void)
{
	static const char *const malformed[] = {
		"",
		"GenuineIntel",
		"GenuineIntel-6",
		"GenuineIntel-6-",
		"-6-55-4",
		"GenuineIntel-A-55",
		"GenuineIntel-6-100",
		"GenuineIntel-6-55-10",
		"GenuineIntel-6-55-4-1",
		"GenuineIntelX-6-55-4",
	};
	struct cpu_id id;

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++)
		CHECK(!cpu_id__parse(&id, malformed[i]));
	CHECK(cpu_id__parse(&id, "genuineintel-06-0f"));
	CHECK_STR(cpu_id__format(&id).text, "GenuineIntel-6-F");
	CHECK(cpu_id__parse(&id, "Shanghai-7-3B-0"));
	CHECK_STR(cpu_id__format(&id).text, "  Shanghai  -7-3B-0");
}

static void test_names(void)
{
	CHECK_STR(codename_of("GenuineIntel-6-55-4"), "Skylake-SP");
	CHECK_STR(codename_of("GenuineIntel-6-55-7"), "Cascade Lake");
	CHECK_STR(codename_of("GenuineIntel-18-1-0"), "Nova Lake");
	CHECK_STR(codename_of("AuthenticAMD-25-11-1"), "Genoa");
	CHECK_STR(codename_of("Shanghai-7-7B-0"), "KH-50000");
	CHECK_STR(codename_of("GenuineIntel-6-1-0"), NULL);
	CHECK_STR(codename_of("AuthenticAMD-6-55-4"), NULL);
	CHECK_STR(codename_of("NewVendor-6-55-4"), NULL);
}

static void check_two_roles(const char *dump, const char *performance,
			    const char *efficiency)
{
	struct system *system = fixture__dump(dump);
	struct core_types cores = { 0 };

	CHECK(system);
	CHECK_INT(core_types__detect(&cores, system, &system->online), 0);
	CHECK_INT(cores.nr, 2);
	CHECK_INT(cores.types[0].core.kind.role, ROLE_PERFORMANCE);
	CHECK_STR(fixture__cpus(&cores.types[0].cpus).text, performance);
	CHECK_INT(cores.types[1].core.kind.role, ROLE_EFFICIENCY);
	CHECK_STR(fixture__cpus(&cores.types[1].cpus).text, efficiency);
	core_types__exit(&cores);
	system__delete(system);
}

static void test_hybrids(void)
{
	check_two_roles(P_CORE E_CORE E_CORE P_CORE, "0,3", "1-2");
	check_two_roles(
		AMD_LEAVES
		"CPUID 80000026: 60000001-00000002-00000100-00000000\n" AMD_LEAVES
		"CPUID 80000026: 60000001-10000002-00000100-00000018\n",
		"0", "1");
}

static void test_dumps(void)
{
	struct system *system = fixture__dump(
		"Here is CPU 9: it is slow.\n"
		"> CPU 4:\n"
		">   0x00000000 0x00: eax=0x00000010 ebx=0x68747541 ecx=0x444d4163 edx=0x69746e65\n"
		">   0x00000001 0x00: eax=0x00a00f11 ebx=0x00020800 ecx=0xfffa3203 edx=0x178bfbfd\n"
		">   0x40000000 0x00: eax=0x40000001 ebx=0x4b4d564b ecx=0x564b4d56 edx=0x0000004d\n"
		"------[ MSR Registers / Logical CPU #5 ]------\n"
		"------[ CPUID Registers / Logical CPU #7 ]------\n" AMD_LEAVES);

	CHECK(system);
	CHECK_STR(fixture__cpus(&system->online).text, "4,7");
	CHECK_STR(platform__hypervisor(system).text, "KVM");
	system__delete(system);

	CHECK(!fixture__dump("no registers\n"));
	CHECK(!fixture__dump(INTEL_LEAVES "CPUID 0000001A: 20000001-0000"));
	CHECK(!fixture__dump("CPU 0:\n" INTEL_LEAVES "CPU 0:\n" INTEL_LEAVES));
}

const struct test_suite suite_x86_ids = {
	.name = "x86 ids",
	.cases =
		(const struct test_case[]){
			{ "Family and model from the signature",
			  test_signatures },
			{ "Ids as text", test_text },
			{ "Known parts have names, others none", test_names },
			{ "P and E cores are told apart", test_hybrids },
			{ "Dumps among other text", test_dumps },
			{ 0 },
		},
};
