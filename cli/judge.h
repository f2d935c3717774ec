/*
 * What compare, time, diff and report share: options, input, output and gate.
 */
#ifndef PERFKIT_CLI_JUDGE_H
#define PERFKIT_CLI_JUDGE_H

#include "analysis/match.h"
#include "cli/command.h"
#include "record/load.h"
#include "record/write.h"
#include "ui/views/views.h"

enum {
	JUDGE_FORMAT_CSV = NR_BASIC_FORMATS,
	JUDGE_FORMAT_MARKDOWN,
	JUDGE_FORMAT_COMMIT,
	JUDGE_FORMAT_GO, /* report's alone */
};

#define JUDGE_FORMAT_NAMES BASIC_FORMAT_NAMES, "csv", "markdown", "commit"
#define THRESHOLD_MAX 1000

struct judge {
	int format;
	const char *html; /* a page to write; "-" is standard output */
	struct question question;
	bool fail_on_regression, fail_on_unsure;
	const char *command_line; /* that repeats the result; may be NULL */

	struct exporter exporter;
	bool has_printed_trials;
};

extern const char *const judge_formats[];

/* These take a struct whose member "judge" is a struct judge. */
#define OPT_METRIC(owner)                                                                              \
	{                                                                                              \
		PK_STRING(0, "metric", owner, judge.question.metrics),                                 \
			.value_name = "LIST",                                                          \
			.help = "metrics to use instead of each headline, such as latency,latency.p99" \
	}

#define OPT_THRESHOLD(owner, initial_, help_)                                  \
	{                                                                      \
		PK_DECIMAL(0, "threshold", owner, judge.question.threshold, 0, \
			   THRESHOLD_MAX),                                     \
			.value_name = "PERCENT", .initial = (initial_),        \
			.help = "the smallest change that matters" help_       \
	}

#define OPT_JUDGE(owner)                                                                     \
	OPT_METRIC(owner), OPT_THRESHOLD(owner, DEFAULT_THRESHOLD, ""),                      \
		{ PK_FLAG(0, "fail-on-regression", owner,                                    \
			  judge.fail_on_regression),                                         \
		  .help = "exit with 3 if a row is worse, or 1 if that could not be seen" }, \
		{ PK_FLAG(0, "fail-on-unsure", owner, judge.fail_on_unsure),                 \
		  .help = "the same, and exit with 1 if a row is unsure or changed" },       \
		{ PK_STRING(0, "html", owner, judge.html),                                   \
		  .value_name = "FILE",                                                      \
		  .help = "also write a self-contained page with charts to FILE" },          \
		OPT_FORMAT(owner, judge.format, judge_formats)

/* Hands each record to @take, with its params completed and described. */
struct loader judge__loader(int (*take)(void *arg, struct record *record),
			    void *arg);
/* Fails if standard input is named twice. */
int judge__check_files(const struct string_list *files);

/* What a command has found, whatever the format. It owns nothing. */
struct result {
	/* Of compare, diff, or time with several commands. */
	struct comparison *comparison;
	/*
	 * Of report. For a page or one command, others set figures and metrics.
	 */
	struct report report;
	/* Of time with one command, which may have no name. */
	const char *command, *name;
	/* Of report: its series against the first, as diff would judge them. */
	struct comparison *series;
	/* Of diff, with no row: what the error line ends with, or NULL. */
	const char *advice;
	/* Lines and records that had to be left out. */
	size_t nr_damaged, nr_timeless;
};

/* Output: see output.c. */

/* Whether the format is one for programs. */
bool judge__exports(const struct judge *judge);
/* For such a format: prints @record now, if the format has a line for it. */
void judge__print_record(struct judge *judge, const struct record *record);
/*
 * Refuses, before any work, a page that could not be saved or is among @files.
 * Returns STATUS_PROCEED, or the status to exit with.
 */
int judge__check_page(const struct judge *judge,
		      const struct string_list *files);
/* Fails only if the page cannot be written. */
int result__print(const struct result *result, struct judge *judge);
/* For --folded. -1 after an error line. */
int comparison__save_stacks(const struct comparison *comparison,
			    const char *path);
void judge__exit(struct judge *judge);

/* The gate: see gate.c. */

static inline bool judge__is_gate(const struct judge *judge)
{
	return judge->fail_on_regression || judge->fail_on_unsure;
}

/* The exit status, with its reason on stderr. */
int result__status(const struct result *result, const struct judge *judge);
/* Without a gate: warns of the faults that CSV and simple lines cannot show. */
void comparison__warn_as_gate(const struct comparison *comparison);

#endif
