/* Workers and their pools from the inside. */
#ifndef PERFKIT_HARNESS_POOL_H
#define PERFKIT_HARNESS_POOL_H

#include <pthread.h>

#include "harness/trial.h"

#define NAP (50 * NSEC_PER_USEC)

struct counts {
	uint64_t of[MAX_COUNTERS];
};

/* Its state follows it. No two workers share a cache line. */
struct pk_worker {
	struct pk_worker_head head;
	struct pk_pool *pool;
	int cpu; /* -1 if it floats */
	_Atomic pid_t tid; /* set once it is on its CPU */
	uint32_t arrivals;
	atomic_uint progress; /* calls of pk_progress() */

	/* For pk_stopping(): the calls between readings of the clock. */
	int stride;
	_Atomic int64_t last_poll;
	int64_t last_yield;

	/* For slices.c. */
	unsigned int stage_seen;
	atomic_uint rested; /* the last stage at which it went to sleep */
	atomic_bool in_hook, in_window;
	bool in_kept_window;
	/* What it counted outside timed windows; its counts as it left one. */
	struct counts untimed, on_leaving;
	/* If it contends: its CPU time in windows, and whether one is open. */
	_Atomic int64_t cpu_time;
	atomic_bool cpu_timed;
	atomic_uint prompt; /* to end its nap: see preempt.c */

	struct spans *_Atomic spans; /* that are not yet collected, or NULL */

	/* The main thread's. */
	pthread_t thread;
	pid_t process;
	bool running;
} __attribute__((aligned(64)));

/* Where a pool's workers and the main thread wait for each other. */
struct barrier {
	/* How many are on their CPUs, and 1 once all are. */
	atomic_uint started, all_started;
	atomic_uint arrived APART;
	/* How often all have arrived, and who came last. */
	atomic_uint complete APART;
	atomic_int last;
	atomic_uint gate APART;
};

struct pk_pool {
	struct pk_pool_options options;
	struct pk_trial *trial;
	struct cpuset cpus;
	struct barrier *barrier; /* the workers follow it */
	size_t worker_size;
	char *signal_stacks; /* NULL if its threads have no guard */
	uint32_t gatherings;
	int nr_running;
	int next_checked; /* the worker whose affinity the next tick checks */
	bool moves; /* floating workers do not inherit .cpus */
};

static inline struct pk_worker *pool__worker(const struct pk_pool *pool,
					     int index)
{
	return (struct pk_worker *)((char *)(pool->barrier + 1) +
				    index * pool->worker_size);
}

#define pool__for_each(worker, pool)                               \
	for (struct pk_worker *worker = pool__worker(pool, 0);     \
	     (worker) < pool__worker(pool, (pool)->options.count); \
	     (worker) = (void *)((char *)(worker) + (pool)->worker_size))

#define trial__for_each_pool(pool, trial)                       \
	for (struct pk_pool **at_ = (trial)->pools, *pool;      \
	     at_ && at_ < (trial)->pools + (trial)->nr_pools && \
	     ((pool) = *at_);                                   \
	     at_++)

/* Ends every worker, even inside a blocking call. Harmless if none runs. */
int trial__stop_workers(struct pk_trial *trial);
/* Fails the trial, saying how the process ended by its wait @status. */
int worker__died(const struct pk_worker *worker, int status);

/* Sleeps while @word, which the pool's workers share, holds @value. */
int pool__wait_while(const struct pk_pool *pool, atomic_uint *word,
		     uint32_t value);

enum {
	CALL_NONE = -1, /* it runs, waits for a CPU or is in a page fault */
	CALL_UNKNOWN = -2,
};

/* The number of the system call that it sleeps in, or one of the above. */
long worker__blocking_call(const struct pk_worker *worker);

/* Takes NULL. */
void spans__delete(struct spans *spans);

/* Thread stacks: see stack.c. */

int pool__prepare_stacks(struct pk_pool *pool);
/* Returns an errno value. */
int worker__size_stack(const struct pk_worker *worker, pthread_attr_t *attr);
/* In the worker's thread: calls @body, and makes an overflow an error line. */
void worker__guard(struct pk_worker *worker, void (*body)(struct pk_worker *));

/* Free-running workers: see slices.c. */

/* A stage is PHASES times the number of the slice, plus one of these. */
enum phase {
	PHASE_RESTING,
	PHASE_WAKING,
	PHASE_TIMING,
	PHASES = 4
};

static inline enum phase trial__phase(const struct pk_trial *trial)
{
	const unsigned int stage = trial->shared->slices.stage;

	/* Stopping changes the stage too, only to wake the workers. */
	return trial->shared->stopping ? PHASE_RESTING : stage % PHASES;
}

/* Opens or closes the window, if that is due and nobody else is doing it. */
void trial__advance_slice(struct pk_trial *trial, int64_t now);
/* In the worker, or its signal handler: follows the window with its clock. */
void worker__note_cpu_time(struct pk_worker *worker);

/* The life of a worker whose pool has a work hook. Returns as the hook did. */
int worker__work(struct pk_worker *worker);
/*
 * Lets those workers run for about @length, and returns once all sleep again.
 * Gives the time that their counts cover, or -1.
 */
int64_t trial__run_slice(struct pk_trial *trial, int64_t length);
/*
 * After a run of @time with @count operations: the length of the next slice, if
 * the run has to go on for lack of any.
 */
int64_t trial__await_count(struct pk_trial *trial, int64_t time,
			   uint64_t count);
/* Between slices: what it has counted in all of them. */
struct counts worker__timed_counts(const struct pk_worker *worker);

#endif
