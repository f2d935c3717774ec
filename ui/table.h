/* Columns of text, which a medium lays out. Zero is an empty table. */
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

/* The widest line of a commit message. */
#define COMMIT_COLUMNS 72

enum align {
	ALIGN_LEFT,
	ALIGN_RIGHT,
};

/* A view declares these; every medium lays its table out from them. */
struct column {
	const char *title;
	enum align align;
	enum style style; /* of its cells */
	bool key; /* says which row this is; keys come first */
	bool omitted; /* it takes its cells like any other, but is not shown */
	bool spare; /* omitted if the table is too wide, the last one first */
	/* For a first column: a cell too wide gets a line above its row. */
	bool juts;

	/* These are set by the table. */
	int width;
	bool lifted; /* its title has a line to itself, above the others */
};

struct table_cell {
	char *text;
	enum style style;
};

struct table {
	const char *prefix; /* starts each line; may be NULL */
	struct column *columns;
	size_t nr_columns;
	struct table_cell *cells; /* row by row, the titles first */
	size_t nr_cells;
	/* If too wide, it may be several tables, each of which has the keys. */
	bool splits;
	bool tight; /* one blank between columns, not two */
};

#define COUNTED_ARRAY(type, ...) \
	(type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }) / sizeof(type)

/* Add every column before any cell. If all titles are "" there is no header. */
void table__add_columns(struct table *table, const struct column *columns,
			size_t nr);
#define table__columns(table, ...) \
	table__add_columns(table, COUNTED_ARRAY(struct column, __VA_ARGS__))

/* Cells fill rows from left to right. Control characters are escaped. */
void table__add_cells(struct table *table, const char *const *texts, size_t nr);
#define table__cells(table, ...) \
	table__add_cells(table, COUNTED_ARRAY(const char *, __VA_ARGS__))
void table__cell(struct table *table, const char *format, ...) PRINTF_LIKE(2);
/* Styles the cell just added. */
void table__style(struct table *table, enum style style);

/* The titles are row 0, and count as a row. */
size_t table__nr_rows(const struct table *table);
struct table_cell *table__row(const struct table *table, size_t row);
/* A row's keys, or else its other cells, each as "title=cell". Interned. */
const char *table__spell(const struct table *table, size_t row, bool keys,
			 const char *separator);
void table__exit(struct table *table);

#endif
