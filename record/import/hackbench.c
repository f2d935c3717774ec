/* hackbench, from rt-tests. Each run is an invocation with one time. */
#include <string.h>

#include "record/import/import.h"

#define FIRST_LINE "Running in * mode with @ groups using @ file descriptors"

static void set_count(struct record *record, const char *name, double count)
{
	fields__set(&record->params, name, value__of_integer((int64_t)count));
}

static void start(struct import *import, struct record **record)
{
	import__finish(import, record);
	import__start_invocation(import);
	*record = import__new_record(import, "hackbench");
}

static void read_time(struct import *import, struct record *record,
		      const char *line)
{
	struct captures found;

	if (!pattern__match(line, "Time: @$", &found))
		import__damage(import,
			       "hackbench's time is not a number of seconds");
	else if (!import__figure_is_cut(import, 3))
		metric__set_precision(
			record__set_figure(record, "time", "ns", BETTER_LOWER,
					   found.numbers[0] * 1e9),
			found.precisions[0]);
}

/* After an interrupt or an error it still prints a time, of less work. */
void import_hackbench(struct import *import)
{
	struct record *record = NULL;
	struct captures found;
	const char *line;

	while ((line = import__next_line(import))) {
		const bool running = record && !record->nr_metrics;

		if (pattern__match(line, FIRST_LINE, &found)) {
			start(import, &record);
			fields__add(&record->params, "threads",
				    value__of_flag(
					    !strcmp(found.word, "threaded")));
			set_count(record, "groups", found.numbers[0]);
			/* It prints senders and receivers together. */
			set_count(record, "fds", found.numbers[1] / 2);
		} else if (
			pattern__match(
				line,
				"Each sender will pass @ messages of @ bytes",
				&found)) {
			if (!running) {
				import__damage(
					import,
					"hackbench's first line is missing above it");
				continue;
			}
			set_count(record, "loops", found.numbers[0]);
			set_count(record, "datasize", found.numbers[1]);
			fields__find(&record->params, "datasize")->unit =
				UNIT_BYTES;
		} else if (strstr(line, " caught, longjmp'ing out!")) {
			/* It is on standard error, which may be all there is.
			 */
			if (!record)
				start(import, &record);
			record__fail(record, "it was interrupted by a signal");
		} else if (running &&
			   (strstr(line, " (error: ") ||
			    pattern__match(line, "@ children started. Expected",
					   NULL))) {
			record__fail(record, line);
		} else if (running && text__starts_with(line, "Time:")) {
			read_time(import, record, line);
		}
	}
	import__finish(import, &record);
}
