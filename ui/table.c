/* Tables. Cells are escaped as they are added, so none shows a control. */
#include "ui/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "util/map.h"
#include "util/text.h"

#define GAP 2
/* A wider cell juts out, or one huge name would pad every line to its size. */
#define COLUMN_WIDTH_MAX 256

void table__column(struct table *table, enum align align, const char *title)
{
	array_push(table->columns, table->nr_columns,
		   (struct table_column){ .align = align });
	table__cell(table, "%s", title);
	table__style(table, STYLE_BOLD);
}

void table__cell(struct table *table, const char *format, ...)
{
	struct table_column *column =
		&table->columns[table->nr_cells % table->nr_columns];
	struct table_cell cell = { 0 };
	va_list args;
	int width;
	char *raw;

	va_start(args, format);
	if (vasprintf(&raw, format, args) < 0)
		out_of_memory();
	va_end(args);
	cell.text = text__printable(raw);
	free(raw);

	width = text__width(cell.text);
	column->width = MAX(column->width, MIN(width, COLUMN_WIDTH_MAX));
	array_push(table->cells, table->nr_cells, cell);
}

void table__style(struct table *table, enum style style)
{
	table->cells[table->nr_cells - 1].style = style;
}

size_t table__nr_rows(const struct table *table)
{
	return table->nr_cells / table->nr_columns;
}

struct table_cell *table__row(const struct table *table, size_t row)
{
	return &table->cells[row * table->nr_columns];
}

const char *table__spell(const struct table *table, size_t row, size_t from,
			 size_t to, const char *separator)
{
	char *text = xstrdup("");

	for (size_t i = from; i < to; i++)
		text__append(&text, "%s%s=%s", i > from ? separator : "",
			     table->cells[i].text,
			     table__row(table, row)[i].text);
	return intern_take(text);
}

int table__width(const struct table *table)
{
	int width = table->prefix ? (int)strlen(table->prefix) : 0;

	for (size_t i = 0; i < table->nr_columns; i++)
		width += table->columns[i].width + (i ? GAP : 0);
	return width;
}

static void print_row(const struct table *table, const struct table_cell *cells,
		      size_t nr, FILE *file)
{
	/* Padding is owed until text follows it, so no line ends in blanks. */
	int owed = 0;

	while (nr && !*cells[nr - 1].text)
		nr--;
	if (!nr)
		return;
	fputs(table->prefix ? table->prefix : "", file);
	for (size_t i = 0; i < nr; i++) {
		const struct table_column *column = &table->columns[i];
		const int width = text__width(cells[i].text);
		const int spare = MAX(column->width - width, 0);
		const bool right = column->align == ALIGN_RIGHT;

		fprintf(file, "%*s", owed + (right ? spare : 0), "");
		term__print(file, cells[i].style, "%s", cells[i].text);
		owed = GAP + (right ? 0 : spare);
	}
	fputc('\n', file);
}

void table__print(const struct table *table, FILE *file)
{
	for (size_t i = 0; i < table->nr_cells; i += table->nr_columns)
		print_row(table, table->cells + i,
			  MIN(table->nr_columns, table->nr_cells - i), file);
}

void table__exit(struct table *table)
{
	for (size_t i = 0; i < table->nr_cells; i++)
		free(table->cells[i].text);
	free(table->cells);
	free(table->columns);
}
