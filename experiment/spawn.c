/* Starts and times a program. Opening files and reading usage are untimed. */
#include "experiment/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/file.h"
#include "util/signals.h"

/* Keeps errno as the cause, unless there is an earlier one. Returns -1. */
static int give_up(struct spawn *spawn, const char *action, const char *object)
{
	if (!spawn->error) {
		spawn->error = errno;
		spawn->failed_action = action;
		spawn->failed_object = object;
	}
	return -1;
}

/* Our own descriptor, so that the child has nothing to do but inherit it. */
static int redirect(struct spawn *spawn, int target, const char *path, int mode)
{
	int fd = open(path, mode | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || dup2(fd, target) < 0)
		give_up(spawn, "open", path);
	file__close(&fd);
	return spawn->error ? -1 : 0;
}

static _Noreturn void be_program(struct spawn *spawn)
{
	/* Unlike execv(), it hands a script with no #! to the shell. */
	if (!setpgid(0, 0))
		execvp(spawn->path, spawn->words);
	give_up(spawn, "run", spawn->path);
	_exit(127);
}

/* fork() would add a copy of our memory, posix_spawn() 100 system calls. */
static pid_t start(struct spawn *spawn)
{
	/* NOLINTNEXTLINE(*vfork) */
	const pid_t pid = vfork();

	if (!pid)
		be_program(spawn); /* NOLINT(*Vfork) */
	if (pid < 0)
		give_up(spawn, "start a process for", spawn->path);
	return pid;
}

/* @text is zeroed. Not snprintf(), whose pages would add to every max_rss. */
static void read_proc_file(pid_t pid, const char *name, char *text, size_t size)
{
	char buffer[sizeof("/proc/2147483647/schedstat")];
	char *path = buffer + strlen("/proc/2147483647");
	int fd;

	memcpy(path, name, strlen(name) + 1);
	for (; pid; pid /= 10)
		*--path = (char)('0' + pid % 10);
	path -= strlen("/proc/");
	memcpy(path, "/proc/", sizeof("/proc/") - 1);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0 && read(fd, text, size - 1) < 0)
		*text = '\0';
	file__close(&fd);
}

/* While it is a zombie, since they go with it. */
static void keep_task_files(struct spawn *spawn, pid_t pid)
{
	read_proc_file(pid, "/sched", spawn->sched, sizeof(spawn->sched));
	read_proc_file(pid, "/schedstat", spawn->schedstat,
		       sizeof(spawn->schedstat));
}

static void add_usage(struct rusage *sum, const struct rusage *usage)
{
	timeradd(&sum->ru_utime, &usage->ru_utime, &sum->ru_utime);
	timeradd(&sum->ru_stime, &usage->ru_stime, &sum->ru_stime);
	sum->ru_maxrss = MAX(sum->ru_maxrss, usage->ru_maxrss);
	sum->ru_minflt += usage->ru_minflt;
	sum->ru_majflt += usage->ru_majflt;
	sum->ru_nvcsw += usage->ru_nvcsw;
	sum->ru_nivcsw += usage->ru_nivcsw;
}

/* The processes of a run, of which .pid is the command's own. */
struct run {
	struct spawn *spawn;
	pid_t pid;
	int64_t began;
	bool passed_on; /* an interrupt */
};

/*
 * Collects the next of them to end. Returns its pid, or 0 if @flags has WNOHANG
 * and none has ended. Returns -1 if none is left, or one is stopped.
 */
static pid_t collect(struct run *run, int flags)
{
	struct spawn *spawn = run->spawn;
	siginfo_t info = { 0 };
	struct rusage usage;
	int status;

	if (!run->passed_on && (run->passed_on = signals__interrupt()))
		kill(-run->pid, signals__interrupt());
	if (waitid(P_ALL, 0, &info,
		   WEXITED | WSTOPPED | WNOWAIT | __WALL | flags)) {
		if (errno == EINTR)
			return 0;
		return errno == ECHILD ?
			       -1 :
			       give_up(spawn, "wait for", spawn->path);
	}
	if (!info.si_pid)
		return 0;
	spawn->elapsed = clock__now() - run->began;
	if (info.si_code == CLD_STOPPED) {
		spawn->stop_signal = info.si_status;
		return -1;
	}
	if (spawn->why && info.si_pid == run->pid)
		keep_task_files(spawn, run->pid);
	if (wait4(info.si_pid, &status, __WALL, &usage) < 0)
		return give_up(spawn, "wait for", spawn->path);
	add_usage(&spawn->usage, &usage);
	if (info.si_pid == run->pid)
		spawn->status = status;
	return info.si_pid;
}

/* Commands inherit the signal mask, so it is changed only here. */
static void wait_for_background(struct run *run)
{
	const int64_t deadline = clock__now() + BACKGROUND_LIMIT;
	sigset_t ended, before;
	pid_t pid;

	sigemptyset(&ended);
	sigaddset(&ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &ended, &before);
	while (!run->spawn->has_left_server &&
	       (pid = collect(run, WNOHANG)) >= 0) {
		const int64_t left = deadline - clock__now();
		const struct timespec timeout = { left / NSEC_PER_SEC,
						  left % NSEC_PER_SEC };

		if (!pid && left > 0)
			sigtimedwait(&ended, NULL, &timeout);
		run->spawn->has_left_server = !pid && left <= 0;
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}

static int set_up(struct spawn *spawn)
{
	if (!cpuset__empty(&spawn->cpus) && cpuset__set_affinity(&spawn->cpus))
		return give_up(spawn, "choose the CPUs for", spawn->path);
	if (spawn->discard_stderr &&
	    redirect(spawn, STDERR_FILENO, _PATH_DEVNULL, O_WRONLY))
		return -1;
	return redirect(spawn, STDOUT_FILENO, _PATH_DEVNULL, O_WRONLY) ?:
		       redirect(spawn, STDIN_FILENO, spawn->input, O_RDONLY);
}

void spawn__run(struct spawn *spawn)
{
	struct run run = { .spawn = spawn };
	pid_t ended = 0;

	if (set_up(spawn))
		return;
	run.began = clock__now();
	run.pid = start(spawn);
	while (run.pid > 0 && ended >= 0 && ended != run.pid)
		ended = collect(&run, 0);
	if (ended > 0 && collect(&run, WNOHANG) >= 0)
		wait_for_background(&run);
}
