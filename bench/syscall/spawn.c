/* Starting a process and waiting for its end. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/printer.h"
#include "harness/trial.h"
#include "util/child.h"

#define PROGRAM "/bin/true"
#define EXEC_FAILED 127

static int await_child(struct trial *trial, pid_t pid)
{
	int status;

	while (waitpid(pid, &status, 0) < 0) {
		if (!trial__retry(trial, "waitpid"))
			continue;
		if (!kill(pid, SIGKILL))
			child__reap(pid, &status);
		return -1;
	}
	/* A Ctrl-C reaches the child too; that is no failure of its own. */
	if (status && !trial__check(trial))
		return fail("a child %s",
			    WIFEXITED(status) &&
					    WEXITSTATUS(status) == EXEC_FAILED ?
				    "could not run " PROGRAM :
				    child__describe(status).text);
	return status ? -1 : 0;
}

/*
 * A plain fork(): the child ends by itself, and more calls would be timed too.
 */
static int spawn(struct trial *trial, int64_t count, bool exec)
{
	char program[] = PROGRAM;
	char *const arguments[] = { program, NULL };

	while (count--) {
		const pid_t pid = fork();

		if (pid < 0)
			return fail_errno(
				errno,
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

static int fork_loop(struct trial *trial, int64_t count)
{
	return spawn(trial, count, false);
}

static int execve_loop(struct trial *trial, int64_t count)
{
	return spawn(trial, count, true);
}

static int execve_setup(struct trial *trial)
{
	return access(PROGRAM, X_OK) ?
		       trial__unsupported(trial,
					  "there is no " PROGRAM " to run") :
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

static const struct opt options[] = {
	OPT_LOOPS("loop", "processes to start (default 10000)"),
	{ 0 },
};

const struct benchmark bench_syscall_fork = {
	.name = "syscall/fork",
	.summary = "Time to fork a child and wait for its exit",
	.example = "-l 300",
	.workload = 1,
	.in_perf = true,
	.options = options,
	.default_loops = 10000,
	.loop = fork_loop,
	.print = fork_print,
};

const struct benchmark bench_syscall_execve = {
	.name = "syscall/execve",
	.summary = "Time to fork, run " PROGRAM " and wait for it",
	.example = "-l 300",
	.workload = 1,
	.in_perf = true,
	.options = options,
	.default_loops = 10000,
	.setup = execve_setup,
	.loop = execve_loop,
	.print = execve_print,
};
