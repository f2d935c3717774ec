/* Tables. Cells are escaped as they are added, so none shows a control. */
#include "ui/table.h"

#include <stdarg.h>
#include <stdlib.h>

#include "util/map.h"
#include "util/text.h"

/* A wider cell overflows, so that one huge name does not pad every line. */
#define COLUMN_WIDTH_MAX 256

void table__add_columns(struct table *table, const struct column *columns,
			size_t nr)
{
	array_for_each(column, columns, nr) {
		array_push(table->columns, table->nr_columns, *column);
		table__cell(table, "%s", column->title);
		table__style(table, STYLE_BOLD);
		table->columns[table->nr_columns - 1].title =
			table->cells[table->nr_cells - 1].text;
	}
}

void table__add_cells(struct table *table, const char *const *texts, size_t nr)
{
	array_for_each(text, texts, nr) {
		struct column *column =
			&table->columns[table->nr_cells % table->nr_columns];
		char *masked = secrets__mask(*text);
		const struct table_cell cell = {
			text__printable(masked ?: *text), column->style
		};
		const int width = text__width(cell.text);

		free(masked);
		column->width = MAX(column->width,
				    MIN(width, COLUMN_WIDTH_MAX));
		array_push(table->cells, table->nr_cells, cell);
	}
}

void table__cell(struct table *table, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	table__cells(table, text);
	free(text);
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

const char *table__spell(const struct table *table, size_t row, bool keys,
			 const char *separator)
{
	char *text = xstrdup("");

	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct column *column = &table->columns[i];
		const char *cell = table__row(table, row)[i].text;

		if (*cell && column->key == keys && !column->omitted)
			text__append(&text, "%s%s%s%s", *text ? separator : "",
				     column->title, *column->title ? "=" : "",
				     cell);
	}
	return intern_take(text);
}

void table__exit(struct table *table)
{
	for (size_t i = 0; i < table->nr_cells; i++)
		free(table->cells[i].text);
	free(table->cells);
	free(table->columns);
}
