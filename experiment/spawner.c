/*
 * Each run is described in shared memory, and one byte each way on a socket
 * starts and ends it. Commands inherit the spawner's stderr, which we read.
 */
#include "experiment/spawner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/file.h"
#include "util/proc.h"
#include "util/signals.h"

/* Twice what the kernel usually lets one program have for its arguments. */
#define SHARED_SIZE ((size_t)(4 * MIB))
#define STDERR_PAUSE_US 1000

enum {
	OUR_END,
	SPAWNER_END
};

static int serve(void *arg)
{
	struct spawner *spawner = arg;
	const int socket = spawner->sockets[SPAWNER_END];
	char byte;

	file__close(&spawner->sockets[OUR_END]);
	if (prctl(PR_SET_CHILD_SUBREAPER, 1))
		_exit(EXIT_FAILURE);
	while (!signals__interrupt() && read(socket, &byte, 1) == 1) {
		spawn__run(spawner->spawn);
		spawner->spawn->is_over = true;
		if (write(socket, &byte, 1) != 1)
			break;
	}
	_exit(EXIT_FAILURE);
}

static void follow_run(void *arg)
{
	struct spawner *spawner = arg;
	const struct child_output *err = &spawner->child.result.err;
	const size_t nr_new = err->length + err->nr_dropped -
			      spawner->stderr_seen;

	/* Stop a finished run's timeout while we wait for other spawners. */
	spawner->child.waiting |= spawner->spawn->is_over;
	if (spawner->child.waiting)
		return;
	spawner->stderr_seen += nr_new;
	/* Waking us for each of its lines would cost the command time. */
	if (nr_new && nr_new < STDERR_SHOWN)
		usleep(STDERR_PAUSE_US);
	spawner->tick(spawner->arg);
}

static int set_up(struct spawner *spawner)
{
	void *shared = mmap(NULL, SHARED_SIZE, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED)
		return fail_errno(errno, "cannot map memory (see ulimit -v)");
	spawner->spawn = shared;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0,
		       spawner->sockets))
		return fail_errno(errno,
				  "cannot make a socket (see ulimit -n)");
	if (supervisor__start(&spawner->launcher->supervisor, &spawner->child))
		return -1;
	spawner->child.result.err.tail = STDERR_SHOWN;
	return 0;
}

struct spawner *spawner__new(struct launcher *launcher, void (*tick)(void *arg),
			     void *arg, int tick_ms)
{
	struct spawner *spawner = xmalloc(sizeof(*spawner));

	*spawner = (struct spawner){
		.launcher = launcher,
		.tick = tick,
		.arg = arg,
		.child.job = { .run = serve,
			       .tick = follow_run,
			       .tick_ms = tick_ms,
			       .arg = spawner,
			       .errors = CHILD_STDERR_CAPTURE,
			       .kept = true },
		.child.waiting = true,
		.sockets = { -1, -1 },
	};
	if (!set_up(spawner))
		return spawner;
	spawner__delete(spawner);
	return NULL;
}

int spawner__delete(struct spawner *spawner)
{
	int error;

	if (!spawner)
		return 0;
	error = supervisor__remove(&spawner->launcher->supervisor,
				   &spawner->child);
	child_result__exit(&spawner->child.result);
	file__close(&spawner->sockets[OUR_END]);
	file__close(&spawner->sockets[SPAWNER_END]);
	if (spawner->spawn)
		munmap(spawner->spawn, SHARED_SIZE);
	free(spawner);
	return error;
}

/* Copies @text to *@room, which has the same address in both processes. */
static char *share(char **room, const char *text)
{
	char *copy = *room;

	*room = stpcpy(copy, text) + 1;
	return copy;
}

int spawner__load(struct spawner *spawner, const char *path,
		  const char *const *words, const char *input)
{
	struct spawn *spawn = spawner->spawn;
	size_t size = strlen(path) + strlen(input) + 2 + sizeof(*words), nr = 0;
	char *room;

	for (; words[nr]; nr++)
		size += strlen(words[nr]) + 1 + sizeof(*words);
	if (sizeof(*spawn) + size > SHARED_SIZE)
		return fail_errno(E2BIG, "cannot run '%s'", path);

	*spawn = (struct spawn){ .words = (char **)(spawn + 1) };
	room = (char *)(spawn->words + nr + 1);
	for (size_t i = 0; i < nr; i++)
		spawn->words[i] = share(&room, words[i]);
	spawn->words[nr] = NULL;
	spawn->path = share(&room, path);
	spawn->input = share(&room, input);
	return 0;
}

int spawner__start(struct spawner *spawner)
{
	struct child *child = &spawner->child;

	if (signals__interrupt())
		return -1;
	child_output__clear(&child->result.err);
	spawner->stderr_seen = 0;
	child->time_left = spawner->launcher->timeout;
	child->waiting = false;
	spawner->launcher->supervisor.last_look = clock__now();
	if (write(spawner->sockets[OUR_END], "", 1) != 1)
		return fail_errno(errno, "cannot write to a socket");
	return 0;
}

int spawner__wait(struct spawner *spawner)
{
	struct child *child = &spawner->child;
	const struct spawn *spawn = spawner->spawn;
	const int socket = spawner->sockets[OUR_END];
	int replied = 0;
	char byte;

	while (!replied && child->pid)
		replied = launcher__wait(spawner->launcher, socket);
	child->waiting = true;
	if (replied < 0 || signals__interrupt())
		return -1;
	if (child->result.timed_out)
		return 0;
	if (!replied)
		return fail("the process that starts the commands %s",
			    child__describe(child->result.status).text);
	if (read(socket, &byte, 1) != 1)
		return fail_errno(errno, "cannot read from a socket");
	if (spawn->error)
		return fail_errno(spawn->error, "cannot %s '%s'",
				  spawn->failed_action, spawn->failed_object);
	return 0;
}

struct phrase spawner__name_server(const struct spawner *spawner)
{
	const pid_t pid = spawner->child.pid;
	struct pids children = { 0 };
	struct phrase quoted;
	char *name;

	proc__add_children(&children,
			   phrase("/proc/%d/task/%d", pid, pid).text);
	name = children.nr ?
		       file__read_kernel("/proc/%d/comm", *children.items) :
		       NULL;
	quoted = name ? phrase("'%s'", name) : phrase("a process");
	free(name);
	free(children.items);
	return quoted;
}

/* Its children pass to its keeper. */
int spawner__retire(struct spawner *spawner)
{
	spawner->child.job.lingers = true;
	if (kill(spawner->child.pid, SIGKILL))
		return fail_errno(errno, "cannot signal process %d",
				  spawner->child.pid);
	while (spawner->child.pid)
		if (launcher__wait(spawner->launcher, -1) < 0)
			return -1;
	return 0;
}
