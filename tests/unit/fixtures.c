/* Turns strings into the streams and systems that the suites read. */
#include "tests/unit/fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "tests/unit/tests.h"
#include "util/number.h"

void fixture__lines(struct lines *lines, const char *text)
{
	FILE *file = fmemopen((char *)text, strlen(text), "r");

	CHECK(file);
	lines__attach(lines, file, "fixture", KIB, MIB);
}

struct system *fixture__dump(const char *text)
{
	struct system *system;
	struct lines lines;

	fixture__lines(&lines, text);
	system = system__new_text(&lines);
	lines__close(&lines);
	return system;
}

struct phrase fixture__cpus(const struct cpuset *cpus)
{
	char *list = cpuset__format(cpus);
	const struct phrase copy = phrase("%s", list);

	free(list);
	return copy;
}
