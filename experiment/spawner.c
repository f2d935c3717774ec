/*
 * Each run is described in shared memory, and one byte each way on a socket
 * starts and ends it. Commands inherit the spawner's stderr, which we read.
 */
#include "experiment/spawner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/file.h"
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
	while (!signals__interrupt() && read(socket, &byte, 1) == 1) {
		spawn_group__run(spawner->group,
				 spawner->launcher->cleaner.group);
		if (write(socket, &byte, 1) != 1)
			break;
	}
	_exit(EXIT_FAILURE);
}

static void tick(void *arg)
{
	struct spawner *spawner = arg;
	struct child_output *err = &spawner->child.result.err;
	const size_t nr_new = err->length - spawner->stderr_seen;

	if (err->length > STDERR_SHOWN) {
		const size_t excess = err->length - STDERR_SHOWN;

		memmove(err->text, err->text + excess, STDERR_SHOWN + 1);
		err->length = STDERR_SHOWN;
		spawner->stderr_dropped += excess;
	}
	spawner->stderr_seen = err->length;
	/* Waking us for each of its lines would cost the command time. */
	if (nr_new && nr_new < STDERR_SHOWN)
		usleep(STDERR_PAUSE_US);
	spawner->tick(spawner->arg);
}

int spawner__start(struct spawner *spawner)
{
	void *shared = mmap(NULL, SHARED_SIZE, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	spawner->sockets[OUR_END] = spawner->sockets[SPAWNER_END] = -1;
	if (shared == MAP_FAILED)
		return fail_errno(errno, "cannot map memory (see ulimit -v)");
	spawner->group = shared;
	spawner->child.job = (struct child_job){ .run = serve,
						 .tick = tick,
						 .tick_ms = spawner->tick_ms,
						 .arg = spawner,
						 .errors = CHILD_STDERR_CAPTURE,
						 .own_group = true };
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0,
		       spawner->sockets))
		return fail_errno(errno,
				  "cannot make a socket (see ulimit -n)");
	if (supervisor__open(&spawner->supervisor) ||
	    supervisor__start(&spawner->supervisor, &spawner->child))
		return -1;
	orphans__spare(&spawner->launcher->orphans, spawner->child.pid);
	return 0;
}

int spawner__stop(struct spawner *spawner)
{
	int error = 0;

	if (spawner->sockets[OUR_END] >= 0)
		error = supervisor__close(&spawner->supervisor);
	/* The spawner died in a run, as when a command ignores SIGTERM. */
	if (*spawner->launcher->cleaner.group)
		kill(-*spawner->launcher->cleaner.group, SIGKILL);
	child_result__exit(&spawner->child.result);
	file__close(&spawner->sockets[OUR_END]);
	file__close(&spawner->sockets[SPAWNER_END]);
	if (spawner->group)
		munmap(spawner->group, SHARED_SIZE);
	return error;
}

void spawner__clear(struct spawner *spawner)
{
	spawner->group->nr = 0;
	spawner->shared_used = sizeof(*spawner->group);
}

/* It has the same address in both processes. The caller checks for room. */
static void *share(struct spawner *spawner, const void *data, size_t size)
{
	void *copy = (char *)spawner->group + spawner->shared_used;

	spawner->shared_used += size;
	return memcpy(copy, data, size);
}

static char *share_text(struct spawner *spawner, const char *text)
{
	return share(spawner, text, strlen(text) + 1);
}

int spawner__add(struct spawner *spawner, const char *path,
		 const char *const *words, const char *input)
{
	struct spawn *spawn = &spawner->group->spawns[spawner->group->nr++];
	size_t size = strlen(path) + strlen(input) + 2 + sizeof(*words), nr = 0;

	for (; words[nr]; nr++)
		size += strlen(words[nr]) + 1 + sizeof(*words);
	spawner->shared_used = roundup(spawner->shared_used, sizeof(*words));
	if (spawner->shared_used + size > SHARED_SIZE)
		return fail_errno(E2BIG, "cannot run '%s'", path);

	*spawn = (struct spawn){ .words = share(spawner, words,
						(nr + 1) * sizeof(*words)) };
	for (size_t i = 0; i < nr; i++)
		spawn->words[i] = share_text(spawner, words[i]);
	spawn->path = share_text(spawner, path);
	spawn->input = share_text(spawner, input);
	return 0;
}

static int wait_for_reply(struct spawner *spawner)
{
	const struct child *child = &spawner->child;
	const int socket = spawner->sockets[OUR_END];
	int replied;
	char byte;

	replied = supervisor__wait(&spawner->supervisor, socket);
	if (replied < 0 || signals__interrupt())
		return -1;
	if (child->result.timed_out)
		return 0;
	if (!replied)
		return fail("the process that starts the commands %s",
			    child__describe(child->result.status).text);
	if (read(socket, &byte, 1) != 1)
		return fail_errno(errno, "cannot read from a socket");
	return 0;
}

int spawner__run(struct spawner *spawner)
{
	struct child *child = &spawner->child;

	if (signals__interrupt())
		return -1;
	child->result.err.text[0] = '\0';
	child->result.err.length = 0;
	spawner->stderr_seen = spawner->stderr_dropped = 0;
	child->time_left = spawner->launcher->timeout;
	spawner->supervisor.last_look = clock__now();
	if (write(spawner->sockets[OUR_END], "", 1) != 1)
		return fail_errno(errno, "cannot write to a socket");
	if (wait_for_reply(spawner))
		return -1;
	orphans__reap(&spawner->launcher->orphans);
	array_for_each(spawn, spawner->group->spawns, spawner->group->nr)
		if (spawn->error)
			return fail_errno(spawn->error, "cannot %s '%s'",
					  spawn->failed_action,
					  spawn->failed_object);
	return 0;
}
