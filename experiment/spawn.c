/* Starts and times a program. Opening files and reading usage are untimed. */
#include "experiment/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <string.h>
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

static _Noreturn void be_program(struct spawn *spawn, _Atomic pid_t *group_id)
{
	if (!setpgid(0, *group_id)) {
		*group_id = *group_id ?: getpid();
		/* Unlike execv(), it hands a script with no #! to the shell. */
		execvp(spawn->path, spawn->words);
	}
	give_up(spawn, "run", spawn->path);
	_exit(127);
}

/* fork() would add a copy of our memory, posix_spawn() 100 system calls. */
static int start(struct spawn *spawn, _Atomic pid_t *group_id)
{
	/* NOLINTNEXTLINE(*vfork) */
	const pid_t pid = vfork();

	if (!pid)
		be_program(spawn, group_id); /* NOLINT(*Vfork) */
	if (pid < 0)
		return give_up(spawn, "start a process for", spawn->path);
	spawn->pid = pid;
	return spawn->error ? -1 : 0;
}

/* Leaves it a zombie, so that nothing else can take its process group's id. */
static int wait_for_end(struct spawn *spawn, pid_t group_id)
{
	int passed_on = 0;

	for (;;) {
		siginfo_t info;

		if (!passed_on && (passed_on = signals__interrupt()))
			kill(-group_id, passed_on);
		if (waitid(P_PID, spawn->pid, &info,
			   WEXITED | WSTOPPED | WNOWAIT)) {
			if (errno != EINTR)
				return give_up(spawn, "wait for", spawn->path);
		} else if (info.si_code != CLD_STOPPED) {
			return 0;
		} else if (info.si_status == SIGTTIN ||
			   info.si_status == SIGTTOU) {
			spawn->wanted_terminal = true;
			return -1;
		} else if (waitid(P_PID, spawn->pid, &info,
				  WSTOPPED | WNOHANG)) {
			return give_up(spawn, "wait for", spawn->path);
		}
	}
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
static void keep_task_files(struct spawn *spawn)
{
	read_proc_file(spawn->pid, "/sched", spawn->sched,
		       sizeof(spawn->sched));
	read_proc_file(spawn->pid, "/schedstat", spawn->schedstat,
		       sizeof(spawn->schedstat));
}

static void reap(struct spawn *spawn)
{
	const pid_t pid = atomic_exchange(&spawn->pid, 0);

	if (!pid)
		return;
	/* It may have left the group. Most often it has ended already. */
	kill(pid, SIGKILL);
	while (wait4(pid, &spawn->status, 0, &spawn->usage) < 0)
		if (errno != EINTR) {
			give_up(spawn, "wait for", spawn->path);
			return;
		}
}

static int set_up(struct spawn_group *group)
{
	struct spawn *first = group->spawns;

	if (!cpuset__empty(&group->cpus) && cpuset__set_affinity(&group->cpus))
		return give_up(first, "choose the CPUs for", first->path);
	if (group->discard_stderr &&
	    redirect(first, STDERR_FILENO, _PATH_DEVNULL, O_WRONLY))
		return -1;
	return redirect(first, STDOUT_FILENO, _PATH_DEVNULL, O_WRONLY);
}

static void measure(struct spawn_group *group, _Atomic pid_t *group_id)
{
	int64_t began = 0;

	array_for_each(spawn, group->spawns, group->nr) {
		if (redirect(spawn, STDIN_FILENO, spawn->input, O_RDONLY))
			return;
		began = clock__now();
		if (start(spawn, group_id))
			return;
	}
	array_for_each(spawn, group->spawns, group->nr) {
		if (wait_for_end(spawn, *group_id))
			return;
		spawn->elapsed = clock__now() - began;
	}
}

void spawn_group__run(struct spawn_group *group, _Atomic pid_t *group_id)
{
	int own_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);

	if (own_stderr < 0) {
		give_up(group->spawns, "run", group->spawns->path);
		return;
	}
	if (!set_up(group))
		measure(group, group_id);
	if (*group_id)
		kill(-*group_id, SIGKILL);
	*group_id = 0;
	array_for_each(spawn, group->spawns, group->nr) {
		if (group->why && spawn->pid)
			keep_task_files(spawn);
		reap(spawn);
	}
	if (dup2(own_stderr, STDERR_FILENO) < 0)
		give_up(group->spawns, "run", group->spawns->path);
	file__close(&own_stderr);
}
