/* Bar charts for the terminal. */
#ifndef PERFKIT_UI_CHART_H
#define PERFKIT_UI_CHART_H

#include "ui/term/term.h"
#include "util/text.h"

struct bar {
	struct phrase label;
	struct phrase figure;
	struct phrase note; /* follows the bar; may be empty */
	double length;
};

/* One line a bar, each starting with @prefix, scaled from zero to fit. */
void chart__bars(FILE *file, const char *prefix, const struct bar *bars,
		 size_t nr);

#endif
