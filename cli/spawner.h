/*
 * A small process that starts the commands to be timed. The kernel counts the
 * memory that a process had before exec() towards its peak, so a command that
 * we started ourselves would seem as large as all the results that we hold.
 * Nothing that it starts outlives spawner__stop(), or our own death.
 */
#ifndef PERFKIT_CLI_SPAWNER_H
#define PERFKIT_CLI_SPAWNER_H

#include "cli/spawn.h"
#include "util/child.h"
#include "util/cleaner.h"
#include "util/orphans.h"

/* Set the members up to .arg, and zero the rest. */
struct spawner {
	int64_t timeout;
	/* Runs a few times a second during a run, or every .tick_ms. */
	void (*tick)(void *arg);
	int tick_ms;
	void *arg;

	/* In shared memory: what to run next, and then how it went. */
	struct spawn_group *group;
	size_t shared_used;
	/* Its result has the end of stderr, and says if time ran out. */
	struct child child;
	size_t stderr_seen, stderr_dropped;
	struct supervisor supervisor;
	sigset_t supervisor_mask;
	int sockets[2];
	struct cleaner cleaner;
	struct orphans orphans;
};

/* Call it early, while we are small. Stop it even if this fails. */
int spawner__start(struct spawner *spawner, const char *invocation);
int spawner__stop(struct spawner *spawner);

/* Empties the group. */
void spawner__clear(struct spawner *spawner);
/* Adds a program to it. The texts are copied. */
int spawner__add(struct spawner *spawner, const char *path,
		 const char *const *words, const char *input);
/*
 * Runs the group. Returns 0 even if a program fails or time runs out; the
 * latter is the end of the spawner. Returns -1 in silence if we were
 * interrupted.
 */
int spawner__run(struct spawner *spawner);

#endif
