#include "ui/term/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/table.h"

#define LONGEST_BAR 50
#define SHORTEST_BAR 4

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

void chart__bars(FILE *file, const char *prefix, const struct bar *bars,
		 size_t nr)
{
	struct table table = { .prefix = prefix };
	size_t label = 0, figure = 0, note = 0;
	double longest = 0;
	int room;

	for (size_t i = 0; i < nr; i++) {
		label = MAX(label, strlen(bars[i].label.text));
		figure = MAX(figure, strlen(bars[i].figure.text));
		note = MAX(note, strlen(bars[i].note.text));
		longest = fmax(longest, bars[i].length);
	}
	room = term__width(file) -
	       (int)(strlen(prefix) + label + figure + note) - 7;
	room = MIN(MAX(room, SHORTEST_BAR), LONGEST_BAR);

	table__column(&table, ALIGN_RIGHT, "");
	table__column(&table, ALIGN_RIGHT, "");
	table__column(&table, ALIGN_LEFT, "");
	table__column(&table, ALIGN_LEFT, "");
	for (size_t i = 0; i < nr; i++) {
		char *bar = draw_bar(file,
				     longest > 0 ?
					     room * (bars[i].length / longest) :
					     0);

		table__cell(&table, "%s", bars[i].label.text);
		table__cell(&table, "%s", bars[i].figure.text);
		table__cell(&table, "%s", bar);
		table__style(&table, STYLE_ACCENT);
		table__cell(&table, "%s", bars[i].note.text);
		free(bar);
	}
	table__print(&table, file);
	table__exit(&table);
}
