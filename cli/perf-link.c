/* Hands over to the real perf what we do not have, and never in a circle. */
#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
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
#define HAND_OVERS_MAX (8 * NESTING_MAX)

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

static int count_entries(const char *seen, const char *start)
{
	int nr = 0;

	for (const char *at = seen; (at = strstr(at, start)); at++)
		nr++;
	return nr;
}

static bool leads_back(const char *seen, const char *file, char **argv)
{
	return count_entries(seen, phrase("(%s ", file).text) >= NESTING_MAX ||
	       strstr(seen, phrase("[%s]", file).text) ||
	       strstr(seen, hand_over_entry(file, argv).text);
}

/*
 * A script may clear the environment, so hand-overs are also counted where exec
 * and fork keep the count: as the distance between the soft and hard limits on
 * file locks, which Linux does not enforce. Counts one, and returns how many
 * came before, or -1.
 */
static int count_hand_over(void)
{
	struct rlimit limit;
	rlim_t before;

	if (getrlimit(RLIMIT_LOCKS, &limit))
		return fail_errno(errno, "cannot read the limit on file locks");
	before = limit.rlim_max - limit.rlim_cur;
	/* A wider gap is a limit that the user set. */
	if (before > (rlim_t)HAND_OVERS_MAX)
		before = 0;
	limit.rlim_cur = limit.rlim_max - MIN(before + 1, limit.rlim_max);
	if (setrlimit(RLIMIT_LOCKS, &limit))
		return fail_errno(errno, "cannot set the limit on file locks");
	return (int)before;
}

/*
 * Allocated, or NULL. Of @nr_before hand-overs, those that @seen lacks may have
 * led back here too. So after each NESTING_MAX of them, one more perf is
 * skipped.
 */
static char *next_perf(const char *seen, int nr_before, char **argv)
{
	int to_skip = (nr_before - count_entries(seen, "(")) / NESTING_MAX;
	const char *path = getenv("PATH");
	char *dirs = xstrdup(path ? path : "/usr/bin:/bin");
	char *found = NULL;

	for (char *rest = dirs; rest && !found;) {
		const char *dir = strsep(&rest, ":");
		char *candidate = xasprintf("%s/perf", *dir ? dir : ".");
		const struct phrase file = identity(candidate);

		if (!*file.text || leads_back(seen, file.text, argv) ||
		    to_skip-- > 0)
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
	const int nr_before = count_hand_over();
	char *perf = *self.text && nr_before >= 0 &&
				     nr_before < HAND_OVERS_MAX ?
			     next_perf(seen, nr_before, argv) :
			     NULL;
	int status = nr_before < 0 ? STATUS_FAILED : STATUS_HAND_OVER;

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
