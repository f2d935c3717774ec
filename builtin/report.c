/* perfkit report: shows saved records again. */
#include <stdlib.h>

#include "analysis/query.h"
#include "builtin/builtin.h"
#include "cli/filter.h"
#include "cli/judge.h"
#include "record/survey.h"
#include "util/file.h"

struct comparisons {
	struct comparison **items;
	size_t nr;
};

struct reporter {
	struct judge judge;
	struct string_list files;
	struct filter filter;
	bool history, summary;

	struct names metrics;
	struct histories histories;
	struct dataset figures; /* to show */
	struct dataset pairs; /* from compare, to judge again */
	struct comparisons saved, judged;
	struct records surveys, hardware;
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
	OPT_FILTER(struct reporter),
	{ PK_FLAG(0, "history", struct reporter, history),
	  .help = "plot each figure against time, and find its steps" },
	{ PK_FLAG(0, "fail-on-regression", struct reporter,
		  judge.fail_on_regression),
	  .help = "with --history, exit with 3 if a step for the worse is not undone, or 1 if that could not be seen" },
	{ PK_FLAG(0, "summary", struct reporter, summary),
	  .help = "only each point's figure and interval; as JSON or CSV, with a stable key" },
	{ PK_STRING(0, "html", struct reporter, judge.html),
	  .value_name = "OUT", .help = "write one self-contained page to OUT" },
	OPT_METRIC(struct reporter),
	OPT_THRESHOLD(struct reporter, -1,
		      " (default: as given to compare, or 2)"),
	OPT_FORMAT(struct reporter, judge.format, formats),
	{ 0 },
};

/* Whether each record is printed as it is read. */
static bool passes_records_on(const struct reporter *reporter)
{
	return judge__exports(&reporter->judge) && !reporter->history &&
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
	if (reporter->judge.html && format != FORMAT_DEFAULT)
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
	/* One side alone is just figures. */
	const bool paired = record__is_paired(record) &&
			    reporter->filter.labels.nr != 1 &&
			    !reporter->history && !reporter->summary;

	reporter->nr_bench++;
	reporter->nr_timeless += !record->time_text;
	if (paired)
		dataset__add(&reporter->pairs, record);
	if (!passes_records_on(reporter) && (!paired || reporter->judge.html))
		dataset__add(&reporter->figures, record);
}

/* Keeps each label's last cpuid survey, and its last cacheline survey. */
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
	if (passes_records_on(reporter))
		judge__print_record(&reporter->judge, record);
	if (record->kind == RECORD_BENCH) {
		take_bench(reporter, record);
	} else if (record->kind == RECORD_COMPARISON && !reporter->history &&
		   !reporter->summary) {
		array_push(reporter->saved.items, reporter->saved.nr,
			   record->comparison);
		record->comparison = NULL;
	} else if (record->kind == RECORD_MACHINE &&
		   !judge__exports(&reporter->judge) &&
		   reporter->judge.format != JUDGE_FORMAT_COMMIT) {
		take_survey(&reporter->surveys, record);
	} else {
		if (record->survey && reporter->judge.html)
			take_survey(&reporter->hardware, record);
		reporter->nr_other++;
	}
}

static int take_record(void *arg, struct record *record)
{
	struct reporter *reporter = arg;

	/* These sides replace those that compare gave it. */
	if (reporter->filter.sides)
		record->pair = (struct pair){ .index = COUNT_UNKNOWN };
	if (filter__apply(&reporter->filter, record))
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
	reporter->filter.over_time = reporter->history;
	reporter->figures.keep_shapes = !reporter->history &&
					!reporter->summary;
	reporter->figures.keep_buckets =
		metrics__fewest_rounds(reporter->judge.question.metrics);
	array_for_each(path, reporter->files.items, reporter->files.nr) {
		sides__start_file(&reporter->figures.sides, *path);
		filter__start_file(&reporter->filter);
		if (loader__read_file(&loader, *path))
			return -1;
	}
	reporter->nr_damaged = loader.nr_damaged;
	return filter__finish(&reporter->filter) ?: check_selection(reporter);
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

/* "report --html old.jsonl new.jsonl" must not cost anyone their records. */
static int check_output(const struct reporter *reporter)
{
	return reporter->judge.html ?
		       judge__check_page(&reporter->judge, &reporter->files) :
		       overwrite__check_inputs("-", &reporter->files);
}

/* The comparisons that were saved join the others, unless already printed. */
static void add_saved(struct reporter *reporter)
{
	struct comparisons *all = &reporter->judged;

	if (reporter->judge.format == FORMAT_JSON)
		return;
	array_for_each(saved, reporter->saved.items, reporter->saved.nr)
		array_push(all->items, all->nr, *saved);
	reporter->saved.nr = 0;
}

/* The caller deletes its .series. */
static struct result judge_records(struct reporter *reporter)
{
	const struct question *question = &reporter->judge.question;
	const size_t nr_series = reporter->figures.sides.nr;
	struct comparison *series = NULL;

	judge_again(reporter);
	add_saved(reporter);
	reporter->metrics = metrics__split(question->metrics);
	if (reporter->history)
		reporter->histories =
			histories__build(&reporter->figures, &reporter->metrics,
					 question->threshold < 0 ?
						 DEFAULT_THRESHOLD :
						 question->threshold);
	else if (!reporter->summary && nr_series > 1 && nr_series <= SIDES_MAX)
		series = dataset__compare(&reporter->figures, question);
	return (struct result){
		.report = { .figures = &reporter->figures,
			    .comparisons = reporter->judged.items,
			    .nr_comparisons = reporter->judged.nr,
			    .surveys = reporter->surveys,
			    .hardware = reporter->hardware,
			    .metrics = reporter->metrics.items,
			    .nr_metrics = reporter->metrics.nr,
			    .histories = reporter->history ?
						 &reporter->histories :
						 NULL,
			    .summary = reporter->summary },
		.series = series,
		.nr_damaged = reporter->nr_damaged,
		.nr_timeless = reporter->nr_timeless,
	};
}

static int report_files(struct reporter *reporter)
{
	int status = check_usage(reporter) ? STATUS_USAGE :
					     check_output(reporter);
	struct result result;

	if (status != STATUS_PROCEED)
		return status;
	if (load_files(reporter))
		return STATUS_FAILED;
	/* The command that feeds standard input may have saved there meanwhile.
	 */
	if (!judge__exports(&reporter->judge))
		status = check_output(reporter);
	if (status != STATUS_PROCEED)
		return status;
	result = judge_records(reporter);
	status = result__print(&result, &reporter->judge) ?
			 STATUS_FAILED :
			 result__status(&result, &reporter->judge);
	comparison__delete(result.series);
	return status;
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

	reporter.judge.command_line = command_line__of(argc, argv, NULL);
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
	judge__exit(&reporter.judge);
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
