/* What the place we print to can show. Only a terminal gets escape codes. */
#ifndef PERFKIT_UI_TERM_H
#define PERFKIT_UI_TERM_H

#include <stdio.h>

#include "ui/style.h"
#include "util/base.h"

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

#endif
