/* Paragraphs and tables, laid out once and printed in any medium. */
#ifndef PERFKIT_UI_SHEET_H
#define PERFKIT_UI_SHEET_H

#include <jansson.h>

#include "ui/table.h"

enum part_kind {
	PART_FACT, /* a line about the machine or a side */
	PART_HEADING,
	PART_CAPTION, /* follows a heading or a note */
	PART_TABLE,
	PART_NOTE,
	PART_ITEM, /* of a list that a note introduces */
};

struct part {
	enum part_kind kind;
	char *text;
	struct table table;
	size_t nr_keys; /* leading columns that say which row this is */
	json_t *rows; /* the comparison's rows in the table, or NULL */
};

/* Zero is empty. */
struct sheet {
	struct part *parts;
	size_t nr_parts;
};

void sheet__add(struct sheet *sheet, enum part_kind kind, const char *format,
		...) PRINTF_LIKE(3);
/* Valid until the next part is added. */
struct part *sheet__add_table(struct sheet *sheet);
void sheet__exit(struct sheet *sheet);

/* On a terminal, to its width. Otherwise fit for a commit message. */
void sheet__print(const struct sheet *sheet, FILE *file);
void sheet__print_markdown(const struct sheet *sheet, FILE *file);

#endif
