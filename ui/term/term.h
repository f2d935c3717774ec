/* What the place we print to can show. Only a terminal gets escape codes. */
#ifndef PERFKIT_UI_TERM_H
#define PERFKIT_UI_TERM_H

#include "ui/charts.h"

bool term__is_terminal(FILE *file);
/* A terminal that is not dumb, so it can redraw a line. */
bool term__is_smart(FILE *file);
bool term__has_colour(FILE *file);
bool term__has_unicode(FILE *file);
/* 80 when it is not a terminal. */
int term__width(FILE *file);

/* As fprintf(), in a style if colour is on. */
void term__print(FILE *file, enum style style, const char *format, ...)
	PRINTF_LIKE(3);
/* In the colour of a chart's line, if colour is on. */
void term__print_in_pen(FILE *file, size_t pen, const char *text);
/* @text is escaped, so that it stays one line. */
void term__print_line(FILE *file, const char *prefix, const char *text);
/* Another program's output, each line escaped and after @prefix. */
void term__quote(FILE *file, const char *prefix, const char *text);
/* Fills lines from column @indent, where the cursor is, and ends the last. */
void term__wrap(FILE *file, int indent, const char *text);

/* fit.c */

#define TERM_INDENT "  "

/* A paragraph. Unlike term__wrap(), it is safe in a commit message. */
void term__fit_text(FILE *file, enum style style, int indent, int hanging,
		    const char *text);
void term__fit_table(FILE *file, const struct table *table);
/* As wide as it is, without fitting. */
void table__print(const struct table *table, FILE *file);
int table__width(const struct table *table);

/* progress.c: one line on a terminal's stderr, for work that takes a while. */

/* Zero is a progress line that never shows. */
struct progress {
	int64_t start, next_draw;
	bool enabled, drawn;
	bool with_bar; /* before the words; set it after progress__start() */
};

/* Nothing is drawn during the first @delay nanoseconds. */
void progress__start(struct progress *progress, int64_t delay);
#define PROGRESS_UNKNOWN (-1.0)

/* Cheap to call often: it redraws a few times a second. @done is 0 to 1. */
void progress__update(struct progress *progress, const char *title,
		      double done);
/* Wipes the line, before other output. The next update draws it again. */
void progress__clear(struct progress *progress);

/* Charts in characters. Each fits the width, and reads without colour. */

/* Each line starts with @prefix. */
void term__draw_bars(FILE *file, const char *prefix,
		     const struct bar_chart *chart);
void term__draw_heat_maps(FILE *file, const char *prefix,
			  const struct heat_maps *maps);
void term__draw_curves(FILE *file, const char *prefix,
		       const struct curve_chart *chart);
/* Draws nothing for a single dot. */
void term__draw_timeline(FILE *file, const struct timeline *timeline);

#endif
