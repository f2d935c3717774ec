/*
 * Axes and marks in SVG. Positions are percentages of the plot, so that it
 * stretches to any screen while its text and markers keep their size.
 */
#ifndef PERFKIT_UI_PLOT_H
#define PERFKIT_UI_PLOT_H

#include <stdio.h>

#include "util/text.h"

struct scale {
	double low, high;
	double step; /* between ticks; their ratio if logarithmic */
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
