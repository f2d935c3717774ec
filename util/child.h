/* Child processes that never outlive us. */
#ifndef PERFKIT_UTIL_CHILD_H
#define PERFKIT_UTIL_CHILD_H

#include <sys/types.h>

#include "util/number.h"

#define CHILD_OUTPUT_MAX (256 * MIB)

/* As fork(), but the kernel kills the child when the calling thread dies. */
pid_t child__fork(void);
/* As waitpid() without flags, and not disturbed by signals. */
int child__reap(pid_t pid, int *status);
/* "exited with status 2", "was killed by signal 9 (Killed)". */
struct phrase child__describe(int status);

enum child_stderr {
	CHILD_STDERR_INHERIT,
	CHILD_STDERR_CAPTURE,
	CHILD_STDERR_MERGE,
};

struct child_job {
	/* Runs in the child, and returns its exit status. */
	int (*run)(void *arg);
	/* If set, runs in the parent a few times a second. */
	void (*tick)(void *arg);
	void *arg;
	enum child_stderr errors;
	/* Gets a process group, all of which is killed when the child ends. */
	bool own_group;
	int64_t timeout; /* 0 for none */
};

/* Terminated, and never NULL once child__run() has returned. */
struct child_output {
	char *text;
	size_t length;
};

struct child_result {
	int status; /* as from waitpid() */
	bool timed_out;
	/* It was stopped for using the terminal from its own group. */
	bool wanted_terminal;
	struct child_output out, err;
};

/*
 * Runs a job to its end and collects its output. An interrupt is passed on to
 * the child, which is killed if it lingers. Returns -1 only if supervising
 * failed. Call signals__catch() first, and child_result__exit() afterwards.
 */
int child__run(const struct child_job *job, struct child_result *result);
void child_result__exit(struct child_result *result);

#endif
