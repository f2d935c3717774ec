/* Worker threads or processes: starting, placing, meeting and ending them. */
#ifndef PERFKIT_BENCH_POOL_H
#define PERFKIT_BENCH_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "util/cpuset.h"
#include "util/random.h"

/* Far enough apart that no CPU's lines, or pairs of lines, are shared. */
#define APART __attribute__((aligned(256)))
#define MAX_COUNTERS 3

struct trial;

struct worker {
	struct trial *trial;
	struct pool *pool;
	int index;
	int cpu; /* -1 if it floats */
	_Atomic pid_t tid;
	/* How many times it has arrived. */
	uint32_t arrivals;
	/*
	 * Written by the worker alone. Their movement shows that it is alive.
	 */
	_Atomic uint64_t counts[MAX_COUNTERS];
	/* For the benchmark: a time or a value to hand back. */
	_Atomic int64_t result;
	struct random random;
	pthread_t thread;
	pid_t process;
	bool running;
} APART;

struct pool_meeting {
	atomic_uint arrived APART;
	/* The meeting that all have reached, and who came last. */
	atomic_uint complete APART;
	atomic_int last;
	atomic_uint gate APART;
	atomic_bool stop;
};

/* Fill in the first part, then start it. A pool may be started again. */
struct pool {
	int nr;
	/* Returns 0, or -1 from worker__fail(). */
	int (*run)(struct worker *worker);
	/* If set, called in the parent before each worker starts. */
	int (*prepare)(struct worker *worker);
	/*
	 * If set, frees workers from a call that a signal would only restart.
	 */
	void (*unblock)(struct trial *trial);
	/*
	 * Pinned in rotation from the CPU after @after_cpu, or left to float.
	 */
	const struct cpuset *cpus;
	int after_cpu;
	bool floating;
	bool processes;

	struct trial *trial;
	struct worker *workers;
	struct pool_meeting *meeting;
	uint32_t gatherings;
	int nr_running;
	bool from_pinned;
};

/* What workers have to tell the main thread, in memory that all share. */
struct worker_news {
	/* How often a worker process was continued after a stop. */
	atomic_uint continues;
	/* The first failure. */
	atomic_flag claimed;
	_Atomic(const char *) what;
	int error;
};

#define pool__for_each(worker_, pool)                               \
	for (struct worker *worker_ = (pool)->workers;              \
	     (worker_) && (worker_) < (pool)->workers + (pool)->nr; \
	     (worker_)++)

int pool__start(struct pool *pool, struct trial *trial);
/* Waits for the workers to return by themselves. */
int pool__join(struct pool *pool);
/* Ends them now, even inside a blocking call. Harmless if none runs. */
int pool__stop(struct pool *pool);

/* Waits until every worker has arrived once more. */
int pool__gather(struct pool *pool);
/* Lets the gathered workers out of worker__await(). */
int pool__release(struct pool *pool);

void worker__arrive(struct worker *worker);
/* Arrives, then sleeps until released. False if it should return instead. */
bool worker__await(struct worker *worker);

/* Records that @what failed, with @error unless it is 0. Returns -1. */
int worker__fail(struct worker *worker, int error, const char *what);
/* After a failed call: 0 if it is worth calling again, else -1. */
int worker__retry(struct worker *worker, const char *what);

static inline bool worker__stopping(const struct worker *worker)
{
	return atomic_load_explicit(&worker->pool->meeting->stop,
				    memory_order_relaxed);
}

static inline void worker__count_as(struct worker *worker, int counter,
				    uint64_t more)
{
	_Atomic uint64_t *count = &worker->counts[counter];

	/* No locked instruction: there is one writer. */
	atomic_store_explicit(
		count, atomic_load_explicit(count, memory_order_relaxed) + more,
		memory_order_relaxed);
}

static inline void worker__count(struct worker *worker, uint64_t more)
{
	worker__count_as(worker, 0, more);
}

/* For trial__check(). The first two return -1 after an error line. */
int worker_news__report(const struct worker_news *news);
int pool__check_alive(const struct pool *pool);
uint64_t pool__activity(const struct pool *pool);

#endif
