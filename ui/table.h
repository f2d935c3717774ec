/* Columns of text, aligned once all the cells are known. Zero is empty. */
#ifndef PERFKIT_UI_TABLE_H
#define PERFKIT_UI_TABLE_H

#include <stdio.h>

#include "util/base.h"

/* What a piece of text means to its reader. Each medium chooses its look. */
enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_BAD,
	STYLE_NOTICE,
	STYLE_ACCENT,
	NR_STYLES,
};

/* A shorter title is not worth a line of its own. */
#define LIFTED_TITLE_MIN 13

enum align {
	ALIGN_LEFT,
	ALIGN_RIGHT,
};

struct table_column {
	enum align align;
	int width;
	bool lifted; /* its title has a line to itself, above the others */
};

struct table_cell {
	char *text;
	enum style style;
};

struct table {
	const char *prefix; /* starts each line; may be NULL */
	struct table_column *columns;
	size_t nr_columns;
	struct table_cell *cells; /* row by row, the titles first */
	size_t nr_cells;
	size_t nr_keys; /* leading columns that say which row this is */
	/* If too wide, it may be several tables, each of which has the keys. */
	bool splits;
	bool tight; /* one blank between columns, not two */
};

/* Add every column before any cell. If all titles are "" there is no header. */
void table__column(struct table *table, enum align align, const char *title);
/* Fills rows from left to right. Control characters are escaped. */
void table__cell(struct table *table, const char *format, ...) PRINTF_LIKE(2);
/* Styles the cell just added. */
void table__style(struct table *table, enum style style);

/* The titles are row 0, and count as a row. */
size_t table__nr_rows(const struct table *table);
struct table_cell *table__row(const struct table *table, size_t row);
/* A row's cells from column @from up to @to, each as "title=cell". Interned. */
const char *table__spell(const struct table *table, size_t row, size_t from,
			 size_t to, const char *separator);

/* Narrows the columns that a long title widens. Call it after the last cell. */
void table__lift_titles(struct table *table);
int table__width(const struct table *table);
void table__print(const struct table *table, FILE *file);
void table__exit(struct table *table);

#endif
