#include "cli/judge.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "bench/bench.h"
#include "analysis/ranks.h"
#include "ui/views/verdicts.h"
#include "util/file.h"

const char *const judge_formats[] = { JUDGE_FORMAT_NAMES, NULL };

struct loader judge__loader(int (*take)(void *arg, json_t *record), void *arg)
{
	return (struct loader){ .take = take,
				.arg = arg,
				.complete = bench__complete_params };
}

int judge__check_files(const struct string_list *files)
{
	size_t nr = 0;

	for (size_t i = 0; i < files->nr; i++)
		nr += !strcmp(files->items[i], "-");
	return nr > 1 ? fail("standard input ('-') can be read only once") : 0;
}

json_t *judge__compare(const struct judge *judge, const struct dataset *set,
		       bool interleaved)
{
	return comparison__new(
		&(struct comparison_plan){ .set = set,
					   .sides = set->series,
					   .nr_sides = set->nr_series,
					   .metrics = judge->metrics,
					   .threshold = judge->threshold,
					   .interleaved = interleaved });
}

void judge__print(const struct judge *judge, const json_t *comparison)
{
	struct exporter exporter = { 0 };
	struct sheet sheet = { 0 };

	switch (judge->format) {
	case FORMAT_SIMPLE:
		comparison__print_simple(comparison, stdout);
		break;
	case FORMAT_JSON:
		record__print(comparison, stdout);
		break;
	case JUDGE_FORMAT_CSV:
		export__comparison_csv(&exporter, comparison, stdout);
		break;
	case JUDGE_FORMAT_MARKDOWN:
		text__assume_utf8();
		sheet__add_comparison(&sheet, comparison);
		sheet__print_markdown(&sheet, stdout);
		break;
	default:
		sheet__add_comparison(&sheet, comparison);
		sheet__print(&sheet, stdout);
	}
	exporter__exit(&exporter);
	sheet__exit(&sheet);
}

struct score {
	size_t rows, worse, changed, unsure, too_few, lost;
	size_t directed, untested; /* of the rows that have a direction */
	bool interleaved;
};

static struct score keep_score(const json_t *comparison)
{
	struct score score = { .interleaved = json__flag(comparison,
							 "interleaved") };
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(comparison, "rows"), i, row) {
		const char *verdict = json__text(row, "verdict");
		const bool directed = json__text(row, "better");

		score.rows++;
		score.worse += !strcmp(verdict, "worse");
		score.changed += !strcmp(verdict, "changed");
		score.unsure += !strcmp(verdict, "unsure");
		score.too_few += json__flag(row, "too_few");
		score.directed += directed;
		score.untested += directed && isnan(json__number(row, "p"));
	}
	json_array_foreach(json_object_get(comparison, "unmatched"), i, row)
		score.lost += json__flag(row, "lost");
	return score;
}

/* A gate that cannot fail must not pass. */
static int check_gate_could_trip(const struct score *score, size_t nr_damaged)
{
	if (nr_damaged)
		return fail("the gate fails: %zu damaged line%s", nr_damaged,
			    plural(nr_damaged));
	if (score->lost)
		return fail(
			"the gate fails: no partner for %zu row%s of the baseline",
			score->lost, plural(score->lost));
	if (score->too_few)
		return fail(
			"the gate fails: too few trials in %zu row%s ever to be significant; take at least %zu a side",
			score->too_few, plural(score->too_few),
			ranks__fewest(score->interleaved, score->rows));
	if (score->untested)
		return fail(
			"the gate fails: no test for %zu row%s, as a figure of 0 has no logarithm",
			score->untested, plural(score->untested));
	if (!score->directed)
		return fail(
			"the gate fails: no metric here has a worse direction; choose another with --metric");
	return 0;
}

/* A change with no direction may be a regression, as an unsure row may. */
static int check_doubts(const struct score *score, bool fatal)
{
	const char *prefix = fatal ? "the gate fails: " : "";

	if (score->unsure)
		complain(0, "%sunsure in %zu of %zu row%s", prefix,
			 score->unsure, score->rows, plural(score->rows));
	if (score->changed)
		complain(0,
			 "%schanged in %zu of %zu row%s, for better or worse",
			 prefix, score->changed, score->rows,
			 plural(score->rows));
	return fatal && (score->unsure || score->changed) ? -1 : 0;
}

int judge__status(const struct judge *judge, const json_t *comparison,
		  size_t nr_damaged)
{
	const struct score score = keep_score(comparison);
	const json_t *unmatched = json_object_get(comparison, "unmatched");
	const char *reason = json__text(json_array_get(unmatched, 0), "reason");

	/* In a shared log, the reason belongs below the table. */
	if (file__flush_stdout())
		return STATUS_FAILED;
	if (!score.rows) {
		complain(0, "nothing to compare: %s",
			 reason ?: "the baseline has no such figure");
		return STATUS_FAILED;
	}
	if (!judge->fail_on_regression && !judge->fail_on_unsure)
		return STATUS_OK;
	if (score.worse) {
		complain(0, "regression: worse in %zu of %zu row%s",
			 score.worse, score.rows, plural(score.rows));
		return STATUS_NO;
	}
	if (check_gate_could_trip(&score, nr_damaged) ||
	    check_doubts(&score, judge->fail_on_unsure))
		return STATUS_FAILED;
	return STATUS_OK;
}
