/*
 * A pool of threads that sleep on a futex, round after round. A round begins
 * only once the kernel has confirmed that all of them are asleep.
 */
#ifndef PERFKIT_BENCH_FUTEX_WAITERS_H
#define PERFKIT_BENCH_FUTEX_WAITERS_H

#include "bench/futex/futex.h"

/*
 * In round n the waiters sleep on set n % 2, for as long as its words hold n.
 * One that is woken moves on to the other set, out of this round's reach.
 */
struct waiter_words {
	struct {
		atomic_uint words[WAITV_MAX_WORDS];
	} APART sets[2];
	/* Where requeued waiters go. */
	atomic_uint target APART;
	/* Something other than the waker got a waiter out of the queue. */
	atomic_bool disturbed;
};

/* Whether a requeue call's result includes the waiters that it moved. */
enum requeue_result {
	REQUEUE_UNTRIED,
	REQUEUE_COUNTS_MOVED,
	REQUEUE_OMITS_MOVED,
};

/* A benchmark's state is this, or begins with it. */
struct waiters {
	struct futex_options futex;
	int64_t batch, idle, waker_cpu;

	/* A benchmark may set these before waiters__setup(). */

	/* Sleeps once, and returns as the system call does. */
	int (*sleep)(struct pk_worker *worker, atomic_uint *words,
		     uint32_t round);
	int64_t nr_words;
	/* They sleep in FUTEX_WAIT_REQUEUE_PI, where plain calls miss them. */
	bool pi;
	/* Each sets its result to the time at which it ran again. */
	bool timed;
	/* For --classic: perf's pause, and whether they call pthread_exit(). */
	int64_t classic_pause;
	bool unwinding;

	struct pk_pool *pool;
	struct waiter_words *shared;
	int nr, waker_position; /* of its CPU; -1 if it floats */
	uint32_t round;
	enum requeue_result requeue;
	bool gathered;
	long preemptions;
};

/* The state of each waiter, and of any other worker of these benchmarks. */
struct waiter {
	_Atomic int64_t result;
};

static inline _Atomic int64_t *waiter__result(const struct pk_worker *worker)
{
	return &((struct waiter *)pk_worker_state(worker))->result;
}

/* The first two metrics of each benchmark that has a single waker. */
enum {
	METRIC_HEADLINE,
	METRIC_PREEMPTIONS
};

/* clang-format off */
#define METRIC_WAKER_PREEMPTIONS \
	{ .name = "preemptions", .unit = "count", .averaged = true }

/* The members of a descriptor that are the same for all. */
#define WAITERS_DESCRIPTOR \
	.pk.worker_size = sizeof(struct waiter), \
	.pk.unblock = waiters__unblock, \
	.note_rounds = waiters__note_preemptions

#define OPT_WAITERS \
	PK_THREADS("waiters; 0 for the default, one for each CPU"), \
	OPT_WAITERS_BUT_THREADS

#define OPT_WAITERS_BUT_THREADS \
	OPT_FUTEX_COMMON, \
	OPT_PROCESSES, \
	{ PK_INT(0, "waker-cpu", struct waiters, waker_cpu, 0, CPUSET_MAX - 1), \
	  .initial = -1, .param = true, \
	  .help = "give the waker this CPU, and keep the waiters off it" }, \
	{ PK_DURATION(0, "idle", struct waiters, idle, 0, NSEC_PER_MIN), \
	  .param = true, \
	  .help = "let the CPUs go idle for this long before each round" }

#define OPT_NWAKES(initial_, help_) \
	{ PK_INT('w', "nwakes", struct waiters, batch, 1, INT_MAX), \
	  .initial = (initial_), .abbreviable = true, .param = true, \
	  .help = (help_) }
/* clang-format on */

/* Hooks; a benchmark with its own calls these from them. */
int waiters__resolve(struct pk_trial *trial);
int waiters__setup(struct pk_trial *trial);
void waiters__unblock(struct pk_trial *trial);
void waiters__note_preemptions(const struct printer *printer);

/*
 * Waits until all are asleep, and returns the words that they sleep on, or
 * NULL. Whoever is woken from then on does not go back to those words.
 */
atomic_uint *waiters__begin_round(struct pk_trial *trial);
/* Wakes all, a batch at a time. Returns how many were not there, or -1. */
int waiters__wake(struct pk_trial *trial, atomic_uint *word);
/* Reports how often the calling thread was preempted since the round began. */
int waiters__count_preemptions(struct pk_trial *trial);
/* Ends a round, and spoils it unless it was @whole and undisturbed. */
int waiters__end_round(struct pk_trial *trial, bool whole);
/* After that: waits until all have run, so that their results can be read. */
int waiters__collect(struct pk_trial *trial);

/* A whole round that times waiters__wake() on the word with this index. */
int waiters__time_wake(struct pk_trial *trial, int index);

/* Asking the kernel whether the waiters are asleep. */

/* Returns once all sleep on @word, whose value is the current round. */
int waiters__confirm_asleep(struct pk_trial *trial, atomic_uint *word);

#endif
