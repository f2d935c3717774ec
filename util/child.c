#include "util/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fdarray.h"
#include "util/file.h"
#include "util/signals.h"

#define POLL_MS 200
#define CHUNK_SIZE ((size_t)(64 * KIB))
#define GRACE (3 * NSEC_PER_SEC)
#define HUNG_UP (POLLHUP | POLLERR | POLLNVAL)

struct supervisor {
	const struct child_job *job;
	struct child_result *result;
	struct fdarray fds;
	int write_ends[2];
	sigset_t old_mask;
	pid_t pid;
	/* What remains of the timeout or the grace; 0 if neither runs. */
	int64_t time_left;
	bool told_to_end;
};

static int tie_to(pid_t parent)
{
	if (prctl(PR_SET_PDEATHSIG, SIGKILL))
		return -1;
	/* The parent may have died before the prctl(). */
	if (getppid() != parent)
		_exit(EXIT_FAILURE);
	return 0;
}

pid_t child__fork(void)
{
	const pid_t parent = getpid();
	const pid_t pid = fork();

	if (!pid && tie_to(parent)) {
		complain(errno, "cannot tie a child to its parent");
		_exit(EXIT_FAILURE);
	}
	return pid;
}

int child__reap(pid_t pid, int *status)
{
	while (waitpid(pid, status, 0) < 0)
		if (errno != EINTR)
			return fail_errno(errno, "cannot wait for process %d",
					  pid);
	return 0;
}

struct phrase child__describe(int status)
{
	if (WIFSIGNALED(status))
		return phrase("was killed by signal %d (%s)", WTERMSIG(status),
			      strsignal(WTERMSIG(status)));
	return phrase("exited with status %d", WEXITSTATUS(status));
}

/* Takes over @fd. Its output goes to @output; NULL marks the signals. */
static int watch(struct supervisor *sup, int fd, struct child_output *output)
{
	const int pos = fdarray__add(&sup->fds, fd, POLLIN,
				     output ? fdarray_prop__default :
					      fdarray_prop__nonfilterable);

	if (pos < 0) {
		file__close(&fd);
		return fail_errno(-pos, "cannot watch a child");
	}
	sup->fds.priv[pos].ptr = output;
	return 0;
}

static int watch_pipe(struct supervisor *sup, int *write_end,
		      struct child_output *output)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return fail_errno(errno, "cannot make a pipe (see ulimit -n)");
	*write_end = ends[1];
	return watch(sup, ends[0], output);
}

static int watch_all(struct supervisor *sup, const sigset_t *signals)
{
	const int fd = signalfd(-1, signals, SFD_CLOEXEC | SFD_NONBLOCK);

	if (fd < 0)
		return fail_errno(errno,
				  "cannot make a signalfd (see ulimit -n)");
	if (watch(sup, fd, NULL) ||
	    watch_pipe(sup, &sup->write_ends[0], &sup->result->out))
		return -1;
	if (sup->job->errors != CHILD_STDERR_CAPTURE)
		return 0;
	return watch_pipe(sup, &sup->write_ends[1], &sup->result->err);
}

static void close_entry(struct fdarray *fds, int pos, void *arg UNUSED)
{
	file__close(&fds->entries[pos].fd);
}

static void close_all(struct supervisor *sup)
{
	for (int pos = 0; pos < sup->fds.nr; pos++)
		close_entry(&sup->fds, pos, NULL);
	fdarray__exit(&sup->fds);
	file__close(&sup->write_ends[0]);
	file__close(&sup->write_ends[1]);
}

static _Noreturn void be_child(struct supervisor *sup, pid_t parent)
{
	const struct child_job *job = sup->job;
	const int err_fd = sup->write_ends[job->errors == CHILD_STDERR_CAPTURE];
	int status;

	complain__set_lead("");
	if (tie_to(parent) || (job->own_group && setpgid(0, 0)) ||
	    dup2(sup->write_ends[0], STDOUT_FILENO) < 0 ||
	    (job->errors != CHILD_STDERR_INHERIT &&
	     dup2(err_fd, STDERR_FILENO) < 0) ||
	    sigprocmask(SIG_SETMASK, &sup->old_mask, NULL)) {
		/* Our stderr may not yet be where the parent looks. */
		dprintf(job->errors == CHILD_STDERR_INHERIT ? STDERR_FILENO :
							      err_fd,
			"perfkit: cannot set up a child: %m\n");
		_exit(EXIT_FAILURE);
	}
	close_all(sup);
	status = job->run(job->arg);
	exit(file__flush_stdout() ? EXIT_FAILURE : status);
}

/* Leaves it a zombie, so that nothing else can take its process group's id. */
static int has_ended(pid_t pid)
{
	siginfo_t info = { 0 };

	if (waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT))
		return fail_errno(errno, "cannot wait for process %d", pid);
	return info.si_pid != 0;
}

/*
 * The kernel stops the whole group of a background process that reads the
 * terminal or changes its settings, and nothing would ever continue it.
 */
static bool is_waiting_for_terminal(pid_t pid)
{
	siginfo_t info = { 0 };

	return !waitid(P_PID, pid, &info, WSTOPPED | WNOHANG | WNOWAIT) &&
	       (info.si_status == SIGTTIN || info.si_status == SIGTTOU);
}

static int send_signal(const struct supervisor *sup, int signal)
{
	int error;

	/* The group may not exist yet, or the child may have left it. */
	if (sup->job->own_group && !kill(-sup->pid, signal) &&
	    signal != SIGKILL)
		return 0;
	error = kill(sup->pid, signal) ? errno : 0;
	/*
	 * After sudo it is not ours to signal, which matters only if it runs.
	 */
	if (error && has_ended(sup->pid) <= 0)
		return fail_errno(error, "cannot signal process %d", sup->pid);
	return 0;
}

static int read_signals(int fd)
{
	struct signalfd_siginfo info;

	while (read(fd, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo != SIGCHLD)
			signals__note((int)info.ssi_signo);
	return errno == EAGAIN ? 0 : fail_errno(errno, "cannot read signals");
}

static int read_output(struct pollfd *entry, struct child_output *output)
{
	ssize_t got;

	output->text = xreallocarray(output->text,
				     output->length + CHUNK_SIZE + 1, 1);
	got = read(entry->fd, output->text + output->length, CHUNK_SIZE);
	if (got < 0)
		return fail_errno(errno, "cannot read a child's output");
	output->length += got;
	output->text[output->length] = '\0';
	if (output->length > CHILD_OUTPUT_MAX)
		return fail("a child printed more than the limit of %s",
			    format_size(CHILD_OUTPUT_MAX).text);
	/* There may be more behind a hang-up: retire it only once it is dry. */
	entry->revents = got ? 0 : POLLHUP;
	return 0;
}

/* Returns how many pipes had something to read, or -1. */
static int pump(struct supervisor *sup, int timeout_ms)
{
	int nr_read = 0;

	if (fdarray__poll(&sup->fds, timeout_ms) < 0)
		return errno == EINTR ?
			       1 :
			       fail_errno(errno, "cannot poll a child");

	for (int pos = 0; pos < sup->fds.nr; pos++) {
		struct child_output *output = sup->fds.priv[pos].ptr;
		struct pollfd *entry = &sup->fds.entries[pos];

		if (!(entry->revents & POLLIN))
			continue;
		if (output ? read_output(entry, output) :
			     read_signals(entry->fd))
			return -1;
		nr_read += !!output;
	}
	return fdarray__filter(&sup->fds, HUNG_UP, close_entry, NULL) ?
		       nr_read :
		       0;
}

/* Returns 1 when the child has had all the time that it gets. */
static int spend_time(struct supervisor *sup, int64_t spent)
{
	int signal = signals__interrupt();
	bool expired = false;

	if (sup->time_left) {
		/*
		 * A long gap means that we were stopped; that is not its fault.
		 */
		sup->time_left -= MIN(spent, 2 * NSEC_PER_MSEC * POLL_MS);
		expired = sup->time_left <= 0;
	}
	if (sup->told_to_end)
		return expired;
	if (!signal && expired) {
		sup->result->timed_out = true;
		signal = SIGTERM;
	}
	if (!signal)
		return 0;
	sup->told_to_end = true;
	sup->time_left = sup->result->timed_out ? GRACE / 10 : GRACE;
	return send_signal(sup, signal);
}

static int wait_for_end(struct supervisor *sup)
{
	int64_t before = clock__now();
	int done = 0;

	while (!done) {
		const int64_t left_ms = howmany(sup->time_left, NSEC_PER_MSEC);
		int64_t now;

		if (pump(sup, left_ms ? (int)MIN(left_ms, POLL_MS) : POLL_MS) <
		    0)
			return -1;
		if (sup->job->tick)
			sup->job->tick(sup->job->arg);
		now = clock__now();
		sup->result->wanted_terminal =
			sup->job->own_group &&
			is_waiting_for_terminal(sup->pid);
		done = sup->result->wanted_terminal ? 1 : has_ended(sup->pid);
		if (!done)
			done = spend_time(sup, now - before);
		before = now;
	}
	return MIN(done, 0);
}

static int supervise(struct supervisor *sup)
{
	const pid_t parent = getpid();
	int error, more;

	if (file__flush_stdout())
		return -1;
	sup->pid = fork();
	if (sup->pid < 0)
		return fail_errno(errno,
				  "cannot start a process (see ulimit -u)");
	if (!sup->pid)
		be_child(sup, parent);
	file__close(&sup->write_ends[0]);
	file__close(&sup->write_ends[1]);

	error = wait_for_end(sup);
	if (send_signal(sup, SIGKILL) ||
	    child__reap(sup->pid, &sup->result->status) || error)
		return -1;
	/* No waiting here: something that escaped may hold a pipe open. */
	do {
		more = pump(sup, 0);
	} while (more > 0);
	return more;
}

int child__run(const struct child_job *job, struct child_result *result)
{
	struct supervisor sup = { .job = job,
				  .result = result,
				  .write_ends = { -1, -1 },
				  .time_left = job->timeout };
	sigset_t signals;
	int error;

	*result = (struct child_result){ .out.text = xstrdup(""),
					 .err.text = xstrdup("") };
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	signals__add_interrupts(&signals);
	if (sigprocmask(SIG_BLOCK, &signals, &sup.old_mask))
		return fail_errno(errno, "cannot block signals");

	fdarray__init(&sup.fds, 3);
	error = watch_all(&sup, &signals) ? -1 : supervise(&sup);
	close_all(&sup);
	if (sigprocmask(SIG_SETMASK, &sup.old_mask, NULL) && !error)
		return fail_errno(errno, "cannot unblock signals");
	return error;
}

void child_result__exit(struct child_result *result)
{
	free(result->out.text);
	free(result->err.text);
}
