/* What the tables of a comparison share: names of sides, and words for a row.
 */
#ifndef PERFKIT_UI_VIEWS_VERDICTS_H
#define PERFKIT_UI_VIEWS_VERDICTS_H

#include "ui/views/internal.h"

extern const enum style verdict_styles[NR_VERDICTS];

/*
 * The title of each side's column; there are at least two. It is the side's
 * name, less a directory and a file type that all share. Free .items.
 */
struct names choose_tags(const struct comparison *comparison);

/* "+1.5%" and "[+0.9, +2.1]"; "-" if there is none. */
struct phrase row__change_text(const struct row *row);
struct phrase row__interval_text(const struct row *row);
/* The larger figure over the smaller, if the change is very large; else 0. */
double row__ratio(const struct row *row);
/* "worse", "better* (4.0x)" or "unsure ~40". */
struct phrase row__verdict_text(const struct row *row);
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

/* all-verdicts.c: a line for each row, across benchmarks. */
void add_all_verdicts(struct document *document,
		      const struct comparison *comparison,
		      const struct names *tags);

/* side-columns.c: a column for each side. Unless @judged, no verdicts. */
void add_side_columns(struct document *document,
		      const struct point_list *points, const struct names *tags,
		      bool judged);

/* commit-table.c: @keys has an item for each point. */
struct row_keys;
void add_commit_tables(struct document *document,
		       const struct point_list *points,
		       const struct row_keys *keys, const struct names *tags,
		       double level);

/* notes.c: why some rows seem not to add up; "" if all do. */
const char *mismatch_text(const struct comparison *comparison, bool brief);

#endif
