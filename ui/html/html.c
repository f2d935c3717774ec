/* Text and tables in HTML, with every character of markup escaped. */
#include "ui/html/html.h"

#include <stdlib.h>
#include <string.h>

#include "util/text.h"

/* A table with many more rows is too slow in a browser. */
#define TABLE_ROWS_MAX 2000
/* A table of more characters across does not fit a phone. */
#define NARROW_COLUMNS 48
/* A longer key may wrap, to keep the figures in sight. */
#define UNBROKEN_KEY_MAX 16

void html__text(FILE *file, const char *text)
{
	char *printable = text__printable(text);

	for (const char *c = printable; *c; c++) {
		if (strchr("&<>\"'", *c))
			fprintf(file, "&#%d;", *c);
		else
			fputc(*c, file);
	}
	free(printable);
}

void html__element(FILE *file, const char *tag, const char *text)
{
	fprintf(file, "<%s>", tag);
	html__text(file, text);
	fprintf(file, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static bool is_shown(const struct column *column)
{
	return column->width && !column->omitted;
}

/* On a phone, its rows wrap, and each cell carries its column's title. */
static bool is_wide(const struct table *table)
{
	int width = 0;

	array_for_each(column, table->columns, table->nr_columns)
		width += is_shown(column) ? column->width + 1 : 0;
	return width > NARROW_COLUMNS;
}

static void print_row(FILE *file, const struct table *table, size_t row)
{
	static const char *const classes[NR_STYLES] = {
		[STYLE_DIM] = " dim",
		[STYLE_GOOD] = " better",
		[STYLE_BAD] = " worse",
		[STYLE_NOTICE] = " notice",
	};
	const char *tag = row ? "td" : "th";
	const bool titled = row && is_wide(table);

	fputs("<tr>", file);
	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct table_cell *cell = &table__row(table, row)[i];
		const struct column *column = &table->columns[i];

		if (!is_shown(column))
			continue;
		fprintf(file, "<%s", tag);
		if (titled) {
			fputs(" data-title=\"", file);
			html__text(file, column->title);
			fputc('"', file);
		}
		fprintf(file, " class=\"%s%s%s\">",
			column->align == ALIGN_RIGHT ? "number" : "words",
			classes[cell->style] ?: "",
			strlen(cell->text) > (column->key ? UNBROKEN_KEY_MAX :
							    NARROW_COLUMNS) ?
				" long" :
				"");
		html__text(file, cell->text);
		fprintf(file, "</%s>", tag);
	}
	fputs("</tr>\n", file);
}

static bool has_titles(const struct table *table)
{
	array_for_each(title, table->cells, table->nr_columns)
		if (*title->text)
			return true;
	return false;
}

void html__table(FILE *file, const struct table *table)
{
	const size_t nr = table__nr_rows(table) - 1;

	fprintf(file, "<div class=scroll tabindex=0><table%s><thead>",
		is_wide(table) ? " class=wide" : "");
	if (has_titles(table))
		print_row(file, table, 0);
	fputs("</thead><tbody>\n", file);
	for (size_t row = 1; row <= MIN(nr, TABLE_ROWS_MAX); row++)
		print_row(file, table, row);
	fputs("</tbody></table></div>\n", file);
	if (nr > TABLE_ROWS_MAX)
		fprintf(file,
			"<p class=caption>These are the first %d of %zu rows; the text report has them all.</p>\n",
			TABLE_ROWS_MAX, nr);
}
