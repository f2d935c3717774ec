#include "cli/perf-link.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/bench-line.h"

/* The perfkits passed through, so that two never hand over in a circle. */
#define SEEN "PERFKIT_STAND_INS"

bool perf_link__in_use(const char *argv0)
{
	return argv0 && !strcmp(basename(argv0), "perf");
}

/* Names an executable file whatever links lead to it; "" if it is none. */
static struct phrase identity(const char *path)
{
	struct stat file;

	if (!path || stat(path, &file) || !S_ISREG(file.st_mode) ||
	    access(path, X_OK))
		return phrase("%s", "");
	return phrase("[%ju:%ju]", (uintmax_t)file.st_dev,
		      (uintmax_t)file.st_ino);
}

/* Allocated, or NULL. */
static char *next_perf(const char *seen)
{
	const char *path = getenv("PATH");
	char *dirs = xstrdup(path ? path : "/usr/bin:/bin");
	char *found = NULL;

	for (char *rest = dirs; rest && !found;) {
		const char *dir = strsep(&rest, ":");
		char *candidate = xasprintf("%s/perf", *dir ? dir : ".");

		/* The "" of a file that is not there is found in any list. */
		if (strstr(seen, identity(candidate).text))
			free(candidate);
		else
			found = candidate;
	}
	free(dirs);
	return found;
}

/* Returns only if there is no perf to hand over to, or it cannot be run. */
static int hand_over(char **argv)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): as getauxval() gives it */
	const struct phrase self = identity((const char *)getauxval(AT_EXECFN));
	const char *before = getenv(SEEN);
	char *seen = xasprintf("%s%s", before ? before : "", self.text);
	char *perf = *self.text ? next_perf(seen) : NULL;
	int status = STATUS_HAND_OVER;

	if (perf) {
		/* Given a path, perf puts that folder first on the PATH. */
		argv[0] = basename(argv[0]);
		if (!setenv(SEEN, seen, 1))
			execv(perf, argv);
		complain(errno, "cannot run '%s'", perf);
		status = STATUS_FAILED;
	}
	free(perf);
	free(seen);
	return status;
}

int perf_link__run(int argc, char **argv,
		   int (*bench_as_perf)(int argc, char **argv))
{
	const bool is_bench = argc > 1 && !strcmp(argv[1], "bench");
	int status = is_bench ? bench_as_perf(argc - 1, argv + 1) :
				STATUS_HAND_OVER;

	if (status == STATUS_HAND_OVER)
		status = hand_over(argv);
	if (status != STATUS_HAND_OVER)
		return status;
	/* Our own words for what is lacking include "Unknown collection". */
	if (is_bench)
		return command__find("bench")->run(argc - 1, argv + 1);
	complain(
		0,
		"no other perf on PATH can run 'perf%s%s'; this one is perfkit, which stands in only for 'perf bench'",
		argc > 1 ? " " : "", argc > 1 ? argv[1] : "");
	return STATUS_FAILED;
}
