/* Other tools' results. Whatever they convert to must be a sound record. */
#include <stdlib.h>
#include <string.h>

#include "cli/judge.h"
#include "record/import/extract.h"
#include "record/write.h"
#include "tests/fuzz/fuzz.h"

static int read_back(void *arg UNUSED, struct record *record)
{
	if (!record->source) {
		char *line = record__line(record);
		struct record *again = record__parse(line, strlen(line));

		if (!again)
			abort();
		record__delete(again);
		free(line);
	}
	record__delete(record);
	return 0;
}

static void extract(const char *path)
{
	struct extractors extractors = { 0 };
	struct lines lines;
	const char *source;

	if (extractors__add(&extractors, "time:s=([0-9.]+)") ||
	    extractors__add(&extractors, "size:B:sum=: *([^ ]+)") ||
	    lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		abort();
	record__delete(
		extractors__run(&extractors, &lines, 1, "fuzz", &source));
	lines__close(&lines);
	extractors__exit(&extractors);
}

/* Half of the inputs go to the readers alone, which is the quickest way. */
void fuzz(char *text, size_t length)
{
	struct loader loader = judge__loader(read_back, NULL);

	fuzz__save("log", text, length);
	switch (fuzz__choose(text, length, 12)) {
	case 0:
		extract("log");
		break;
	case 1:
		fuzz__run(cmd_diff, "log", "log", "--extract", "t:ms=([0-9]+)");
		break;
	case 2:
		fuzz__run(cmd_report, "log", "--history");
		break;
	case 3:
		fuzz__run(cmd_report, "log", "-f", "go");
		break;
	case 4:
		fuzz__run(cmd_diff, "log");
		break;
	case 5:
		fuzz__run(cmd_diff, "log", "log", "--fail-on-unsure");
		break;
	default:
		loader__read_file(&loader, "log");
	}
}
