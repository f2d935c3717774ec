/* Draws the progress line, and has it wiped before any error line. */

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "ui/term/term.h"
#include "util/clock.h"
#include "util/text.h"

#define ERASE "\033[K"
#define BAR_WIDTH 20
#define BAR_WIDTH_NARROW 10
#define REDRAW_EVERY (200 * NSEC_PER_MSEC)

void progress__start(struct progress *progress, int64_t delay)
{
	const int64_t now = clock__now();

	*progress = (struct progress){ .start = now,
				       .next_draw = now + delay,
				       .enabled = term__is_smart(stderr) };
}

static struct phrase time_left(int64_t elapsed, double done)
{
	double seconds;

	if (done <= 0)
		return phrase("%s", "");
	seconds = ceil((double)elapsed / NSEC_PER_SEC * (1 - done) / done);
	if (seconds < 100)
		return phrase(", %.0f s left", seconds);
	return phrase(", %.0f min left", seconds / 60);
}

static bool in_background(void)
{
	const pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

/* Returns how many columns it took. */
static int draw_bar(double done)
{
	const bool unicode = term__has_unicode(stderr);
	const int room = term__width(stderr);
	const int width = room >= 4 * BAR_WIDTH ? BAR_WIDTH : BAR_WIDTH_NARROW;
	const int filled = (int)(done * width);
	char *full = xstrdup(""), *empty = xstrdup("");

	for (int i = 0; i < filled; i++)
		text__append(&full, "%s", unicode ? "━" : "=");
	for (int i = filled; i < width; i++)
		text__append(&empty, "%s", unicode ? "─" : ".");
	term__print(stderr, STYLE_ACCENT, "%s", full);
	term__print(stderr, STYLE_DIM, "%s ", empty);
	free(full);
	free(empty);
	return width + 1;
}

void progress__update(struct progress *progress, const char *title, double done)
{
	char line[256];
	int64_t now;
	int room;

	if (!progress->enabled)
		return;
	now = clock__now();
	if (now < progress->next_draw)
		return;
	progress->next_draw = now + REDRAW_EVERY;
	if (in_background())
		return;

	room = term__width(stderr) - 1;
	done = fmin(done, 1);
	if (done < 0)
		snprintf(line, sizeof(line), "%s: running for %.0f s", title,
			 (double)(now - progress->start) / NSEC_PER_SEC);
	else
		snprintf(line, sizeof(line), "%s: %.0f%%%s", title,
			 floor(100 * done),
			 time_left(now - progress->start, done).text);
	fputc('\r', stderr);
	if (progress->with_bar && done >= 0)
		room -= draw_bar(done);
	fprintf(stderr, "%.*s" ERASE, room, line);
	progress->drawn = true;
	complain__set_lead("\r" ERASE);
}

void progress__clear(struct progress *progress)
{
	if (progress->drawn)
		fputs("\r" ERASE, stderr);
	progress->drawn = false;
	complain__set_lead("");
}
