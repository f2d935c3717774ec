/* Child processes that never outlive us. */
#ifndef PERFKIT_UTIL_CHILD_H
#define PERFKIT_UTIL_CHILD_H

#include <signal.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "util/fdarray.h"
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
	int tick_ms; /* unless 0, it runs at least this often */
	void *arg;
	enum child_stderr errors;
	/*
	 * Gets a process group and a keeper (util/keeper.h). All that it starts
	 * is ended when it ends, or if that .lingers, when it is removed.
	 */
	bool kept, lingers;
	int64_t timeout; /* 0 for none */
};

/* Terminated, and never NULL once child__run() has returned. */
struct child_output {
	char *text;
	size_t length;
	size_t tail; /* unless 0, only so many of the last bytes are held */
	size_t nr_dropped;
	bool is_closed; /* no process can add to it */
};

struct child_result {
	int status; /* as from waitpid() */
	bool timed_out;
	/* It was stopped for using the terminal from its own group. */
	bool wanted_terminal;
	bool stopped; /* for another reason, and nothing continued it */
	/* Only if it was kept. */
	struct rusage usage;
	bool has_left_any; /* of its descendants running, as it ended */
	struct child_output out, err;
};

/*
 * Runs a job to its end and collects its output. An interrupt is passed on to
 * the child, which is killed if it lingers. Returns -1 only if supervising
 * failed. Call signals__catch() first, and child_result__exit() afterwards.
 */
int child__run(const struct child_job *job, struct child_result *result);
void child_result__exit(struct child_result *result);
void child_output__clear(struct child_output *output);

/* The same for several at once. Set .job, and zero the rest. */
struct child {
	struct child_job job;
	struct child_result result;
	pid_t pid; /* 0 before it starts, and once it has ended */
	bool waiting; /* for us, so its timeout does not run */

	/* What remains of the timeout or the grace; 0 if neither runs. */
	int64_t time_left;
	bool told_to_end;
	int64_t since_state; /* its own time since its state was read */
	bool was_stopped; /* then */
	pid_t keeper; /* 0 if it has none, or no longer */
	struct child_output report; /* from the keeper */
};

struct supervisor {
	struct child **children;
	size_t nr_children;
	struct fdarray fds; /* signals, the caller's descriptor, then pipes */
	sigset_t old_mask;
	int64_t last_look;
};

/* Close it even if this fails. */
int supervisor__open(struct supervisor *supervisor);
int supervisor__start(struct supervisor *supervisor, struct child *child);
/*
 * Waits until @fd, unless it is -1, can be read, and returns 1. Returns 0 as
 * soon as any child has ended, with its result complete.
 */
int supervisor__wait(struct supervisor *supervisor, int fd);
/* Ends one child and what it started, and forgets it. */
int supervisor__remove(struct supervisor *supervisor, struct child *child);
/* Does so for them all. */
int supervisor__close(struct supervisor *supervisor);

#endif
