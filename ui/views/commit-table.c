/* The verdicts of all benchmarks in one table, for a commit message. */
#include "ui/views/internal.h"

/* The trials that would settle a row are advice, which a commit has no use for.
 */
static struct phrase verdict_text(struct row row)
{
	row.needed = 0;
	return row__verdict_text(&row);
}

static void add_row(struct table *table, const char *label,
		    const struct row *row)
{
	table__cells(table, label,
		     units__short_figure(row->old.median, row->unit).text,
		     units__short_figure(row->new.median, row->unit).text,
		     row__change_text(row).text, row__interval_text(row).text,
		     verdict_text(*row).text);
}

void add_commit_tables(struct document *document,
		       const struct point_list *points,
		       const struct row_keys *keys, const struct names *titles,
		       double level)
{
	struct table *table = document__add_table(document, true);
	const bool several = titles->nr > 2;

	table__columns(table, { "benchmark", .key = true, .juts = true },
		       { titles->items[0], .align = ALIGN_RIGHT },
		       { several ? "new" : titles->items[1],
			 .align = ALIGN_RIGHT, .spare = true },
		       { "change", .align = ALIGN_RIGHT },
		       { interval_title(level).text, .align = ALIGN_RIGHT },
		       { "verdict", .align = ALIGN_LEFT });
	for (size_t i = 0; i < points->nr; i++) {
		const char *label = row_keys__label(keys, i);

		for (size_t side = 1; side < titles->nr; side++)
			if (points->items[i].by_side[side])
				add_row(table,
					several ? intern_format(
							  "%s, %s", label,
							  titles->items[side]) :
						  label,
					points->items[i].by_side[side]);
	}
}
