/* One table of the verdicts on every benchmark, the most urgent first. */
#include "ui/views/internal.h"

static const char *benchmark_text(const struct row *row)
{
	if (row->new.benchmark == row->old.benchmark)
		return row->old.benchmark;
	return intern_format("%s -> %s", row->old.benchmark,
			     row->new.benchmark);
}

static struct row_keys keys_of(const struct comparison *comparison,
			       const struct names *titles)
{
	struct row_keys keys = { 0 };

	array_for_each(row, comparison->rows, comparison->nr_rows)
		array_push(keys.items, keys.nr,
			   (struct row_key){
				   .benchmark = benchmark_text(row),
				   .metric = row->metric,
				   .series = titles->nr > 2 ?
						     row__side_title(row,
								     titles) :
						     NULL,
				   .workload = row->workload,
				   .old = &row->old.params,
				   .new = &row->new.params });
	row_keys__choose(&keys);
	return keys;
}

static void add_row(struct table *table, const struct row *row)
{
	table__cell(table, "%s", row__verdict_text(row).text);
	table__style(table, verdict_styles[row->verdict]);
	table__cells(table, row__change_text(row).text,
		     row__interval_text(row).text,
		     units__figure(row->old.median, row->unit).text,
		     units__figure(row->new.median, row->unit).text,
		     row__count_text(row).text);
}

void add_all_verdicts(struct document *document,
		      const struct comparison *comparison,
		      const struct names *titles)
{
	struct table *table = document__add_table(document, true);
	struct row_keys keys = keys_of(comparison, titles);

	row_keys__add_columns(&keys, table);
	/* The verdict comes first, to be seen on a narrow screen. */
	table__columns(table, { "verdict", .align = ALIGN_LEFT },
		       { "change", .align = ALIGN_RIGHT },
		       { "interval", .align = ALIGN_RIGHT, .style = STYLE_DIM },
		       { titles->items[0], .align = ALIGN_RIGHT },
		       { titles->nr > 2 ? "new" : titles->items[1],
			 .align = ALIGN_RIGHT },
		       { "n", .align = ALIGN_RIGHT });
	for (enum verdict verdict = 0; verdict < NR_VERDICTS; verdict++) {
		for (size_t i = 0; i < comparison->nr_rows; i++) {
			if (comparison->rows[i].verdict != verdict)
				continue;
			row_keys__add_cells(&keys, i, table);
			add_row(table, &comparison->rows[i]);
		}
	}
	add_params_caption(document, &keys.common);
	row_keys__exit(&keys);
}
