/* Starting a process and waiting for its end. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/printer.h"
#include "util/child.h"

#define PROGRAM "/bin/true"
#define EXEC_FAILED 127

/* A child that is stopped spoils the run, and is waited for all the same. */
static int await_child(struct pk_trial *trial, pid_t pid)
{
	int status;

	for (;;) {
		if (waitpid(pid, &status, WUNTRACED | WCONTINUED) < 0) {
			if (!pk_retry(trial, "waitpid"))
				continue;
			if (!kill(pid, SIGKILL))
				child__reap(pid, &status);
			return -1;
		}
		if (WIFEXITED(status) || WIFSIGNALED(status))
			break;
		pk_spoil(trial);
	}
	/* A Ctrl-C reaches the child too; that is no failure of its own. */
	if (status && !trial__check(trial))
		return pk_fail(trial, 0, "a child %s",
			       WIFEXITED(status) && WEXITSTATUS(status) ==
							    EXEC_FAILED ?
				       "could not run " PROGRAM :
				       child__describe(status).text);
	return status ? -1 : 0;
}

/* Not child__fork(), whose further system calls would be timed too. */
static int spawn(struct pk_trial *trial, int64_t count, bool exec)
{
	char program[] = PROGRAM;
	char *const arguments[] = { program, NULL };

	while (count--) {
		const pid_t pid = fork();

		if (pid < 0)
			return pk_fail(
				trial, errno,
				"fork failed (see ulimit -u and the cgroup's pids.max)");
		if (!pid && exec)
			execve(program, arguments, &arguments[1]);
		if (!pid)
			_exit(exec ? EXEC_FAILED : EXIT_SUCCESS);
		if (await_child(trial, pid))
			return -1;
	}
	return 0;
}

static int fork_loop(struct pk_trial *trial, int64_t count)
{
	return spawn(trial, count, false);
}

static int execve_loop(struct pk_trial *trial, int64_t count)
{
	return spawn(trial, count, true);
}

static int execve_setup(struct pk_trial *trial)
{
	return access(PROGRAM, X_OK) ?
		       pk_unsupported(trial, "there is no " PROGRAM " to run") :
		       0;
}

static void fork_print(const struct printer *printer)
{
	print_loops(printer, "fork() calls", false);
}

static void execve_print(const struct printer *printer)
{
	print_loops(printer, "execve() calls", false);
}

static const struct pk_option options[] = {
	OPT_LOOPS("loop", "processes to start (default 10000)"),
	{ 0 },
};

const struct benchmark bench_syscall_fork = {
	.pk.name = "syscall/fork",
	.pk.summary = "Time to fork a child and wait for its exit",
	.pk.example = "-l 300",
	.pk.options = options,
	.pk.loop = fork_loop,
	.in_perf = true,
	.default_loops = 10000,
	.print = fork_print,
};

const struct benchmark bench_syscall_execve = {
	.pk.name = "syscall/execve",
	.pk.summary = "Time to fork, run " PROGRAM " and wait for it",
	.pk.example = "-l 300",
	.pk.options = options,
	.pk.setup = execve_setup,
	.pk.loop = execve_loop,
	.in_perf = true,
	.default_loops = 10000,
	.print = execve_print,
};
