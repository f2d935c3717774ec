/* hackbench, from rt-tests. Each run is an invocation with one time. */
#include <string.h>

#include "record/import/import.h"

static void set_count(struct record *record, const char *name, double count)
{
	fields__set(&record->params, name, value__of_integer((int64_t)count));
}

void import_hackbench(struct import *import)
{
	struct record *record = NULL;
	struct captures found;
	const char *line;

	while ((line = import__next_line(import))) {
		if (pattern__match(
			    line,
			    "Running in * mode with @ groups using @ file descriptors",
			    &found)) {
			import__finish(import, &record);
			import__start_invocation(import);
			record = import__new_record(import, "hackbench");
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
			if (!record) {
				import__damage(
					import,
					"hackbench's first line is missing above it");
				continue;
			}
			set_count(record, "loops", found.numbers[0]);
			set_count(record, "datasize", found.numbers[1]);
			fields__find(&record->params, "datasize")->unit =
				UNIT_BYTES;
		} else if (record && pattern__match(line, "Time: @$", &found)) {
			record__set_figure(record, "time", "ns", BETTER_LOWER,
					   found.numbers[0] * 1e9);
			import__finish(import, &record);
		} else if (record && text__starts_with(line, "Time:")) {
			import__damage(
				import,
				"hackbench's time is not a number of seconds");
		}
	}
	import__finish(import, &record);
}
