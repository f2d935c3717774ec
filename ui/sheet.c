#include "ui/sheet.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define COMMIT_WIDTH 72
#define WIDEST_PROSE 100

void sheet__add(struct sheet *sheet, enum part_kind kind, const char *format,
		...)
{
	struct part part = { .kind = kind };
	va_list args;
	char *raw;

	va_start(args, format);
	if (vasprintf(&raw, format, args) < 0)
		out_of_memory();
	va_end(args);
	part.text = text__printable(raw);
	array_push(sheet->parts, sheet->nr_parts, part);
	free(raw);
}

struct part *sheet__add_table(struct sheet *sheet)
{
	array_push(sheet->parts, sheet->nr_parts,
		   (struct part){ .kind = PART_TABLE, .table.prefix = "  " });
	return &sheet->parts[sheet->nr_parts - 1];
}

void sheet__exit(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->nr_parts; i++) {
		free(sheet->parts[i].text);
		table__exit(&sheet->parts[i].table);
		json_decref(sheet->parts[i].rows);
	}
	free(sheet->parts);
}

static int room_of(FILE *file)
{
	return term__is_terminal(file) ? term__width(file) : COMMIT_WIDTH;
}

/* Allocated. Anything but a terminal gets ASCII. */
static char *fit_for(FILE *file, const char *text)
{
	return term__is_terminal(file) ? xstrdup(text) : text__ascii(text);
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

/* A copy without the first @skip columns. */
static struct table copy_table(FILE *file, const struct table *from,
			       size_t skip)
{
	struct table table = { .prefix = from->prefix };

	for (size_t i = 0; i < from->nr_cells; i++) {
		char *text;

		if (i % from->nr_columns < skip)
			continue;
		text = fit_for(file, from->cells[i].text);
		if (i < from->nr_columns)
			table__column(&table, from->columns[i].align, text);
		else
			table__cell(&table, "%s", text);
		table__style(&table, from->cells[i].style);
		free(text);
	}
	return table;
}

/* Prints some of a row's cells as "title=cell", wrapped. */
static void print_inline(FILE *file, const struct table *table, size_t row,
			 size_t from, size_t to)
{
	const struct table_cell *cells = table->cells + row * table->nr_columns;
	char *text = xstrdup("");

	for (size_t i = from; i < to; i++)
		text__append(&text, "%s%s=%s", i > from ? ", " : "",
			     table->cells[i].text, cells[i].text);
	print_wrapped(file, STYLE_PLAIN, from ? 4 : 2, 4, text);
	free(text);
}

/* For a table too wide: each row's keys go on a line above its figures. */
static void print_stacked(FILE *file, const struct part *part)
{
	const struct table *whole = &part->table;
	struct table rest = copy_table(file, whole, part->nr_keys);
	const bool fits = table__width(&rest) <= room_of(file);

	for (size_t row = 0; row * whole->nr_columns < whole->nr_cells; row++) {
		struct table line = rest;

		line.cells += row * rest.nr_columns;
		line.nr_cells = rest.nr_columns;
		if (row)
			print_inline(file, whole, row, 0, part->nr_keys);
		if (fits)
			table__print(&line, file);
		else if (row)
			print_inline(file, whole, row, part->nr_keys,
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

static void print_table(FILE *file, const struct part *part)
{
	struct table table = copy_table(file, &part->table, 0);

	if (table__width(&table) > room_of(file))
		drop_indent(&table);
	if (table__width(&table) <= room_of(file))
		table__print(&table, file);
	else
		print_stacked(file, part);
	table__exit(&table);
}

void sheet__print(const struct sheet *sheet, FILE *file)
{
	static const struct {
		enum style style;
		int indent, hanging;
	} looks[] = {
		[PART_FACT] = { STYLE_PLAIN, 0, 5 },
		[PART_HEADING] = { STYLE_BOLD, 0, 2 },
		[PART_CAPTION] = { STYLE_DIM, 2, 2 },
		[PART_NOTE] = { STYLE_PLAIN, 0, 0 },
		[PART_ITEM] = { STYLE_PLAIN, 2, 4 },
	};

	for (size_t i = 0; i < sheet->nr_parts; i++) {
		const struct part *part = &sheet->parts[i];
		const enum part_kind kind = part->kind;

		if (i && (kind == PART_HEADING || kind == PART_NOTE))
			fputc('\n', file);
		if (kind == PART_TABLE)
			print_table(file, part);
		else
			print_wrapped(file, looks[kind].style,
				      looks[kind].indent, looks[kind].hanging,
				      part->text);
	}
}

static void markdown_text(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (strchr("\\`*_[]<>|&~#$@", *text))
			fputc('\\', file);
		fputc(*text, file);
	}
}

static void markdown_table(FILE *file, const struct table *table)
{
	for (size_t i = 0; i < table->nr_cells; i++) {
		const struct table_cell *cell = &table->cells[i];
		const bool strong = cell->style == STYLE_GOOD ||
				    cell->style == STYLE_BAD;

		fputs(strong ? "| **" : "| ", file);
		markdown_text(file, cell->text);
		fputs(strong ? "** " : " ", file);
		if ((i + 1) % table->nr_columns == 0)
			fputs("|\n", file);
		if (i + 1 != table->nr_columns)
			continue;
		for (size_t j = 0; j < table->nr_columns; j++)
			fputs(table->columns[j].align == ALIGN_RIGHT ? "|---:" :
								       "|:---",
			      file);
		fputs("|\n", file);
	}
}

void sheet__print_markdown(const struct sheet *sheet, FILE *file)
{
	for (size_t i = 0; i < sheet->nr_parts; i++) {
		const struct part *part = &sheet->parts[i];
		const bool listed = part->kind == PART_FACT ||
				    part->kind == PART_ITEM;

		if (i && !(listed && part[-1].kind == part->kind))
			fputc('\n', file);
		if (part->kind == PART_TABLE) {
			markdown_table(file, &part->table);
			continue;
		}
		fputs(listed			 ? "- " :
		      part->kind == PART_HEADING ? "### " :
						   "",
		      file);
		markdown_text(file, part->text);
		fputc('\n', file);
	}
}
