/* A CPU id on the first line, and a mapfile on the rest. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

void fuzz(char *text, size_t length)
{
	char *rest = text;
	const char *id = strsep(&rest, "\n");

	if (!rest)
		return;
	fuzz__save("mapfile", rest, length - (size_t)(rest - text));
	fuzz__run(cmd_cpuid, "--id", id, "--mapfile", "mapfile");
}
