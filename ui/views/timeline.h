/* A history, for people. */
#ifndef PERFKIT_UI_TIMELINE_H
#define PERFKIT_UI_TIMELINE_H

#include "analysis/history.h"
#include "ui/sheet.h"

/* Only so many of the latest eras are marked and listed. */
#define ERAS_SHOWN 26

/* What the history is of. */
void timeline__add_heading(struct sheet *sheet, const struct history *history);
/* Its eras, and how far it has moved in all. */
void timeline__add_summary(struct sheet *sheet, const struct history *history);
void timeline__plot(FILE *file, const struct history *history);

/* The letter that marks an era, or 0 if it is not shown. */
char timeline__mark(const struct history *history, size_t era);
/* How far along the time axis a moment is, from 0 to 1. */
double timeline__position(const struct history *history, size_t moment);

#endif
