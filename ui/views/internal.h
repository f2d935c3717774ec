/* What the views share. A NULL @metric is the headline. Text is interned. */
#ifndef PERFKIT_UI_VIEWS_INTERNAL_H
#define PERFKIT_UI_VIEWS_INTERNAL_H

#include "analysis/curve.h"
#include "analysis/history.h"
#include "ui/units.h"
#include "ui/views/views.h"
#include "util/stats.h"

/* A web page's charts of bars and of intervals draw only so many rows. */
#define CHART_ROWS_MAX 60
#define CURVES_MAX ((size_t)(6 * NR_PENS))

/* titles.c */

/* Text of over @most bytes loses its middle to "...". @most is at least 5. */
const char *shortened_text(const char *text, size_t most);
/* "lower is better" and its opposite, after a comma; or "". */
const char *direction_text(enum better better);
/* "AMD EPYC 7R13, CPUs 0-1". @machine may be NULL. */
const char *cpu_text(const struct fields *machine);
/* "Linux 6.12", or the other tool that the results are from. */
const char *system_text(const struct fields *machine);
/* To follow that: ", guest old/bzImage with pti=off"; "" without a guest. */
const char *guest_text(const struct guest *guest);
/* What figures from guests are worth; NULL if no side has any. */
const char *guests_note(const struct side_summary *sides, size_t nr);
/* False for another tool's results that name no CPU, as most do not. */
bool cpu_is_worth_naming(const struct fields *machine);

/* What tells the rows of one benchmark's table apart. Zero is nothing. */
struct key_columns {
	struct fields varying, shared; /* params */
	bool workloads, sides;
};

/* A column for each param that varies; if those are too many, one for all. */
void key_columns__add(const struct key_columns *keys, struct table *table);
/* Where @new differs from @old, a cell shows both. */
void key_columns__add_cells(const struct key_columns *keys, struct table *table,
			    const struct fields *old, const struct fields *new,
			    int64_t workload, const char *side);
void key_columns__add_group(const struct key_columns *keys, struct table *table,
			    const struct group *group);
void key_columns__exit(struct key_columns *keys);

/* One benchmark's results, and what tells their groups apart. */
struct layout {
	const struct results *results;
	struct key_columns keys;
	bool is_judged; /* a table of verdicts has its figures: see report.c */
};

/* Free it with key_columns__exit() on its keys. */
struct layout layout__of(const struct results *results);
const char *layout__group_title(const struct layout *layout,
				const struct group *group);
const char *layout__curve_title(const struct layout *layout,
				const struct curves *curves,
				const struct curve *curve);

/* Each of these adds nothing where it has nothing to say. */

void add_params_caption(struct document *document, const struct fields *params);
/* Says that a chart leaves out some of its @nr rows or curves. */
void add_cut_caption(struct document *document, size_t shown, size_t nr,
		     const char *what);

/* notes.c: @titles names each side in short; if NULL, their own names do. */
void add_evidence_notes(struct document *document,
			const struct comparison *comparison);
void add_comparison_notes(struct document *document,
			  const struct comparison *comparison,
			  const char *const *titles);
void add_warnings(struct document *document, const struct side_summary *sides,
		  size_t nr_sides, const char *const *titles);

/* counters.c: @rows are those of one table, and @titles names each side. */
void add_moved(struct document *document, const struct row *const *rows,
	       size_t nr_rows, const char *const *titles, size_t nr_titles);
void add_counter_notes(struct document *document,
		       const struct comparison *comparison,
		       const char *const *titles);
/* Each group's medians. */
void add_counters(struct document *document, const struct layout *layout);

/* functions.c: where each row's change went, and each group's costliest. */
void add_functions(struct document *document,
		   const struct comparison *comparison,
		   const struct names *titles);
void add_costliest(struct document *document, const struct layout *layout);

/* cover.c */
void add_cover(struct document *document, const struct report *report);

/* machines.c */
void add_machine_brief(struct document *document, const struct report *report);
void add_machine_table(struct document *document,
		       const struct side_summary *sides, size_t nr_sides);

/* figures.c: a row for each group, and for the terminal a bar for each. */
void add_figures(struct document *document, const struct layout *layout,
		 const char *metric);

/* all-figures.c: one table for every benchmark, with a row for each metric. */
void add_all_figures(struct document *document, const struct dataset *set,
		     const char *const *metrics, size_t nr_metrics);
/* From the figure to its far bound, in percent; NAN if it has no bounds. */
double summary__spread(struct summary summary);
/* "+-1.5%". */
struct phrase spread_text(double percent);
/* What that far bound is, in groups of so many trials. */
const char *spread_meaning(size_t fewest_trials, size_t most_trials);

/* two-way.c: false, with nothing added, unless a choice and a number vary. */
bool add_two_way(struct document *document, const struct layout *layout,
		 const char *metric);

/* headline.c: curves if a param is swept, else bars. */
void add_headline_chart(struct document *document, const struct layout *layout);

/* cache-steps.c */
bool cache_size__holds_data(const struct cache_size *cache);
void add_cache_steps(struct document *document, const struct layout *layout);

/* scaling.c: "93%" or "-"; and the curves of it, with a caption. */
const char *efficiency_text(const struct group *group);
void add_scaling(struct document *document, const struct layout *layout);

/* shapes.c: histograms and heat maps, group by group or else side by side. */
void add_shapes_by_group(struct document *document,
			 const struct layout *layout);
void add_shapes_overlaid(struct document *document,
			 const struct layout *layout);

/* timeline.c */
void add_history(struct document *document, const struct history *history);

/* step-table.c */
/* A table of its steps, of which the first @nr_unmarked have no number. */
void add_history_steps(struct document *document, const struct history *history,
		       size_t nr_unmarked);
/* The same for all series in one table, the regressions first. */
void add_all_steps(struct document *document,
		   const struct histories *histories);

/* bins.c: a histogram's buckets, gathered into the few bins of a chart. */

/* Buckets in runs of equal ratio; @first and @width in 64ths of a doubling. */
struct bins {
	int first, width, nr;
};

/* At most @max bins, two or more, from the value @low to the value @high. */
struct bins bins__covering(double low, double high, int max);
/* Where a bin starts, and the one before it ends. */
double bins__edge(const struct bins *bins, int bin);
/* The first and last bins also count all that lies beyond them. */
double bins__count(const struct bins *bins, int bin,
		   const struct histogram *histogram);

/*
 * row-keys.c: the leading columns of a table whose rows come from any
 * benchmarks. They show only the params that were set or that vary.
 */

struct row_key {
	const char *benchmark, *metric;
	const char *series; /* NULL if there is only one */
	int64_t workload;
	/* The params, twice; or those of each side of a comparison. */
	const struct fields *old, *new;

	struct fields shown; /* as text */
};

/* Zero is empty. Push the items, then call row_keys__choose(). */
struct row_keys {
	struct row_key *items;
	size_t nr;

	struct fields common; /* set alike in every row, so left out of them */
	struct fields names; /* of what the rows show */
	bool are_full; /* every row shows every name */
};

void row_keys__choose(struct row_keys *keys);
void row_keys__add_columns(const struct row_keys *keys, struct table *table);
void row_keys__add_cells(const struct row_keys *keys, size_t index,
			 struct table *table);
/* "futex/wake threads=8". */
const char *row_keys__label(const struct row_keys *keys, size_t index);
void row_keys__exit(struct row_keys *keys);

/* verdict-words.c: what the tables of a comparison share. */

extern const enum style verdict_styles[NR_VERDICTS];

/*
 * The title of each side's column; there are at least two. It is the side's
 * name, less a directory and a file type that all share. Free .items.
 */
struct names side_titles(const struct comparison *comparison);

const char *row__side_title(const struct row *row, const struct names *titles);

/* "95% interval". */
struct phrase interval_title(double level);
/* "+1.5%" and "[+0.9, +2.1]"; "-" if there is none. */
struct phrase row__change_text(const struct row *row);
struct phrase row__interval_text(const struct row *row);
/* The larger figure over the smaller, if the change is very large; else 0. */
double row__ratio(const struct row *row);
/* "worse", "better* (4.0x)" or "unsure ~40". */
struct phrase row__verdict_text(const struct row *row);
/* Its parts: "better*", and "(4.0x)" or "". */
struct phrase row__bare_verdict_text(const struct row *row);
struct phrase row__ratio_text(const struct row *row);
/* "8", or "8/6" if the sides differ. */
struct phrase row__count_text(const struct row *row);
/* What the new side ran that the baseline did not, as "threads=80"; or "". */
const char *row__difference_text(const struct row *row);

/* The rows that set every other side against one figure of the baseline. */
struct point_rows {
	const struct row *first;
	const struct row **by_side; /* NULL where a side has no row */
};

/* In order of first appearance. */
struct point_list {
	struct point_rows *items;
	size_t nr;
};

struct point_list point_list__of(const struct row *const *rows, size_t nr_rows,
				 size_t nr_sides);
void point_list__exit(struct point_list *points);

/* One side at one point. */
struct placed_side {
	size_t side;
	const struct row *row; /* for the baseline, any row of the point */
	/* From 1, and shared by sides that are too close to tell; 0 if none. */
	size_t rank;
};

/*
 * Fills @placed, which has room for @nr_sides, and returns how many it holds.
 * If @ranked, and the metric has a better direction, the best comes first.
 */
size_t point_rows__place(const struct point_rows *point, size_t nr_sides,
			 bool ranked, struct placed_side *placed);

/* all-verdicts.c: a line for each row, across benchmarks. */
void add_all_verdicts(struct document *document,
		      const struct comparison *comparison,
		      const struct names *titles);

/* The rows of one benchmark and metric. */
struct verdict_table {
	const struct row **rows;
	size_t nr_rows;
	const struct names *titles;
	struct key_columns keys;
	struct fields changed; /* between the sides, alike in every row */
	bool judged;
	double level;
};

/* ranking.c: the table of three or more sides, with a line for each. */
void add_ranking(struct document *document,
		 const struct verdict_table *verdicts);

/* commit-table.c: a heading and a table for each direction and unit. */
void add_commit_tables(struct document *document,
		       const struct comparison *comparison,
		       const struct names *titles,
		       const struct commit_context *context);

/* notes.c: its change visibly differs from the ratio of its medians. */
bool row__medians_disagree(const struct row *row);

#endif
