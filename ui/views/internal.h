/* What the views share. A NULL @metric is the headline. Text is interned. */
#ifndef PERFKIT_UI_VIEWS_INTERNAL_H
#define PERFKIT_UI_VIEWS_INTERNAL_H

#include "analysis/curve.h"
#include "analysis/history.h"
#include "ui/units.h"
#include "ui/views/views.h"

/* A web page's charts of bars and of intervals draw only so many rows. */
#define CHART_ROWS_MAX 60
#define CURVES_MAX ((size_t)(6 * NR_PENS))

/* words.c */

/* Text of over @most bytes loses its middle to "...". @most is at least 5. */
const char *shortened_text(const char *text, size_t most);
/* "lower is better" and its opposite, after a comma; or "". */
const char *direction_text(enum better better);
/* "AMD EPYC 7R13, CPUs 0-1". @machine may be NULL. */
const char *cpu_text(const struct fields *machine);
/* "Linux 6.12", or the other tool that the results are from. */
const char *system_text(const struct fields *machine);
/* Few other tools name the CPU, so "unknown" would only be noise. */
bool cpu_is_worth_naming(const struct fields *machine);

/* The params of a table's rows. Its owner sets .varying, and then .shared. */
struct row_params {
	struct fields varying, shared;
};

/* A column for each that varies; if those are too many, one for all. */
void row_params__add_columns(const struct row_params *params,
			     struct table *table);
/* Where @new differs from @old, a cell shows both. */
void row_params__add_cells(const struct row_params *params, struct table *table,
			   const struct fields *old, const struct fields *new);
void row_params__exit(struct row_params *params);

/* One benchmark's results, and what tells their groups apart. */
struct layout {
	const struct results *results;
	struct row_params params;
	bool workloads, sides;
};

/* Free it with row_params__exit() on its params. */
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

/* notes.c: @tags names each side in short; if NULL, their own names do. */
void add_evidence_notes(struct document *document,
			const struct comparison *comparison);
void add_comparison_notes(struct document *document,
			  const struct comparison *comparison,
			  const char *const *tags);
void add_warnings(struct document *document, const struct side_summary *sides,
		  size_t nr_sides, const char *const *tags);

/* counters.c: @rows are those of one table, and @tags names each side. */
void add_moved(struct document *document, const struct row *const *rows,
	       size_t nr_rows, const char *const *tags, size_t nr_tags);
void add_counter_notes(struct document *document,
		       const struct comparison *comparison,
		       const char *const *tags);
/* Each group's medians. */
void add_counters(struct document *document, const struct layout *layout);

/* overview.c */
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
		     const char *const *metrics, size_t nr_metrics,
		     bool for_commit);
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

/* steps.c */
bool cache_size__holds_data(const struct cache_size *cache);
void add_steps(struct document *document, const struct layout *layout);

/* scaling.c: "93%" or "-"; and the curves of it, with a caption. */
const char *efficiency_text(const struct group *group);
void add_scaling(struct document *document, const struct layout *layout);

/* shapes.c: histograms and heat maps, group by group or else side by side. */
void add_shapes_in_turn(struct document *document, const struct layout *layout);
void add_shapes_together(struct document *document,
			 const struct layout *layout);

/* timeline.c */
void add_history(struct document *document, const struct history *history);

/* history-steps.c */
/* A table of its steps, of which the first @nr_unmarked have no number. */
void add_history_steps(struct document *document, const struct history *history,
		       size_t nr_unmarked);
/* The same for all series in one table, the regressions first. */
void add_all_steps(struct document *document,
		   const struct histories *histories);

#endif
