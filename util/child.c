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
#include "util/signals.h"

#define POLL_MS 200
#define CHUNK_SIZE ((size_t)(64 * KIB))
#define GRACE (3 * NSEC_PER_SEC)
#define HUNG_UP (POLLHUP | POLLERR | POLLNVAL)

/* The first positions among a supervisor's descriptors. */
enum {
	POS_SIGNALS,
	POS_CALLER,
	POS_PIPES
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
	error = fdarray__add(&sup->fds, fd, POLLIN,
			     fdarray_prop__nonfilterable);
	if (error < 0)
		return fail_errno(-error, "cannot watch a child");
	sup->fds.entries[POS_CALLER].fd = -1;
	return 0;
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
}

static _Noreturn void be_child(struct supervisor *sup,
			       const struct child_job *job, int *write_ends,
			       pid_t parent)
{
	const int err_fd = write_ends[job->errors == CHILD_STDERR_CAPTURE];
	int status;

	complain__set_lead("");
	if (tie_to(parent) || (job->own_group && setpgid(0, 0)) ||
	    dup2(write_ends[0], STDOUT_FILENO) < 0 ||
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
	file__close(&write_ends[0]);
	file__close(&write_ends[1]);
	status = job->run(job->arg);
	exit(file__flush_stdout() ? EXIT_FAILURE : status);
}

static int fork_child(struct supervisor *sup, struct child *child,
		      int *write_ends)
{
	const pid_t parent = getpid();
	pid_t pid;

	if (file__flush_stdout() ||
	    watch_pipe(sup, &write_ends[0], &child->result.out) ||
	    (child->job.errors == CHILD_STDERR_CAPTURE &&
	     watch_pipe(sup, &write_ends[1], &child->result.err)))
		return -1;
	pid = fork();
	if (pid < 0)
		return fail_errno(errno,
				  "cannot start a process (see ulimit -u)");
	if (!pid)
		be_child(sup, &child->job, write_ends, parent);
	child->pid = pid;
	return 0;
}

int supervisor__start(struct supervisor *sup, struct child *child)
{
	int write_ends[2] = { -1, -1 }, error;

	child->result = (struct child_result){ .out.text = xstrdup(""),
					       .err.text = xstrdup("") };
	child->time_left = child->job.timeout;
	array_push(sup->children, sup->nr_children, child);
	error = fork_child(sup, child, write_ends);
	file__close(&write_ends[0]);
	file__close(&write_ends[1]);
	return error;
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

static int send_signal(const struct child *child, int signal)
{
	int error;

	/* The group may not exist yet, or the child may have left it. */
	if (child->job.own_group && !kill(-child->pid, signal) &&
	    signal != SIGKILL)
		return 0;
	error = kill(child->pid, signal) ? errno : 0;
	/*
	 * After sudo it is not ours to signal, which matters only if it runs.
	 */
	if (error && has_ended(child->pid) <= 0)
		return fail_errno(error, "cannot signal process %d",
				  child->pid);
	return 0;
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
	return fdarray__filter(&sup->fds, HUNG_UP, close_entry, NULL) ?
		       nr_read :
		       0;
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

/* Kills what is left of it, and collects its status. */
static int finish(struct child *child)
{
	const int error = send_signal(child, SIGKILL) ||
			  child__reap(child->pid, &child->result.status);

	child->pid = 0;
	return error ? -1 : 0;
}

/* Returns 1 if it has ended. */
static int look_after(struct child *child, int64_t spent)
{
	int done;

	if (child->job.tick)
		child->job.tick(child->job.arg);
	child->result.wanted_terminal = child->job.own_group &&
					is_waiting_for_terminal(child->pid);
	done = child->result.wanted_terminal ? 1 : has_ended(child->pid);
	if (!done)
		done = spend_time(child, spent);
	return done > 0 && finish(child) ? -1 : done;
}

/* Returns how many have ended, or -1. */
static int look_after_all(struct supervisor *sup)
{
	const int64_t before = sup->last_look;
	int nr_ended = 0;

	sup->last_look = clock__now();
	array_for_each(child, sup->children, sup->nr_children) {
		const int ended = (*child)->pid ?
					  look_after(*child,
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
		if ((*child)->pid && (*child)->time_left > 0)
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
	int nr_ended = 0, more;

	while (!nr_ended && !readable) {
		if (pump(sup, next_deadline_ms(sup), fd, &readable) < 0)
			return -1;
		nr_ended = look_after_all(sup);
	}
	if (nr_ended <= 0)
		return nr_ended ? -1 : 1;
	/* No waiting here: something that escaped may hold a pipe open. */
	do {
		more = pump(sup, 0, -1, &readable);
	} while (more > 0);
	return more;
}

int supervisor__remove(struct supervisor *sup, struct child *child)
{
	const int error = child->pid ? finish(child) : 0;

	/* Something that escaped its group may hold its pipes open. */
	for (int pos = POS_PIPES; pos < sup->fds.nr; pos++) {
		const void *output = sup->fds.priv[pos].ptr;

		if (output == &child->result.out ||
		    output == &child->result.err)
			close_entry(&sup->fds, pos, NULL);
	}
	array_for_each(each, sup->children, sup->nr_children)
		if (*each == child)
			*each = sup->children[--sup->nr_children];
	return error;
}

int supervisor__close(struct supervisor *sup)
{
	int error = 0;

	array_for_each(child, sup->children, sup->nr_children)
		if ((*child)->pid && finish(*child))
			error = -1;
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
