/* Pieces of a web page. Users' text goes through html__text() alone. */
#ifndef PERFKIT_UI_HTML_HTML_H
#define PERFKIT_UI_HTML_HTML_H

#include "ui/charts.h"
#include "util/text.h"

extern const char html__style[];

void html__text(FILE *file, const char *text);
/* @tag may carry attributes: "p class=note". */
void html__element(FILE *file, const char *tag, const char *text);
void html__table(FILE *file, const struct table *table);

void html__bars(FILE *file, const struct bar_chart *chart);
void html__intervals(FILE *file, const struct interval_chart *chart);
void html__pairs(FILE *file, const struct pair_plots *plots);
void html__curves(FILE *file, const struct curve_chart *chart);
void html__timeline(FILE *file, const struct timeline *timeline);
void html__distributions(FILE *file, const struct distributions *all);
void html__heat_maps(FILE *file, const struct heat_maps *maps);

/*
 * plot.c: axes and marks in SVG. Positions are percentages of the plot, so that
 * it stretches to any screen while its text and markers keep their size.
 */

struct scale {
	double low, high;
	double stride; /* between ticks; their ratio if logarithmic */
	bool logarithmic;
};

/* Widened to round ticks. In logarithms if it spans a factor of @log_from. */
struct scale scale__fit(double low, double high, double log_from);
/* From 0 to 100. */
double scale__place(const struct scale *scale, double value);

/* The markers' shapes, once a page. */
void plot__define_markers(FILE *file);

void plot__begin(FILE *file, const char *description);
void plot__end(FILE *file);
void plot__y_axis(FILE *file, const struct scale *scale, const char *unit);
void plot__x_tick(FILE *file, double x, const char *label);
/* A dashed vertical line with @label above it. */
void plot__rule(FILE *file, double x, const char *label);

/* Then plot__vertex() for each corner. @kind is "line" or "area". */
void plot__begin_shape(FILE *file, const char *kind);
void plot__vertex(FILE *file, double x, double y);
void plot__end_shape(FILE *file);
/* @tip, which may be NULL, shows under the pointer. */
void plot__marker(FILE *file, size_t pen, double x, double y, const char *tip);

void plot__legend_entry(FILE *file, size_t pen, const char *name);
/* A figure without the zeros that end its decimals. */
struct phrase plot__tick_text(double value, const char *unit);

#endif
