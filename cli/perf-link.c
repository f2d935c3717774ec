/* Hands over to the real perf for whatever we do not have, and never in a
 * circle. */
#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/bench-line.h"

/*
 * Keeps hand-overs from going in a circle. It lists each perfkit passed through
 * as [FILE], and each hand-over as (FILE ARGUMENTS). A perf that leads back
 * here may be a script around our link, or the real one measuring a command
 * that runs perf. Only the script comes back with the same arguments, or
 * endlessly.
 */
#define SEEN "PERFKIT_STAND_INS"
#define NESTING_MAX 8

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
	return phrase("%ju:%ju", (uintmax_t)file.st_dev,
		      (uintmax_t)file.st_ino);
}

static struct phrase hand_over_entry(const char *file, char **argv)
{
	uint64_t hash = 0;

	while (*++argv)
		for (size_t i = 0, size = strlen(*argv) + 1; i < size; i++)
			hash = hash * 257 + (unsigned char)(*argv)[i] + 1;
	return phrase("(%s %jx)", file, (uintmax_t)hash);
}

static bool leads_back(const char *seen, const char *file, char **argv)
{
	const struct phrase any_arguments = phrase("(%s ", file);
	int nesting = 0;

	for (const char *at = seen; (at = strstr(at, any_arguments.text)); at++)
		nesting++;
	return nesting >= NESTING_MAX ||
	       strstr(seen, phrase("[%s]", file).text) ||
	       strstr(seen, hand_over_entry(file, argv).text);
}

/* Allocated, or NULL. */
static char *next_perf(const char *seen, char **argv)
{
	const char *path = getenv("PATH");
	char *dirs = xstrdup(path ? path : "/usr/bin:/bin");
	char *found = NULL;

	for (char *rest = dirs; rest && !found;) {
		const char *dir = strsep(&rest, ":");
		char *candidate = xasprintf("%s/perf", *dir ? dir : ".");
		const struct phrase file = identity(candidate);

		if (!*file.text || leads_back(seen, file.text, argv))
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
	char *seen = xasprintf("%s[%s]", before ? before : "", self.text);
	char *perf = *self.text ? next_perf(seen, argv) : NULL;
	int status = STATUS_HAND_OVER;

	if (perf) {
		text__append(&seen, "%s",
			     hand_over_entry(identity(perf).text, argv).text);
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
