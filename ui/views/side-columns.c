/*
 * The table of three or more sides, each a column. What is said of one side at
 * one point fills a cell on a page, and a few short lines on a terminal.
 */
#include <stdlib.h>

#include "ui/views/internal.h"

enum part {
	PART_DIFFERENCE,
	PART_FIGURE,
	PART_CHANGE,
	PART_INTERVAL,
	NR_PARTS,
};

static const char *part_text(const struct verdict_table *verdicts,
			     const struct row *row, enum part part)
{
	if (!row)
		return part == PART_FIGURE ? "-" : "";
	if (row->rounds_needed && part != PART_DIFFERENCE)
		return part == PART_FIGURE ?
			       intern(row__verdict_text(row).text) :
			       "";
	switch (part) {
	case PART_DIFFERENCE:
		return row__difference_text(row);
	case PART_FIGURE:
		return intern(
			units__short_figure(row->new.median, row->unit).text);
	case PART_CHANGE:
		return intern_format("%s%s%s", row__change_text(row).text,
				     verdicts->judged ? " " : "",
				     verdicts->judged ?
					     row__verdict_text(row).text :
					     "");
	default:
		return intern(row__interval_text(row).text);
	}
}

static enum style style_of(const struct verdict_table *verdicts,
			   const struct row *row)
{
	return row && verdicts->judged ? verdict_styles[row->verdict] :
					 STYLE_PLAIN;
}

static struct table *add_table(struct document *document,
			       const struct verdict_table *verdicts,
			       unsigned int media)
{
	struct table *table = document__add_table(document, true);

	document__restrict(document, document->nr_elements - 1, media);
	table->splits = true;
	table__columns(table,
		       { "metric", .key = true, .omitted = verdicts->judged });
	key_columns__add(&verdicts->keys, table);
	table__columns(table, { "n", .align = ALIGN_RIGHT, .key = true,
				.omitted = !verdicts->judged });
	/* As a key, the baseline is in each piece of a table that is split. */
	for (size_t i = 0; i < verdicts->titles->nr; i++)
		table__columns(table, { verdicts->titles->items[i],
					.align = ALIGN_RIGHT, .key = !i });
	return table;
}

static void add_count(struct table *table, const struct point_rows *point,
		      size_t nr_sides)
{
	size_t least = SIZE_MAX, most = 0;

	for (size_t i = 1; i < nr_sides; i++) {
		const struct row *row = point->by_side[i];

		if (!row)
			continue;
		least = MIN(least, MIN(row->old.nr, row->new.nr));
		most = MAX(most, MAX(row->old.nr, row->new.nr));
	}
	if (least == most)
		table__cell(table, "%zu", least);
	else
		table__cell(table, "%zu-%zu", least, most);
}

static void add_keys(struct table *table, const struct verdict_table *verdicts,
		     const struct point_rows *point)
{
	const struct row *row = point->first;

	table__cells(table, row->metric);
	key_columns__add_cells(&verdicts->keys, table, &row->old.params,
			       &row->old.params, row->workload, "");
	add_count(table, point, verdicts->titles->nr);
	table__cell(table, "%s",
		    units__short_figure(row->old.median, row->unit).text);
}

static void add_lines(struct table *table, const struct verdict_table *verdicts,
		      const struct point_rows *point)
{
	for (enum part part = 0; part < NR_PARTS; part++) {
		if (part == PART_FIGURE)
			add_keys(table, verdicts, point);
		for (size_t i = 0; part != PART_FIGURE && table->columns[i].key;
		     i++)
			table__cell(table, "%s", "");
		for (size_t i = 1; i < verdicts->titles->nr; i++) {
			const struct row *row = point->by_side[i];

			table__cell(table, "%s",
				    part_text(verdicts, row, part));
			if (part == PART_CHANGE)
				table__style(table, style_of(verdicts, row));
			else if (part != PART_FIGURE)
				table__style(table, STYLE_DIM);
		}
	}
}

static void add_line(struct table *table, const struct verdict_table *verdicts,
		     const struct point_rows *point)
{
	add_keys(table, verdicts, point);
	for (size_t i = 1; i < verdicts->titles->nr; i++) {
		const struct row *row = point->by_side[i];
		const char *difference = part_text(verdicts, row,
						   PART_DIFFERENCE);

		if (row)
			table__cell(table, "%s%s%s, %s %s", difference,
				    *difference ? ": " : "",
				    part_text(verdicts, row, PART_FIGURE),
				    part_text(verdicts, row, PART_CHANGE),
				    part_text(verdicts, row, PART_INTERVAL));
		else
			table__cell(table, "-");
		table__style(table, style_of(verdicts, row));
	}
}

void add_side_columns(struct document *document,
		      const struct verdict_table *verdicts)
{
	struct point_list points = point_list__of(verdicts->rows,
						  verdicts->nr_rows,
						  verdicts->titles->nr);
	struct table *tall = add_table(document, verdicts, MEDIUM_TERM);
	struct table *wide = add_table(document, verdicts,
				       MEDIUM_MARKDOWN | MEDIUM_HTML);

	array_for_each(point, points.items, points.nr) {
		add_lines(tall, verdicts, point);
		add_line(wide, verdicts, point);
	}
	point_list__exit(&points);
}
