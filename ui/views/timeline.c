#include "ui/views/timeline.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "ui/units.h"
#include "ui/views/verdicts.h"

#define PLOT_ROWS 11
#define PLOT_COLUMNS_MAX 120
#define LABEL_WIDTH 12
#define DATE_WIDTH 10

char timeline__mark(const struct history *history, size_t era)
{
	const size_t hidden = history->nr_eras -
			      MIN(history->nr_eras, ERAS_SHOWN);

	return (char)(era < hidden ? 0 : 'a' + (era - hidden));
}

double timeline__position(const struct history *history, size_t moment)
{
	const int64_t first = history->moments[0].time;
	const int64_t last = history->moments[history->nr_moments - 1].time;

	if (first == last)
		return ((double)moment + 0.5) / (double)history->nr_moments;
	return (double)(history->moments[moment].time - first) /
	       (double)(last - first);
}

void timeline__add_heading(struct sheet *sheet, const struct history *history)
{
	const struct point *point = history->sample->point;
	const char *series = history->sample->series->name;
	char *params = params__text(point->params, NULL);

	sheet__add(sheet, PART_HEADING, "%s: %s%s%s%s%s",
		   point->benchmark->name, history->measure->name,
		   direction_text(history->measure->better),
		   *series ? " (" : "", series, *series ? ")" : "");
	if (*params)
		sheet__add(sheet, PART_CAPTION, "%s", params);
	free(params);
}

static struct phrase change_between(double before, double after)
{
	if (before <= 0)
		return phrase("-");
	return phrase("%s%%", format_change(100 * (after / before - 1)).text);
}

static void add_era(struct table *table, const struct history *history,
		    size_t i)
{
	const struct era *era = &history->eras[i];

	table__cell(table, "%c", timeline__mark(history, i));
	table__cell(table, "%s",
		    format_date(history->moments[era->first].time).text);
	table__cell(table, "%s", era->kernel);
	table__cell(table, "%" PRId64, era->workload);
	table__cell(table, "%zu", era->nr_moments);
	table__cell(table, "%s",
		    units__figure(era->median, history->measure->unit).text);
	/* Different workloads are not compared. */
	if (i && era[-1].workload == era->workload)
		table__cell(table, "%s",
			    change_between(era[-1].median, era->median).text);
	else
		table__cell(table, "-");
}

void timeline__add_summary(struct sheet *sheet, const struct history *history)
{
	const char *unit = history->measure->unit;
	struct part *part = sheet__add_table(sheet);
	struct table *table = &part->table;

	table__column(table, ALIGN_LEFT, "mark");
	table__column(table, ALIGN_LEFT, "since");
	table__column(table, ALIGN_LEFT, "kernel");
	table__column(table, ALIGN_RIGHT, "workload");
	part->nr_keys = table->nr_columns;
	table__column(table, ALIGN_RIGHT, "n");
	table__column(table, ALIGN_RIGHT, "median");
	table__column(table, ALIGN_RIGHT, "change");
	for (size_t i = 0; i < history->nr_eras; i++)
		if (timeline__mark(history, i))
			add_era(table, history, i);

	if (history->nr_eras > ERAS_SHOWN)
		sheet__add(sheet, PART_CAPTION,
			   "Only the last %d of %zu stretches are marked.",
			   ERAS_SHOWN, history->nr_eras);
	if (history->nr_moments > 1 &&
	    history->eras[0].workload ==
		    history->eras[history->nr_eras - 1].workload)
		sheet__add(sheet, PART_CAPTION,
			   "From start to end: %s to %s, %s",
			   units__figure(history->start, unit).text,
			   units__figure(history->end, unit).text,
			   change_between(history->start, history->end).text);
}

/* The last row holds the time axis. */
struct canvas {
	char cells[PLOT_ROWS + 1][PLOT_COLUMNS_MAX + 1];
	int width;
	double low, high;
};

static int column_of(const struct canvas *canvas, const struct history *history,
		     size_t moment)
{
	return (int)lround(timeline__position(history, moment) *
			   (canvas->width - 1));
}

static void draw(struct canvas *canvas, const struct history *history)
{
	for (int row = 0; row <= PLOT_ROWS; row++)
		memset(canvas->cells[row], row < PLOT_ROWS ? ' ' : '-',
		       canvas->width);
	for (size_t i = 0; i < history->nr_eras; i++) {
		const int column = column_of(canvas, history,
					     history->eras[i].first);

		if (!timeline__mark(history, i))
			continue;
		for (int row = 0; i && row < PLOT_ROWS; row++)
			canvas->cells[row][column] = ':';
		canvas->cells[PLOT_ROWS][column] = timeline__mark(history, i);
	}
	for (size_t i = 0; i < history->nr_moments; i++) {
		const double depth =
			(canvas->high - history->moments[i].value) /
			(canvas->high - canvas->low);
		const long row =
			lround(fmin(fmax(depth, 0), 1) * (PLOT_ROWS - 1));

		canvas->cells[row][column_of(canvas, history, i)] = '*';
	}
}

void timeline__plot(FILE *file, const struct history *history)
{
	const int room = term__width(file) - LABEL_WIDTH - 4;
	/* A span of at least 2%, or a steady figure would look wild. */
	const double margin =
		fmax(0.01 * fabs(history->greatest) -
			     (history->greatest - history->least) / 2,
		     1e-9);
	struct canvas canvas = {
		.width = MIN(MAX(room, 2 * DATE_WIDTH + 1), PLOT_COLUMNS_MAX),
		.low = history->least - margin,
		.high = history->greatest + margin,
	};

	if (history->nr_moments < 2)
		return;
	draw(&canvas, history);
	for (int row = 0; row < PLOT_ROWS; row++) {
		const double value = canvas.high - (canvas.high - canvas.low) *
							   row /
							   (PLOT_ROWS - 1);
		char *label = text__printable(
			units__figure(value, history->measure->unit).text);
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
		format_date(history->moments[0].time).text,
		canvas.width - DATE_WIDTH,
		format_date(history->moments[history->nr_moments - 1].time)
			.text);
}
