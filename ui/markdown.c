/* Draws a document's paragraphs and tables. Users' text is never markup. */
#include <stdlib.h>
#include <string.h>

#include "ui/document.h"
#include "util/text.h"

static void print_text(FILE *file, const char *text)
{
	char *printable = text__printable(text);

	for (const char *c = printable; *c; c++) {
		if (strchr("\\`*_[]<>|&~#$@", *c))
			fputc('\\', file);
		fputc(*c, file);
	}
	free(printable);
}

static void print_row(FILE *file, const struct table *table, size_t row)
{
	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct table_cell *cell = &table__row(table, row)[i];
		const bool strong = cell->style == STYLE_GOOD ||
				    cell->style == STYLE_BAD;

		if (table->columns[i].omitted)
			continue;
		fputs(strong ? "| **" : "| ", file);
		print_text(file, cell->text);
		fputs(strong ? "** " : " ", file);
	}
	fputs("|\n", file);
}

static void print_table(FILE *file, const struct table *table)
{
	print_row(file, table, 0);
	array_for_each(column, table->columns, table->nr_columns)
		if (!column->omitted)
			fputs(column->align == ALIGN_RIGHT ? "|---:" : "|:---",
			      file);
	fputs("|\n", file);
	for (size_t row = 1; row < table__nr_rows(table); row++)
		print_row(file, table, row);
}

void markdown__draw(const struct document *document, FILE *file)
{
	static const char *const leads[NR_ELEMENT_KINDS] = {
		[ELEMENT_FACT] = "- ",	[ELEMENT_HEADING] = "### ",
		[ELEMENT_CAPTION] = "", [ELEMENT_NOTE] = "",
		[ELEMENT_ITEM] = "- ",	[ELEMENT_TABLE] = "",
	};
	bool started = false;

	array_for_each(element, document->elements, document->nr_elements) {
		const char *lead = leads[element->kind];

		if (!lead || !(element->media & MEDIUM_MARKDOWN))
			continue;
		/* Only the entries of one list have no blank line between. */
		if (started &&
		    !(*lead == '-' && element[-1].kind == element->kind))
			fputc('\n', file);
		started = true;
		if (element->kind == ELEMENT_TABLE) {
			print_table(file, element->table);
			continue;
		}
		fputs(lead, file);
		print_text(file, element->text);
		fputc('\n', file);
	}
}
