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
						     titles->items[MIN(
							     row->side,
							     titles->nr - 1)] :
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
	table__cell(table, "%s", row__change_text(row).text);
	table__cell(table, "%s", row__interval_text(row).text);
	table__style(table, STYLE_DIM);
	table__cell(table, "%s",
		    units__figure(row->old.median, row->unit).text);
	table__cell(table, "%s",
		    units__figure(row->new.median, row->unit).text);
	table__cell(table, "%s", row__count_text(row).text);
}

void add_all_verdicts(struct document *document,
		      const struct comparison *comparison,
		      const struct names *titles)
{
	struct table *table = document__add_table(document, true);
	struct row_keys keys = keys_of(comparison, titles);
	const struct key_look look = { 0 };

	row_keys__add_columns(&keys, table, look);
	/* The verdict comes first, to be seen on a narrow screen. */
	table__column(table, ALIGN_LEFT, "verdict");
	table__column(table, ALIGN_RIGHT, "change");
	table__column(table, ALIGN_RIGHT, "interval");
	table__column(table, ALIGN_RIGHT, titles->items[0]);
	table__column(table, ALIGN_RIGHT,
		      titles->nr > 2 ? "new" : titles->items[1]);
	table__column(table, ALIGN_RIGHT, "n");
	for (enum verdict verdict = 0; verdict < NR_VERDICTS; verdict++) {
		for (size_t i = 0; i < comparison->nr_rows; i++) {
			if (comparison->rows[i].verdict != verdict)
				continue;
			row_keys__add_cells(&keys, i, table, look);
			add_row(table, &comparison->rows[i]);
		}
	}
	add_params_caption(document, &keys.common);
	row_keys__exit(&keys);
}
