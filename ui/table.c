/* Tables. Cells are escaped as they are added, so none shows a control. */
#include "ui/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ui/term/term.h"
#include "util/map.h"
#include "util/text.h"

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
	raw = xvasprintf(format, args);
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
		if (*table__row(table, row)[i].text)
			text__append(&text, "%s%s=%s", *text ? separator : "",
				     table->cells[i].text,
				     table__row(table, row)[i].text);
	return intern_take(text);
}

void table__lift_titles(struct table *table)
{
	for (size_t i = table->nr_keys; i < table->nr_columns; i++) {
		struct table_column *column = &table->columns[i];
		int width = 1;

		for (size_t row = 1; row < table__nr_rows(table); row++)
			width = MAX(width,
				    text__width(
					    table__row(table, row)[i].text));
		if (column->width < LIFTED_TITLE_MIN || column->width <= width)
			continue;
		column->width = width;
		column->lifted = true;
	}
}

static int gap_of(const struct table *table)
{
	return table->tight ? 1 : 2;
}

int table__width(const struct table *table)
{
	int start = table->prefix ? (int)strlen(table->prefix) : 0;
	int width = start;

	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct table_column *column = &table->columns[i];

		width = MAX(width,
			    start + (column->lifted ?
					     text__width(table->cells[i].text) :
					     column->width));
		start += column->width + gap_of(table);
	}
	return width;
}

/* A line leads down from each lifted title to its column. */
static void print_lifted_title(const struct table *table, size_t index,
			       FILE *file)
{
	fputs(table->prefix ? table->prefix : "", file);
	array_for_each(column, table->columns, index)
		fprintf(file, "%-*s", column->width + gap_of(table),
			column->lifted ? "|" : "");
	term__print(file, STYLE_BOLD, "%s", table->cells[index].text);
	fputc('\n', file);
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
		const bool lifted = column->lifted && cells == table->cells;
		const char *text = lifted ? "|" : cells[i].text;
		const int spare = MAX(column->width - text__width(text), 0);
		const bool right = column->align == ALIGN_RIGHT && !lifted;

		fprintf(file, "%*s", owed + (right ? spare : 0), "");
		term__print(file, lifted ? STYLE_PLAIN : cells[i].style, "%s",
			    text);
		owed = gap_of(table) + (right ? 0 : spare);
	}
	fputc('\n', file);
}

void table__print(const struct table *table, FILE *file)
{
	for (size_t i = 0; i < table->nr_columns; i++)
		if (table->columns[i].lifted)
			print_lifted_title(table, i, file);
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
