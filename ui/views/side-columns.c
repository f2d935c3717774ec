/*
 * The table of three or more sides, each a column. What is said of one side at
 * one point fills a cell on a page, and a few short lines on a terminal.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "ui/views/internal.h"

enum part {
	PART_DIFFERENCE,
	PART_FIGURE,
	PART_CHANGE,
	PART_INTERVAL,
	NR_PARTS,
};

struct side_columns {
	const struct point_list *points;
	const struct names *titles;
	bool judged, workloads;
	struct row_params params;
};

static const char *part_text(const struct side_columns *columns,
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
				     columns->judged ? " " : "",
				     columns->judged ?
					     row__verdict_text(row).text :
					     "");
	default:
		return intern(row__interval_text(row).text);
	}
}

static enum style style_of(const struct side_columns *columns,
			   const struct row *row)
{
	return row && columns->judged ? verdict_styles[row->verdict] :
					STYLE_PLAIN;
}

static void add_columns(struct table *table, const struct side_columns *columns)
{
	if (!columns->judged)
		table__column(table, ALIGN_LEFT, "metric");
	row_params__add_columns(&columns->params, table);
	if (columns->workloads)
		table__column(table, ALIGN_RIGHT, "workload");
	if (columns->judged)
		table__column(table, ALIGN_RIGHT, "n");
	array_for_each(title, columns->titles->items, columns->titles->nr)
		table__column(table, ALIGN_RIGHT, *title);
	/* Each piece of a table that is split needs the baseline. */
	table->nr_keys = table->nr_columns - columns->titles->nr + 1;
	table->splits = true;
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

static void add_keys(struct table *table, const struct side_columns *columns,
		     const struct point_rows *point)
{
	const struct row *row = point->first;

	if (!columns->judged)
		table__cell(table, "%s", row->metric);
	row_params__add_cells(&columns->params, table, &row->old.params,
			      &row->old.params);
	if (columns->workloads)
		table__cell(table, "%" PRId64, row->workload);
	if (columns->judged)
		add_count(table, point, columns->titles->nr);
	table__cell(table, "%s",
		    units__short_figure(row->old.median, row->unit).text);
}

static void add_lines(struct table *table, const struct side_columns *columns,
		      const struct point_rows *point)
{
	for (enum part part = 0; part < NR_PARTS; part++) {
		if (part == PART_FIGURE)
			add_keys(table, columns, point);
		for (size_t i = 0; part != PART_FIGURE && i < table->nr_keys;
		     i++)
			table__cell(table, "%s", "");
		for (size_t i = 1; i < columns->titles->nr; i++) {
			const struct row *row = point->by_side[i];

			table__cell(table, "%s", part_text(columns, row, part));
			if (part == PART_CHANGE)
				table__style(table, style_of(columns, row));
			else if (part != PART_FIGURE)
				table__style(table, STYLE_DIM);
		}
	}
}

static void add_line(struct table *table, const struct side_columns *columns,
		     const struct point_rows *point)
{
	add_keys(table, columns, point);
	for (size_t i = 1; i < columns->titles->nr; i++) {
		const struct row *row = point->by_side[i];
		const char *difference = part_text(columns, row,
						   PART_DIFFERENCE);

		if (row)
			table__cell(table, "%s%s%s, %s %s", difference,
				    *difference ? ": " : "",
				    part_text(columns, row, PART_FIGURE),
				    part_text(columns, row, PART_CHANGE),
				    part_text(columns, row, PART_INTERVAL));
		else
			table__cell(table, "-");
		table__style(table, style_of(columns, row));
	}
}

void add_side_columns(struct document *document,
		      const struct point_list *points,
		      const struct names *titles, bool judged)
{
	const struct row *first = points->items[0].first;
	struct side_columns columns = { .points = points,
					.titles = titles,
					.judged = judged };
	struct table *tall, *wide;

	array_for_each(point, points->items, points->nr) {
		fields__add_differing(&columns.params.varying,
				      &first->old.params,
				      &point->first->old.params);
		columns.workloads |= point->first->workload != first->workload;
	}
	columns.params.shared = fields__without(&first->old.params,
						&columns.params.varying);
	tall = document__add_table(document, true);
	document__restrict(document, document->nr_elements - 1, MEDIUM_TERM);
	wide = document__add_table(document, true);
	document__restrict(document, document->nr_elements - 1,
			   MEDIUM_MARKDOWN | MEDIUM_HTML);
	add_columns(tall, &columns);
	add_columns(wide, &columns);
	array_for_each(point, points->items, points->nr) {
		add_lines(tall, &columns, point);
		add_line(wide, &columns, point);
	}
	row_params__exit(&columns.params);
}
