/* Pieces of the HTML report. Users' text goes through html__text() alone. */
#ifndef PERFKIT_UI_HTML_H
#define PERFKIT_UI_HTML_H

#include "analysis/curve.h"
#include "analysis/history.h"
#include "ui/sheet.h"

extern const char html__style[];

void html__text(FILE *file, const char *text);
/* @tag may carry attributes: "p class=note". */
void html__element(FILE *file, const char *tag, const char *text);
void html__table(FILE *file, const struct table *table);
/* A table of a comparison comes with a chart of its intervals. */
void html__sheet(FILE *file, const struct sheet *sheet, double threshold);

/* Charts. Each prints nothing if the benchmark lacks that shape. */
void html__intervals(FILE *file, const struct part *part, double threshold);
void html__headline_chart(FILE *file, const struct family *benchmark);
void html__distributions(FILE *file, const struct family *benchmark);
void html__heat_maps(FILE *file, const struct family *benchmark);
void html__history(FILE *file, const struct history *history);

#endif
