/* perfkit report: shows saved records again. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/judge.h"
#include "analysis/archive.h"
#include "ui/views/report.h"
#include "ui/views/verdicts.h"
#include "util/clock.h"
#include "util/file.h"

#define SECONDS_PER_DAY 86400

struct reporter {
	struct judge judge;
	struct string_list files, labels, benchmarks;
	const char *since, *html;
	bool history;

	int64_t earliest;
	const char *file_name;
	struct archive archive;
	struct exporter exporter;
	size_t nr_bench, nr_timeless, nr_other;
};

static const char *const formats[] = { JUDGE_FORMAT_NAMES, "go", NULL };

static const struct opt options[] = {
	{ OPT_STRINGS(0, "label", struct reporter, labels),
	  .value_name = "TEXT",
	  .help = "only records with this label; may be repeated" },
	{ OPT_STRINGS(0, "benchmark", struct reporter, benchmarks),
	  .value_name = "NAME",
	  .help = "only this benchmark or collection, such as futex/wake or futex; may be repeated" },
	{ OPT_STRING(0, "since", struct reporter, since), .value_name = "WHEN",
	  .help = "only records from a date in UTC (2026-12-25) or an age (12h, 30d) onwards" },
	{ OPT_FLAG(0, "history", struct reporter, history),
	  .help = "plot each figure against time" },
	{ OPT_STRING(0, "html", struct reporter, html), .value_name = "OUT",
	  .help = "write one self-contained page to OUT" },
	OPT_METRIC(struct reporter),
	OPT_THRESHOLD(struct reporter, -1,
		      " (default: as given to compare, or 2)"),
	OPT_FORMAT(struct reporter, judge.format, formats),
	{ 0 },
};

static int parse_since(const char *text, int64_t *earliest)
{
	char *end;
	const double days = strtod(text, &end);
	int64_t age;

	if (parse_time(text, earliest))
		return 0;
	if (!strcasecmp(end, "d") && days > 0 && days < 1e6)
		*earliest = time(NULL) - (int64_t)(days * SECONDS_PER_DAY);
	else if (parse_duration(text, &age))
		*earliest = time(NULL) - age / NSEC_PER_SEC;
	else
		return fail(
			"--since needs a date such as 2026-12-25 or 2026-12-25T11:00, or an age such as 12h or 30d, not '%s'",
			text);
	return 0;
}

/* These print each record as it is read. */
static bool is_export(int format)
{
	return format != FORMAT_DEFAULT && format != JUDGE_FORMAT_MARKDOWN;
}

static int cannot_check(const char *path)
{
	complain(errno, "cannot tell whether '%s' holds records", path);
	return STATUS_FAILED;
}

/* "report --html old.jsonl new.jsonl" must not cost anyone their records. */
static int check_overwrite(const char *path)
{
	char start[256] = "";
	struct stat status;
	int fd;

	if (stat(path, &status))
		return errno == ENOENT || errno == ENOTDIR ? STATUS_PROCEED :
							     cannot_check(path);
	if (!S_ISREG(status.st_mode))
		return STATUS_PROCEED;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || read(fd, start, sizeof(start) - 1) < 0) {
		file__close(&fd);
		return cannot_check(path);
	}
	file__close(&fd);
	if (start[strspn(start, "\xef\xbb\xbf \t\r\n")] != '{')
		return STATUS_PROCEED;
	complain(
		0,
		"--html would overwrite the records in '%s'; name the page first, as in --html page.html",
		path);
	return STATUS_USAGE;
}

static int check_usage(struct reporter *reporter)
{
	const int format = reporter->judge.format;

	if (!reporter->files.nr)
		return fail(
			"report needs a file of records, or '-' for standard input");
	if (reporter->html && format != FORMAT_DEFAULT)
		return fail(
			"--html and --format %s both choose the output; give one",
			formats[format]);
	if (is_export(format) && reporter->history)
		return fail(
			"--history draws text, Markdown or --html, not --format %s",
			formats[format]);
	if (is_export(format) && reporter->judge.metrics)
		return fail(
			"--metric chooses for text, Markdown or --html, not --format %s",
			formats[format]);
	if (reporter->since &&
	    parse_since(reporter->since, &reporter->earliest))
		return -1;
	return judge__check_files(&reporter->files);
}

static bool label_matches(const char *wanted, const char *label)
{
	return !strcmp(wanted, label);
}

static bool benchmark_matches(const char *wanted, const char *name)
{
	char *pattern = xstrdup(wanted), *blank = strchr(pattern, ' ');
	bool matches;

	/* As it is typed after "perfkit bench". */
	if (blank)
		*blank = '/';
	matches = !fnmatch(pattern, name, FNM_LEADING_DIR | FNM_CASEFOLD);
	free(pattern);
	return matches;
}

static bool any_matches(const struct string_list *wanted, const char *text,
			bool (*matches)(const char *wanted, const char *text))
{
	for (size_t i = 0; text && i < wanted->nr; i++)
		if (matches(wanted->items[i], text))
			return true;
	return !wanted->nr;
}

static bool selected(const struct reporter *reporter, const json_t *record)
{
	int64_t when;

	if (reporter->since &&
	    (!parse_time(json__text(record, "time") ?: "", &when) ||
	     when < reporter->earliest))
		return false;
	return any_matches(&reporter->labels, json__text(record, "label"),
			   label_matches) &&
	       any_matches(&reporter->benchmarks,
			   json__text(record, "benchmark"), benchmark_matches);
}

static void export_bench(struct reporter *reporter, const json_t *record)
{
	const double value = json__number(record__metric(record, NULL),
					  "value");

	if (reporter->judge.format == JUDGE_FORMAT_CSV)
		export__csv(&reporter->exporter, record, stdout);
	else if (reporter->judge.format == JUDGE_FORMAT_GO)
		export__go(&reporter->exporter, record, stdout);
	else if (reporter->judge.format == FORMAT_SIMPLE &&
		 record__has_status(record, "ok") && !isnan(value))
		printf("%.15g\n", value);
}

static void take_bench(struct reporter *reporter, const json_t *record)
{
	const int format = reporter->judge.format;
	/* One side alone is just figures. */
	const bool paired = json_is_object(json_object_get(record, "pair")) &&
			    reporter->labels.nr != 1 && !reporter->history;

	reporter->nr_bench++;
	reporter->nr_timeless +=
		!json_string_length(json_object_get(record, "time"));
	if (paired && (!is_export(format) || format == FORMAT_JSON))
		archive__add_pair(&reporter->archive, record);
	if (is_export(format))
		export_bench(reporter, record);
	else if (!paired || reporter->html)
		/* A history runs on from one night's file into the next. */
		archive__add_figures(&reporter->archive, record,
				     reporter->history ? "" :
							 reporter->file_name);
}

static int take_record(void *arg, json_t *record)
{
	struct reporter *reporter = arg;

	if (!selected(reporter, record))
		return 0;
	if (reporter->judge.format == FORMAT_JSON)
		record__print(record, stdout);
	if (record__is(record, "bench"))
		take_bench(reporter, record);
	else if (record__is(record, "comparison") && !reporter->history)
		archive__add_comparison(&reporter->archive, record);
	else
		reporter->nr_other++;
	return ferror(stdout) ? file__flush_stdout() : 0;
}

static int check_selection(const struct reporter *reporter)
{
	const struct archive *archive = &reporter->archive;
	const int format = reporter->judge.format;

	if (reporter->history && reporter->nr_timeless) {
		warning("--history leaves out %zu record%s with no time",
			reporter->nr_timeless, plural(reporter->nr_timeless));
		if (reporter->nr_timeless == reporter->nr_bench)
			return -1;
	}
	if (reporter->nr_bench)
		return metrics__check(archive->figures.nr_records ?
					      &archive->figures :
					      &archive->pairs,
				      reporter->judge.metrics);
	if ((archive->saved && format != JUDGE_FORMAT_GO) ||
	    (reporter->nr_other && format == FORMAT_JSON))
		return 0;
	if (reporter->labels.nr || reporter->benchmarks.nr || reporter->since)
		return fail(
			"no record matches; leave out --label, --benchmark and --since to see what there is");
	return fail(
		"no records of perfkit bench; --json shows the other kinds");
}

static int load_files(struct reporter *reporter)
{
	struct loader loader = judge__loader(take_record, reporter);

	reporter->archive.figures.keep_shapes = !reporter->history;
	for (size_t i = 0; i < reporter->files.nr; i++) {
		const char *path = reporter->files.items[i];

		reporter->file_name = strcmp(path, "-") ? path :
							  "standard input";
		if (loader__read_file(&loader, path))
			return -1;
	}
	return check_selection(reporter);
}

static int write_page(const char *path, const struct report *report)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "we") : stdout;
	bool failed;

	if (!file)
		return fail_errno(errno, "cannot open '%s'", path);
	report__print_html(report, file);
	if (file == stdout)
		return 0;
	failed = ferror(file);
	if (fclose(file) || failed)
		return fail_errno(errno, "cannot write to '%s'", path);
	return 0;
}

static int draw(struct reporter *reporter, json_t *comparisons)
{
	const struct dataset *figures = &reporter->archive.figures;
	json_t *metrics = metrics__split(reporter->judge.metrics);
	const struct report report = { figures, comparisons, metrics,
				       reporter->history };
	int error = 0;

	json_array_extend(comparisons, reporter->archive.saved);
	if (reporter->html && figures->nr_series == 2 && !reporter->history &&
	    !json_array_size(comparisons)) {
		if (reporter->judge.threshold < 0)
			reporter->judge.threshold = DEFAULT_THRESHOLD;
		json_array_append_new(comparisons,
				      judge__compare(&reporter->judge, figures,
						     false));
	}
	if (reporter->html || reporter->judge.format == JUDGE_FORMAT_MARKDOWN)
		text__assume_utf8();
	if (reporter->html)
		error = write_page(reporter->html, &report);
	else if (reporter->judge.format == JUDGE_FORMAT_MARKDOWN)
		report__print_markdown(&report, stdout);
	else
		report__print(&report, stdout);
	json_decref(metrics);
	return error;
}

static void export_comparisons(struct reporter *reporter, const json_t *judged)
{
	const int format = reporter->judge.format;
	json_t *comparison;
	size_t i;

	json_array_foreach(judged, i, comparison)
		record__print(comparison, stdout);
	/* A table has one header, so verdicts do not follow figures. */
	if (format == FORMAT_JSON || reporter->nr_bench)
		return;
	json_array_foreach(reporter->archive.saved, i, comparison) {
		if (format == JUDGE_FORMAT_CSV)
			export__comparison_csv(&reporter->exporter, comparison,
					       stdout);
		else
			comparison__print_simple(comparison, stdout);
	}
}

static int report_files(struct reporter *reporter)
{
	json_t *judged;
	int error = 0, status;

	if (check_usage(reporter))
		return STATUS_USAGE;
	status = reporter->html ? check_overwrite(reporter->html) :
				  STATUS_PROCEED;
	if (status != STATUS_PROCEED)
		return status;
	if (load_files(reporter))
		return STATUS_FAILED;
	judged = archive__judge(&reporter->archive, reporter->judge.metrics,
				reporter->judge.threshold);
	if (is_export(reporter->judge.format))
		export_comparisons(reporter, judged);
	else
		error = draw(reporter, judged);
	json_decref(judged);
	return error ? STATUS_FAILED : STATUS_OK;
}

static int run_report(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	int status = command__parse(&cmd_report, argc, argv, &reporter,
				    &reporter.files);

	if (status == STATUS_PROCEED)
		status = report_files(&reporter);
	archive__exit(&reporter.archive);
	exporter__exit(&reporter.exporter);
	free(reporter.files.items);
	free(reporter.labels.items);
	free(reporter.benchmarks.items);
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
