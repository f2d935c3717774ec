/*
 * What compare, diff and report share: their options, their output and the
 * gate. The gate passes only if it could have failed.
 */
#ifndef PERFKIT_CLI_JUDGE_H
#define PERFKIT_CLI_JUDGE_H

#include "analysis/history.h"
#include "analysis/match.h"
#include "cli/command.h"
#include "record/load.h"
#include "record/write.h"

enum {
	JUDGE_FORMAT_CSV = NR_BASIC_FORMATS,
	JUDGE_FORMAT_MARKDOWN,
	JUDGE_FORMAT_COMMIT,
	JUDGE_FORMAT_GO, /* report's alone */
};

#define JUDGE_FORMAT_NAMES BASIC_FORMAT_NAMES, "csv", "markdown", "commit"
#define THRESHOLD_MAX 1000

#define gate_fails(...) fail("the gate fails: " __VA_ARGS__)

struct judge {
	int format;
	struct question question;
	bool fail_on_regression, fail_on_unsure;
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
		OPT_FORMAT(owner, judge.format, judge_formats)

/* Hands each record to @take, with its params completed and described. */
struct loader judge__loader(int (*take)(void *arg, struct record *record),
			    void *arg);
/* Fails if standard input is named twice. */
int judge__check_files(const struct string_list *files);

void judge__print(const struct judge *judge,
		  const struct comparison *comparison);
/* As CSV or simple lines. What they leave out goes to stderr. */
void judge__export(const struct judge *judge, struct exporter *exporter,
		   const struct comparison *comparison);
/* The exit status, with its reason on stderr. */
int judge__status(const struct judge *judge,
		  const struct comparison *comparison, size_t nr_damaged);

/* report --history --fail-on-regression. It passes only if it could fail. */

/*
 * The exit status, with its reason on stderr. @nr_unread counts the lines that
 * are damaged and the records that have no time.
 */
int history_gate__status(const struct histories *histories,
			 const struct dataset *set, size_t nr_unread);

#endif
