/*
 * What report says of one series: its summary, or the steps in its history.
 * Strings are interned, and NULL if unknown; unknown numbers are NAN. Params
 * and tags are borrowed.
 */
#ifndef PERFKIT_RECORD_SERIES_H
#define PERFKIT_RECORD_SERIES_H

#include "record/comparison.h"

/* One metric at one point, on one side. */
struct series {
	const char *benchmark;
	int64_t workload;
	const struct fields *params;
	const char *label; /* NULL where only its file names the side */
	const char *metric, *unit;
	enum better better;
};

/* The same in every file and release. Documentation/records.md spells it. */
const char *series__key(const struct series *series);

/* When and on what an invocation ran. */
struct origin {
	int64_t time; /* seconds since 1970; 0 if unknown */
	const char *kernel;
	const struct fields *tags; /* may be NULL */
};

struct series_summary {
	struct series series;
	const char *side;
	struct origin newest;
	double value, low, high;
	const char *span; /* what .low and .high are */
	size_t nr;
};

struct history_step {
	size_t first; /* the place of the first invocation at the new level */
	struct origin before, after; /* the invocations on either side */
	double old, new;
	double change, low, high; /* in percent */
	enum verdict verdict;
	bool undone; /* it was worse, and the figure has come back since */
};

struct series_steps {
	struct series series;
	size_t nr_invocations;
	double threshold, noise; /* in percent */
	struct history_step *steps;
	size_t nr_steps;
	/* Why a regression may be there that no step shows, or NULL. */
	const char *doubt;
};

static inline bool history_step__is_regression(const struct history_step *step)
{
	return step->verdict == VERDICT_WORSE && !step->undone;
}

/* The latest step that is a regression, or NULL. */
const struct history_step *series_steps__regression(
	const struct series_steps *found);

#endif
