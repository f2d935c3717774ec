/*
 * Draws curves in characters: a letter at each figure, and dots between them.
 * The values of x are evenly spaced, as a sweep adds or doubles from each.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/term/term.h"
#include "ui/units.h"
#include "util/stats.h"

#define ROWS 13
#define ROWS_PER_LABEL 4
#define COLUMNS_MIN 10
#define COLUMNS_MAX 72
#define LABEL_WIDTH 10
/* Figures further apart than this ratio get a logarithmic scale. */
#define LINEAR_RATIO_MAX 30
/* A Braille character has so many dots across and down. */
#define DOTS_ACROSS 2
#define DOTS_DOWN 4

struct cell {
	char letter; /* or 0 */
	uint8_t dots;
	size_t pen;
};

struct canvas {
	struct cell cells[ROWS][COLUMNS_MAX];
	int width;
	struct vertex *ticks; /* one for each x, rising */
	size_t nr_ticks;
	double bottom, top;
	bool logarithmic;
};

static int compare_x(const void *left, const void *right)
{
	const struct vertex *a = left, *b = right;

	return (a->x > b->x) - (a->x < b->x);
}

static void choose_scales(struct canvas *canvas,
			  const struct curve_chart *chart)
{
	double least = INFINITY, greatest = 0;
	size_t nr = 0;

	array_for_each(line, chart->lines, chart->nr_lines) {
		array_for_each(vertex, line->vertices, line->nr_vertices) {
			array_push(canvas->ticks, nr, *vertex);
			least = fmin(least, vertex->y.value);
			greatest = fmax(greatest, vertex->y.value);
		}
	}
	if (nr)
		qsort(canvas->ticks, nr, sizeof(*canvas->ticks), compare_x);
	for (size_t i = 0; i < nr; i++)
		if (!i || canvas->ticks[i].x != canvas->ticks[i - 1].x)
			canvas->ticks[canvas->nr_ticks++] = canvas->ticks[i];
	canvas->logarithmic = least > 0 && greatest > LINEAR_RATIO_MAX * least;
	canvas->bottom = canvas->logarithmic ? log(least) : fmin(least, 0);
	canvas->top = canvas->logarithmic ? log(greatest) : greatest;
}

static int column_of(const struct canvas *canvas, const struct vertex *vertex)
{
	const struct vertex *tick = bsearch(vertex, canvas->ticks,
					    canvas->nr_ticks, sizeof(*tick),
					    compare_x);

	return (int)lround((double)(tick - canvas->ticks) *
			   (canvas->width - 1) /
			   (double)MAX(canvas->nr_ticks - 1, 1));
}

/* In rows from the top, where the middle of the first row is 0.5. */
static double depth_of(const struct canvas *canvas, const struct vertex *vertex)
{
	const double y = canvas->logarithmic ? log(vertex->y.value) :
					       vertex->y.value;
	const double share = (canvas->top - y) / (canvas->top - canvas->bottom);

	return 0.5 + (ROWS - 1) * fmax(fmin(share, 1), 0);
}

static void join(struct canvas *canvas, const struct vertex *from,
		 const struct vertex *to, size_t pen)
{
	static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
		{ 0x01, 0x08 }, { 0x02, 0x10 }, { 0x04, 0x20 }, { 0x40, 0x80 }
	};
	const double left = column_of(canvas, from) + 0.5;
	const double across = column_of(canvas, to) + 0.5 - left;
	const double start = depth_of(canvas, from);
	const double down = depth_of(canvas, to) - start;
	const int steps =
		(int)ceil(fmax(across * DOTS_ACROSS, fabs(down) * DOTS_DOWN));

	for (int i = 0; i < steps; i++) {
		const int x = (int)((left + across * i / steps) * DOTS_ACROSS);
		const int y = (int)((start + down * i / steps) * DOTS_DOWN);
		struct cell *cell =
			&canvas->cells[y / DOTS_DOWN][x / DOTS_ACROSS];

		cell->dots |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
		cell->pen = pen;
	}
}

static char letter_of(const struct chart_line *line)
{
	return (char)('A' + line->pen);
}

/* Returns whether the letters of two lines fell on one place. */
static bool fill_canvas(struct canvas *canvas, const struct curve_chart *chart)
{
	bool overlap = false;

	array_for_each(line, chart->lines, chart->nr_lines)
		for (size_t i = 1; i < line->nr_vertices; i++)
			join(canvas, &line->vertices[i - 1], &line->vertices[i],
			     line->pen);
	array_for_each(line, chart->lines, chart->nr_lines) {
		array_for_each(vertex, line->vertices, line->nr_vertices) {
			struct cell *cell =
				&canvas->cells[(int)depth_of(canvas, vertex)]
					      [column_of(canvas, vertex)];
			const bool taken = cell->letter &&
					   cell->letter != letter_of(line);

			cell->letter = (char)(taken ? '*' : letter_of(line));
			cell->pen = line->pen;
			overlap |= taken;
		}
	}
	return overlap;
}

static void print_cell(FILE *file, const struct cell *cell, bool unicode)
{
	const char braille[] = { (char)0xe2, (char)(0xa0 | cell->dots >> 6),
				 (char)(0x80 | (cell->dots & 0x3f)), 0 };

	if (cell->letter == '*' || (!cell->letter && !cell->dots))
		fputc(cell->letter ?: ' ', file);
	else if (cell->letter)
		term__print_in_pen(file, cell->pen,
				   phrase("%c", cell->letter).text);
	else
		term__print_in_pen(file, cell->pen, unicode ? braille : ".");
}

static void print_row(FILE *file, const struct canvas *canvas, int row,
		      const char *unit)
{
	const double y = canvas->top -
			 (canvas->top - canvas->bottom) * row / (ROWS - 1);
	const bool unicode = term__has_unicode(file);
	const struct cell *cells = canvas->cells[row];
	char *label = text__ascii(
		units__short_figure(canvas->logarithmic ? exp(y) : y, unit)
			.text);
	int length = canvas->width;

	while (length && !cells[length - 1].letter && !cells[length - 1].dots)
		length--;
	term__print(file, STYLE_DIM, "%*.*s %s", LABEL_WIDTH, LABEL_WIDTH,
		    row % ROWS_PER_LABEL ? "" :
		    row == ROWS - 1 && canvas->bottom == 0 &&
				    !canvas->logarithmic ?
					   "0" :
					   label,
		    unicode ? "│" : "|");
	array_for_each(cell, cells, length)
		print_cell(file, cell, unicode);
	fputc('\n', file);
	free(label);
}

/* A label is left out where it would touch the one before. */
static void print_x_axis(FILE *file, const char *prefix,
			 const struct canvas *canvas, const char *name)
{
	const bool unicode = term__has_unicode(file);
	char *text = xasprintf("%*s %s", LABEL_WIDTH, "", unicode ? "└" : "+");
	int used = -1;

	for (int i = 0; i < canvas->width; i++)
		text__append(&text, "%s", unicode ? "─" : "-");
	term__print(file, STYLE_DIM, "%s%s", prefix, text);
	free(text);
	text = text__ascii(name);
	fprintf(file, "\n%s%*.*s ", prefix, LABEL_WIDTH, LABEL_WIDTH, text);
	free(text);
	array_for_each(tick, canvas->ticks, canvas->nr_ticks) {
		const int length = (int)strlen(tick->x_text);
		const int start = MAX(MIN(column_of(canvas, tick) - length / 2,
					  canvas->width - length),
				      0);

		if (start > used) {
			fprintf(file, "%*s%s", start - used, "", tick->x_text);
			used = start + length;
		}
	}
	fputc('\n', file);
}

/* Adds an entry to the legend, on a new line if need be. */
static void print_entry(FILE *file, const char *prefix, int *column,
			const struct cell *mark, const char *name)
{
	char *text = term__is_terminal(file) ? text__printable(name) :
					       text__ascii(name);
	const int width = text__width(text) + (mark ? 4 : 2);
	const int room = MIN(term__width(file), COLUMNS_MAX);

	if (*column && *column + width > room) {
		fputc('\n', file);
		*column = 0;
	}
	if (!*column)
		*column = fprintf(file, "%s%*s", prefix, LABEL_WIDTH, "");
	fputs("  ", file);
	if (mark)
		print_cell(file, mark, false);
	fprintf(file, "%s%s", mark ? " " : "", text);
	*column += width;
	free(text);
}

void term__draw_curves(FILE *file, const char *prefix,
		       const struct curve_chart *chart)
{
	const int room = term__is_terminal(file) ? term__width(file) :
						   COLUMNS_MAX;
	struct canvas *canvas = xcalloc(1, sizeof(*canvas));
	int column = 0;
	bool overlap;

	canvas->width = MIN(MAX(room - (int)strlen(prefix) - LABEL_WIDTH - 3,
				COLUMNS_MIN),
			    COLUMNS_MAX);
	choose_scales(canvas, chart);
	overlap = fill_canvas(canvas, chart);
	for (int row = 0; row < ROWS; row++) {
		fputs(prefix, file);
		print_row(file, canvas, row, chart->unit);
	}
	print_x_axis(file, prefix, canvas, chart->x_name);
	array_for_each(line, chart->lines, chart->nr_lines)
		print_entry(file, prefix, &column,
			    &(struct cell){ .letter = letter_of(line),
					    .pen = line->pen },
			    line->name);
	if (overlap)
		print_entry(file, prefix, &column,
			    &(struct cell){ .letter = '*' }, "several");
	if (canvas->logarithmic)
		print_entry(file, prefix, &column, NULL, "(log scale)");
	fputc('\n', file);
	free(canvas->ticks);
	free(canvas);
}
