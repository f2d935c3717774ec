/* Simulated sides whose moments differ, and whether intervals predict a rerun.
 */
#include <math.h>
#include <stdio.h>

#include "analysis/match.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define NR_TRIES 100

/* Each of the numbers is a standard deviation of a logarithm. */
struct campaign {
	int nr_rows, nr_trials;
	int nr_boots; /* a side, each with @nr_trials invocations; 0 for one */
	double noise; /* of each trial */
	double luck; /* of each row, in each boot or invocation */
	double shared; /* by all rows of it */
	double change; /* of the first row, as a ratio less 1 */
};

struct outcomes {
	int found, alarms, provisional;
};

static void add_unit(struct dataset *set, struct record *record,
		     const struct campaign *campaign, double change,
		     struct random *random)
{
	const double shared = campaign->shared * random__normal(random);

	for (int row = 0; row < campaign->nr_rows; row++) {
		const double level = shared +
				     campaign->luck * random__normal(random);

		record->workload = row;
		for (int i = 0; i < campaign->nr_trials; i++) {
			const double noise = campaign->noise *
					     random__normal(random);

			record->metrics->value = exp(level + noise) *
						 (row ? 1 : 1 + change);
			dataset__add(set, record);
		}
	}
}

static struct record *new_record(void)
{
	struct record *record = record__new();

	record->benchmark = intern("a/b");
	record__add_metric(record, "m", "ns", BETTER_LOWER);
	return record;
}

/* Empties @set. */
static struct comparison *judge(struct dataset *set)
{
	struct comparison *comparison = dataset__compare(
		set, &(struct question){ .threshold = DEFAULT_THRESHOLD });

	dataset__exit(set);
	return comparison;
}

static struct comparison *run_once(const struct campaign *campaign,
				   struct random *random)
{
	const int nr_units = campaign->nr_boots ?: 1;
	struct dataset set = { 0 };

	for (int i = 0; i < 2 * nr_units; i++) {
		struct record *record = new_record();
		const char *name = intern_format("%d", i);

		record->label = intern(side_name(i % 2, 2).text);
		if (campaign->nr_boots)
			fields__add(&record->machine,
				    machine_fact_names[MACHINE_BOOT],
				    value__of_text(name));
		else
			record->invocation = name;
		add_unit(&set, record, campaign, i % 2 * campaign->change,
			 random);
		record__delete(record);
	}
	return judge(&set);
}

static struct outcomes simulate(struct campaign campaign, int nr_tries)
{
	struct random random = { 5 };
	struct outcomes seen = { 0 };

	for (int i = 0; i < nr_tries; i++) {
		struct comparison *result = run_once(&campaign, &random);
		const struct row *first = result->rows;
		bool alarmed = false;

		array_for_each(row, result->rows, result->nr_rows) {
			alarmed |= row__has_changed(row) &&
				   (row != first || campaign.change == 0);
			CHECK(!row->too_few);
		}
		seen.alarms += alarmed;
		seen.found += row__has_changed(first) &&
			      first->change * campaign.change > 0;
		seen.provisional += first->provisional;
		comparison__delete(result);
	}
	printf("of %d: %d found, %d alarms\n", nr_tries, seen.found,
	       seen.alarms);
	return seen;
}

static void check_campaign(struct campaign campaign, double change,
			   int nr_tries)
{
	const struct outcomes seen = simulate(campaign, nr_tries);

	CHECK(seen.alarms <= nr_tries / 10);
	CHECK_INT(seen.provisional, campaign.nr_boots < 4 ? nr_tries : 0);
	campaign.change = change;
	CHECK(simulate(campaign, nr_tries).found >= nr_tries * 19 / 20);
}

static void test_one_invocation(void)
{
	struct campaign campaign = { 1, 30, .noise = 0.03, .luck = 0.035 };

	check_campaign(campaign, 0.3, NR_TRIES);
	campaign.nr_trials = 10;
	campaign.noise = 0.002;
	check_campaign(campaign, 0.3, NR_TRIES);
}

static void test_boots(void)
{
	struct campaign campaign = { 12, 6, .noise = 0.01, .luck = 0.015,
				     .shared = 0.016 };

	for (campaign.nr_boots = 1; campaign.nr_boots <= 4;
	     campaign.nr_boots *= 2)
		check_campaign(campaign, 0.3, NR_TRIES / 2);
}

static void test_count_of_five(void)
{
	const struct campaign campaign = { 200, 5, .noise = 0.03,
					   .luck = 0.03 };

	check_campaign(campaign, -0.43, NR_TRIES / 5);
}

/* The true ratio holds for about 30 pairs, and then moves. */
static void test_wandering_ratio(void)
{
	struct random random = { 6 };
	int missed = 0;

	for (int i = 0; i < NR_TRIES; i++) {
		struct dataset set = { 0 };
		struct record *record = new_record();
		struct comparison *result;
		double state = random__normal(&random);

		for (int j = 0; j < 2 * 40; j++) {
			if (!random__below(&random, 60))
				state = random__normal(&random);
			record->pair.index = j / 2;
			record->pair.side = j % 2;
			record->metrics->value =
				exp(0.03 * random__normal(&random)) *
				(j % 2 ? 1.5 * exp(0.02 * state) : 1);
			dataset__add(&set, record);
		}
		result = judge(&set);
		CHECK_INT(result->rows->verdict, VERDICT_WORSE);
		missed += result->rows->low > 50 || result->rows->high < 50;
		comparison__delete(result);
		record__delete(record);
	}
	printf("of %d: %d missed\n", NR_TRIES, missed);
	CHECK(missed <= NR_TRIES / 10);
}

/* Twelve equal figures a side, printed in steps of 1. */
static struct row rounded_row(double old, double new, const char *unit)
{
	struct dataset set = { 0 };
	struct record *record = new_record();
	struct comparison *result;
	struct row row;

	record->metrics->unit = intern(unit);
	record->metrics->resolution = 1;
	for (int i = 0; i < 24; i++) {
		record->label = intern(side_name(i % 2, 2).text);
		record->metrics->value = i % 2 ? new : old;
		dataset__add(&set, record);
	}
	result = judge(&set);
	row = *result->rows;
	comparison__delete(result);
	record__delete(record);
	return row;
}

static void test_rounding(void)
{
	const struct row row = rounded_row(4, 4, "ns");

	CHECK_INT(row.verdict, VERDICT_UNSURE);
	CHECK_NEAR(row.low, 100 * (3.5 / 4.5 - 1), 1e-4);
	CHECK_NEAR(row.high, 100 * (4.5 / 3.5 - 1), 1e-4);
	CHECK_INT(rounded_row(4, 5, "ns").verdict, VERDICT_UNSURE);
	CHECK_INT(rounded_row(4, 6, "ns").verdict, VERDICT_WORSE);
	CHECK_INT(rounded_row(400, 400, "ns").verdict, VERDICT_SAME);
	CHECK_INT(rounded_row(4, 4, "allocs/op").verdict, VERDICT_SAME);
}

const struct test_suite suite_reruns = {
	.name = "Reruns",
	.cases =
		(const struct test_case[]){
			{ "One invocation a side", test_one_invocation },
			{ "One, two or four boots a side", test_boots },
			{ "Five trials a side, among 200 rows",
			  test_count_of_five },
			{ "A ratio that wanders", test_wandering_ratio },
			{ "Figures that a tool has rounded", test_rounding },
			{ 0 },
		},
};
