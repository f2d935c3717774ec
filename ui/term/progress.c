/* Draws the progress line, and has it wiped before any error line. */
#include "ui/term/progress.h"

#include <math.h>
#include <unistd.h>

#include "ui/term/term.h"
#include "util/clock.h"
#include "util/text.h"

#define ERASE "\033[K"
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

void progress__update(struct progress *progress, const char *title, double done)
{
	char line[256];
	int64_t now;

	if (!progress->enabled)
		return;
	now = clock__now();
	if (now < progress->next_draw)
		return;
	progress->next_draw = now + REDRAW_EVERY;
	if (in_background())
		return;

	done = fmin(done, 1);
	if (done < 0)
		snprintf(line, sizeof(line), "%s: running for %.0f s", title,
			 (double)(now - progress->start) / NSEC_PER_SEC);
	else
		snprintf(line, sizeof(line), "%s: %.0f%%%s", title,
			 floor(100 * done),
			 time_left(now - progress->start, done).text);
	fprintf(stderr, "\r%.*s" ERASE, term__width(stderr) - 1, line);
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
