/* Simulated comparisons with a cost that comes seldom or late, and without. */
#include <math.h>
#include <stdio.h>

#include "analysis/looks.h"
#include "analysis/match.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define NR_TRIES 100
/* The default time and the limit, in seconds. */
#define BUDGET 2
#define LIMIT 30

/* A trial costs 1, but for these. */
struct shape {
	int nr_pairs; /* in the default time */
	double noise; /* in the logarithm */
	/* On the new side. Its turns show only the even change. */
	double even, hidden;
	int one_in; /* so many of its trials take @times as long */
	double times;
	/* On both sides: this share of trials is held up, by @delay on average.
	 */
	double held_up, delay;

	double threshold;
	bool turns, rates, gated;
	bool unpaired; /* each trial is an invocation, and there are no more */
};

struct outcomes {
	int verdicts[NR_VERDICTS];
	int longer; /* tries that ran past the default time */
	double change, width; /* medians, of the cost and in percent */
};

static void add_trial(struct dataset *set, struct record *record,
		      const struct shape *shape, struct random *random)
{
	struct metric *metric = record->metrics;
	const bool is_new = record->pair.side;
	const double typical = exp(shape->noise * random__normal(random)) *
			       (1 + is_new * shape->even);
	double cost = typical * (1 + is_new * shape->hidden);

	if (is_new && shape->one_in && !random__below(random, shape->one_in))
		cost *= shape->times;
	if (random__fraction(random) < shape->held_up)
		cost -= shape->delay * log1p(-random__fraction(random));
	metric->value = shape->rates ? 1 / cost : cost;
	if (shape->turns)
		metric->turns.items[0] = shape->rates ? 1 / typical : typical;
	record->label = set->sides.items[is_new]->name;
	dataset__add(set, record);
}

/* As compare runs it. Sets @seconds to how long it took. */
static struct comparison *run_once(const struct shape *shape,
				   struct random *random, int *seconds)
{
	const struct question question = { .threshold = shape->threshold };
	struct dataset set = { .sides.rule = shape->unpaired ? SIDES_BY_LABEL :
							       SIDES_BY_PAIR };
	struct record *record = record__new();
	struct comparison *comparison = NULL;
	struct metric *metric = record__add_metric(
		record, "m", "x", shape->rates ? BETTER_HIGHER : BETTER_LOWER);
	int nr = 0;

	sides__add(&set.sides, intern("old"));
	sides__add(&set.sides, intern("new"));
	record->benchmark = intern("a/b");
	if (shape->turns)
		numbers__add(&metric->turns, 1);
	for (*seconds = BUDGET;; *seconds = MIN(2 * *seconds, LIMIT)) {
		for (; nr < 2 * shape->nr_pairs * *seconds / BUDGET; nr++) {
			record->pair.index = shape->unpaired ? COUNT_UNKNOWN :
							       nr / 2;
			record->pair.side = nr % 2;
			add_trial(&set, record, shape, random);
		}
		comparison__delete(comparison);
		comparison = dataset__compare(&set, &question);
		if (shape->unpaired || *seconds == LIMIT ||
		    !comparison__wants_more(comparison, shape->gated))
			break;
		record->pair.level = LEVEL_WHEN_LONGER;
	}
	record__delete(record);
	dataset__exit(&set);
	return comparison;
}

static struct outcomes simulate(struct shape shape)
{
	double changes[NR_TRIES], widths[NR_TRIES];
	struct random random = { 21 };
	struct outcomes seen = { 0 };

	for (int i = 0, seconds; i < NR_TRIES; i++) {
		struct comparison *result = run_once(&shape, &random, &seconds);
		const struct row *row = result->rows;

		seen.verdicts[row->verdict]++;
		seen.longer += seconds > BUDGET;
		changes[i] = shape.rates ? 1e4 / (100 + row->change) - 100 :
					   row->change;
		widths[i] = (row->high - row->low) / 2;
		comparison__delete(result);
	}
	seen.change = median(changes, NR_TRIES);
	seen.width = median(widths, NR_TRIES);
	printf("of %d: %d worse, %d better, %d same, %d longer; %+.1f%% +-%.2f\n",
	       NR_TRIES, seen.verdicts[VERDICT_WORSE],
	       seen.verdicts[VERDICT_BETTER], seen.verdicts[VERDICT_SAME],
	       seen.longer, seen.change, seen.width);
	return seen;
}

/* As a time and as a rate. @truth is the change of the mean cost. */
static void check_found(struct shape shape, double truth)
{
	shape.threshold = DEFAULT_THRESHOLD;
	for (int i = 0; i < 2; i++, shape.rates = true) {
		const struct outcomes seen = simulate(shape);

		CHECK(seen.verdicts[truth > 0 ? VERDICT_WORSE :
						VERDICT_BETTER] >= 95);
		CHECK_INT(seen.verdicts[truth > 0 ? VERDICT_BETTER :
						    VERDICT_WORSE],
			  0);
		CHECK_INT(seen.verdicts[VERDICT_SAME], 0);
		CHECK(fabs(seen.change - truth) <= fmax(5, fabs(truth) / 4));
	}
}

static void test_slow_runs(void)
{
	struct shape shape = { .nr_pairs = 80, .noise = 0.02, .one_in = 10 };

	shape.times = 4;
	check_found(shape, 30);
	shape.times = 20;
	check_found(shape, 190);
	shape.unpaired = true;
	shape.nr_pairs = 200;
	check_found(shape, 190);
}

/* Ranks then have an interval so wide that it holds the totals' change. */
static void test_slow_runs_in_noise(void)
{
	struct shape shape = { .nr_pairs = 30,
			       .noise = 0.4,
			       .one_in = 10,
			       .times = 4,
			       .threshold = DEFAULT_THRESHOLD };

	CHECK(simulate(shape).verdicts[VERDICT_WORSE] >= 60);
	shape.gated = true;
	CHECK(simulate(shape).verdicts[VERDICT_WORSE] >= 75);
}

static void test_stalls_in_turns(void)
{
	struct shape shape = { .nr_pairs = 8, .noise = 0.005, .turns = true };

	shape.hidden = 0.2;
	check_found(shape, 20);
	/* Slower in most turns, and faster in all. */
	shape.even = 0.2;
	shape.hidden = -0.25;
	check_found(shape, -10);
	/* Faster in most turns, at the price of a stall in every other trial.
	 */
	shape.nr_pairs = 20;
	shape.even = -0.1;
	shape.hidden = 0;
	shape.one_in = 2;
	shape.times = 5.0 / 3;
	check_found(shape, 20);
}

/* On an idle machine, with a few preemptions, and beside a bursty hog. */
static const struct shape unchanged[] = {
	{ .nr_pairs = 30, .noise = 0.05 },
	{ .nr_pairs = 30,
	  .noise = 0.005,
	  .turns = true,
	  .held_up = 0.05,
	  .delay = 0.15 },
	{ .nr_pairs = 30,
	  .noise = 0.005,
	  .turns = true,
	  .held_up = 0.4,
	  .delay = 0.5 },
	{ .nr_pairs = 100, .noise = 0.02, .held_up = 0.2, .delay = 1 },
};

static void test_false_alarms(void)
{
	for (size_t i = 0; i < 2 * ARRAY_SIZE(unchanged); i++) {
		struct shape shape = unchanged[i / 2];
		struct outcomes seen;

		shape.gated = i % 2;
		seen = simulate(shape);
		CHECK(seen.verdicts[VERDICT_WORSE] +
			      seen.verdicts[VERDICT_BETTER] <=
		      9);
	}
}

static void test_sharpness(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(unchanged); i++) {
		struct shape shape = unchanged[i];
		struct outcomes seen;

		shape.threshold = DEFAULT_THRESHOLD;
		seen = simulate(shape);
		CHECK(seen.longer <= (shape.held_up < 0.1 ? 5 : 25));
		CHECK(!shape.turns || seen.width < 0.5);
		shape.even = 0.03;
		CHECK(fabs(simulate(shape).change - 3) < 0.5);
	}
}

const struct test_suite suite_costs = {
	.name = "Rare costs",
	.cases =
		(const struct test_case[]){
			{ "One slow run in ten counts", test_slow_runs },
			{ "In much noise, slow runs get more time",
			  test_slow_runs_in_noise },
			{ "A cost that typical turns miss counts",
			  test_stalls_in_turns },
			{ "Totals and longer runs add few false alarms",
			  test_false_alarms },
			{ "Noise on both sides leaves the ranks their sharpness",
			  test_sharpness },
			{ 0 },
		},
};
