/* The cleaner knows the directory's name before the directory exists. */
#include "util/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/text.h"

const char *scratch__parent(void)
{
	const char *wanted = getenv("TMPDIR");

	return wanted && *wanted ? wanted : "/tmp";
}

static void forget(struct scratch *scratch)
{
	cleaner__stop(&scratch->cleaner);
	free(scratch->path);
	scratch->path = NULL;
}

int scratch__make(struct scratch *scratch)
{
	/* Absolute, since those who use it may change directory. */
	char *parent = realpath(scratch__parent(), NULL);

	*scratch = (struct scratch){
		.path = xasprintf("%s/perfkit-%d-%jx",
				  parent ?: scratch__parent(), getpid(),
				  (uintmax_t)clock__now())
	};
	free(parent);
	if (!cleaner__start(&scratch->cleaner, NULL, scratch->path, true)) {
		if (!mkdir(scratch->path, 0700))
			return 0;
		complain(errno, "cannot make a directory in '%s' (see TMPDIR)",
			 scratch__parent());
	}
	forget(scratch);
	return -1;
}

int scratch__remove(struct scratch *scratch)
{
	const int error = file__remove_tree(scratch->path) ? errno : 0;

	forget(scratch);
	errno = error;
	return error ? -1 : 0;
}
