/* The proc/cpuinfo of a capture that has nothing else. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"

void fuzz(char *text, size_t length)
{
	if (mkdir("proc", 0700) && errno != EEXIST)
		abort();
	fuzz__save("proc/cpuinfo", text, length);
	if (fuzz__run(cmd_cpuid, "--sysroot", ".") == STATUS_OK)
		fuzz__run(cmd_cpuid, "--sysroot", ".", "--json");
	fuzz__run(cmd_cacheline, "--sysroot", ".");
}
