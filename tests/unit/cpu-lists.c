#include <stdlib.h>

#include "tests/unit/suites.h"
#include "util/cpuset.h"
#include "util/random.h"

static void check_list(const char *typed, const char *canonical, int count)
{
	struct cpuset set;
	char *list;

	CHECK(cpuset__parse(&set, typed));
	list = cpuset__format(&set);
	CHECK_STR(list, canonical);
	CHECK_INT(cpuset__count(&set), count);
	free(list);
}

static void test_parse(void)
{
	check_list("", "", 0);
	check_list("3,1,2,2", "1-3", 3);
	check_list("0-7,600-607", "0-7,600-607", 16);
	check_list("0-2047", "0-2047", 2048);
	check_list("1-8:3", "1,4,7", 3);
	check_list("63,64,16383", "63-64,16383", 3);
}

static void test_junk(void)
{
	static const char *const junk[] = {
		"-1",
		"1-",
		"3-1",
		"1,",
		",1",
		"1,,2",
		"a",
		"1 2",
		"0x1",
		"0-4:0",
		"16384",
		"0-4294967295",
		"18446744073709551617",
		"0-16383,0-16383,0-16383,0-16383,0"
	};
	struct cpuset set;

	for (size_t i = 0; i < ARRAY_SIZE(junk); i++)
		if (cpuset__parse(&set, junk[i]))
			test__fail(__FILE__, __LINE__, "'%s' was accepted",
				   junk[i]);
}

static void test_rotation(void)
{
	static const int expected[] = { 5, 600, 601, 4, 5 };
	struct cpuset set;
	int cpu;

	CHECK(cpuset__parse(&set, "4-5,600-601"));
	cpu = cpuset__first(&set);
	CHECK_INT(cpu, 4);
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		cpu = cpuset__next_wrap(&set, cpu);
		CHECK_INT(cpu, expected[i]);
	}
	CHECK_INT(cpuset__next(&set, CPUSET_MAX - 1), -1);
}

static void test_round_trip(void)
{
	struct random random = { 3 };

	for (int i = 0; i < 100; i++) {
		struct cpuset set = { 0 }, again;
		char *list;

		for (int j = 0; j < i; j++)
			cpuset__add(&set,
				    (int)random__below(
					    &random, i % 2 ? 130 : CPUSET_MAX));
		list = cpuset__format(&set);
		CHECK(cpuset__parse(&again, list));
		CHECK(cpuset__equal(&set, &again));
		free(list);
	}
}

const struct test_suite suite_cpu_lists = {
	.name = "CPU lists",
	.cases =
		(const struct test_case[]){
			{ "Lists read and print in the kernel's form",
			  test_parse },
			{ "Malformed and oversized lists are refused",
			  test_junk },
			{ "Rotation through a sparse set", test_rotation },
			{ "Seeded round trips", test_round_trip },
			{ 0 },
		},
};
