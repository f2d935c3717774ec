/* The table of other tools' formats. A new one is a file and a row. */
#include "record/import/import.h"

static const struct {
	const char *name;
	void (*read)(struct import *import);
} formats[] = {
	{ "go test -bench", import_go },
	{ "hyperfine --export-json", import_hyperfine },
	{ "Google Benchmark's JSON", import_google_benchmark },
	{ "perf bench", import_perf_bench },
	{ "hackbench", import_hackbench },
	{ "schbench", import_schbench },
	{ "stress-ng --metrics", import_stress_ng },
	{ "will-it-scale", import_will_it_scale },
};

int import__all(struct import *import)
{
	import->hash = hash_bytes(HASH_START, import->log->text,
				  import->log->length);
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		import__rewind(import);
		import__start_invocation(import);
		import->tool = formats[i].name;
		formats[i].read(import);
	}
	return import->given_up ? -1 : 0;
}

const char *import__format_names(void)
{
	char *names = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		text__append(&names, "%s%s",
			     !i				 ? "" :
			     i + 1 < ARRAY_SIZE(formats) ? ", " :
							   " or ",
			     formats[i].name);
	return intern_take(names);
}
