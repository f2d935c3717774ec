/* Charts in characters. Each fits the width, and reads without colour. */
#ifndef PERFKIT_UI_TERM_CHARTS_H
#define PERFKIT_UI_TERM_CHARTS_H

#include "ui/charts.h"
#include "ui/table.h"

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
