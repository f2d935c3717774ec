/*
 * Fits paragraphs and tables to a width: the terminal's, or off a terminal that
 * of a commit message, where the text is also ASCII and safe to give to git.
 *
 * A table that is too wide gives up, in this order: the place of long titles,
 * which move up a line; its indent; one blank of each gap; its spare columns;
 * and last, having a single line for each row.
 */
#include <stdlib.h>
#include <string.h>

#include "ui/term/term.h"
#include "util/map.h"
#include "util/text.h"

#define WIDEST_PROSE 100
/* A shorter title is not worth a line of its own. */
#define LIFTED_TITLE_MIN 13

static int room_of(FILE *file)
{
	return term__is_terminal(file) ? term__width(file) : COMMIT_COLUMNS;
}

/* Allocated. Anything but a terminal gets ASCII. */
static char *escape_for(FILE *file, const char *text)
{
	/* Saves a system call for nearly every cell. */
	if (text__is_plain(text))
		return xstrdup(text);
	return term__is_terminal(file) ? text__printable(text) :
					 text__ascii(text);
}

/* Git drops a line that starts with #, and ends a message at "---". */
static bool upsets_git(const char *line)
{
	return *line == '#' || text__starts_with(line, "---");
}

/*
 * How much of @text goes on a line: up to a blank. A word longer than a line is
 * cut after punctuation, or else between any two characters.
 */
static int line_length(const char *text, int room)
{
	int length = (int)strnlen(text, room + 1);

	if (length <= room)
		return length;
	for (length = room; length > 0; length--)
		if (text[length] == ' ')
			return length;
	for (length = room; length > room / 2; length--)
		if (strchr("/,-_", text[length - 1]))
			return length;
	length = room;
	while (length > 1 && (text[length] & 0xc0) == 0x80)
		length--;
	return length;
}

void term__fit_text(FILE *file, enum style style, int indent, int hanging,
		    const char *raw)
{
	const int room = MIN(room_of(file), WIDEST_PROSE);
	char *whole = escape_for(file, raw);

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

static int gap_of(const struct table *table)
{
	return table->tight ? 1 : 2;
}

int table__width(const struct table *table)
{
	int start = (int)strlen(table->prefix ?: ""), width = start;

	array_for_each(column, table->columns, table->nr_columns) {
		if (column->omitted)
			continue;
		width = MAX(width, start + (column->lifted ?
						    text__width(column->title) :
						    column->width));
		start += column->width + gap_of(table);
	}
	return width;
}

/* A line leads down from each lifted title to its column. */
static void print_lifted_title(const struct table *table, size_t index,
			       FILE *file)
{
	fputs(table->prefix ?: "", file);
	array_for_each(column, table->columns, index)
		if (!column->omitted)
			fprintf(file, "%-*s", column->width + gap_of(table),
				column->lifted ? "|" : "");
	term__print(file, STYLE_BOLD, "%s", table->columns[index].title);
	fputc('\n', file);
}

/* Whether the first cell of a row, which is this wide, gets its own line. */
static bool juts_out(const struct table *table, int width)
{
	const struct column *first = table->columns;

	return first && first->juts && width > first->width;
}

static void print_row(const struct table *table, size_t row, FILE *file)
{
	const struct table_cell *cells = table__row(table, row);
	size_t nr = table->nr_columns;
	/* Padding waits until text follows it, so no line ends in blanks. */
	int padding = 0;
	const bool juts = juts_out(table, text__width(cells->text));

	if (juts)
		term__fit_text(file, cells->style, 0, 2, cells->text);
	while (nr > juts &&
	       (!*cells[nr - 1].text || table->columns[nr - 1].omitted))
		nr--;
	if (nr == juts)
		return;
	fputs(table->prefix ?: "", file);
	for (size_t i = 0; i < nr; i++) {
		const struct column *column = &table->columns[i];
		const bool lifted = column->lifted && !row;
		const char *text = lifted     ? "|" :
				   juts && !i ? "" :
						cells[i].text;
		const int slack = MAX(column->width - text__width(text), 0);
		const bool right = column->align == ALIGN_RIGHT && !lifted;

		if (column->omitted)
			continue;
		fprintf(file, "%*s", padding + (right ? slack : 0), "");
		term__print(file, lifted ? STYLE_PLAIN : cells[i].style, "%s",
			    text);
		padding = gap_of(table) + (right ? 0 : slack);
	}
	fputc('\n', file);
}

void table__print(const struct table *table, FILE *file)
{
	for (size_t i = 0; i < table->nr_columns; i++)
		if (table->columns[i].lifted && !table->columns[i].omitted)
			print_lifted_title(table, i, file);
	for (size_t row = 0; row < table__nr_rows(table); row++)
		print_row(table, row, file);
}

/* A copy that can be narrowed, with its text escaped for @file. */
static struct table copy_table(FILE *file, const struct table *from)
{
	struct table table = { .prefix = from->prefix };

	for (size_t i = 0; i < from->nr_cells; i++) {
		char *text = escape_for(file, from->cells[i].text);

		if (i < from->nr_columns) {
			struct column column = from->columns[i];

			column.title = text;
			column.width = 0;
			table__add_columns(&table, &column, 1);
		} else {
			table__cells(&table, text);
		}
		table__style(&table, from->cells[i].style);
		free(text);
	}
	return table;
}

static void lift_titles(struct table *table)
{
	for (size_t i = 0; i < table->nr_columns; i++) {
		struct column *column = &table->columns[i];
		int width = 1;

		if (column->key || column->omitted ||
		    column->width < LIFTED_TITLE_MIN)
			continue;
		for (size_t row = 1; row < table__nr_rows(table); row++)
			width = MAX(width,
				    text__width(
					    table__row(table, row)[i].text));
		column->lifted = width < column->width;
		column->width = MIN(column->width, width);
	}
}

static bool needs_indent(const struct table *table)
{
	size_t first = 0;

	while (first + 1 < table->nr_columns && table->columns[first].omitted)
		first++;
	for (size_t row = 0; row < table__nr_rows(table); row++)
		if (upsets_git(table__row(table, row)[first].text))
			return true;
	return false;
}

/* Returns whether the table now fits, with a line for each row that can. */
static bool squeeze(struct table *table, int room)
{
	int excess;

	if (table__width(table) > room + (int)strlen(table->prefix ?: ""))
		lift_titles(table);
	if (needs_indent(table))
		table->prefix = TERM_INDENT;
	else if (table__width(table) > room)
		table->prefix = NULL;
	table->tight = table__width(table) > room;
	for (size_t i = table->nr_columns; i-- && table__width(table) > room;)
		table->columns[i].omitted |= table->columns[i].spare;
	excess = table__width(table) - room;
	if (excess <= 0 || !table->columns || !table->columns->juts ||
	    excess > table->columns->width)
		return excess <= 0;
	table->columns->width -= excess;
	return true;
}

/* Each row's keys go on a line above its figures. */
static void print_stacked(FILE *file, const struct table *whole)
{
	struct table figures = copy_table(file, whole);
	/* Figures are indented under their keys, if they have any. */
	int indent = 2;
	bool fit;

	array_for_each(column, figures.columns, figures.nr_columns) {
		if (column->key && !column->omitted)
			indent = 4;
		column->omitted |= column->key;
		column->juts = false;
	}
	fit = table__width(&figures) <= room_of(file);
	for (size_t row = 0; row < table__nr_rows(whole); row++) {
		if (row)
			term__fit_text(file, STYLE_PLAIN, 2, 4,
				       table__spell(whole, row, true, ", "));
		if (fit)
			print_row(&figures, row, file);
		else if (row)
			term__fit_text(file, STYLE_PLAIN, indent, 4,
				       table__spell(whole, row, false, ", "));
	}
	table__exit(&figures);
}

static void print_fitted(FILE *file, const struct table *whole)
{
	struct table table = copy_table(file, whole);

	if (squeeze(&table, room_of(file)))
		table__print(&table, file);
	else
		print_stacked(file, whole);
	table__exit(&table);
}

/* Prints the keys with as many other columns as fit, until none is left. */
static void print_split(FILE *file, struct table *table)
{
	size_t *others = xcalloc(table->nr_columns, sizeof(*others));
	size_t nr = 0;

	for (size_t i = 0; i < table->nr_columns; i++) {
		if (table->columns[i].key || table->columns[i].omitted)
			continue;
		others[nr++] = i;
		table->columns[i].omitted = true;
	}
	for (size_t first = 0, end = 0; first < nr; first = end) {
		int room = room_of(file) - table__width(table);

		for (; end < nr; end++) {
			room -= table->columns[others[end]].width +
				gap_of(table);
			if (room < 0 && end > first)
				break;
			table->columns[others[end]].omitted = false;
		}
		if (first)
			fputc('\n', file);
		print_fitted(file, table);
		for (size_t i = first; i < end; i++)
			table->columns[others[i]].omitted = true;
	}
	free(others);
}

void term__fit_table(FILE *file, const struct table *whole)
{
	struct table table = copy_table(file, whole);

	if (whole->splits &&
	    table__width(&table) > room_of(file) + (int)strlen(TERM_INDENT))
		print_split(file, &table);
	else
		print_fitted(file, whole);
	table__exit(&table);
}
