/*
 * Draws a document as text. Paragraphs, and tables that fold, keep to the
 * width. Off a terminal they are ASCII, and safe to paste into a commit
 * message.
 */
#include <stdlib.h>
#include <string.h>

#include "ui/document.h"
#include "ui/term/term.h"
#include "util/text.h"

#define COMMIT_WIDTH 72
#define WIDEST_PROSE 100
#define LABEL_WIDTH 19
#define INDENT "  "

static int room_of(FILE *file)
{
	return term__is_terminal(file) ? term__width(file) : COMMIT_WIDTH;
}

/* Allocated. Anything but a terminal gets ASCII. */
static char *fit_for(FILE *file, const char *text)
{
	/* Saves a system call for nearly every cell. */
	if (text__is_plain(text))
		return xstrdup(text);
	return term__is_terminal(file) ? text__printable(text) :
					 text__ascii(text);
}

/* It drops a line that starts with #, and takes "---" for the end. */
static bool upsets_git(const char *line)
{
	return *line == '#' || text__starts_with(line, "---");
}

/* How much of @text goes on a line: up to a blank, else a whole character. */
static int line_length(const char *text, int room)
{
	int length = (int)strnlen(text, room + 1);

	if (length <= room)
		return length;
	length = room;
	while (length && text[length] != ' ')
		length--;
	if (length)
		return length;
	length = room;
	while (length > 1 && (text[length] & 0xc0) == 0x80)
		length--;
	return length;
}

/* Not term__wrap(), which neither cuts long words nor knows of commits. */
static void print_wrapped(FILE *file, enum style style, int indent, int hanging,
			  const char *raw)
{
	const int room = MIN(room_of(file), WIDEST_PROSE);
	char *whole = fit_for(file, raw);

	for (const char *text = whole; *text; indent = hanging) {
		int length;

		if (!indent && upsets_git(text))
			indent = 1;
		length = line_length(text, room - indent);
		fprintf(file, "%*s", indent, "");
		term__print(file, style, "%.*s", length, text);
		fputc('\n', file);
		text += length + strspn(text + length, " ");
	}
	free(whole);
}

static void copy_cell(FILE *file, struct table *table, const struct table *from,
		      size_t row, size_t column)
{
	const struct table_cell *cell = &table__row(from, row)[column];
	char *text = fit_for(file, cell->text);

	if (row)
		table__cell(table, "%s", text);
	else
		table__column(table, from->columns[column].align, text);
	table__style(table, cell->style);
	free(text);
}

/* A copy of the first @nr_keys columns, and of those from @first up to @end. */
static struct table copy_table(FILE *file, const struct table *from,
			       size_t nr_keys, size_t first, size_t end)
{
	struct table table = { .prefix = from->prefix, .nr_keys = nr_keys };

	for (size_t row = 0; row < table__nr_rows(from); row++) {
		for (size_t i = 0; i < nr_keys; i++)
			copy_cell(file, &table, from, row, i);
		for (size_t i = first; i < end; i++)
			copy_cell(file, &table, from, row, i);
	}
	return table;
}

/* Prints some of a row's cells as "title=cell", wrapped. */
static void print_inline(FILE *file, const struct table *table, size_t row,
			 size_t from, size_t to)
{
	print_wrapped(file, STYLE_PLAIN, from ? 4 : 2, 4,
		      table__spell(table, row, from, to, ", "));
}

/* For a table too wide: each row's keys go on a line above its figures. */
static void print_stacked(FILE *file, const struct table *whole)
{
	struct table rest = copy_table(file, whole, 0, whole->nr_keys,
				       whole->nr_columns);
	const bool fits = table__width(&rest) <= room_of(file);

	for (size_t row = 0; row < table__nr_rows(whole); row++) {
		struct table line = rest;

		line.cells = table__row(&rest, row);
		line.nr_cells = rest.nr_columns;
		if (row)
			print_inline(file, whole, row, 0, whole->nr_keys);
		if (fits)
			table__print(&line, file);
		else if (row)
			print_inline(file, whole, row, whole->nr_keys,
				     whole->nr_columns);
	}
	table__exit(&rest);
}

/* Two columns won this way often save a table from being stacked. */
static void drop_indent(struct table *table)
{
	for (size_t i = 0; i < table->nr_cells; i += table->nr_columns)
		if (upsets_git(table->cells[i].text))
			return;
	table->prefix = NULL;
}

/* Gives up looks step by step. Returns whether the table now fits. */
static bool squeeze(struct table *table, int room)
{
	if (table__width(table) > room + (int)strlen(INDENT))
		table__lift_titles(table);
	if (table__width(table) > room)
		drop_indent(table);
	table->tight = table__width(table) > room;
	return table__width(table) <= room;
}

/* Where the piece of a split table that starts at column @first ends. */
static size_t end_of_piece(const struct table *table, size_t first, int room)
{
	struct table keys = *table;
	size_t end = first;

	keys.nr_columns = table->nr_keys;
	room -= table__width(&keys);
	while (end < table->nr_columns &&
	       (room -= table->columns[end].width + 2) >= 0)
		end++;
	return MAX(end, first + 1);
}

static void print_split(FILE *file, const struct table *whole)
{
	for (size_t first = whole->nr_keys, end; first < whole->nr_columns;
	     first = end) {
		struct table piece;

		end = end_of_piece(whole, first, room_of(file));
		piece = copy_table(file, whole, whole->nr_keys, first, end);
		if (first > whole->nr_keys)
			fputc('\n', file);
		if (squeeze(&piece, room_of(file)))
			table__print(&piece, file);
		else
			print_stacked(file, &piece);
		table__exit(&piece);
	}
}

static void print_folded(FILE *file, const struct table *whole)
{
	struct table table = copy_table(file, whole, whole->nr_keys,
					whole->nr_keys, whole->nr_columns);

	if (whole->splits &&
	    table__width(&table) > room_of(file) + (int)strlen(INDENT))
		print_split(file, &table);
	else if (squeeze(&table, room_of(file)))
		table__print(&table, file);
	else
		print_stacked(file, whole);
	table__exit(&table);
}

static void print_table(FILE *file, const char *prefix, struct table table,
			bool folds)
{
	table.prefix = prefix;
	if (folds)
		print_folded(file, &table);
	else
		table__print(&table, file);
}

static void print_inset(FILE *file, const char *prefix,
			const struct inset *inset)
{
	/* Among indented tables, a blank line sets this one apart. */
	if (!strcmp(prefix, INDENT))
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

	term__print(file, STYLE_DIM, INDENT "%-*s", LABEL_WIDTH,
		    element->label);
	if (element->folds)
		term__wrap(file, (int)strlen(INDENT) + LABEL_WIDTH, text);
	else
		fprintf(file, "%s\n", text);
}

static void print_element(FILE *file, const char *prefix,
			  const struct element *element)
{
	switch (element->kind) {
	case ELEMENT_FACT:
		print_wrapped(file, STYLE_PLAIN, 0, 5, element->text);
		break;
	case ELEMENT_HEADING:
		print_wrapped(file, STYLE_BOLD, 0, 2, element->text);
		break;
	case ELEMENT_CAPTION:
		print_wrapped(file, STYLE_DIM, 2, 2, element->text);
		break;
	case ELEMENT_NOTE:
		print_wrapped(file, STYLE_PLAIN, 0, 0, element->text);
		break;
	case ELEMENT_ITEM:
		print_wrapped(file, STYLE_PLAIN, 2, 4, element->text);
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
		print_element(file, document->prefix ?: INDENT, element);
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
