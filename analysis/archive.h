/* Saved records of every origin, sorted out for a report. */
#ifndef PERFKIT_RESULTS_ARCHIVE_H
#define PERFKIT_RESULTS_ARCHIVE_H

#include "analysis/dataset.h"

/* Zero is empty. */
struct archive {
	/* A series for each label or file. */
	struct dataset figures;
	/* From compare: a series for each side of each invocation. */
	struct dataset pairs;
	json_t *invocations; /* each to the "pair" of its highest side */
	json_t *saved; /* comparison records */
};

/* @fallback names the series of a record that has no label. */
void archive__add_figures(struct archive *archive, const json_t *record,
			  const char *fallback);
/* @record must have a pair. */
void archive__add_pair(struct archive *archive, const json_t *record);
void archive__add_comparison(struct archive *archive, json_t *record);

/*
 * A new array: each invocation of compare judged again, unless its comparison
 * was saved too. NULL @metrics or a negative @threshold mean as it was then.
 */
json_t *archive__judge(struct archive *archive, const char *metrics,
		       double threshold);
void archive__exit(struct archive *archive);

#endif
