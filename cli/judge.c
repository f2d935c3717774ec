/* Prints a comparison, and turns it into an exit status. */
#include "cli/judge.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/counts.h"
#include "bench/bench.h"
#include "record/write.h"
#include "ui/document.h"
#include "ui/views/views.h"
#include "util/file.h"

#define FEW_ROUNDS \
	"too few rounds for the percentile of %zu row%s; each trial needs %" PRId64

const char *const judge_formats[] = { JUDGE_FORMAT_NAMES, NULL };

static struct known_benchmark look_up_benchmark(const char *name,
						const struct fields *params)
{
	collection__for_each(bench, NULL) {
		const struct pk_benchmark *pk = &bench->pk;

		/* The headline of a loop is named after its unit. */
		if (!strcmp(pk->name, name))
			return (struct known_benchmark){
				.workload = bench->workload_of ?
						    bench->workload_of(params) :
						    pk->workload,
				.headline = pk->metrics ? pk->metrics->name :
							  NULL,
			};
	}
	return (struct known_benchmark){ 0 };
}

struct loader judge__loader(int (*take)(void *arg, struct record *record),
			    void *arg)
{
	return (struct loader){ .take = take,
				.arg = arg,
				.complete = bench__complete_params,
				.describe = bench__describe_params,
				.look_up = look_up_benchmark };
}

int judge__check_files(const struct string_list *files)
{
	size_t nr = 0;

	for (size_t i = 0; i < files->nr; i++)
		nr += !strcmp(files->items[i], "-");
	return nr > 1 ? fail("standard input ('-') can be read only once") : 0;
}

/* Says, after @prefix, the first warning that fails a gate, and returns -1. */
static int check_warnings(const struct comparison *comparison,
			  const char *prefix)
{
	array_for_each(side, comparison->sides, comparison->nr_sides)
		array_for_each(entry, side->warnings.items, side->warnings.nr)
			if (warning__fails_gate(entry))
				return fail("%sin %s, %s", prefix, side->name,
					    entry->text);
	return 0;
}

void judge__export(const struct judge *judge, struct exporter *exporter,
		   const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;

	if (judge->format == JUDGE_FORMAT_CSV)
		export__comparison_csv(exporter, comparison, stdout);
	else
		export__comparison_simple(comparison, stdout);
	/* What these lines have no room for. The flush finds any failure. */
	if (judge->format == FORMAT_SIMPLE && counts.bases[BASIS_TRIALS])
		warning("provisional in %zu of %zu row%s: trials of one invocation share the machine's drift",
			counts.bases[BASIS_TRIALS], nr, plural(nr));
	if (!judge->fail_on_regression && !judge->fail_on_unsure)
		check_warnings(comparison, "");
	if (counts.few_rounds && !judge->fail_on_regression &&
	    !judge->fail_on_unsure)
		warning(FEW_ROUNDS, counts.few_rounds,
			plural(counts.few_rounds), counts.rounds_needed);
	if (comparison->limit_reached)
		warning("the time limit was reached before the evidence was enough");
	if (nr && counts.lost)
		warning("%zu result%s not compared; the default format says why",
			counts.lost, plural(counts.lost));
}

void judge__print(const struct judge *judge,
		  const struct comparison *comparison)
{
	struct exporter exporter = { 0 };
	struct document document = { 0 };

	switch (judge->format) {
	case FORMAT_JSON:
		comparison__print(comparison, stdout);
		break;
	case FORMAT_SIMPLE:
	case JUDGE_FORMAT_CSV:
		judge__export(judge, &exporter, comparison);
		break;
	case JUDGE_FORMAT_MARKDOWN:
		text__assume_utf8();
		view__comparison(&document, comparison);
		markdown__draw(&document, stdout);
		break;
	case JUDGE_FORMAT_COMMIT:
		view__commit(&document, comparison);
		commit__draw(&document, "", stdout);
		break;
	default:
		view__comparison(&document, comparison);
		term__draw(&document, stdout);
	}
	exporter__exit(&exporter);
	document__exit(&document);
}

/* A gate that cannot fail must not pass. */
static int check_could_fail(const struct comparison *comparison,
			    const struct verdict_counts *counts,
			    size_t nr_damaged)
{
	if (nr_damaged)
		return gate_fails("%zu damaged line%s", nr_damaged,
				  plural(nr_damaged));
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		if (entry->lost && entry->partial)
			return gate_fails("a row of %s is incomplete (%s)",
					  entry->benchmark, entry->reason);
	if (counts->lost)
		return gate_fails("no partner for %zu row%s of the baseline",
				  counts->lost, plural(counts->lost));
	if (counts->few_rounds)
		return gate_fails(FEW_ROUNDS, counts->few_rounds,
				  plural(counts->few_rounds),
				  counts->rounds_needed);
	if (counts->too_few)
		return gate_fails(
			"too few trials in %zu row%s ever to be significant; take at least %zu a side%s",
			counts->too_few, plural(counts->too_few),
			counts->fewest,
			counts->tied ? ", not counting ties" : "");
	if (counts->untested)
		return gate_fails("no test for %zu row%s, as %s",
				  counts->untested, plural(counts->untested),
				  counts->zero ?
					  "a figure of 0 has no logarithm" :
					  "no pair is whole");
	if (counts->out_of_reach)
		return gate_fails(
			"no figure can fall by %g%%, so %zu row%s could never be worse; lower --threshold",
			comparison->threshold, counts->out_of_reach,
			plural(counts->out_of_reach));
	if (!counts->directed)
		return gate_fails(
			"no metric here has a worse direction; choose another with --metric");
	return 0;
}

/* A change with no direction may be a regression, as an unsure row may. */
static int check_doubts(const struct verdict_counts *counts, size_t nr_rows,
			bool fatal)
{
	const char *prefix = fatal ? "the gate fails: " : "";
	const size_t unsure = counts->verdicts[VERDICT_UNSURE];
	const size_t changed = counts->verdicts[VERDICT_CHANGED];

	if (unsure)
		complain(0, "%sunsure in %zu of %zu row%s", prefix, unsure,
			 nr_rows, plural(nr_rows));
	if (changed)
		complain(0,
			 "%schanged in %zu of %zu row%s, for better or worse",
			 prefix, changed, nr_rows, plural(nr_rows));
	return fatal && (unsure || changed) ? -1 : 0;
}

int judge__status(const struct judge *judge,
		  const struct comparison *comparison, size_t nr_damaged)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;

	/* In a shared log, the reason belongs below the table. */
	if (file__flush_stdout())
		return STATUS_FAILED;
	if (!nr) {
		complain(0, "nothing to compare: %s",
			 comparison->nr_unmatched ?
				 comparison->unmatched[0].reason :
				 "the baseline has no such figure");
		return STATUS_FAILED;
	}
	if (!judge->fail_on_regression && !judge->fail_on_unsure)
		return STATUS_OK;
	if (counts.verdicts[VERDICT_WORSE]) {
		complain(0, "regression: worse in %zu of %zu row%s",
			 counts.verdicts[VERDICT_WORSE], nr, plural(nr));
		return STATUS_NO;
	}
	if (check_warnings(comparison, "the gate fails: ") ||
	    check_could_fail(comparison, &counts, nr_damaged) ||
	    check_doubts(&counts, nr, judge->fail_on_unsure))
		return STATUS_FAILED;
	return STATUS_OK;
}
