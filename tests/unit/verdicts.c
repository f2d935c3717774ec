
#include "analysis/comparison.h"
#include "tests/unit/suites.h"
#include "util/random.h"

/* One side's trials. Their figures start at @value and rise by @spread each. */
struct trials {
	size_t side;
	int nr;
	double value, spread;
	int threads, workload;
	int per_invocation; /* 0 for records that have no invocation */
	bool paired;
	const char *better; /* "lower" unless given */
	const char *unit; /* "ns" unless given */
};

static void add(struct dataset *set, struct trials trials)
{
	const char *name = trials.side ? "new" : "old";

	for (int i = 0; i < trials.nr; i++) {
		json_t *record = json_pack(
			"{s:s, s:i, s:s, s:{s:i}, s:s, s:{s:{s:s, s:s, s:f}}}",
			"benchmark", "a/b", "workload", trials.workload,
			"status", "ok", "params", "threads", trials.threads,
			"headline", "m", "metrics", "m", "unit",
			trials.unit ?: "ns", "better", trials.better ?: "lower",
			"value", trials.value + i * trials.spread);

		if (trials.per_invocation)
			json__set(record, "invocation",
				  json_sprintf("%s%d", name,
					       i / trials.per_invocation));
		if (trials.paired)
			json__set(record, "pair",
				  json_pack("{s:i, s:i}", "index", i, "side",
					    (int)trials.side));
		dataset__add(set, dataset__series(set, name, name), record);
		json_decref(record);
	}
}

/* Empties @set. The result lasts until the next call. */
static const json_t *judge(struct dataset *set, bool interleaved)
{
	static json_t *comparison;

	json_decref(comparison);
	comparison = comparison__new(&(struct comparison_plan){
		set, set->series, 2, NULL, DEFAULT_THRESHOLD, interleaved });
	dataset__exit(set);
	return comparison;
}

static const json_t *item(const json_t *comparison, const char *key, size_t i)
{
	return json_array_get(json_object_get(comparison, key), i);
}

/* The row for two sides that differ in nothing but their figures. */
static const json_t *duel(struct trials trials, double new_value)
{
	struct dataset set = { 0 };

	add(&set, trials);
	trials.side = 1;
	trials.value = new_value;
	add(&set, trials);
	return item(judge(&set, trials.paired), "rows", 0);
}

static const char *verdict(struct trials trials, double new_value)
{
	return json__text(duel(trials, new_value), "verdict");
}

static void test_directions(void)
{
	struct trials trials = { .nr = 8, .value = 100, .spread = 0.01 };

	CHECK_STR(verdict(trials, 110), "worse");
	CHECK_STR(verdict(trials, 90), "better");
	CHECK_NEAR(json__number(duel(trials, 110), "change"), 10, 1e-3);
	trials.better = "higher";
	CHECK_STR(verdict(trials, 110), "better");
	CHECK_STR(verdict(trials, 90), "worse");
	trials.better = "neither";
	CHECK_STR(verdict(trials, 110), "changed");
}

static void test_threshold(void)
{
	struct trials trials = { .nr = 8, .value = 100 };

	CHECK_STR(verdict(trials, 100), "same");
	CHECK_STR(verdict(trials, 101.9), "same");
	CHECK_STR(verdict(trials, 102), "worse");
	trials.spread = 2;
	CHECK_STR(verdict(trials, 101), "unsure");
	CHECK(json__integer(duel(trials, 101), "needed") > 8);
}

static void test_undecidable(void)
{
	const json_t *row = duel(
		(struct trials){ .nr = 3, .value = 100, .spread = 1 }, 200);

	CHECK_STR(json__text(row, "verdict"), "unsure");
	CHECK(json__flag(row, "too_few"));
	CHECK_INT(json__integer(row, "needed"), 4);
	CHECK(json_is_null(json_object_get(row, "low")));

	row = duel((struct trials){ .nr = 8, .value = 0, .spread = 1 }, 200);
	CHECK_STR(json__text(row, "verdict"), "unsure");
	CHECK(json_is_null(json_object_get(row, "change")));
	CHECK(json_is_null(json_object_get(row, "p")));
}

static void test_invocations(void)
{
	struct trials trials = { .nr = 12, .value = 100, .spread = 0.01 };
	const json_t *row;

	trials.per_invocation = 3;
	row = duel(trials, 110);
	CHECK_INT(json__integer(row, "n_old"), 4);
	CHECK(!json__flag(row, "provisional"));

	trials.per_invocation = 4;
	row = duel(trials, 110);
	CHECK_INT(json__integer(row, "n_old"), 12);
	CHECK(json__flag(row, "provisional"));
	CHECK_STR(json__text(row, "verdict"), "worse");

	trials.per_invocation = 0;
	CHECK(!json__flag(duel(trials, 110), "provisional"));
}

static void test_pairs_cancel_drift(void)
{
	struct trials trials = { .nr = 8, .value = 100, .spread = 10 };

	CHECK_STR(verdict(trials, 105), "unsure");
	trials.paired = true;
	CHECK_STR(verdict(trials, 105), "worse");
}

static const json_t *match(struct trials new, bool paired)
{
	struct dataset set = { 0 };

	add(&set, (struct trials){ .nr = 8, .value = 1, .paired = paired });
	new.side = 1;
	new.nr = 7;
	new.value = 2;
	new.paired = paired;
	add(&set, new);
	return judge(&set, paired);
}

static void test_matching(void)
{
	const json_t *result = match((struct trials){ .threads = 2 }, true);

	CHECK_INT(json__integer(item(result, "rows", 0), "n_old"), 7);
	CHECK(!item(result, "unmatched", 0));

	result = match((struct trials){ .threads = 2 }, false);
	CHECK(!item(result, "rows", 0));
	CHECK(json__flag(item(result, "unmatched", 0), "lost"));
	CHECK_STR(json__text(item(result, "unmatched", 1), "reason"),
		  "missing from old");

	result = match((struct trials){ .workload = 2 }, true);
	CHECK_STR(json__text(item(result, "unmatched", 0), "reason"),
		  "new has workload 2, not 0");
	CHECK(!item(match((struct trials){ .unit = "B/s" }, true), "rows", 0));
}

/* Twenty rows of noise must not make a false alarm any likelier than one. */
static void test_many_rows(void)
{
	struct random random = { 7 };
	int alarms = 0;

	for (int experiment = 0; experiment < 100; experiment++) {
		struct dataset set = { 0 };
		const json_t *result;
		bool alarmed = false;

		for (int i = 0; i < 20 * 2 * 8; i++)
			add(&set,
			    (struct trials){
				    .side = i % 2,
				    .nr = 1,
				    .threads = i / 16,
				    .value = 1 + random__fraction(&random) });
		result = judge(&set, false);
		CHECK(item(result, "rows", 19));
		for (size_t i = 0; i < 20; i++)
			alarmed |= json__number(item(result, "rows", i), "p") <
				   0.05;
		alarms += alarmed;
	}
	CHECK(alarms <= 9);
}

const struct test_suite suite_verdicts = {
	.name = "Verdicts",
	.cases =
		(const struct test_case[]){
			{ "Better follows the metric's direction",
			  test_directions },
			{ "The threshold parts same from worse",
			  test_threshold },
			{ "Three trials, or a zero, are unsure",
			  test_undecidable },
			{ "An invocation is one observation",
			  test_invocations },
			{ "Pairs cancel drift", test_pairs_cancel_drift },
			{ "Params, workloads and units must match",
			  test_matching },
			{ "Many rows raise no more false alarms",
			  test_many_rows },
			{ 0 },
		},
};
