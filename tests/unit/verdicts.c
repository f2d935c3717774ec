/* Made-up records with known differences, and the rows that they give. */
#include <math.h>

#include "analysis/match.h"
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
	bool higher, neither; /* is better; else lower is */
	const char *unit; /* "ns" unless given */
};

static void add(struct dataset *set, struct trials trials)
{
	const enum better better = trials.higher  ? BETTER_HIGHER :
				   trials.neither ? BETTER_NEITHER :
						    BETTER_LOWER;

	for (int i = 0; i < trials.nr; i++) {
		struct record *record = record__new();

		record->benchmark = intern("a/b");
		record->workload = trials.workload;
		record->label = intern(side_name(trials.side, 2).text);
		fields__add(&record->params, "threads",
			    value__of_integer(trials.threads));
		record__add_metric(record, "m", trials.unit ?: "ns", better)
			->value = trials.value + i * trials.spread;
		if (trials.per_invocation)
			record->invocation =
				intern_format("%s%d", record->label,
					      i / trials.per_invocation);
		if (trials.paired) {
			record->pair.index = i;
			record->pair.side = trials.side;
		}
		dataset__add(set, record);
		record__delete(record);
	}
}

/* Empties @set. The result lasts until the next call. */
static const struct comparison *judge(struct dataset *set)
{
	static struct comparison *comparison;

	comparison__delete(comparison);
	comparison = dataset__compare(
		set, &(struct question){ .threshold = DEFAULT_THRESHOLD });
	dataset__exit(set);
	return comparison;
}

/* The row for two sides that differ in nothing but their figures. */
static const struct row *row_for(struct trials trials, double new_value)
{
	struct dataset set = { 0 };

	add(&set, trials);
	trials.side = 1;
	trials.value = new_value;
	add(&set, trials);
	return judge(&set)->rows;
}

static const char *verdict(struct trials trials, double new_value)
{
	return verdict_names[row_for(trials, new_value)->verdict];
}

static void test_directions(void)
{
	struct trials trials = { .nr = 8, .value = 100, .spread = 0.01 };

	CHECK_STR(verdict(trials, 110), "worse");
	CHECK_STR(verdict(trials, 90), "better");
	CHECK_NEAR(row_for(trials, 110)->change, 10, 1e-3);
	trials.neither = true;
	CHECK_STR(verdict(trials, 110), "changed");
	trials.higher = true;
	CHECK_STR(verdict(trials, 110), "better");
	CHECK_STR(verdict(trials, 90), "worse");
}

static void test_threshold(void)
{
	struct trials trials = { .nr = 8, .value = 100 };

	CHECK_STR(verdict(trials, 100), "same");
	CHECK_STR(verdict(trials, 101.9), "same");
	CHECK_STR(verdict(trials, 102), "worse");
	trials.spread = 2;
	CHECK_STR(verdict(trials, 101), "unsure");
	CHECK(row_for(trials, 101)->needed > 8);
}

static void test_undecidable(void)
{
	const struct row *row = row_for(
		(struct trials){ .nr = 3, .value = 100, .spread = 1 }, 200);

	CHECK_INT(row->verdict, VERDICT_UNSURE);
	CHECK(row->too_few);
	CHECK_INT(row->needed, 4);
	CHECK(isnan(row->low));

	row = row_for((struct trials){ .nr = 8, .value = 0, .spread = 1 }, 200);
	CHECK_INT(row->verdict, VERDICT_UNSURE);
	CHECK(isnan(row->change));
	CHECK(isnan(row->p));
}

static void test_invocations(void)
{
	struct trials trials = { .nr = 12, .value = 100, .spread = 0.01 };
	const struct row *row;

	trials.per_invocation = 3;
	row = row_for(trials, 110);
	CHECK_INT(row->old.nr, 4);
	CHECK_INT(row->basis, BASIS_INVOCATIONS);

	trials.per_invocation = 4;
	row = row_for(trials, 110);
	CHECK_INT(row->old.nr, 12);
	CHECK_INT(row->basis, BASIS_TRIALS);
	CHECK_INT(row->verdict, VERDICT_WORSE);

	trials.per_invocation = 0;
	CHECK_INT(row_for(trials, 110)->basis, BASIS_INVOCATIONS);
}

static void test_pairs_cancel_drift(void)
{
	struct trials trials = { .nr = 8, .value = 100, .spread = 10 };

	CHECK_STR(verdict(trials, 105), "unsure");
	trials.paired = true;
	CHECK_STR(verdict(trials, 105), "worse");
}

static const struct comparison *match(struct trials new, bool paired)
{
	struct dataset set = { 0 };

	add(&set, (struct trials){ .nr = 8, .value = 1, .paired = paired });
	new.side = 1;
	new.nr = 7;
	new.value = 2;
	new.paired = paired;
	add(&set, new);
	return judge(&set);
}

static void test_matching(void)
{
	const struct comparison *result = match((struct trials){ .threads = 2 },
						true);

	CHECK_INT(result->rows[0].old.nr, 7);
	CHECK_INT(result->nr_unmatched, 0);

	result = match((struct trials){ .threads = 2 }, false);
	CHECK_INT(result->nr_rows, 0);
	CHECK(result->unmatched[0].lost);
	CHECK_STR(result->unmatched[1].reason, "missing from old");

	result = match((struct trials){ .workload = 2 }, true);
	CHECK_STR(result->unmatched[0].reason, "new has workload 2, not 0");
	CHECK_INT(match((struct trials){ .unit = "B/s" }, true)->nr_rows, 0);
}

/* Twenty rows of noise must not make a false alarm any likelier than one. */
static void test_many_rows(void)
{
	struct random random = { 7 };
	int alarms = 0;

	for (int experiment = 0; experiment < 100; experiment++) {
		const struct comparison *result;
		struct dataset set = { 0 };
		bool alarmed = false;

		for (int i = 0; i < 20 * 2 * 8; i++)
			add(&set,
			    (struct trials){
				    .side = i % 2,
				    .nr = 1,
				    .threads = i / 16,
				    .value = 1 + random__fraction(&random) });
		result = judge(&set);
		CHECK_INT(result->nr_rows, 20);
		array_for_each(row, result->rows, result->nr_rows)
			alarmed |= row->p < 0.05;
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
