/*
 * One loop watches the children's pipes, our signals and the deadlines, so no
 * child can hold us up, whatever it prints or ignores. Only SIGCHLD is blocked:
 * an interrupt must also end a write of our own to a reader that has stalled.
 */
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

#include "util/file.h"
#include "util/keeper.h"
#include "util/proc.h"
#include "util/signals.h"

#define POLL_MS 200
#define CHUNK_SIZE ((size_t)(64 * KIB))
/* Enough to empty the largest pipe that a user may make. */
#define CHUNKS_IN_PIPE 16
#define GRACE (3 * NSEC_PER_SEC)
#define HUNG_UP (POLLHUP | POLLERR | POLLNVAL)

/* The first positions among a supervisor's descriptors. */
enum {
	POS_SIGNALS,
	POS_CALLER,
	POS_PIPES
};

/* A child's pipes. */
enum {
	PIPE_OUT,
	PIPE_ERR,
	PIPE_REPORT,
	NR_PIPES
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

/* Takes over @fd. If it is a pipe, what it gives goes to @output. */
static int watch(struct supervisor *sup, int fd, struct child_output *output)
{
	int pos = POS_PIPES;

	while (pos < sup->fds.nr && sup->fds.entries[pos].fd >= 0)
		pos++;
	if (pos >= sup->fds.nr)
		pos = fdarray__add(&sup->fds, fd, POLLIN,
				   fdarray_prop__default);
	if (pos < 0) {
		file__close(&fd);
		return fail_errno(-pos, "cannot watch a child");
	}
	sup->fds.entries[pos] = (struct pollfd){ .fd = fd, .events = POLLIN };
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

int supervisor__open(struct supervisor *sup)
{
	sigset_t signals;
	int fd, error;

	*sup = (struct supervisor){ .last_look = clock__now() };
	fdarray__init(&sup->fds, 4);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	if (sigprocmask(SIG_BLOCK, &signals, &sup->old_mask))
		return fail_errno(errno, "cannot block signals");
	fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (fd < 0)
		return fail_errno(errno,
				  "cannot make a signalfd (see ulimit -n)");
	if (watch(sup, fd, NULL))
		return -1;
	/* A placeholder, until supervisor__wait() is given a descriptor. */
	error = fdarray__add(&sup->fds, fd, POLLIN, fdarray_prop__default);
	if (error < 0)
		return fail_errno(-error, "cannot watch a child");
	sup->fds.entries[POS_CALLER].fd = -1;
	return 0;
}

static void close_pipe(struct fdarray *fds, int pos, void *arg UNUSED)
{
	struct child_output *output = fds->priv[pos].ptr;

	if (pos >= POS_PIPES && fds->entries[pos].fd >= 0)
		output->is_closed = true;
	file__close(&fds->entries[pos].fd);
}

static void close_all(struct supervisor *sup)
{
	for (int pos = 0; pos < sup->fds.nr; pos++)
		file__close(&sup->fds.entries[pos].fd);
	fdarray__exit(&sup->fds);
}

static void close_write_ends(int *write_ends)
{
	array_for_each(fd, write_ends, NR_PIPES)
		file__close(fd);
}

static _Noreturn void be_child(struct supervisor *sup,
			       const struct child_job *job, int *write_ends,
			       pid_t parent)
{
	const int err_fd =
		write_ends[job->errors == CHILD_STDERR_CAPTURE ? PIPE_ERR :
								 PIPE_OUT];
	int status;

	complain__set_lead("");
	if (job->kept)
		parent = keeper__become(parent, write_ends[PIPE_REPORT]);
	if (parent < 0 || tie_to(parent) ||
	    dup2(write_ends[PIPE_OUT], STDOUT_FILENO) < 0 ||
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
	close_write_ends(write_ends);
	status = job->run(job->arg);
	exit(file__flush_stdout() ? EXIT_FAILURE : status);
}

static int fork_child(struct supervisor *sup, struct child *child,
		      int *write_ends)
{
	const pid_t parent = getpid();
	pid_t pid;

	if (file__flush_stdout() ||
	    watch_pipe(sup, &write_ends[PIPE_OUT], &child->result.out) ||
	    (child->job.errors == CHILD_STDERR_CAPTURE &&
	     watch_pipe(sup, &write_ends[PIPE_ERR], &child->result.err)) ||
	    (child->job.kept &&
	     watch_pipe(sup, &write_ends[PIPE_REPORT], &child->report)))
		return -1;
	pid = fork();
	if (pid < 0)
		return fail_errno(errno,
				  "cannot start a process (see ulimit -u)");
	if (!pid)
		be_child(sup, &child->job, write_ends, parent);
	*(child->job.kept ? &child->keeper : &child->pid) = pid;
	return 0;
}

/* The first thing that a keeper tells. */
static int learn_pid(struct supervisor *sup, struct child *child)
{
	pid_t pid = -ECHILD;
	int pos = POS_PIPES;

	while (sup->fds.entries[pos].fd < 0 ||
	       sup->fds.priv[pos].ptr != &child->report)
		pos++;
	while (read(sup->fds.entries[pos].fd, &pid, sizeof(pid)) < 0)
		if (errno != EINTR)
			return fail_errno(errno, "cannot hear from a child");
	if (pid < 0)
		return fail_errno(-pid,
				  "cannot start a process (see ulimit -u)");
	child->pid = pid;
	return 0;
}

int supervisor__start(struct supervisor *sup, struct child *child)
{
	int write_ends[NR_PIPES] = { -1, -1, -1 }, error;

	child->result = (struct child_result){ .out.text = xstrdup(""),
					       .err.text = xstrdup("") };
	child->time_left = child->job.timeout;
	sup->last_look = clock__now();
	array_push(sup->children, sup->nr_children, child);
	error = fork_child(sup, child, write_ends);
	close_write_ends(write_ends);
	return error || !child->keeper ? error : learn_pid(sup, child);
}

static int has_ended(struct child *child)
{
	struct keeper_report report;
	siginfo_t info = { 0 };

	if (!child->keeper) {
		if (waitid(P_PID, child->pid, &info,
			   WEXITED | WNOHANG | WNOWAIT))
			return fail_errno(errno, "cannot wait for process %d",
					  child->pid);
		return info.si_pid != 0;
	}
	/* Without a report, a child must not pass for a success. */
	if (child->report.length < sizeof(report) && child->report.is_closed)
		child->result.status = W_EXITCODE(0, SIGKILL);
	if (child->report.length < sizeof(report))
		return child->report.is_closed;
	memcpy(&report, child->report.text, sizeof(report));
	child->result.status = report.status;
	child->result.usage = report.usage;
	child->result.has_left_any = report.has_left_any;
	/*
	 * The kernel stops the whole group of a background process that reads
	 * the terminal or changes its settings, and nothing would continue it.
	 */
	child->result.wanted_terminal = WIFSTOPPED(report.status);
	return 1;
}

/* Must be seen stopped twice, as whoever stopped it may have stopped us too. */
static bool stays_stopped(struct child *child, int64_t spent)
{
	const bool before = child->was_stopped;

	if (!child->keeper || child->waiting)
		return false;
	child->since_state += spent;
	if (child->since_state < POLL_MS * NSEC_PER_MSEC)
		return false;
	child->since_state = 0;
	child->was_stopped = proc__state(phrase("/proc/%d", child->pid).text) ==
			     'T';
	return before && child->was_stopped;
}

/* It may just have ended, or have left its group. */
static int send_signal(const struct child *child, int signal)
{
	if ((child->keeper && !kill(-child->pid, signal)) ||
	    !kill(child->pid, signal) || errno == ESRCH)
		return 0;
	return fail_errno(errno, "cannot signal process %d", child->pid);
}

static int read_signals(int fd)
{
	struct signalfd_siginfo info;

	while (read(fd, &info, sizeof(info)) == sizeof(info))
		continue;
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
	if (output->tail && output->length > output->tail) {
		const size_t excess = output->length - output->tail;

		memmove(output->text, output->text + excess, output->tail + 1);
		output->length = output->tail;
		output->nr_dropped += excess;
	}
	if (output->length > CHILD_OUTPUT_MAX)
		return fail("a child printed more than the limit of %s",
			    format_size(CHILD_OUTPUT_MAX).text);
	/* There may be more behind a hang-up: retire it only once it is dry. */
	entry->revents = got ? 0 : POLLHUP;
	return 0;
}

/* Returns how many pipes had something to read, or -1. */
static int pump(struct supervisor *sup, int timeout_ms, int caller_fd,
		bool *readable)
{
	struct pollfd *entries = sup->fds.entries;
	int nr_read = 0, nr_ready;

	entries[POS_CALLER].fd = caller_fd;
	nr_ready = fdarray__poll(&sup->fds, timeout_ms);
	*readable = nr_ready > 0 && entries[POS_CALLER].revents;
	entries[POS_CALLER] = (struct pollfd){ .fd = -1, .events = POLLIN };
	if (nr_ready < 0)
		return errno == EINTR ?
			       1 :
			       fail_errno(errno, "cannot poll a child");

	if ((entries[POS_SIGNALS].revents & POLLIN) &&
	    read_signals(entries[POS_SIGNALS].fd))
		return -1;
	for (int pos = POS_PIPES; pos < sup->fds.nr; pos++) {
		if (!(entries[pos].revents & POLLIN))
			continue;
		if (read_output(&entries[pos], sup->fds.priv[pos].ptr))
			return -1;
		nr_read++;
	}
	fdarray__filter(&sup->fds, HUNG_UP, close_pipe, NULL);
	return nr_read;
}

/* Returns 1 when the child has had all the time that it gets. */
static int spend_time(struct child *child, int64_t spent)
{
	int signal = signals__interrupt();
	bool expired = false;

	if (child->time_left && (child->told_to_end || !child->waiting)) {
		/* A long gap means that we were stopped: not its fault. */
		child->time_left -= MIN(spent, 2 * NSEC_PER_MSEC * POLL_MS);
		expired = child->time_left <= 0;
	}
	if (child->told_to_end)
		return expired;
	if (!signal && expired) {
		child->result.timed_out = true;
		signal = SIGTERM;
	}
	if (!signal)
		return 0;
	child->told_to_end = true;
	child->time_left = child->result.timed_out ? GRACE / 10 : GRACE;
	return send_signal(child, signal);
}

/* Ends what is left of it. One that has no keeper is reaped here. */
static int finish(struct child *child)
{
	int error = 0;

	if (child->keeper)
		error = keeper__end(child->keeper);
	else if (child->pid)
		error = send_signal(child, SIGKILL) ?:
				child__reap(child->pid, &child->result.status);
	child->pid = child->keeper = 0;
	return error;
}

/* Returns 1 if it has ended. */
static int supervise(struct child *child, int64_t spent)
{
	struct child_result *result = &child->result;
	int done;

	if (child->job.tick)
		child->job.tick(child->job.arg);
	done = has_ended(child);
	if (!done) {
		result->stopped = stays_stopped(child, spent);
		done = result->stopped ? 1 : spend_time(child, spent);
		if (done > 0) {
			kill(child->pid, SIGKILL);
			result->status = W_EXITCODE(0, SIGKILL);
		}
	}
	if (done <= 0)
		return done;
	if (child->job.lingers && result->has_left_any && !child->told_to_end &&
	    !result->wanted_terminal) {
		child->pid = 0;
		return 1;
	}
	return finish(child) ?: 1;
}

/* Returns how many have ended, or -1. */
static int supervise_all(struct supervisor *sup)
{
	const int64_t before = sup->last_look;
	int nr_ended = 0;

	sup->last_look = clock__now();
	array_for_each(child, sup->children, sup->nr_children) {
		const int ended = (*child)->pid ?
					  supervise(*child,
						    sup->last_look - before) :
					  0;

		if (ended < 0)
			return -1;
		nr_ended += ended;
	}
	return nr_ended;
}

static int next_deadline_ms(const struct supervisor *sup)
{
	int64_t soonest = POLL_MS;

	array_for_each(child, sup->children, sup->nr_children) {
		if (!(*child)->pid || (*child)->waiting)
			continue;
		if ((*child)->time_left > 0)
			soonest = MIN(soonest, howmany((*child)->time_left,
						       NSEC_PER_MSEC));
		if ((*child)->job.tick_ms)
			soonest = MIN(soonest, (*child)->job.tick_ms);
	}
	return (int)soonest;
}

int supervisor__wait(struct supervisor *sup, int fd)
{
	bool readable = false;
	int nr_ended = 0, more = 1;

	while (!nr_ended && !readable) {
		if (pump(sup, next_deadline_ms(sup), fd, &readable) < 0)
			return -1;
		nr_ended = supervise_all(sup);
	}
	if (nr_ended <= 0)
		return nr_ended ? -1 : 1;
	/* Read a pipeful at most: a process left running may write for ever. */
	for (int i = 0; i < CHUNKS_IN_PIPE && more > 0; i++)
		more = pump(sup, 0, -1, &readable);
	return MIN(more, 0);
}

int supervisor__remove(struct supervisor *sup, struct child *child)
{
	const int error = finish(child);

	for (int pos = POS_PIPES; pos < sup->fds.nr; pos++) {
		const void *output = sup->fds.priv[pos].ptr;

		if (output == &child->result.out ||
		    output == &child->result.err || output == &child->report)
			close_pipe(&sup->fds, pos, NULL);
	}
	free(child->report.text);
	child->report = (struct child_output){ 0 };
	array_for_each(each, sup->children, sup->nr_children)
		if (*each == child)
			*each = sup->children[--sup->nr_children];
	return error;
}

int supervisor__close(struct supervisor *sup)
{
	int error = 0;

	while (sup->nr_children)
		error |= supervisor__remove(sup, *sup->children);
	free(sup->children);
	close_all(sup);
	if (sigprocmask(SIG_SETMASK, &sup->old_mask, NULL) && !error)
		return fail_errno(errno, "cannot unblock signals");
	return error;
}

int child__run(const struct child_job *job, struct child_result *result)
{
	struct child child = { .job = *job };
	struct supervisor sup;
	const int error = supervisor__open(&sup) ||
			  supervisor__start(&sup, &child) ||
			  supervisor__wait(&sup, -1);
	const int close_error = supervisor__close(&sup);

	*result = child.result;
	result->out.text = result->out.text ?: xstrdup("");
	result->err.text = result->err.text ?: xstrdup("");
	return error || close_error ? -1 : 0;
}

void child_result__exit(struct child_result *result)
{
	free(result->out.text);
	free(result->err.text);
}

void child_output__clear(struct child_output *output)
{
	*output->text = '\0';
	output->length = output->nr_dropped = 0;
}
