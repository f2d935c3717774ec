/* CPUID registers as text, through every decoder. */
#include "tests/fuzz/fuzz.h"

void fuzz(char *text, size_t length)
{
	fuzz__save("dump", text, length);
	if (fuzz__run(cmd_cpuid, "--dump", "dump") == STATUS_OK)
		fuzz__run(cmd_cpuid, "--dump", "dump", "--json");
	fuzz__run(cmd_cacheline, "--dump", "dump");
}
