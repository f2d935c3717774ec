/* Draws bars and timelines in characters. */
#include "ui/term/term.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/units.h"
#include "util/number.h"

#define LONGEST_BAR 50
#define SHORTEST_BAR 4
#define PLOT_ROWS 11
#define PLOT_COLUMNS_MAX 120
#define LABEL_WIDTH 12
#define DATE_WIDTH 10

/* A bar of @columns, in eighths where the terminal has them. Allocated. */
static char *draw_bar(FILE *file, double columns)
{
	static const char *const eighths[] = { "",  "▏", "▎", "▍",
					       "▌", "▋", "▊", "▉" };
	const bool unicode = term__has_unicode(file);
	const int steps = unicode ? 8 : 1;
	/* Anything above zero stays visible. */
	const long length = columns > 0 ? MAX(lround(columns * steps), 1) : 0;
	char *bar = xstrdup("");

	for (long i = 0; i < length / steps; i++)
		text__append(&bar, "%s", unicode ? "█" : "=");
	text__append(&bar, "%s", eighths[length % steps]);
	return bar;
}

void term__draw_bars(FILE *file, const char *prefix,
		     const struct bar_chart *chart)
{
	struct table table = { .prefix = prefix };
	size_t label = 0, figure = 0, note = 0;
	int room;

	array_for_each(bar, chart->bars, chart->nr) {
		label = MAX(label, strlen(bar->label));
		figure = MAX(figure, strlen(bar->figure));
		note = MAX(note, strlen(bar->note ?: ""));
	}
	room = term__width(file) -
	       (int)(strlen(prefix) + label + figure + note) - 7;
	room = MIN(MAX(room, SHORTEST_BAR), LONGEST_BAR);

	table__columns(&table, { "", .align = ALIGN_RIGHT },
		       { "", .align = ALIGN_RIGHT },
		       { "", .style = STYLE_ACCENT },
		       { "", .align = ALIGN_LEFT });
	array_for_each(bar, chart->bars, chart->nr) {
		const double share = bar->length.value / chart->longest;
		char *drawn = draw_bar(file,
				       chart->longest > 0 ? room * share : 0);

		table__cells(&table, bar->label, bar->figure, drawn,
			     bar->note ?: "");
		free(drawn);
	}
	table__print(&table, file);
	table__exit(&table);
}

/* The last row holds the time axis. */
struct canvas {
	char cells[PLOT_ROWS + 1][PLOT_COLUMNS_MAX + 1];
	int width;
	double low, high;
};

static void fill_canvas(struct canvas *canvas, const struct timeline *timeline)
{
	const int last = canvas->width - 1;

	for (int row = 0; row <= PLOT_ROWS; row++)
		memset(canvas->cells[row], row < PLOT_ROWS ? ' ' : '-',
		       canvas->width);
	array_for_each(stretch, timeline->stretches, timeline->nr_stretches) {
		const long column = lround(stretch->from * last);

		if (timeline->nr_stretches == 1)
			break;
		for (int row = 0; !stretch->opens && row < PLOT_ROWS; row++)
			canvas->cells[row][column] = ':';
		canvas->cells[PLOT_ROWS][column] = stretch->mark;
	}
	array_for_each(step, timeline->steps, timeline->nr_steps) {
		const long column = lround(step->position * last);

		for (int row = 0; row < PLOT_ROWS; row++)
			canvas->cells[row][column] = '|';
		canvas->cells[PLOT_ROWS][column] = step->mark;
	}
	array_for_each(dot, timeline->dots, timeline->nr_dots) {
		const double depth = (canvas->high - dot->value) /
				     (canvas->high - canvas->low);
		const long row =
			lround(fmin(fmax(depth, 0), 1) * (PLOT_ROWS - 1));

		canvas->cells[row][lround(dot->position * last)] = '*';
	}
}

void term__draw_timeline(FILE *file, const struct timeline *timeline)
{
	const int room = term__width(file) - LABEL_WIDTH - 4;
	/* The axis spans at least 2%, so that a steady figure looks flat. */
	const double margin =
		fmax(0.01 * fabs(timeline->greatest) -
			     (timeline->greatest - timeline->least) / 2,
		     1e-9);
	struct canvas canvas = {
		.width = MIN(MAX(room, 2 * DATE_WIDTH + 1), PLOT_COLUMNS_MAX),
		.low = timeline->least - margin,
		.high = timeline->greatest + margin,
	};

	fill_canvas(&canvas, timeline);
	for (int row = 0; row < PLOT_ROWS; row++) {
		const double value = canvas.high - (canvas.high - canvas.low) *
							   row /
							   (PLOT_ROWS - 1);
		char *label = text__printable(
			units__figure(value, timeline->unit).text);
		int length = canvas.width;

		while (length && canvas.cells[row][length - 1] == ' ')
			length--;
		fprintf(file, " %*s |", LABEL_WIDTH, row % 5 ? "" : label);
		term__print(file, STYLE_ACCENT, "%.*s", length,
			    canvas.cells[row]);
		fputc('\n', file);
		free(label);
	}
	fprintf(file, " %*s +%s\n", LABEL_WIDTH, "", canvas.cells[PLOT_ROWS]);
	fprintf(file, " %*s  %s%*s\n", LABEL_WIDTH, "",
		format_date(timeline->first_time).text,
		canvas.width - DATE_WIDTH,
		format_date(timeline->last_time).text);
}
