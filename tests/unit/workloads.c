/* The parts of single benchmarks that can be right or wrong without a clock. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch/work.h"
#include "bench/bench.h"
#include "bench/cache/cache.h"
#include "harness/pmu.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"

/* Past two of the longest unrolled block, at every offset within 16 bytes. */
#define MAX_SIZE 200
#define ALIGNMENTS 16
#define BUFFER (MAX_SIZE + 2 * ALIGNMENTS)
#define UNTOUCHED 0xee

static void check_copy(copy_function *copy, const unsigned char *from,
		       size_t offset, size_t size)
{
	unsigned char got[BUFFER], expected[BUFFER];

	memset(got, UNTOUCHED, BUFFER);
	memset(expected, UNTOUCHED, BUFFER);
	for (size_t i = 0; i < size; i++)
		expected[offset + i] = from[i];
	CHECK(copy(got + offset, from, size) == got + offset);
	CHECK(!memcmp(got, expected, BUFFER));
}

static void test_copy(void)
{
	unsigned char from[BUFFER];

	for (size_t i = 0; i < BUFFER; i++)
		from[i] = (unsigned char)i;
	for (size_t function = 0; copy_names[function]; function++)
		for (size_t size = 0; size <= MAX_SIZE; size++)
			for (size_t pair = 0;
			     pair < (size_t)ALIGNMENTS * ALIGNMENTS; pair++)
				check_copy(copy_functions[function],
					   from + pair / ALIGNMENTS,
					   pair % ALIGNMENTS, size);
}

static void check_fill(fill_function *fill, size_t offset, size_t size)
{
	unsigned char got[BUFFER];

	memset(got, UNTOUCHED, BUFFER);
	/* Only the low byte counts. */
	CHECK(fill(got + offset, 0x185, size) == got + offset);
	for (size_t i = 0; i < BUFFER; i++)
		CHECK_INT(got[i],
			  i >= offset && i < offset + size ? 0x85 : UNTOUCHED);
}

static void test_fill(void)
{
	for (size_t function = 0; fill_names[function]; function++)
		for (size_t size = 0; size <= MAX_SIZE; size++)
			for (size_t offset = 0; offset < ALIGNMENTS; offset++)
				check_fill(fill_functions[function], offset,
					   size);
}

static void check_pass(int nr)
{
	int *timed = xcalloc(pairs__index(0, nr), sizeof(*timed));

	for (int wave = 0; wave < pairs__waves(nr); wave++) {
		for (int index = 0; index < nr; index++) {
			const int partner = pairs__partner(nr, wave, index);

			CHECK(partner < nr && partner != index);
			if (partner >= 0)
				CHECK_INT(pairs__partner(nr, wave, partner),
					  index);
			if (partner > index)
				timed[pairs__index(index, partner)]++;
		}
	}
	for (size_t i = 0; i < pairs__index(0, nr); i++)
		CHECK_INT(timed[i], 1);
	free(timed);
}

static void test_pairs(void)
{
	for (int nr = 2; nr < 20; nr++)
		check_pass(nr);
	check_pass(255);
	check_pass(256);
}

static void test_false_sharing(void)
{
	static const struct {
		int distance;
		double times[FALSE_SHARING_DISTANCES];
	} curves[] = {
		{ 64, { 28, 27, 29, 2.5, 2.6, 2.5, 2.5, 2.5 } },
		{ 128, { 40, 41, 39, 22, 6, 6, 6.1, 6 } },
		{ 256, { 90, 90, 90, 90, 90, 20, 21, 20 } },
		/*
		 * Flat; a second hump; a step at the very end; a missing point.
		 */
		{ 0, { 6.5, 6.4, 6.6, 6, 6, 6, 6, 6 } },
		{ 0, { 28, 27, 29, 2.5, 20, 2.5, 2.5, 2.5 } },
		{ 0, { 28, 27, 29, 28, 28, 28, 28, 2.5 } },
		{ 0, { 28, 27, NAN, 2.5, 2.5, 2.5, 2.5, 2.5 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(curves); i++)
		CHECK_INT(false_sharing__distance(curves[i].times),
			  curves[i].distance);
}

static void test_pmu_type(void)
{
	/* A file's text, or NULL for a folder. */
	static const char *const files[][2] = {
		{ "cpu_atom", NULL },	     { "cpu_atom/cpus", "16-23" },
		{ "cpu_atom/type", "10" },   { "cpu_core", NULL },
		{ "cpu_core/cpus", "0-15" }, { "cpu_core/type", "4" },
		{ "uncore", NULL },	     { "uncore/cpumask", "0-31" },
		{ "uncore/type", "12" },
	};
	const struct phrase tree = fixture__tree(files, ARRAY_SIZE(files));
	const char *folder = tree.text;
	uint32_t types[PMU_TYPES_MAX];

	CHECK_INT(pmu__type_of(folder, 15), 4);
	CHECK_INT(pmu__type_of(folder, 16), 10);
	CHECK_INT(pmu__type_of(folder, 24), 0);
	CHECK_INT(pmu__list_types(folder, types), 2);
	CHECK(types[0] == 10 && types[1] == 4);
	fixture__remove_tree(&tree, files, ARRAY_SIZE(files));
	CHECK_INT(pmu__type_of(folder, 0), 0);
}

static void test_old_params(void)
{
	struct fields params = { 0 };

	fields__add(&params, "size", value__of_integer(4096));
	fields__add(&params, "idle", value__of_integer(0));
	bench__describe_params("other/benchmark", &params);
	CHECK_INT(params.items[0].unit, UNIT_BYTES);
	CHECK_INT(params.items[1].unit, UNIT_NANOSECONDS);
	CHECK(!params.items[1].is_default);

	bench__describe_params("futex/wake", &params);
	CHECK_INT(params.nr, 2);
	CHECK(params.items[1].is_default);
	bench__complete_params("futex/wake", &params);
	CHECK_INT(fields__get(&params, "nwakes").integer, 1);
	fields__exit(&params);
}

static void test_multiply(void)
{
	static const uint64_t matrix[] = { 1, 2, 3, 4, 5, 6, 7, 8, 10 };
	static const uint64_t row[] = { 2, 30, 400 };
	uint64_t product[] = { 9, 9, 9, 9 };

	multiply_row(product, row + 1, matrix + 2, 1);
	CHECK_INT(product[0], 90);
	CHECK_INT(product[1], 9);
	multiply_row(product, row, matrix, 3);
	CHECK_INT(product[0], 2922);
	CHECK_INT(product[1], 3354);
	CHECK_INT(product[2], 4186);
	CHECK_INT(product[3], 9);
}

static void test_collections(void)
{
	int listed = 0;

	for (const struct collection *collection = collections;
	     collection->name; collection++)
		collection__for_each(bench, collection)
			listed++;
	collection__for_each(bench, NULL)
		listed--;
	CHECK_INT(listed, 0);
}

const struct test_suite suite_workloads = {
	.name = "workloads",
	.cases =
		(const struct test_case[]){
			{ "Each memcpy at every small size and alignment",
			  test_copy },
			{ "Each memset at every small size and alignment",
			  test_fill },
			{ "Every two CPUs meet once, in disjoint pairs",
			  test_pairs },
			{ "False sharing needs one clean step",
			  test_false_sharing },
			{ "Cycles are counted by the PMU of the core's type",
			  test_pmu_type },
			{ "A row times a matrix", test_multiply },
			{ "Old parameters get units and defaults",
			  test_old_params },
			{ "Every benchmark is in one collection",
			  test_collections },
			{ 0 },
		},
};
