/* Draws a document as text, for a terminal or a commit message. */
#include <stdlib.h>
#include <string.h>

#include "ui/document.h"
#include "ui/term/term.h"
#include "util/text.h"

#define LABEL_WIDTH 19

static void print_table(FILE *file, const char *prefix, struct table table,
			bool folds)
{
	table.prefix = prefix;
	if (folds)
		term__fit_table(file, &table);
	else
		table__print(&table, file);
}

static void print_inset(FILE *file, const char *prefix,
			const struct inset *inset)
{
	/* Among indented tables, a blank line sets this one apart. */
	if (!strcmp(prefix, TERM_INDENT))
		fputc('\n', file);
	if (*inset->title)
		term__print_line(file, prefix, inset->title);
	print_table(file, prefix, inset->table, false);
	if (*inset->caption)
		term__print_line(file, prefix, inset->caption);
}

static void print_line(FILE *file, enum style style, const char *raw)
{
	term__print(file, style, "%s", intern_take(text__printable(raw)));
	fputc('\n', file);
}

static void print_property(FILE *file, const struct element *element)
{
	const char *text = intern_take(text__printable(element->text));

	term__print(file, STYLE_DIM, TERM_INDENT "%-*s", LABEL_WIDTH,
		    element->label);
	if (element->folds)
		term__wrap(file, (int)strlen(TERM_INDENT) + LABEL_WIDTH, text);
	else
		fprintf(file, "%s\n", text);
}

static void print_element(FILE *file, const char *prefix,
			  const struct element *element)
{
	switch (element->kind) {
	case ELEMENT_FACT:
		term__fit_text(file, STYLE_PLAIN, 0, 5, element->text);
		break;
	case ELEMENT_HEADING:
		term__fit_text(file, STYLE_BOLD, 0, 2, element->text);
		break;
	case ELEMENT_CAPTION:
		term__fit_text(file, STYLE_DIM, 2, 2, element->text);
		break;
	case ELEMENT_NOTE:
		term__fit_text(file, STYLE_PLAIN, 0, 0, element->text);
		break;
	case ELEMENT_ITEM:
		term__fit_text(file, STYLE_PLAIN, 2, 4, element->text);
		break;
	case ELEMENT_LINE:
		print_line(file, STYLE_PLAIN, element->text);
		break;
	case ELEMENT_BOLD_LINE:
		print_line(file, STYLE_BOLD, element->text);
		break;
	case ELEMENT_BLANK_LINE:
		fputc('\n', file);
		break;
	case ELEMENT_PROPERTY:
		print_property(file, element);
		break;
	case ELEMENT_TABLE:
		print_table(file, prefix, *element->table, element->folds);
		break;
	case ELEMENT_INSET:
		print_inset(file, prefix, element->inset);
		break;
	case ELEMENT_BARS:
		term__draw_bars(file, prefix, element->bars);
		break;
	case ELEMENT_CURVES:
		term__draw_curves(file, prefix, element->curves);
		break;
	case ELEMENT_HEAT_MAPS:
		term__draw_heat_maps(file, prefix, element->heat_maps);
		break;
	case ELEMENT_TIMELINE:
		term__draw_timeline(file, element->timeline);
		break;
	default:
		break;
	}
}

void term__draw(const struct document *document, FILE *file)
{
	bool started = false;

	array_for_each(element, document->elements, document->nr_elements) {
		const enum element_kind kind = element->kind;

		if (!(element->media & MEDIUM_TERM) ||
		    kind == ELEMENT_CHAPTER || kind == ELEMENT_SECTION)
			continue;
		if (started &&
		    (kind == ELEMENT_HEADING || kind == ELEMENT_NOTE ||
		     (kind == ELEMENT_FACT && element[-1].kind != kind)))
			fputc('\n', file);
		print_element(file, document->prefix ?: TERM_INDENT, element);
		started = true;
	}
}

void commit__draw(const struct document *document, const char *prefix,
		  FILE *file)
{
	char *text, *rest;
	size_t size;
	/* Memory is no terminal, whatever @file is. */
	FILE *memory = open_memstream(&text, &size);

	if (!memory)
		out_of_memory();
	term__draw(document, memory);
	if (fclose(memory))
		out_of_memory();
	for (rest = text; rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		fprintf(file, "%s%s%s\n", prefix, *prefix && *line ? " " : "",
			line);
	}
	free(text);
}
