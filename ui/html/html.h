/* Pieces of a web page. Users' text goes through html__text() alone. */
#ifndef PERFKIT_UI_HTML_HTML_H
#define PERFKIT_UI_HTML_HTML_H

#include "ui/charts.h"
#include "ui/table.h"

extern const char html__style[];

void html__text(FILE *file, const char *text);
/* @tag may carry attributes: "p class=note". */
void html__element(FILE *file, const char *tag, const char *text);
void html__table(FILE *file, const struct table *table);

void html__bars(FILE *file, const struct bar_chart *chart);
void html__intervals(FILE *file, const struct interval_chart *chart);
void html__curves(FILE *file, const struct curve_chart *chart);
void html__timeline(FILE *file, const struct timeline *timeline);
void html__distributions(FILE *file, const struct distributions *all);
void html__heat_maps(FILE *file, const struct heat_maps *maps);

#endif
