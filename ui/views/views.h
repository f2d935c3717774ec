/*
 * Views add typed results to a document, which a medium then draws. The
 * document borrows from what it was built from, so draw it before freeing that.
 */
#ifndef PERFKIT_UI_VIEWS_VIEWS_H
#define PERFKIT_UI_VIEWS_VIEWS_H

#include "analysis/history.h"
#include "record/hardware.h"
#include "record/survey.h"
#include "ui/document.h"

struct report {
	const struct dataset *figures;
	struct comparison *const *comparisons;
	size_t nr_comparisons;
	struct records
		hardware; /* of cpuid and cacheline, each with a survey */
	struct records surveys; /* the records of `perfkit machine` */
	const char *const *metrics; /* at least one; NULL is the headline */
	size_t nr_metrics;
	const struct histories
		*histories; /* if set, shown in place of figures */
	bool is_page;
	bool summary; /* the one table of all figures, and no detail */
};

void view__report(struct document *document, const struct report *report);

/* The sides, a table for each benchmark and metric, and notes. */
void view__comparison(struct document *document,
		      const struct comparison *comparison);
/* Only its tables of functions. */
void view__functions(struct document *document,
		     const struct comparison *comparison);

/* What only the command that prints a commit message knows. */
struct commit_context {
	const char *command_line; /* its own; may be NULL */
	/* What a metric measures, in words; NULL if that is unknown. */
	const char *(*describe)(const char *benchmark, const char *metric);
};

/* These two are for commit__draw(). */
void view__commit(struct document *document,
		  const struct comparison *comparison,
		  const struct commit_context *context);
void view__commit_figures(struct document *document, const struct dataset *set,
			  const struct names *metrics,
			  const struct commit_context *context);

/*
 * For a set with one side and one benchmark. A single point gets all its
 * metrics and the distribution of the first of @metrics; a sweep a table for
 * each.
 */
void view__trials(struct document *document, const struct dataset *set,
		  const char *title, const struct names *metrics);

/* For bench. Each adds nothing if the results lack that shape. */

enum bench_ending {
	ENDING_STEPS, /* in a sweep of sizes, beside the caches */
	ENDING_TABLE, /* those, and one table of all figures */
	ENDING_WHOLE, /* and the warnings, as no record was printed */
};

void view__bench(struct document *document, const struct dataset *set,
		 enum bench_ending ending);
void view__histogram(struct document *document, const struct metric *metric);
void view__counters(struct document *document, const struct counters *counters);
void view__costliest(struct document *document, const struct record *record);
void view__matrix(struct document *document, const struct metric *metric);

/* The records of `cpuid` and `cacheline`. Unknowns are left out. */

void view__cpuid(struct document *document, const struct cpuid_record *record);
/* A line for each core type, for scripts. */
void cpuid_record__print_simple(const struct cpuid_record *record, FILE *file);
void view__cacheline(struct document *document,
		     const struct cacheline_record *record);

/* The record of `perfkit machine`. */

/* Adds a heading with @title, the facts, the noise and the advice. */
void view__survey(struct document *document, const struct survey *survey,
		  const char *title);
/* A chapter of a report, for saved records; nothing if there are none. */
void view__surveys(struct document *document, const struct records *records);

#endif
