/*
 * A temporary directory. The cleaner is given its name before it is made, so
 * that no kill can leave it behind.
 */
#include "util/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/child.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/proc.h"
#include "util/text.h"

const char *scratch__parent(void)
{
	const char *wanted = getenv("TMPDIR");

	return wanted && *wanted ? wanted : "/tmp";
}

static _Noreturn void be_cleaner(pid_t parent, const char *path)
{
	sigset_t all;

	sigfillset(&all);
	proc__rename_self("compare-cleaner");
	if (sigprocmask(SIG_BLOCK, &all, NULL) ||
	    prctl(PR_SET_PDEATHSIG, SIGUSR1)) {
		complain(errno, "nothing will clean up after a SIGKILL");
		_exit(EXIT_FAILURE);
	}
	while (getppid() == parent)
		sigwaitinfo(&all, NULL);
	if (file__remove_tree(path) && errno != ENOENT)
		complain(errno, "cannot remove '%s'", path);
	_exit(EXIT_SUCCESS);
}

static int start_cleaner(struct scratch *scratch)
{
	const pid_t parent = getpid();

	scratch->cleaner = fork();
	if (scratch->cleaner < 0)
		return fail_errno(errno,
				  "cannot start a process (see ulimit -u)");
	if (!scratch->cleaner)
		be_cleaner(parent, scratch->path);
	/* What kills our whole process group must miss it. */
	if (setpgid(scratch->cleaner, 0))
		return fail_errno(errno, "cannot make a process group");
	return 0;
}

static void forget(struct scratch *scratch)
{
	if (scratch->cleaner > 0 && !kill(scratch->cleaner, SIGKILL))
		child__reap(scratch->cleaner, NULL);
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
	if (!start_cleaner(scratch)) {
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
