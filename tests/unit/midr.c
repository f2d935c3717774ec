/* Arm's id registers: their fields, names and matching. */
#include "arch/id.h"

#include "tests/unit/suites.h"
#include "util/random.h"

#define NEOVERSE_N1 UINT64_C(0x410fd0c0)

static uint64_t version_of(uint64_t midr, int variant, int revision)
{
	return midr | (uint64_t)variant << 20 | (uint64_t)revision;
}

static void test_fields(void)
{
	const struct midr_fields fields = midr__decode(0x414fd0c1);
	struct random random = { 1 };

	CHECK_INT(fields.implementer, 0x41);
	CHECK_INT(fields.variant, 4);
	CHECK_INT(fields.architecture, 0xf);
	CHECK_INT(fields.part, 0xd0c);
	CHECK_INT(fields.revision, 1);
	for (int i = 0; i < 1000; i++) {
		const uint32_t midr = (uint32_t)random__next(&random);
		const struct midr_fields decoded = midr__decode(midr);

		CHECK_INT(midr__encode(&decoded), midr);
	}
}

static void test_text(void)
{
	static const char *const malformed[] = {
		"0x",	 "0x41g",    "0x-1",
		"0x 41", "410fd0c0", "0x00000000410fd0c00"
	};
	struct cpu_id id;

	CHECK(cpu_id__parse(&id, "0x410FD0C0"));
	CHECK_STR(cpu_id__format(&id).text, "0x00000000410fd0c0");
	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++)
		CHECK(!cpu_id__parse(&id, malformed[i]));
}

static void test_ordering(void)
{
	for (int pattern = 0; pattern < 256; pattern++)
		for (int cpu = 0; cpu < 256; cpu++)
			CHECK_INT(midr__matches(version_of(NEOVERSE_N1,
							   pattern / 16,
							   pattern % 16),
						version_of(NEOVERSE_N1,
							   cpu / 16, cpu % 16)),
				  cpu >= pattern);
	CHECK(!midr__matches(NEOVERSE_N1, 0x410fd0d0));
	CHECK(!midr__matches(NEOVERSE_N1, 0x420fd0c0));
	CHECK(!midr__matches(NEOVERSE_N1, 0x410ed0c0));
}

static void test_names(void)
{
	CHECK_STR(midr__names(0x414fd0c1).name, "Neoverse-N1");
	CHECK_STR(midr__names(0x461f0010).name, "A64FX");
	CHECK_STR(midr__names(0x410fd0f0).name, "AEM-v8");
	CHECK_STR(midr__names(0x510f0010).name, "Oryon");
	CHECK_STR(midr__names(0x6d0fd490).microarchitecture.text,
		  "Neoverse-N2");
	CHECK_STR(midr__names(0x610f0000).name, NULL);
	CHECK_STR(midr__names(0x410ffff0).vendor, "ARM");
	CHECK_STR(midr__names(0x410ffff0).name, NULL);
	CHECK_STR(midr__names(0xfe0fd0c0).vendor, NULL);
	CHECK_STR(midr__names(0xfe0fd0c0).name, NULL);
}

static void test_cache_type_register(void)
{
	CHECK_INT(ctr__line_size(0x8444c004), 64);
	CHECK_INT(ctr__writeback_granule(0x8444c004), 64);
	CHECK_INT(ctr__line_size(0x86668006), 256);
	CHECK_INT(ctr__writeback_granule(0x85448004), 128);
	CHECK_INT(ctr__line_size(0x80038003), 32);
	CHECK_INT(ctr__writeback_granule(0x80038003), 0);
}

const struct test_suite suite_midr = {
	.name = "Arm MIDR",
	.cases =
		(const struct test_case[]){
			{ "Fields decode and encode", test_fields },
			{ "Ids as text", test_text },
			{ "Variant orders before revision", test_ordering },
			{ "Known parts have names, others none", test_names },
			{ "CTR_EL0", test_cache_type_register },
			{ 0 },
		},
};
