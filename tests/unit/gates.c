/*
 * Random datasets with one planted regression. Whatever else is wrong with
 * them, no gate may pass, and all commands must judge a run of compare alike.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/judge.h"
#include "record/write.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define NR_GATE_SEEDS 1000
#define NR_AGREEMENT_SEEDS 100
#define PICK(random, array) ((array)[random__below(random, ARRAY_SIZE(array))])

enum flaw {
	FLAW_NONE,
	FLAW_HALF_PAIRS, /* or, without pairs, just fewer trials */
	FLAW_NO_TAIL,
	FLAW_NO_FIGURE,
	FLAW_SKIPPED,
	FLAW_OTHER_UNIT,
	FLAW_OTHER_HEADLINE,
	FLAW_ZERO,
	NR_FLAWS,
};

struct scenario {
	struct random random;
	struct judge judge;
	bool paired;
	enum better better;
	enum flaw flaw;
	double flawed_share;
	int nr_points, planted, nr_trials[2], per_invocation;
	int nr_levels; /* that a figure can take; few make ties */
	double spread;
	struct records records;
};

/* Unpaired rows that may be provisional, or too many for their ranks. */
static bool has_weak_rows(const struct scenario *scenario)
{
	return !scenario->paired &&
	       (scenario->per_invocation > 1 || scenario->flaw != FLAW_NONE ||
		MIN(scenario->nr_trials[0], scenario->nr_trials[1]) < 12);
}

/*
 * On the planted point, even the best new figure is beyond the threshold. A
 * weak row may stay unsure of that, so there it is far enough to fail a gate
 * anyway.
 */
static double draw_figure(struct scenario *scenario, int point, size_t side)
{
	const double asked = scenario->judge.question.threshold / 100;
	const double threshold = has_weak_rows(scenario) ?
					 fmax(10 * asked, 0.2) :
					 asked;
	const double gap = 1.001 * (1 + scenario->spread);
	const double level = (double)random__below(&scenario->random,
						   scenario->nr_levels);
	const double figure =
		1e6 * (1 + scenario->spread * level / scenario->nr_levels);

	if (!side || point != scenario->planted)
		return figure;
	return scenario->better == BETTER_LOWER ?
		       figure * gap * (1 + threshold) :
		       figure / gap * fmax(1 - threshold, 0.001);
}

static void add_record(struct scenario *scenario, int point, size_t side,
		       int trial)
{
	const enum flaw flaw = random__fraction(&scenario->random) <
					       scenario->flawed_share ?
				       scenario->flaw :
				       FLAW_NONE;
	const double figure = round_figure(draw_figure(scenario, point, side));
	struct record *record;
	struct metric *metric;

	if (flaw == FLAW_HALF_PAIRS && trial)
		return;
	record = record__new();
	record->benchmark = intern("a/b");
	record->workload = 1;
	record->label = intern(side_name(side, 2).text);
	record->invocation = intern_format("%zu-%d", side,
					   trial / scenario->per_invocation);
	fields__add(&record->params, "point", value__of_integer(point));
	if (scenario->paired) {
		record->invocation = intern("compare");
		record->pair = (struct pair){
			.index = trial,
			.side = side,
			.name = record->label,
			.threshold = scenario->judge.question.threshold,
			.metrics = intern(scenario->judge.question.metrics),
		};
	}
	if (flaw == FLAW_SKIPPED)
		record->status = TRIAL_SKIPPED;
	metric = record__add_metric(record,
				    flaw == FLAW_OTHER_HEADLINE ? "other" : "m",
				    flaw == FLAW_OTHER_UNIT ? "us" : "ns",
				    scenario->better);
	if (flaw != FLAW_NO_FIGURE)
		metric->value = flaw == FLAW_ZERO ? 0 : figure;
	if (flaw != FLAW_NO_TAIL)
		metric->percentiles[PERCENTILE_50] = figure;
	array_push(scenario->records.items, scenario->records.nr, record);
}

static struct scenario make_scenario(uint64_t seed, bool always_paired)
{
	static const double thresholds[] = { 0, 0.5, 2, 2, 10, 99, 100, 1000 };
	static const double spreads[] = { 0, 0.001, 0.1, 5 };
	static const double shares[] = { 0.05, 0.5, 0.9 };
	static const int counts[] = { 1, 2, 3, 4, 5, 6, 7, 9, 12, 20, 39, 79 };
	static const int points[] = { 1, 1, 1, 2, 3, 10, 25 };
	static const int levels[] = { 1, 2, 5, 1000000 };
	static const int batches[] = { 1, 1, 3, 1000 };
	static const char *const metrics[] = { NULL, NULL, "p50", "m,m.p50" };
	struct scenario scenario = { .random = { seed } };
	struct random *random = &scenario.random;

	scenario.judge.fail_on_regression = true;
	scenario.judge.question.metrics = PICK(random, metrics);
	scenario.judge.question.threshold = PICK(random, thresholds);
	scenario.paired = random__below(random, 2) || always_paired;
	scenario.better = random__below(random, 2) ? BETTER_LOWER :
						     BETTER_HIGHER;
	if (random__below(random, 2))
		scenario.flaw = random__below(random, NR_FLAWS);
	scenario.flawed_share = PICK(random, shares);
	scenario.nr_points = PICK(random, points);
	scenario.planted = (int)random__below(random, scenario.nr_points);
	scenario.nr_trials[0] = PICK(random, counts);
	scenario.nr_trials[1] =
		scenario.paired ?
			MAX(scenario.nr_trials[0] - (int)(seed % 2), 1) :
			PICK(random, counts);
	scenario.per_invocation = PICK(random, batches);
	scenario.nr_levels = PICK(random, levels);
	scenario.spread = PICK(random, spreads);

	for (int point = 0; point < scenario.nr_points; point++)
		for (size_t side = 0; side < 2; side++)
			for (int i = 0; i < scenario.nr_trials[side]; i++)
				add_record(&scenario, point, side, i);
	return scenario;
}

/* As diff --labels, diff of two files, compare or report does it. */
static struct comparison *judge_by(const struct scenario *scenario,
				   enum side_rule rule)
{
	struct dataset set = { .sides.rule = rule };
	struct comparison *comparison;

	for (size_t side = 0; side < 2; side++) {
		const char *name = intern(side_name(side, 2).text);

		if (rule == SIDES_BY_LABEL || rule == SIDES_BY_PAIR)
			sides__add(&set.sides, name);
		sides__start_file(&set.sides, name);
		array_for_each(record, scenario->records.items,
			       scenario->records.nr)
			if ((*record)->label == name)
				dataset__add(&set, *record);
	}
	comparison = rule == SIDES_BY_ORIGIN ?
			     dataset__compare_again(&set, intern("compare"),
						    &(struct question){
							    .threshold = -1 }) :
			     dataset__compare(&set, &scenario->judge.question);
	dataset__exit(&set);
	return comparison;
}

/* Those datasets must fail for the regression itself, not for a doubt. */
static bool is_plain_to_see(const struct scenario *scenario)
{
	return scenario->flaw == FLAW_NONE &&
	       (!has_weak_rows(scenario) || scenario->spread < 1) &&
	       MIN(scenario->nr_trials[0], scenario->nr_trials[1]) >= 12 &&
	       (scenario->better == BETTER_LOWER ||
		scenario->judge.question.threshold < 100);
}

/* A point with nothing to judge in the baseline has no regression to find. */
static bool has_baseline(const struct scenario *scenario)
{
	const char *metrics = scenario->judge.question.metrics;

	array_for_each(item, scenario->records.items, scenario->records.nr) {
		const struct record *record = *item;
		const struct metric *metric = record__metric(record, "m");

		if (record->label == intern("old") && metric &&
		    record->status == TRIAL_OK &&
		    record->params.items[0].value.integer ==
			    scenario->planted &&
		    (!metrics || !isnan(metric->percentiles[PERCENTILE_50])))
			return true;
	}
	return false;
}

static void test_no_gate_passes(void)
{
	int nr_plain = 0;

	for (int seed = 0; seed < NR_GATE_SEEDS; seed++) {
		struct scenario scenario = make_scenario(seed, false);
		struct comparison *comparison = judge_by(
			&scenario, seed % 3 ? SIDES_BY_FILE : SIDES_BY_LABEL);
		const int status = result__status(
			&(struct result){ .comparison = comparison },
			&scenario.judge);

		nr_plain += is_plain_to_see(&scenario);
		if ((status == STATUS_OK && has_baseline(&scenario)) ||
		    (status != STATUS_NO && is_plain_to_see(&scenario)))
			test__fail(__FILE__, __LINE__, "status %d for seed %d",
				   status, seed);
		comparison__delete(comparison);
		records__exit(&scenario.records);
	}
	CHECK(nr_plain > NR_GATE_SEEDS / 20);
}

/* Its record, less what only says when and by whom it was made. */
static char *spell(struct comparison *comparison)
{
	size_t size;
	char *text;
	FILE *file = open_memstream(&text, &size);
	const char *start;

	CHECK(file);
	comparison->invocation = NULL;
	comparison__print(comparison, file);
	CHECK(!fclose(file));
	comparison__delete(comparison);
	start = strstr(text, "\"interleaved\"");
	CHECK(start);
	return memmove(text, start, strlen(start) + 1);
}

static void test_commands_agree(void)
{
	static const enum side_rule others[] = { SIDES_BY_LABEL, SIDES_BY_FILE,
						 SIDES_BY_ORIGIN };

	for (int seed = 0; seed < NR_AGREEMENT_SEEDS; seed++) {
		struct scenario scenario = make_scenario(seed, true);
		char *expected = spell(judge_by(&scenario, SIDES_BY_PAIR));

		/* The others see the records only once they have been saved. */
		array_for_each(record, scenario.records.items,
			       scenario.records.nr) {
			char *line = record__line(*record);

			record__delete(*record);
			*record = record__parse(line, strlen(line));
			CHECK(*record);
			free(line);
		}
		array_for_each(rule, others, ARRAY_SIZE(others)) {
			char *actual = spell(judge_by(&scenario, *rule));

			CHECK_STR(actual, expected);
			free(actual);
		}
		free(expected);
		records__exit(&scenario.records);
	}
}

const struct test_suite suite_gates = {
	.name = "Gates",
	.cases =
		(const struct test_case[]){
			{ "No gate passes a planted regression",
			  test_no_gate_passes },
			{ "compare, diff and report agree",
			  test_commands_agree },
			{ 0 },
		},
};
