/* perfkit report: shows saved records again. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/query.h"
#include "builtin/builtin.h"
#include "cli/command.h"
#include "cli/filter.h"
#include "cli/judge.h"
#include "record/survey.h"
#include "record/write.h"
#include "ui/document.h"
#include "ui/views/views.h"
#include "util/file.h"

struct comparisons {
	struct comparison **items;
	size_t nr;
};

struct reporter {
	struct judge judge;
	struct string_list files;
	struct filter filter;
	const char *html;
	bool history, summary;

	struct names metrics;
	struct histories histories;
	struct dataset figures; /* to show */
	struct dataset pairs; /* from compare, to judge again */
	struct comparisons saved, judged;
	struct records surveys, hardware;
	struct exporter exporter;
	size_t nr_bench, nr_timeless, nr_other, nr_damaged;
};

static const char *const formats[] = { JUDGE_FORMAT_NAMES, "go", NULL };

static const struct pk_option options[] = {
	{ OPT_STRINGS(0, "label", struct reporter, filter.labels),
	  .value_name = "TEXT",
	  .help = "only records with this label; may be repeated" },
	{ OPT_STRINGS(0, "benchmark", struct reporter, filter.benchmarks),
	  .value_name = "NAME",
	  .help = "only this benchmark or collection, such as futex/wake or futex; may be repeated" },
	{ PK_STRING(0, "since", struct reporter, filter.since),
	  .value_name = "WHEN",
	  .help = "only records from a date in UTC (2026-12-25) or an age (12h, 30d) onwards" },
	{ PK_FLAG(0, "history", struct reporter, history),
	  .help = "plot each figure against time, and find its steps" },
	{ PK_FLAG(0, "fail-on-regression", struct reporter,
		  judge.fail_on_regression),
	  .help = "with --history, exit with 3 if a step for the worse is not undone, or 1 if that could not be seen" },
	{ PK_FLAG(0, "summary", struct reporter, summary),
	  .help = "only each point's figure and interval; as JSON or CSV, with a stable key" },
	{ PK_STRING(0, "html", struct reporter, html), .value_name = "OUT",
	  .help = "write one self-contained page to OUT" },
	OPT_METRIC(struct reporter),
	OPT_THRESHOLD(struct reporter, -1,
		      " (default: as given to compare, or 2)"),
	OPT_FORMAT(struct reporter, judge.format, formats),
	{ 0 },
};

static bool is_export(int format)
{
	return format != FORMAT_DEFAULT && format != JUDGE_FORMAT_MARKDOWN &&
	       format != JUDGE_FORMAT_COMMIT;
}

/* Whether each record is printed as it is read. */
static bool passes_records_on(const struct reporter *reporter)
{
	return is_export(reporter->judge.format) && !reporter->history &&
	       !reporter->summary;
}

static int check_usage(struct reporter *reporter)
{
	const int format = reporter->judge.format;
	const bool fits_any_view = format == FORMAT_DEFAULT ||
				   format == FORMAT_JSON ||
				   format == JUDGE_FORMAT_MARKDOWN;

	if (!reporter->files.nr)
		return fail(
			"report needs a file of records, or '-' for standard input");
	if (reporter->html && format != FORMAT_DEFAULT)
		return fail(
			"--html and --format %s both choose the output; give one",
			formats[format]);
	if (reporter->history && reporter->summary)
		return fail(
			"--history and --summary both choose what to show; give one");
	if (reporter->judge.fail_on_regression && !reporter->history)
		return fail(
			"--fail-on-regression needs --history; perfkit diff gates on two files");
	if (reporter->history && !fits_any_view)
		return fail(
			"--history draws text, Markdown, --json or --html, not --format %s",
			formats[format]);
	if (reporter->summary && !fits_any_view && format != JUDGE_FORMAT_CSV)
		return fail(
			"--summary prints text, Markdown, JSON, CSV or --html, not --format %s",
			formats[format]);
	if (passes_records_on(reporter) && reporter->judge.question.metrics)
		return fail(
			"--metric chooses for text, Markdown or --html, not --format %s",
			formats[format]);
	if (filter__prepare(&reporter->filter))
		return -1;
	return judge__check_files(&reporter->files);
}

static void take_bench(struct reporter *reporter, const struct record *record)
{
	const int format = reporter->judge.format;
	/* One side alone is just figures. */
	const bool paired = record__is_paired(record) &&
			    reporter->filter.labels.nr != 1 &&
			    !reporter->history && !reporter->summary;

	reporter->nr_bench++;
	reporter->nr_timeless += !record->time_text;
	if (paired && (!is_export(format) || format == FORMAT_JSON))
		dataset__add(&reporter->pairs, record);
	if (!passes_records_on(reporter) && (!paired || reporter->html))
		dataset__add(&reporter->figures, record);
	else if (format == JUDGE_FORMAT_CSV)
		export__csv(&reporter->exporter, record, stdout);
	else if (format == JUDGE_FORMAT_GO)
		export__go(&reporter->exporter, record, stdout);
	else if (format == FORMAT_SIMPLE && !isnan(record__figure(record)))
		printf("%.15g\n", record__figure(record));
}

/* Keeps the last with each label; of cpuid and of cacheline, one each. */
static void take_survey(struct records *surveys, struct record *record)
{
	struct record *kept = record__new_undated();

	kept->label = record->label;
	kept->time_text = record->time_text;
	kept->survey = record->survey;
	record->survey = NULL;
	array_for_each(earlier, surveys->items, surveys->nr) {
		if ((*earlier)->label == kept->label &&
		    !(*earlier)->survey->nr_cores == !kept->survey->nr_cores) {
			record__delete(*earlier);
			*earlier = kept;
			return;
		}
	}
	array_push(surveys->items, surveys->nr, kept);
}

static void take_selected(struct reporter *reporter, struct record *record)
{
	if (reporter->judge.format == FORMAT_JSON &&
	    passes_records_on(reporter))
		record__print(record, stdout);
	if (record->kind == RECORD_BENCH) {
		take_bench(reporter, record);
	} else if (record->kind == RECORD_COMPARISON && !reporter->history &&
		   !reporter->summary) {
		array_push(reporter->saved.items, reporter->saved.nr,
			   record->comparison);
		record->comparison = NULL;
	} else if (record->kind == RECORD_MACHINE &&
		   !is_export(reporter->judge.format) &&
		   reporter->judge.format != JUDGE_FORMAT_COMMIT) {
		take_survey(&reporter->surveys, record);
	} else {
		if (record->survey && reporter->html)
			take_survey(&reporter->hardware, record);
		reporter->nr_other++;
	}
}

static int take_record(void *arg, struct record *record)
{
	struct reporter *reporter = arg;

	if (filter__passes(&reporter->filter, record))
		take_selected(reporter, record);
	record__delete(record);
	return ferror(stdout) ? file__flush_stdout() : 0;
}

static int check_selection(const struct reporter *reporter)
{
	const int format = reporter->judge.format;

	if (reporter->history && reporter->nr_timeless) {
		warning("--history leaves out %zu record%s with no time",
			reporter->nr_timeless, plural(reporter->nr_timeless));
		if (reporter->nr_timeless == reporter->nr_bench)
			return -1;
	}
	if (reporter->nr_bench)
		return metrics__check(reporter->figures.nr_records ?
					      &reporter->figures :
					      &reporter->pairs,
				      reporter->judge.question.metrics);
	if ((reporter->saved.nr && format != JUDGE_FORMAT_GO) ||
	    (reporter->surveys.nr && !reporter->history &&
	     !reporter->summary) ||
	    (reporter->nr_other && format == FORMAT_JSON &&
	     passes_records_on(reporter)))
		return 0;
	if (filter__is_set(&reporter->filter))
		return fail(
			"no record matches; leave out --label, --benchmark and --since to see what there is");
	return fail(
		"no records of perfkit bench; --json shows the other kinds");
}

static int load_files(struct reporter *reporter)
{
	struct loader loader = judge__loader(take_record, reporter);

	if (reporter->history)
		reporter->figures.sides.rule = SIDES_OVER_TIME;
	reporter->figures.keep_shapes = !reporter->history &&
					!reporter->summary;
	reporter->figures.keep_buckets =
		metrics__fewest_rounds(reporter->judge.question.metrics);
	array_for_each(path, reporter->files.items, reporter->files.nr) {
		sides__start_file(&reporter->figures.sides, *path);
		if (loader__read_file(&loader, *path))
			return -1;
	}
	reporter->nr_damaged = loader.nr_damaged;
	return check_selection(reporter);
}

/* Each run of compare, unless its answer to the same question was saved. */
static void judge_again(struct reporter *reporter)
{
	const struct question *question = &reporter->judge.question;
	const struct names *runs = &reporter->pairs.sides.comparisons;
	struct map answered = { 0 };

	array_for_each(saved, reporter->saved.items, reporter->saved.nr)
		if (!question->metrics && question->threshold < 0)
			*map__place(&answered, &(*saved)->invocation,
				    sizeof(const char *)) = *saved;
	array_for_each(run, runs->items, runs->nr)
		if (!map__get(&answered, run, sizeof(*run)))
			array_push(reporter->judged.items, reporter->judged.nr,
				   dataset__compare_again(&reporter->pairs,
							  *run, question));
	map__exit(&answered);
}

static void export_comparisons(struct reporter *reporter)
{
	array_for_each(judged, reporter->judged.items, reporter->judged.nr)
		comparison__print(*judged, stdout);
	/* A table has one header, so verdicts do not follow figures. */
	if (reporter->judge.format == FORMAT_JSON || reporter->nr_bench)
		return;
	array_for_each(saved, reporter->saved.items, reporter->saved.nr)
		judge__export(&reporter->judge, &reporter->exporter, *saved);
}

static void export_summary(struct reporter *reporter, const struct group *group)
{
	if (!group->nr_trials)
		warning("--summary leaves out %s (%s)",
			group->point->results->benchmark, group->problem);
	array_for_each(metric, reporter->metrics.items, reporter->metrics.nr) {
		const struct measure *measure = group__measure(group, *metric);
		struct series_summary summary;

		if (!measure)
			continue;
		summary = group__series_summary(group, measure);
		if (reporter->judge.format == FORMAT_JSON)
			series_summary__print(&summary, stdout);
		else
			export__summary_csv(&reporter->exporter, &summary,
					    stdout);
	}
}

/* What can be exported only once every record is read. */
static void export_rest(struct reporter *reporter)
{
	const struct dataset *set = &reporter->figures;

	for (size_t i = 0; reporter->summary && i < set->nr_results; i++)
		results__for_each_group(group, set->results[i])
			export_summary(reporter, group);
	array_for_each(history, reporter->histories.items,
		       reporter->histories.nr)
		series_steps__print(&history->found, stdout);
	export_comparisons(reporter);
}

static int write_page(const char *path, const struct document *document)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "we") : stdout;
	bool failed;

	if (!file)
		return fail_errno(errno, "cannot open '%s'", path);
	html__draw(document, file);
	if (file == stdout)
		return 0;
	failed = ferror(file);
	if (fclose(file) || failed)
		return fail_errno(errno, "cannot write to '%s'", path);
	return 0;
}

static void print_commit(const struct comparison *comparison, bool first)
{
	struct document document = { 0 };

	if (!first)
		putchar('\n');
	view__commit(&document, comparison);
	commit__draw(&document, "", stdout);
	document__exit(&document);
}

/* Series that have points in common are compared, as diff would. */
static void print_commits(struct reporter *reporter)
{
	const struct question *question = &reporter->judge.question;
	struct comparison *series = NULL;
	struct document document = { 0 };
	size_t nr = 0;

	array_for_each(judged, reporter->judged.items, reporter->judged.nr)
		print_commit(*judged, !nr++);
	array_for_each(saved, reporter->saved.items, reporter->saved.nr)
		print_commit(*saved, !nr++);
	if (reporter->figures.sides.nr > 1)
		series = dataset__compare(&reporter->figures, question);
	if (series && series->nr_rows) {
		print_commit(series, !nr);
	} else if (reporter->figures.nr_records) {
		if (nr)
			putchar('\n');
		view__commit_figures(&document, &reporter->figures,
				     &reporter->metrics, NULL);
		commit__draw(&document, "", stdout);
	}
	comparison__delete(series);
	document__exit(&document);
}

static int draw(struct reporter *reporter)
{
	struct comparisons *all = &reporter->judged;
	struct document document = { 0 };
	int error = 0;

	array_for_each(saved, reporter->saved.items, reporter->saved.nr)
		array_push(all->items, all->nr, *saved);
	reporter->saved.nr = 0;
	if (reporter->html && reporter->figures.sides.nr == 2 &&
	    !reporter->history && !reporter->summary && !all->nr)
		array_push(all->items, all->nr,
			   dataset__compare(&reporter->figures,
					    &reporter->judge.question));
	if (reporter->html || reporter->judge.format == JUDGE_FORMAT_MARKDOWN)
		text__assume_utf8();
	view__report(&document,
		     &(struct report){
			     .figures = &reporter->figures,
			     .comparisons = all->items,
			     .nr_comparisons = all->nr,
			     .surveys = reporter->surveys,
			     .hardware = reporter->hardware,
			     .metrics = reporter->metrics.items,
			     .nr_metrics = reporter->metrics.nr,
			     .histories = reporter->history ?
						  &reporter->histories :
						  NULL,
			     .summary = reporter->summary });
	if (reporter->html)
		error = write_page(reporter->html, &document);
	else if (reporter->judge.format == JUDGE_FORMAT_MARKDOWN)
		markdown__draw(&document, stdout);
	else
		term__draw(&document, stdout);
	document__exit(&document);
	return error;
}

/* "report --html old.jsonl new.jsonl" must not cost anyone their records. */
static int check_output(const struct reporter *reporter)
{
	const int status = reporter->html ?
				   overwrite__check_page(reporter->html) :
				   STATUS_PROCEED;

	if (status != STATUS_PROCEED)
		return status;
	return overwrite__check_inputs(reporter->html ?: "-", &reporter->files);
}

static int show(struct reporter *reporter)
{
	int status;

	if (reporter->judge.format == JUDGE_FORMAT_COMMIT) {
		print_commits(reporter);
		return STATUS_OK;
	}
	if (is_export(reporter->judge.format)) {
		export_rest(reporter);
		return STATUS_OK;
	}
	/* The command that feeds standard input may have saved there too. */
	status = check_output(reporter);
	if (status != STATUS_PROCEED)
		return status;
	return draw(reporter) ? STATUS_FAILED : STATUS_OK;
}

static int report_files(struct reporter *reporter)
{
	const struct question *question = &reporter->judge.question;
	int status = check_usage(reporter) ? STATUS_USAGE :
					     check_output(reporter);

	if (status != STATUS_PROCEED)
		return status;
	if (load_files(reporter))
		return STATUS_FAILED;
	judge_again(reporter);
	reporter->metrics = metrics__split(question->metrics);
	if (reporter->history)
		reporter->histories =
			histories__build(&reporter->figures, &reporter->metrics,
					 question->threshold < 0 ?
						 DEFAULT_THRESHOLD :
						 question->threshold);
	status = show(reporter);
	if (status != STATUS_OK || !reporter->judge.fail_on_regression)
		return status;
	return history_gate__status(&reporter->histories, &reporter->figures,
				    reporter->nr_damaged +
					    reporter->nr_timeless);
}

static void comparisons__exit(struct comparisons *comparisons)
{
	array_for_each(comparison, comparisons->items, comparisons->nr)
		comparison__delete(*comparison);
	free(comparisons->items);
}

static int run_report(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	int status = command__parse(&cmd_report, argc, argv, &reporter,
				    &reporter.files);

	if (status == STATUS_PROCEED)
		status = report_files(&reporter);
	histories__exit(&reporter.histories);
	free(reporter.metrics.items);
	dataset__exit(&reporter.figures);
	dataset__exit(&reporter.pairs);
	comparisons__exit(&reporter.saved);
	comparisons__exit(&reporter.judged);
	records__exit(&reporter.surveys);
	records__exit(&reporter.hardware);
	exporter__exit(&reporter.exporter);
	free(reporter.files.items);
	filter__exit(&reporter.filter);
	return status;
}

const struct command cmd_report = {
	.name = "report",
	.summary = "Show saved records as text, an export or a web page",
	.arguments = "[options] FILE...",
	.example =
		"perfkit report results.jsonl\n"
		"perfkit report --history --benchmark futex/wake results.jsonl\n"
		"perfkit report --html page.html old.jsonl new.jsonl",
	.options = options,
	.run = run_report,
};
