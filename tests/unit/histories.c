/* Seeded simulations of nightly runs, from their records to their steps. */
#include <math.h>

#include "analysis/history.h"
#include "tests/unit/suites.h"
#include "util/number.h"
#include "util/random.h"

#define NIGHTS 30

struct model {
	int nr_series;
	double noise, correlation; /* the first is a fraction, as is .step */
	double step;
	size_t step_night;
	int nr_flat; /* so many of the series have no step */
	size_t nr_nights; /* 0 for NIGHTS */
	bool comes_and_goes; /* the step holds on one night in three */
};

struct outcome {
	int stepped, failed; /* it has any step; the gate would not pass */
	int placed, covered; /* within a night; and the interval holds it */
};

static void add_nights(struct dataset *set, const struct model *model,
		       int series, struct random *random)
{
	const double phi = model->correlation;
	struct record *record = record__new_undated();
	struct metric *metric = record__add_metric(record, "time", "ns",
						   BETTER_LOWER);
	double error = random__normal(random);

	record->benchmark = intern_format("made/up%d", series);
	for (size_t night = 0; night < (model->nr_nights ?: NIGHTS); night++) {
		const bool is_slow = series >= model->nr_flat &&
				     night >= model->step_night &&
				     (!model->comes_and_goes ||
				      night % 3 == model->step_night % 3);

		error = phi * error +
			sqrt(1 - phi * phi) * random__normal(random);
		record->time = (int64_t)(night + 1) * SECONDS_PER_DAY;
		metric->value = 1000 * (1 + model->noise * error) *
				(is_slow ? 1 + model->step : 1);
		dataset__add(set, record);
	}
	record__delete(record);
}

static void simulate_one(const struct model *model, struct random *random,
			 struct outcome *outcome)
{
	const struct names headline = { (const char *[]){ NULL }, 1 };
	struct dataset set = { .sides.rule = SIDES_OVER_TIME };
	struct history_counts counts;
	struct histories histories;
	bool stepped = false;

	for (int i = 0; i < model->nr_series; i++)
		add_nights(&set, model, i, random);
	histories = histories__build(&set, &headline, 2);
	CHECK_INT(histories.nr, model->nr_series);
	array_for_each(history, histories.items, histories.nr) {
		const struct history_step *step = history->found.steps;

		stepped |= history->found.nr_steps > 0;
		if (history->found.nr_steps != 1 ||
		    fabs((double)step->first - (double)model->step_night) > 1)
			continue;
		outcome->placed++;
		outcome->covered += step->low < 100 * model->step &&
				    step->high > 100 * model->step;
	}
	counts = histories__count(&histories);
	outcome->stepped += stepped;
	outcome->failed += counts.verdicts[VERDICT_WORSE] || counts.doubtful;
	histories__exit(&histories);
	dataset__exit(&set);
}

/* A step falls on any night that has five others on each side. */
static struct outcome simulate(struct model model, int nr)
{
	struct random random = { 1 };
	struct outcome outcome = { 0 };

	for (int i = 0; i < nr; i++) {
		model.step_night = 5 + random__below(&random, NIGHTS - 9);
		simulate_one(&model, &random, &outcome);
	}
	return outcome;
}

static void test_finds_step(void)
{
	const struct outcome outcome =
		simulate((struct model){ 1, 0.01, .step = 0.03 }, 1000);

	CHECK(outcome.placed >= 900);
	CHECK(outcome.covered >= 0.95 * outcome.placed);
}

static void test_finds_step_among_many(void)
{
	const struct outcome outcome =
		simulate((struct model){ 50, 0.01, 0.5, .step = 0.1 }, 20);

	CHECK(outcome.placed >= 980);
	CHECK(outcome.covered >= 0.9 * outcome.placed);
}

/* With 5% of noise, the threshold does none of the work. */
static void check_flat(double correlation, int most_in_100)
{
	static const struct {
		int nr_series, hundreds;
		double noise;
	} sizes[] = { { 1, 10, 0.01 }, { 1, 10, 0.05 }, { 40, 2, 0.01 } };

	array_for_each(size, sizes, ARRAY_SIZE(sizes)) {
		const struct model model = { size->nr_series, size->noise,
					     .correlation = correlation };
		const struct outcome outcome = simulate(model,
							100 * size->hundreds);

		CHECK(outcome.stepped <= most_in_100 * size->hundreds);
		CHECK(outcome.failed <= most_in_100 * size->hundreds);
	}
}

static void test_flat(void)
{
	check_flat(0, 5);
}

static void test_flat_and_correlated(void)
{
	check_flat(0.5, 10);
}

static void test_gate_sees_any_night(void)
{
	struct model model = { 1, 0.01, 0.5, .step = 0.1 };
	struct random random = { 1 };
	struct outcome outcome = { 0 };

	for (model.step_night = 1; model.step_night < NIGHTS;
	     model.step_night++)
		for (int i = 0; i < 20; i++)
			simulate_one(&model, &random, &outcome);
	CHECK_INT(outcome.failed, 20 * (NIGHTS - 1));
}

/* How often the gate fails in @nr tries of @model as it is. */
static int count_failures(struct model model, int nr, struct random *random)
{
	struct outcome outcome = { 0 };

	while (nr--)
		simulate_one(&model, random, &outcome);
	return outcome.failed;
}

static void test_flat_of_any_length(void)
{
	/* False failures are likeliest, and tries cheapest, in short ones. */
	static const int tries[][2] = { { 6, 200 },  { 7, 200 }, { 9, 200 },
					{ 14, 100 }, { 30, 40 }, { 100, 20 } };
	static const double noises[] = { 0.01, 0.05 };
	struct random random = { 1 };

	for (size_t i = 0; i < ARRAY_SIZE(tries); i++) {
		array_for_each(noise, noises, ARRAY_SIZE(noises)) {
			const struct model model = { 40, *noise,
						     .nr_nights = tries[i][0] };

			CHECK(count_failures(model, tries[i][1], &random) <=
			      tries[i][1] / 20);
		}
	}
}

static void test_third_night_of_step(void)
{
	static const size_t nights_before[] = { 6, 7, 12, 30, 97 };
	struct random random = { 1 };

	array_for_each(nr, nights_before, ARRAY_SIZE(nights_before)) {
		const struct model model = { 40,
					     0.01,
					     .step = 0.1,
					     .step_night = *nr,
					     .nr_flat = 39,
					     .nr_nights = *nr + 3 };

		CHECK_INT(count_failures(model, 10, &random), 10);
	}
}

static void test_one_night_in_three(void)
{
	struct model model = { 1, 0.01, .step = 9, .comes_and_goes = true };
	struct random random = { 1 };

	for (model.nr_nights = 6; model.nr_nights <= 100; model.nr_nights++)
		for (model.step_night = 0; model.step_night < 3;
		     model.step_night++)
			CHECK_INT(count_failures(model, 1, &random), 1);
}

const struct test_suite suite_histories = {
	.name = "Histories",
	.cases =
		(const struct test_case[]){
			{ "A step of 3% is placed", test_finds_step },
			{ "So is one of 10% in many series",
			  test_finds_step_among_many },
			{ "Flat histories have no step", test_flat },
			{ "Nor do correlated ones", test_flat_and_correlated },
			{ "A step on any night fails",
			  test_gate_sees_any_night },
			{ "40 flat series pass, from 6 to 100 nights",
			  test_flat_of_any_length },
			{ "A step in one of them fails by its third night",
			  test_third_night_of_step },
			{ "So does one slow night in three",
			  test_one_night_in_three },
			{ 0 },
		},
};
