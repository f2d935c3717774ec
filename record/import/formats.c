/* The table of other tools' formats. A new one is a file and a row. */
#include "record/import/import.h"

static const struct {
	const char *name;
	void (*read)(struct import *import);
	bool hides_settings; /* so that runs of different things look alike */
} formats[] = {
	{ "go test -bench", import_go, false },
	{ "hyperfine --export-json", import_hyperfine, false },
	{ "Google Benchmark's JSON", import_google_json, false },
	{ "Google Benchmark's table", import_google_console, false },
	{ "fio --output-format=json", import_fio, false },
	{ "perf bench", import_perf_bench, false },
	{ "hackbench", import_hackbench, true },
	{ "schbench", import_schbench, true },
	{ "stress-ng --metrics", import_stress_ng, true },
	{ "stress-ng --yaml", import_stress_ng_yaml, true },
	{ "will-it-scale", import_will_it_scale, true },
};

int import__all(struct import *import)
{
	import->hash = hash_bytes(HASH_START, import->log->text,
				  import->log->length);
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		import__rewind(import);
		import__start_invocation(import);
		import->tool = formats[i].name;
		if (formats[i].hides_settings)
			import__read_minding_groups(import, formats[i].read);
		else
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
