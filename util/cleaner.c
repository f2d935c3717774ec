/* The process that cleans up after us. It sleeps for as long as we live. */
#include "util/cleaner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "util/child.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/proc.h"

#define PATIENCE NSEC_PER_SEC
#define PAUSE_US 10000
#define ENVIRONMENT_MAX (16 * MIB)

/* The /proc of another PID namespace gives other processes our numbers. */
static bool proc_is_ours(void)
{
	struct phrase self = { "" };

	return readlink("/proc/self", self.text, sizeof(self.text) - 1) > 0 &&
	       !strcmp(self.text, phrase("%d", getpid()).text);
}

static bool has_setting(pid_t pid, const char *setting)
{
	int fd = open(phrase("/proc/%d/environ", pid).text,
		      O_RDONLY | O_CLOEXEC);
	size_t length = 0;
	char *settings = fd < 0 ? NULL :
				  file__read_fd(fd, ENVIRONMENT_MAX, &length);
	bool found = false;

	for (size_t at = 0; settings && at < length && !found;
	     at += strlen(settings + at) + 1)
		found = !strcmp(settings + at, setting);
	file__close(&fd);
	free(settings);
	return found;
}

/* Signals @group and whatever has @setting. Returns whether there was any. */
static bool signal_commands(pid_t group, const char *setting, int signal)
{
	bool found = group && !kill(-group, signal);
	struct pids all;

	if (!proc_is_ours())
		return found;
	all = proc__list("/proc");
	array_for_each(pid, all.items, all.nr)
		if (has_setting(*pid, setting))
			found |= !kill(*pid, signal);
	free(all.items);
	return found;
}

/* Repeats @signal until no command is left, or patience runs out. */
static bool outlast_commands(pid_t group, const char *setting, int signal)
{
	const int64_t deadline = clock__now() + PATIENCE;

	while (signal_commands(group, setting, signal)) {
		if (clock__now() > deadline)
			return false;
		usleep(PAUSE_US);
	}
	return true;
}

static _Noreturn void be_cleaner(const struct cleaner *cleaner, pid_t parent,
				 const char *setting, const char *path)
{
	sigset_t all;
	pid_t group;

	sigfillset(&all);
	/* Under another name, it survives "killall -9 perfkit". */
	if (sigprocmask(SIG_BLOCK, &all, NULL) ||
	    prctl(PR_SET_NAME, "compare-cleaner") ||
	    prctl(PR_SET_PDEATHSIG, SIGUSR1)) {
		complain(errno, "nothing will clean up after a SIGKILL");
		_exit(EXIT_FAILURE);
	}
	while (getppid() == parent)
		sigwaitinfo(&all, NULL);

	group = *cleaner->group;
	if (setting && signal_commands(group, setting, SIGTERM) &&
	    !outlast_commands(group, setting, 0))
		outlast_commands(group, setting, SIGKILL);
	/* Last, since a benchmark that still ran would create it again. */
	if (path && (setting ? unlink(path) : file__remove_tree(path)) &&
	    errno != ENOENT)
		complain(errno, "cannot remove '%s'", path);
	_exit(EXIT_SUCCESS);
}

int cleaner__start(struct cleaner *cleaner, const char *variable,
		   const char *value, bool is_path)
{
	const pid_t parent = getpid();
	void *shared = mmap(NULL, sizeof(*cleaner->group),
			    PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			    -1, 0);

	if (shared == MAP_FAILED)
		return fail_errno(errno, "cannot map memory (see ulimit -v)");
	cleaner->group = shared;
	cleaner->pid = fork();
	if (cleaner->pid < 0)
		return fail_errno(errno,
				  "cannot start a process (see ulimit -u)");
	if (!cleaner->pid)
		be_cleaner(cleaner, parent,
			   variable ? xasprintf("%s=%s", variable, value) :
				      NULL,
			   is_path ? value : NULL);
	/* What kills our whole process group must miss it. */
	if (setpgid(cleaner->pid, 0))
		return fail_errno(errno, "cannot make a process group");
	return 0;
}

void cleaner__stop(struct cleaner *cleaner)
{
	if (cleaner->pid > 0 && !kill(cleaner->pid, SIGKILL))
		child__reap(cleaner->pid, NULL);
	if (cleaner->group)
		munmap((void *)cleaner->group, sizeof(*cleaner->group));
	*cleaner = (struct cleaner){ 0 };
}
