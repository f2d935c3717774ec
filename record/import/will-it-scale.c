/* will-it-scale. Each run is an invocation, whose figure is its average. */
#include <string.h>

#include "record/import/import.h"

void import_will_it_scale(struct import *import)
{
	const char *line, *test = NULL;
	struct record *record = NULL;
	struct captures found;

	while ((line = import__next_line(import))) {
		if (text__starts_with(line, "testcase:")) {
			import__finish(import, &record);
			test = pattern__match(line, "testcase: ", NULL);
		} else if (test && (!strcmp(line, "warmup") ||
				    !strcmp(line, "measurement"))) {
			/* Only now is it sure whose "testcase:" that was. */
			import__start_invocation(import);
			record = import__new_record(
				import,
				intern_format("will-it-scale/%s", test));
			test = NULL;
		} else if (record &&
			   pattern__match(line, "average: @$", &found)) {
			record__set_figure(record, "rate", "ops/s",
					   BETTER_HIGHER, found.numbers[0]);
			import__finish(import, &record);
		} else if (record && text__starts_with(line, "average:")) {
			import__damage(
				import,
				"will-it-scale's average is not a number");
		} else if (!record &&
			   pattern__match(line, "average:@$", NULL)) {
			import__damage(
				import,
				"will-it-scale's testcase line is missing above it");
		}
	}
	import__finish(import, &record);
}
