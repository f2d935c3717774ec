/* What compare, diff and report share: their options, output and gate. */
#ifndef PERFKIT_BUILTIN_JUDGE_H
#define PERFKIT_BUILTIN_JUDGE_H

#include "builtin/builtin.h"
#include "analysis/comparison.h"
#include "record/export.h"
#include "record/load.h"
#include "analysis/metrics.h"

enum {
	JUDGE_FORMAT_CSV = NR_BASIC_FORMATS,
	JUDGE_FORMAT_MARKDOWN,
	JUDGE_FORMAT_GO, /* report's alone */
};

#define JUDGE_FORMAT_NAMES BASIC_FORMAT_NAMES, "csv", "markdown"
#define THRESHOLD_MAX 1000

struct judge {
	int format;
	const char *metrics;
	double threshold;
	bool fail_on_regression, fail_on_unsure;
};

extern const char *const judge_formats[];

/* These take a struct whose member "judge" is a struct judge. */
#define OPT_METRIC(owner)                                                                              \
	{                                                                                              \
		OPT_STRING(0, "metric", owner, judge.metrics),                                         \
			.value_name = "LIST",                                                          \
			.help = "metrics to use instead of each headline, such as latency,latency.p99" \
	}

#define OPT_THRESHOLD(owner, initial_, help_)                            \
	{                                                                \
		OPT_DECIMAL(0, "threshold", owner, judge.threshold, 0,   \
			    THRESHOLD_MAX),                              \
			.value_name = "PERCENT", .initial = (initial_),  \
			.help = "the smallest change that matters" help_ \
	}

#define OPT_JUDGE(owner)                                                                     \
	OPT_METRIC(owner), OPT_THRESHOLD(owner, DEFAULT_THRESHOLD, ""),                      \
		{ OPT_FLAG(0, "fail-on-regression", owner,                                   \
			   judge.fail_on_regression),                                        \
		  .help = "exit with 3 if a row is worse, or 1 if that could not be seen" }, \
		{ OPT_FLAG(0, "fail-on-unsure", owner, judge.fail_on_unsure),                \
		  .help = "the same, and exit with 1 if a row is unsure or changed" },       \
		OPT_FORMAT(owner, judge.format, judge_formats)

/* Hands each record to @take, with its params completed. */
struct loader judge__loader(int (*take)(void *arg, json_t *record), void *arg);
/* Fails if standard input is named twice. */
int judge__check_files(const struct string_list *files);

/* All of @set's series, against the first. */
json_t *judge__compare(const struct judge *judge, const struct dataset *set,
		       bool interleaved);
void judge__print(const struct judge *judge, const json_t *comparison);
/* The exit status, with its reason on stderr. */
int judge__status(const struct judge *judge, const json_t *comparison,
		  size_t nr_damaged);

#endif
