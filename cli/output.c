/* Prints the result of compare, time, diff or report, in every format. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/counts.h"
#include "bench/bench.h"
#include "cli/judge.h"
#include "ui/document.h"

const char *const judge_formats[] = { JUDGE_FORMAT_NAMES, NULL };

bool judge__exports(const struct judge *judge)
{
	return judge->format != FORMAT_DEFAULT &&
	       judge->format != JUDGE_FORMAT_MARKDOWN &&
	       judge->format != JUDGE_FORMAT_COMMIT;
}

void judge__print_record(struct judge *judge, const struct record *record)
{
	if (judge->format == FORMAT_JSON)
		record__print(record, stdout);
	if (record->kind != RECORD_BENCH)
		return;
	judge->has_printed_trials = true;
	if (judge->format == JUDGE_FORMAT_CSV)
		export__csv(&judge->exporter, record, stdout);
	else if (judge->format == JUDGE_FORMAT_GO)
		export__go(&judge->exporter, record, stdout);
	else if (judge->format == FORMAT_SIMPLE &&
		 !isnan(record__figure(record)))
		printf("%.15g\n", record__figure(record));
}

/* Lines of CSV and simple text have no room for notes. */
static void warn_of_notes(const struct comparison *comparison,
			  const struct judge *judge)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;
	struct document functions = { 0 };
	size_t nr_adjusted = 0;

	view__functions(&functions, comparison);
	term__draw(&functions, stderr);
	document__exit(&functions);
	if (judge->format == FORMAT_SIMPLE && counts.nr_provisional)
		warning("provisional in %zu of %zu row%s: too few invocations or boots show how far a rerun may differ",
			counts.nr_provisional, nr, plural(nr));
	if (!judge__is_gate(judge))
		comparison__warn_as_gate(comparison);
	if (comparison->limit_reached)
		warning("the time limit was reached before the evidence was enough");
	if (nr && counts.lost)
		warning("%zu result%s not compared; the default format says why",
			counts.lost, plural(counts.lost));
	array_for_each(row, comparison->rows, nr)
		nr_adjusted += row->is_adjusted;
	if (comparison->is_adjusted)
		warning("adjusted for the machine's speed in %zu of %zu row%s",
			nr_adjusted, nr, plural(nr));
}

static void export_comparison(const struct comparison *comparison,
			      struct judge *judge)
{
	if (judge->format == FORMAT_JSON) {
		comparison__print(comparison, stdout);
		return;
	}
	/* A table has one header, so verdicts cannot follow trials. */
	if (judge->has_printed_trials)
		return;
	if (judge->format == JUDGE_FORMAT_CSV)
		export__comparison_csv(&judge->exporter, comparison, stdout);
	else
		export__comparison_simple(comparison, stdout);
	warn_of_notes(comparison, judge);
}

static void export_summary(const struct group *group,
			   const struct report *report, struct judge *judge)
{
	if (!group->nr_trials)
		warning("--summary leaves out %s (%s)",
			group->point->results->benchmark, group->problem);
	array_for_each(metric, report->metrics, report->nr_metrics) {
		const struct measure *measure = group__measure(group, *metric);
		struct series_summary summary;

		if (!measure)
			continue;
		summary = group__series_summary(group, measure);
		if (judge->format == FORMAT_JSON)
			series_summary__print(&summary, stdout);
		else
			export__summary_csv(&judge->exporter, &summary, stdout);
	}
}

static void print_medians(const struct report *report)
{
	const struct side *side = report->figures->sides.items[0];

	array_for_each(group, side->groups, side->nr_groups)
		array_for_each(name, report->metrics, report->nr_metrics)
			printf("%.15g\n",
			       group__summary(*group,
					      group__measure(*group, *name))
				       .median);
}

/* What judge__print_record() has not printed. */
static void export_result(const struct result *result, struct judge *judge)
{
	const struct report *report = &result->report;

	if (result->comparison)
		export_comparison(result->comparison, judge);
	if (result->command && judge->format == FORMAT_SIMPLE)
		print_medians(report);
	for (size_t i = 0; report->summary && i < report->figures->nr_results;
	     i++)
		results__for_each_group(group, report->figures->results[i])
			export_summary(group, report, judge);
	for (size_t i = 0; report->histories && i < report->histories->nr; i++)
		series_steps__print(&report->histories->items[i].found, stdout);
	array_for_each(comparison, report->comparisons, report->nr_comparisons)
		export_comparison(*comparison, judge);
}

static struct names metrics_of(const struct report *report)
{
	return (struct names){ (const char **)report->metrics,
			       report->nr_metrics };
}

static const char *describe_command(const char *metric)
{
	static const struct {
		const char *metric, *words;
	} metrics[] = {
		{ "time", "Elapsed time of one run" },
		{ "cpu", "CPU time of one run" },
		{ "user", "CPU time of one run in user mode" },
		{ "system", "CPU time of one run in the kernel" },
		{ "max_rss", "Peak resident memory" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
		if (!strcmp(metric, metrics[i].metric))
			return metrics[i].words;
	return intern_format("\"%s\" as the command reports it", metric);
}

/* A benchmark's summary describes its headline, such as "wake" or "wake.p99".
 */
static const char *describe_metric(const char *benchmark, const char *metric)
{
	const char *statistic = metric + strcspn(metric, ".");

	if (!strcmp(benchmark, "command"))
		return describe_command(metric);
	collection__for_each(bench, NULL) {
		const struct pk_benchmark *pk = &bench->pk;
		const char *headline = pk->metrics ? pk->metrics->name :
				       pk->work	   ? "rate" :
						     "time";

		if (!strcmp(pk->name, benchmark) && pk->summary &&
		    !strcmp(metric, intern_format("%s%s", headline, statistic)))
			return intern_format("%s: %s%s%s", benchmark,
					     pk->summary,
					     *statistic ? ", " : "",
					     statistic + (*statistic == '.'));
	}
	return NULL;
}

/* A message for @comparison, or without one for the result's figures. */
static void print_commit(const struct result *result,
			 const struct commit_context *context,
			 const struct comparison *comparison, bool first)
{
	const struct names metrics = metrics_of(&result->report);
	struct document document = { 0 };

	if (!first)
		putchar('\n');
	if (comparison)
		view__commit(&document, comparison, context);
	else
		view__commit_figures(&document, result->report.figures,
				     &metrics, context);
	commit__draw(&document, "", stdout);
	document__exit(&document);
}

static void print_commits(const struct result *result,
			  const struct judge *judge)
{
	const struct commit_context context = { judge->command_line,
						describe_metric };
	const struct report *report = &result->report;
	const size_t nr = report->nr_comparisons;

	for (size_t i = 0; i < nr; i++)
		print_commit(result, &context, report->comparisons[i], !i);
	if (result->series && result->series->nr_rows)
		print_commit(result, &context, result->series, !nr);
	else if (result->comparison || report->figures->nr_records)
		print_commit(result, &context, result->comparison, !nr);
}

static void view_result(struct document *document, const struct result *result)
{
	const struct names metrics = metrics_of(&result->report);

	if (result->comparison)
		view__comparison(document, result->comparison);
	else if (result->command)
		view__trials(document, result->report.figures,
			     result->name ?: result->command, &metrics);
	else
		view__report(document, &result->report);
}

static void print_text(const struct result *result, bool is_markdown)
{
	struct document document = { 0 };

	if (is_markdown)
		text__assume_utf8();
	view_result(&document, result);
	if (is_markdown)
		markdown__draw(&document, stdout);
	else
		term__draw(&document, stdout);
	document__exit(&document);
}

static void draw_page(const void *document, FILE *file)
{
	html__draw(document, file);
}

static void draw_stacks(const void *comparison, FILE *file)
{
	export__folded(comparison, file);
}

/* Draws in memory first, so that the file is replaced whole. */
static int save(const char *path, enum output_kind kind,
		void (*draw)(const void *, FILE *), const void *subject)
{
	char *text;
	size_t size;
	FILE *memory = open_memstream(&text, &size);
	int error;

	if (!memory)
		out_of_memory();
	draw(subject, memory);
	if (fclose(memory))
		out_of_memory();
	if (kind == OUTPUT_STACKS && !size)
		error = fail("no stack was sampled, so '%s' is not written",
			     path);
	else
		error = overwrite__save(path, kind, text, size);
	free(text);
	return error;
}

/* A page is always a whole report, and leads with a verdict if there is one. */
static int write_page(const struct result *result, const char *path)
{
	struct report report = result->report;
	struct document document = { 0 };
	int error;

	if (result->comparison ||
	    (result->series && result->series->nr_sides == 2 &&
	     !report.nr_comparisons)) {
		report.comparisons = result->comparison ? &result->comparison :
							  &result->series;
		report.nr_comparisons = 1;
	}
	report.is_page = true;
	text__assume_utf8();
	view__report(&document, &report);
	error = save(path, OUTPUT_PAGE, draw_page, &document);
	document__exit(&document);
	return error;
}

int judge__check_page(const struct judge *judge,
		      const struct string_list *files)
{
	int status;

	if (!judge->html)
		return STATUS_PROCEED;
	if (!strcmp(judge->html, "-") && judge->format != FORMAT_DEFAULT) {
		complain(
			0,
			"--html - and --format both choose what is printed; give the page a name");
		return STATUS_USAGE;
	}
	status = overwrite__check_inputs(judge->html, files);
	return status == STATUS_PROCEED ?
		       overwrite__check(judge->html, OUTPUT_PAGE) :
		       status;
}

static void print_result(const struct result *result, struct judge *judge)
{
	if (judge__exports(judge))
		export_result(result, judge);
	else if (judge->format == JUDGE_FORMAT_COMMIT)
		print_commits(result, judge);
	else
		print_text(result, judge->format == JUDGE_FORMAT_MARKDOWN);
}

int result__print(const struct result *result, struct judge *judge)
{
	/* A report is either text or a page; the other commands give both. */
	const bool is_report = !result->comparison && !result->command;

	if (!judge->html || (!is_report && strcmp(judge->html, "-") != 0))
		print_result(result, judge);
	return judge->html ? write_page(result, judge->html) : 0;
}

int comparison__save_stacks(const struct comparison *comparison,
			    const char *path)
{
	return save(path, OUTPUT_STACKS, draw_stacks, comparison);
}

void judge__exit(struct judge *judge)
{
	exporter__exit(&judge->exporter);
}
