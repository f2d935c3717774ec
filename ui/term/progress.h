/* One line on a terminal's stderr, for work that takes a while. */
#ifndef PERFKIT_UI_PROGRESS_H
#define PERFKIT_UI_PROGRESS_H

#include "util/base.h"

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

#endif
