/*
 * Ranks three or more sides. Each was tested only against the baseline, so two
 * others differ in rank only if their intervals do not overlap.
 */
#include <math.h>
#include <stdlib.h>

#include "ui/views/internal.h"

/* A change, turned so that lower is better. NAN sorts last. */
static struct estimate cost_of(const struct placed_side *placed)
{
	const struct row *row = placed->row;

	if (!placed->side)
		return (struct estimate){ 0, 0, 0 };
	if (row->better == BETTER_HIGHER)
		return (struct estimate){ -row->change, -row->high, -row->low };
	return (struct estimate){ row->change, row->low, row->high };
}

static bool is_clearly_better(const struct placed_side *a,
			      const struct placed_side *b)
{
	if (!a->side)
		return b->side && b->row->verdict == VERDICT_WORSE;
	if (!b->side)
		return a->row->verdict == VERDICT_BETTER;
	/* Two sides that both match the baseline share its rank. */
	return (row__has_changed(a->row) || row__has_changed(b->row)) &&
	       cost_of(a).high < cost_of(b).low;
}

static int compare_places(const void *left, const void *right)
{
	const struct placed_side *a = left, *b = right;
	const double first = fmin(cost_of(a).value, INFINITY);
	const double second = fmin(cost_of(b).value, INFINITY);

	if (first != second)
		return first < second ? -1 : 1;
	return a->side < b->side ? -1 : 1;
}

size_t point_rows__place(const struct point_rows *point, size_t nr_sides,
			 bool ranked, struct placed_side *placed)
{
	size_t nr = 0, rank = 1;

	placed[nr++] = (struct placed_side){ .row = point->first };
	for (size_t i = 1; i < nr_sides; i++)
		if (point->by_side[i])
			placed[nr++] = (struct placed_side){
				.side = i, .row = point->by_side[i]
			};
	if (!ranked || point->first->better == BETTER_NEITHER)
		return nr;
	qsort(placed, nr, sizeof(*placed), compare_places);
	for (size_t i = 0; i < nr && !isnan(cost_of(&placed[i]).value); i++) {
		/* A side shares a rank until the first to hold it is clearly
		 * better. */
		if (is_clearly_better(&placed[rank - 1], &placed[i]))
			rank = i + 1;
		placed[i].rank = rank;
	}
	return nr;
}

static void add_side(struct table *table, const struct verdict_table *verdicts,
		     const struct placed_side *placed)
{
	const struct row *row = placed->row;
	const struct row_side *own = placed->side ? &row->new : &row->old;

	table__cells(table, row->metric);
	key_columns__add_cells(&verdicts->keys, table, &row->old.params,
			       &row->old.params, row->workload, "");
	table__cells(table,
		     placed->rank ? phrase("%zu", placed->rank).text : "-",
		     verdicts->titles->items[placed->side],
		     placed->side ? row__difference_text(row) : "",
		     units__short_figure(own->median, row->unit).text);
	if (!placed->side) {
		table__cells(table, "", "", "", "baseline");
		table__style(table, STYLE_DIM);
		return;
	}
	table__cells(table, row__change_text(row).text,
		     row__interval_text(row).text, row__count_text(row).text,
		     row__verdict_text(row).text);
	table__style(table, verdict_styles[row->verdict]);
}

void add_ranking(struct document *document,
		 const struct verdict_table *verdicts)
{
	const size_t nr_sides = verdicts->titles->nr;
	const bool judged = verdicts->judged;
	struct point_list points = point_list__of(verdicts->rows,
						  verdicts->nr_rows, nr_sides);
	struct placed_side *placed = xcalloc(nr_sides, sizeof(*placed));
	struct table *table = document__add_table(document, true);
	bool differ = false;

	array_for_each(row, verdicts->rows, verdicts->nr_rows)
		differ |= *row__difference_text(*row) != '\0';
	table__columns(table, { "metric", .key = true, .omitted = judged });
	key_columns__add(&verdicts->keys, table);
	table__columns(table,
		       { "rank", .align = ALIGN_RIGHT, .key = true,
			 .omitted = !judged || verdicts->rows[0]->better ==
						       BETTER_NEITHER },
		       { "side", .key = true },
		       { "with", .key = true, .omitted = !differ },
		       { "figure", .align = ALIGN_RIGHT },
		       { "change", .align = ALIGN_RIGHT },
		       { interval_title(verdicts->level).text,
			 .align = ALIGN_RIGHT },
		       { "n", .align = ALIGN_RIGHT, .omitted = !judged },
		       { "verdict", .omitted = !judged });
	array_for_each(point, points.items, points.nr) {
		const size_t nr = point_rows__place(point, nr_sides, judged,
						    placed);

		array_for_each(side, placed, nr)
			add_side(table, verdicts, side);
	}
	free(placed);
	point_list__exit(&points);
}
