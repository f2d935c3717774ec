/* Runs that stop at a look, tails of few rounds, and counts of 0. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/looks.h"
#include "analysis/match.h"
#include "analysis/query.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define NR_TRIES 200
/* Not a planned count, as the time limit seldom is. */
#define PAIRS_AT_LIMIT 300

/* Pairs of made-up trials, whose noise is in their logarithms. */
struct simulation {
	struct looks looks;
	double threshold, change; /* in percent */
	double noise;
	bool outliers;
	int nr_rows;
};

/* Each is a number of tries. */
struct outcomes {
	int alarms, same, worse, missed, at_limit, too_wide;
};

static struct dataset two_sides(enum side_rule rule)
{
	struct dataset set = { .sides.rule = rule };

	sides__add(&set.sides, intern("old"));
	sides__add(&set.sides, intern("new"));
	return set;
}

static struct record *new_record(const char *unit)
{
	struct record *record = record__new();

	record->benchmark = intern("a/b");
	record__add_metric(record, "m", unit, BETTER_LOWER)->value = 1;
	return record;
}

/* Empties @set. The result lasts until the next call. */
static const struct row *judge(struct dataset *set, const char *metrics)
{
	static struct comparison *comparison;

	comparison__delete(comparison);
	comparison = dataset__compare(
		set, &(struct question){ metrics, DEFAULT_THRESHOLD });
	dataset__exit(set);
	CHECK_INT(comparison->nr_rows, 1);
	return comparison->rows;
}

static double draw_noise(const struct simulation *simulation,
			 struct random *random)
{
	const double normal = random__normal(random);
	const bool stalled = simulation->outliers && !random__below(random, 8);

	return simulation->noise * normal +
	       (stalled ? random__fraction(random) : 0);
}

static void add_pair(struct dataset *set, struct record *record,
		     const struct simulation *simulation, struct random *random)
{
	const double drift = random__fraction(random);

	record->pair.index++;
	for (int i = 0; i < 2 * simulation->nr_rows; i++) {
		record->workload = i / 2;
		record->pair.side = i % 2;
		record->metrics->value =
			exp(drift + draw_noise(simulation, random)) *
			(i % 2 ? 100 + simulation->change : 100);
		dataset__add(set, record);
	}
}

/* As compare runs it. Sets @enough unless the limit ended it. */
static struct comparison *run_once(const struct simulation *simulation,
				   struct random *random, bool *enough)
{
	const struct question question = { .threshold = simulation->threshold };
	struct dataset set = two_sides(SIDES_BY_PAIR);
	struct record *record = new_record("ns");
	struct looks looks = simulation->looks;
	struct comparison *comparison = NULL;

	*enough = false;
	looks__plan(&looks, simulation->nr_rows);
	for (size_t nr = 1; nr <= PAIRS_AT_LIMIT && !*enough; nr++) {
		record->pair.level = looks__level(&looks);
		add_pair(&set, record, simulation, random);
		if (nr != looks.due && nr != PAIRS_AT_LIMIT)
			continue;
		comparison__delete(comparison);
		comparison = dataset__compare(&set, &question);
		*enough = nr == looks.due &&
			  looks__take(&looks, comparison) != LOOK_GO_ON;
	}
	record__delete(record);
	dataset__exit(&set);
	return comparison;
}

static struct outcomes simulate(struct simulation simulation)
{
	const double precision = simulation.looks.precision;
	struct random random = { 12 };
	struct outcomes outcomes = { 0 };

	simulation.nr_rows = simulation.nr_rows ?: 1;
	for (int i = 0; i < NR_TRIES; i++) {
		bool enough, alarmed = false;
		struct comparison *result = run_once(&simulation, &random,
						     &enough);
		const struct row *first = result->rows;

		array_for_each(row, result->rows, result->nr_rows)
			alarmed |= row->verdict == VERDICT_WORSE ||
				   row->verdict == VERDICT_BETTER;
		outcomes.alarms += alarmed;
		outcomes.same += first->verdict == VERDICT_SAME;
		outcomes.worse += first->verdict == VERDICT_WORSE;
		outcomes.missed += !(first->low <= simulation.change &&
				     simulation.change <= first->high);
		outcomes.at_limit += !enough;
		outcomes.too_wide += enough && precision > 0 &&
				     first->high - first->low > 2 * precision;
		comparison__delete(result);
	}
	printf("of %d: %d alarms, %d same, %d missed, %d at the limit\n",
	       NR_TRIES, outcomes.alarms, outcomes.same, outcomes.missed,
	       outcomes.at_limit);
	return outcomes;
}

static void test_shares(void)
{
	const struct comparison none = { 0 };
	struct looks looks = { .until_sure = true };
	double sum = 0;

	looks__plan(&looks, 10);
	CHECK_INT(looks.due, 11); /* 10 * 2 / 2^11 is just below 1% */
	looks__plan(&looks, 1);
	CHECK_INT(looks.due, 8);
	CHECK_NEAR(looks__level(&looks), 0.01, 1e-6);
	while (looks.nr_taken < 40) {
		sum += looks__level(&looks);
		looks__take(&looks, &none);
	}
	CHECK_NEAR(sum, 0.05 * (1 - 4.0 / 44), 1e-6);
}

static void test_false_alarms(void)
{
	struct simulation simulation = { .looks.until_sure = true,
					 .noise = 0.02 };
	struct outcomes outcomes = simulate(simulation);

	/* With a threshold of 0 nothing is ever the same, so every look counts.
	 */
	CHECK(outcomes.alarms <= NR_TRIES / 20);
	CHECK(outcomes.at_limit + outcomes.alarms >= NR_TRIES);
	simulation.nr_rows = 3;
	simulation.outliers = true;
	CHECK(simulate(simulation).alarms <= NR_TRIES / 20);
}

static void test_just_above_threshold(void)
{
	static const double noises[] = { 0.003, 0.02, 0.06 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(noises); i++) {
		const struct outcomes outcomes =
			simulate((struct simulation){ .looks.until_sure = true,
						      .threshold = 2,
						      .change = 2.01,
						      .noise = noises[i / 2],
						      .outliers = i % 2 });

		CHECK(outcomes.same <= NR_TRIES / 20);
		CHECK(outcomes.missed <= NR_TRIES / 20);
	}
}

static void test_clear_cases(void)
{
	struct simulation simulation = { .looks.until_sure = true,
					 .threshold = 2,
					 .noise = 0.02 };

	CHECK(simulate(simulation).same >= NR_TRIES * 19 / 20);
	simulation.change = 5;
	CHECK(simulate(simulation).worse >= NR_TRIES * 19 / 20);
}

static void test_precision(void)
{
	static const double precisions[] = { 2, 3, 5 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(precisions); i++) {
		const struct outcomes outcomes = simulate((struct simulation){
			.looks.precision = precisions[i / 2],
			.noise = 0.02,
			.outliers = i % 2 });

		CHECK(outcomes.alarms <= NR_TRIES / 20);
		CHECK(outcomes.missed <= NR_TRIES / 20);
		CHECK(outcomes.at_limit <= NR_TRIES / 20);
		CHECK_INT(outcomes.too_wide, 0);
	}
}

/* Eight pairs whose turns differ by @even. One new trial is @stall longer. */
static enum look first_look(double even, double stall)
{
	struct dataset set = two_sides(SIDES_BY_PAIR);
	struct record *record = new_record("ns");
	struct metric *metric = record->metrics;
	struct looks looks = { .until_sure = true };
	struct comparison *comparison;
	enum look look;

	numbers__add(&metric->turns, 1);
	for (int i = 0; i < 16; i++) {
		record->pair = (struct pair){ .index = i / 2,
					      .side = i % 2,
					      .level = looks__level(&looks) };
		metric->turns.items[0] = 1 + i % 2 * even;
		metric->value = metric->turns.items[0] + (i == 5) * stall;
		dataset__add(&set, record);
	}
	comparison = dataset__compare(
		&set, &(struct question){ .threshold = DEFAULT_THRESHOLD });
	look = looks__take(&looks, comparison);
	comparison__delete(comparison);
	record__delete(record);
	dataset__exit(&set);
	return look;
}

static void test_stalls(void)
{
	CHECK_INT(first_look(0.1, 0), LOOK_ENOUGH);
	CHECK_INT(first_look(0, 0.01), LOOK_SAME);
	CHECK_INT(first_look(0, 1), LOOK_GO_ON);
	CHECK_INT(first_look(-0.1, 2), LOOK_GO_ON);
}

/* Eight pairs whose tails double. One trial has @rounds, and the rest plenty.
 */
static const struct row *tail_row(const char *name, int64_t rounds)
{
	struct dataset set = two_sides(SIDES_BY_PAIR);
	struct record *record = new_record("ns");

	for (int i = 0; i < 16; i++) {
		record->pair = (struct pair){ .index = i / 2, .side = i % 2 };
		record->rounds = i == 5 ? rounds : 100000;
		array_for_each(value, record->metrics->percentiles,
			       NR_PERCENTILES)
			*value = 1 + i % 2;
		dataset__add(&set, record);
	}
	record__delete(record);
	return judge(&set, name);
}

static void test_tails(void)
{
	static const struct {
		const char *name;
		int64_t fewest;
	} tails[] = { { "p90", 50 }, { "m.p99", 500 }, { "M.P999", 5000 } };

	array_for_each(tail, tails, ARRAY_SIZE(tails)) {
		const struct row *row = tail_row(tail->name, tail->fewest - 1);

		CHECK_INT(row->verdict, VERDICT_UNSURE);
		CHECK_INT(row->rounds_needed, tail->fewest);
		CHECK(isnan(row->change) && isnan(row->new.median));
		CHECK_INT(tail_row(tail->name, tail->fewest)->verdict,
			  VERDICT_WORSE);
		CHECK_INT(metrics__fewest_rounds(tail->name), tail->fewest);
	}
	CHECK_INT(tail_row("p50", 1)->verdict, VERDICT_WORSE);
	CHECK_INT(metrics__fewest_rounds("m.p99, p90,max"), 500);
	CHECK_INT(metrics__fewest_rounds(NULL), 0);
}

/*
 * Five invocations a side, of trials of 100 rounds that take 1024 ns. In the
 * first trial of each, ten take 2048 ns, or on the new side 4096.
 */
static const struct row *pooled_row(int nr_trials)
{
	struct dataset set = two_sides(SIDES_BY_LABEL);
	struct record *record = new_record("ns");
	struct metric *metric = record->metrics;

	set.keep_buckets = true;
	record->rounds = 100;
	metric->percentiles[PERCENTILE_99] = 1024;
	metric->buckets = xcalloc(2, sizeof(*metric->buckets));
	metric->nr_buckets = 2;
	for (int i = 0; i < 10 * nr_trials; i++) {
		const uint64_t slow = i < 10 ? 10 : 0;

		record->label = intern(side_name(i % 2, 2).text);
		record->invocation = intern_format("%d", i % 10);
		metric->buckets[0] = (struct bucket){ 1024, 100 - slow };
		metric->buckets[1] = (struct bucket){ i % 2 ? 4096 : 2048,
						      slow };
		dataset__add(&set, record);
	}
	record__delete(record);
	return judge(&set, "p99");
}

static void test_pooling(void)
{
	const struct row *row = pooled_row(5);

	CHECK_INT(row->verdict, VERDICT_WORSE);
	CHECK_INT(row->old.nr, 5);
	CHECK_NEAR(row->old.median, 2048, 0.01);
	CHECK_NEAR(row->change, 100, 1e-6);
	CHECK_INT(pooled_row(4)->rounds_needed, 500);
}

/* Forty pairs, whose counts repeat the digits of @old and @new. */
static const struct row *count_row(const char *old, const char *new,
				   const char *unit)
{
	struct dataset set = two_sides(SIDES_BY_PAIR);
	struct record *record = new_record(unit);

	for (size_t i = 0; i < 80; i++) {
		const char *digits = i % 2 ? new : old;

		record->pair = (struct pair){ .index = (int64_t)i / 2,
					      .side = i % 2 };
		record->metrics->value = digits[i / 2 % strlen(digits)] - '0';
		dataset__add(&set, record);
	}
	record__delete(record);
	return judge(&set, NULL);
}

static void test_counts(void)
{
	const struct row *row = count_row("234", "0", "count");

	CHECK_INT(row->verdict, VERDICT_BETTER);
	CHECK_NEAR(row->change, -100, 1e-9);
	CHECK(row->low >= -100);

	row = count_row("0", "2", "count");
	CHECK_INT(row->verdict, VERDICT_WORSE);
	CHECK(isnan(row->change));
	CHECK_NEAR(row->difference, 2, 1e-9);

	CHECK_NEAR(count_row("0444", "1555", "B")->change, 25, 1e-9);
	CHECK_INT(count_row("0", "0", "count")->verdict, VERDICT_SAME);
	/* A fifth more, yet ranks alone give the interval [0, 0]. */
	CHECK_INT(count_row("0101010101", "1010101011", "count")->verdict,
		  VERDICT_UNSURE);

	/* Four pairs in five tie, so the estimate from ranks is 0. */
	row = count_row("0", "00005", "count");
	CHECK_INT(row->verdict, VERDICT_WORSE);
	CHECK_NEAR(row->difference, 1, 1e-9);

	CHECK(isnan(count_row("5", "0", "ns")->p));
	CHECK(isnan(count_row("5", "0", "ops/s")->p));
}

const struct test_suite suite_evidence = {
	.name = "Evidence",
	.cases =
		(const struct test_case[]){
			{ "The looks share 5%", test_shares },
			{ "Looks raise no more false alarms",
			  test_false_alarms },
			{ "Just above the threshold is seldom the same",
			  test_just_above_threshold },
			{ "Clear cases are settled", test_clear_cases },
			{ "Stopping at a precision keeps the coverage",
			  test_precision },
			{ "No look stops while the totals are in doubt",
			  test_stalls },
			{ "A tail needs five rounds beyond it", test_tails },
			{ "An invocation's histograms are pooled",
			  test_pooling },
			{ "Counts of 0 are judged by differences",
			  test_counts },
			{ 0 },
		},
};
