/* Text and tables in HTML, with every character of markup escaped. */
#include "ui/html/html.h"

#include <stdlib.h>
#include <string.h>

#include "util/text.h"

/* A table with many more rows is too slow in a browser. */
#define TABLE_ROWS_MAX 2000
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

static void print_row(FILE *file, const struct table *table, size_t row)
{
	static const char *const classes[NR_STYLES] = {
		[STYLE_DIM] = " dim",
		[STYLE_GOOD] = " better",
		[STYLE_BAD] = " worse",
		[STYLE_NOTICE] = " notice",
	};

	fputs("<tr>", file);
	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct table_cell *cell = &table__row(table, row)[i];
		const bool right = table->columns[i].align == ALIGN_RIGHT;

		if (table->columns[i].width && !table->columns[i].omitted)
			html__element(
				file,
				phrase("%s class=\"%s%s%s\"", row ? "td" : "th",
				       right ? "number" : "words",
				       classes[cell->style] ?: "",
				       table->columns[i].key &&
						       strlen(cell->text) >
							       UNBROKEN_KEY_MAX ?
					       " long" :
					       "")
					.text,
				cell->text);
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

	fputs("<div class=scroll tabindex=0><table><thead>", file);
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
