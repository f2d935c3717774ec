/* A keeper blocks all signals, and sleeps until one of them is pending. */
#include "util/keeper.h"

#include <bsd/unistd.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/proc.h"
#include "util/signals.h"

/*
 * Tells a keeper to end. Its parent sends it, or the kernel if the parent dies.
 */
#define SIGNAL_TO_END SIGUSR1
#define TIME_TO_OBEY NSEC_PER_SEC
/* A process with much memory is slow to go even after SIGKILL. */
#define TIME_TO_DIE (10 * NSEC_PER_SEC)
/* No signal tells of a process that is adopted when a grandchild ends. */
#define POLL_PERIOD (20 * NSEC_PER_MSEC)
#define REPORT_FD STDOUT_FILENO

struct keeper {
	pid_t parent, child;
	int report_fd;
	bool has_reported;
	sigset_t all;
};

/* After a fault the pipe is closed, so that our parent waits no longer. */
static void tell(struct keeper *keeper, const void *data, size_t size)
{
	if (keeper->report_fd >= 0 &&
	    write(keeper->report_fd, data, size) != (ssize_t)size)
		file__close(&keeper->report_fd);
}

static bool is_an_end(int status)
{
	return !WIFSTOPPED(status) || WSTOPSIG(status) == SIGTTIN ||
	       WSTOPSIG(status) == SIGTTOU;
}

/* Collects those that have ended. Returns whether any is left. */
static bool reap(struct keeper *keeper)
{
	struct keeper_report report = { 0 };
	struct rusage usage;
	bool has_news = false;
	int status;
	pid_t pid;

	while ((pid = wait4(-1, &status, WNOHANG | WUNTRACED | __WALL,
			    &usage)) > 0) {
		if (pid != keeper->child || !is_an_end(status))
			continue;
		report.status = status;
		report.usage = usage;
		has_news = true;
	}
	report.has_left_any = !pid;
	if (has_news && !keeper->has_reported)
		tell(keeper, &report, sizeof(report));
	keeper->has_reported |= has_news;
	return report.has_left_any;
}

/* Only we can reap a child, so its id cannot have passed to another process. */
static bool has_child(idtype_t type, pid_t id)
{
	siginfo_t info;

	return !waitid(type, id, &info, WEXITED | WNOHANG | WNOWAIT | __WALL);
}

/* Our children, as kill() names them: by group, if no stranger is in it. */
static struct pids list_targets(const struct keeper *keeper)
{
	struct pids all = proc__list("/proc"), targets = { 0 };

	if (has_child(P_PGID, keeper->child))
		array_push(targets.items, targets.nr, -keeper->child);
	array_for_each(pid, all.items, all.nr) {
		const pid_t group = has_child(P_PID, *pid) ? getpgid(*pid) : 0;

		if (group <= 0 || group == keeper->child)
			continue;
		array_push(targets.items, targets.nr,
			   group == *pid || getsid(*pid) != getsid(0) ? -group :
									*pid);
	}
	free(all.items);
	return targets;
}

/*
 * Signals our children, and those that they leave to us, until none is left or
 * @patience runs out. Returns 0 if none is left, and otherwise an errno.
 */
static int signal_all(struct keeper *keeper, int signal, int64_t patience)
{
	const struct timespec period = { .tv_nsec = POLL_PERIOD };
	const int64_t deadline = clock__now() + patience;
	struct pids told = { 0 };
	int error = 0;

	while (!error && reap(keeper)) {
		const struct pids targets = list_targets(keeper);
		size_t nr_refused = 0;

		array_for_each(target, targets.items, targets.nr) {
			if (signal != SIGKILL && pids__has(&told, *target))
				continue;
			array_push(told.items, told.nr, *target);
			nr_refused += kill(*target, signal) && errno == EPERM;
			/* A stopped process would not act on the signal. */
			kill(*target, SIGCONT);
		}
		if (signal == SIGKILL && nr_refused && nr_refused == targets.nr)
			error = EPERM;
		else if (clock__now() > deadline)
			error = ETIMEDOUT;
		else
			sigtimedwait(&keeper->all, NULL, &period);
		free(targets.items);
	}
	free(told.items);
	return error;
}

/* A child that signals its parent to give up means our parent. */
static void wait_for_order(struct keeper *keeper)
{
	while (reap(keeper) && getppid() == keeper->parent) {
		siginfo_t info;
		const int signal = sigwaitinfo(&keeper->all, &info);

		if (signal == SIGNAL_TO_END && info.si_pid == keeper->parent)
			return;
		if (signals__is_interrupt(signal) &&
		    getppid() == keeper->parent)
			kill(keeper->parent, signal);
	}
}

static _Noreturn void keep(struct keeper *keeper)
{
	int error;

	/* Held open here, the child's pipes and sockets would never close. */
	closefrom(STDERR_FILENO + 1);
	keeper->report_fd = REPORT_FD;
	tell(keeper, &keeper->child, sizeof(keeper->child));
	wait_for_order(keeper);
	error = signal_all(keeper, SIGTERM, TIME_TO_OBEY) ?
			signal_all(keeper, SIGKILL, TIME_TO_DIE) :
			0;
	if (error)
		complain(error, "cannot end a process that a command started");
	_exit(error ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* qemu-user knows no subreapers. There, only the child's group is ended. */
static bool adopt_orphans(void)
{
	return !prctl(PR_SET_CHILD_SUBREAPER, 1) || errno == EINVAL;
}

pid_t keeper__become(pid_t parent, int fd)
{
	struct keeper keeper = { .parent = parent,
				 .child = -1,
				 .report_fd = fd };
	const pid_t self = getpid();

	sigfillset(&keeper.all);
	/* In a group of its own, it is spared when its parent's is killed. */
	if (!sigprocmask(SIG_BLOCK, &keeper.all, NULL) && !setpgid(0, 0) &&
	    !prctl(PR_SET_PDEATHSIG, SIGNAL_TO_END) && adopt_orphans() &&
	    dup2(fd, REPORT_FD) >= 0)
		keeper.child = fork();
	if (!keeper.child)
		return setpgid(0, 0) ? -1 : self;
	if (keeper.child < 0) {
		keeper.child = -errno;
		tell(&keeper, &keeper.child, sizeof(keeper.child));
		_exit(EXIT_SUCCESS);
	}
	/* This fails only if the child has done so first, and run a program. */
	setpgid(keeper.child, 0);
	proc__rename_self("compare-keeper");
	keep(&keeper);
}

int keeper__end(pid_t keeper)
{
	int status;

	if (kill(keeper, SIGNAL_TO_END) || kill(keeper, SIGCONT))
		return fail_errno(errno, "cannot signal process %d", keeper);
	while (waitpid(keeper, &status, 0) < 0)
		if (errno != EINTR)
			return fail_errno(errno, "cannot wait for process %d",
					  keeper);
	/* It had yet to block signals, so it had started nothing. */
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGNAL_TO_END)
		return 0;
	if (WIFSIGNALED(status))
		return fail(
			"the process that looks after a command was killed");
	return status ? -1 : 0;
}
