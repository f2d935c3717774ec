/* Parses command lines, lists and ranges, and checks each benchmark's
 * descriptor. */
#include "util/options.h"

#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "harness/run.h"
#include "tests/unit/suites.h"
#include "util/number.h"

struct values {
	int64_t threads, size, idle;
	bool silent, shared, own;
};

static const struct pk_option table[] = {
	{ PK_INT('t', "threads", struct values, threads, 0, 1000), .initial = 2,
	  .abbreviable = true },
	{ PK_SIZE(0, "size", struct values, size, 1, TIB) },
	{ PK_DURATION(0, "idle", struct values, idle, 0, NSEC_PER_MIN) },
	{ PK_FLAG('s', "silent", struct values, silent), .abbreviable = true },
	{ PK_FLAG('S', "shared", struct values, shared), .abbreviable = true },
	{ PK_FLAG(0, "threaded-own", struct values, own) },
	{ 0 },
};

/* Parses words with blanks between them. Returns false if they are refused. */
static bool parse(const char *text, struct values *values)
{
	const struct opt_syntax syntax = { .command = "test", .own = table };
	char *copy = xasprintf("test %s", text), *words[16];
	struct opt_line line = { 0 };
	int nr = 0;
	bool good;

	for (char *rest = copy; rest;)
		words[nr++] = strsep(&rest, " ");
	opt__set_defaults(table, values);
	good = opt_line__scan(&line, &syntax, nr, words) == nr;
	for (size_t i = 0; good && i < line.nr_uses; i++)
		good = !opt__apply(&line.uses[i], values);
	opt_line__exit(&line);
	free(copy);
	return good;
}

static void test_forms(void)
{
	static const char *const forms[] = { "-sSt4",
					     "-t 4 -s -S",
					     "--threads=4 -Ss",
					     "-sS --threads 004",
					     "-t 9 -sS --thr 4",
					     "--no-shared --sh --sil -t4" };
	struct values values;

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		CHECK(parse(forms[i], &values));
		CHECK_INT(values.threads, 4);
		CHECK(values.silent && values.shared && !values.own);
	}
	CHECK(parse("-sS -t 7 --no-shared --no-sil --no-threads", &values));
	CHECK(!values.silent && !values.shared);
	CHECK_INT(values.threads, 2);
}

static void test_refusals(void)
{
	static const char *const bad[] = { "-t",
					   "-t 4x",
					   "--threads=",
					   "-t -1",
					   "-t 1001",
					   "-t 0x3",
					   "-t 4294967297",
					   "-t 18446744073709551620",
					   "--s",
					   "--siz 1",
					   "--threaded",
					   "--silent=1",
					   "-x",
					   "--idle 5",
					   "--idle 2m",
					   "--size 0",
					   "--size 4kfoo",
					   "--size -1",
					   "--size 1e3" };
	struct values values;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (parse(bad[i], &values))
			test__fail(__FILE__, __LINE__, "'%s' was accepted",
				   bad[i]);
}

static void test_units(void)
{
	struct values values;

	CHECK(parse("--size 1.5MB --idle 0.25s", &values));
	CHECK_INT(values.size, 1572864);
	CHECK_INT(values.idle, 250000000);
	CHECK_STR(format_size(values.size).text, "1536KB");
	CHECK_STR(format_duration(values.idle).text, "250ms");
	CHECK(parse("--size 010k --idle 0", &values));
	CHECK_INT(values.size, 10240);
	CHECK_INT(values.idle, 0);
}

/* @expected is NULL for a list that must be refused. */
static void check_sweep(const char *name, const char *list,
			const char *expected)
{
	const struct pk_option *opt = opt__find(table, name);
	struct sweep sweep;
	char *got = NULL;
	bool good = !sweep__parse(&sweep, opt, list);

	for (size_t i = 0; good && i < sweep.nr; i++) {
		int64_t value;

		good = !opt__parse_number(opt, sweep.values[i], &value);
		if (good)
			text__append(
				&got, "%s%s", i ? " " : "",
				opt__format_number(opt, (double)value).text);
	}
	CHECK_STR(good ? got : NULL, expected);
	free(sweep.values);
	free(got);
}

static void test_sweeps(void)
{
	check_sweep("threads", "1,8,64", "1 8 64");
	check_sweep("threads", "1..20,96", "1 2 4 8 16 96");
	check_sweep("threads", "3..24", "3 6 12 24");
	check_sweep("threads", "4..16:4,0..7:3", "4 8 12 16 0 3 6");
	check_sweep("idle", "0,1ms..4ms", "0 1ms 2ms 4ms");
	check_sweep("size", "4k..12k:4k", "4KB 8KB 12KB");
	check_sweep("threads", "0..8", NULL);
	check_sweep("threads", "8..4", NULL);
	check_sweep("threads", "1..8:0", NULL);
	check_sweep("threads", "1..1001", NULL);
	check_sweep("threads", "1,,2", NULL);
	check_sweep("threads", "1..", NULL);
	check_sweep("size", "1..1TB:1", NULL);
}

static void test_benchmarks(void)
{
	for (const struct collection *collection = collections;
	     collection->name; collection++) {
		collection__for_each(bench, collection) {
			CHECK(!benchmark__check(bench));
			opt__for_each(opt, bench->pk.options)
				CHECK(opt->help);
		}
	}
}

const struct test_suite suite_options = {
	.name = "options",
	.cases =
		(const struct test_case[]){
			{ "Bundled, attached, shortened and negated forms",
			  test_forms },
			{ "Junk and values out of range are refused",
			  test_refusals },
			{ "Sizes and durations", test_units },
			{ "Lists and ranges", test_sweeps },
			{ "Every benchmark's tables are well formed",
			  test_benchmarks },
			{ 0 },
		},
};
