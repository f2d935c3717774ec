/* Turns strings into the streams and systems that the suites read. */
#include "tests/unit/fixtures.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

struct phrase fixture__tree(const char *const files[][2], size_t nr)
{
	struct phrase tree = phrase("/tmp/perfkit-XXXXXX");

	if (!mkdtemp(tree.text))
		test__skip("cannot make a folder in /tmp");
	array_for_each(entry, files, nr) {
		const struct phrase path = phrase("%s/%s", tree.text,
						  (*entry)[0]);
		FILE *file = (*entry)[1] ? fopen(path.text, "w") : NULL;

		CHECK(file ? fprintf(file, "%s\n", (*entry)[1]) > 0 &&
				      !fclose(file) :
			     !mkdir(path.text, S_IRWXU));
	}
	return tree;
}

void fixture__remove_tree(const struct phrase *tree,
			  const char *const files[][2], size_t nr)
{
	while (nr--)
		CHECK(!remove(phrase("%s/%s", tree->text, files[nr][0]).text));
	CHECK(!rmdir(tree->text));
}
