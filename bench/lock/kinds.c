/* The C library's locks, and the textbook ones to compare a new lock to. */
#include "bench/lock/locks.h"

#include <errno.h>
#include <pthread.h>

#include "util/futex.h"

/* Checks of a taken futex lock before sleeping: about the cost of a sleep. */
#define FUTEX_SPINS 100

static struct pk_trial *running_trial;

void lock_kinds__report_to(struct pk_trial *trial)
{
	running_trial = trial;
}

/* Tells the CPU that this is a loop that waits. */
static void relax(void)
{
#if defined(__x86_64__)
	asm volatile("pause");
#elif defined(__aarch64__)
	asm volatile("yield");
#endif
}

static void check(int error, const char *call)
{
	if (error)
		pk_fail(running_trial, error, "%s failed in a worker", call);
}

/* pthread_mutex_t */

static int init_mutex(void *lock, int type, int protocol)
{
	pthread_mutexattr_t attr;
	int error = pthread_mutexattr_init(&attr);

	if (error)
		return error;
	error = pthread_mutexattr_settype(&attr, type);
	if (!error)
		error = pthread_mutexattr_setprotocol(&attr, protocol);
	if (!error)
		error = pthread_mutex_init(lock, &attr);
	pthread_mutexattr_destroy(&attr);
	return error;
}

static int init_default(void *lock)
{
	return pthread_mutex_init(lock, NULL);
}

static int init_adaptive(void *lock)
{
	return init_mutex(lock, PTHREAD_MUTEX_ADAPTIVE_NP, PTHREAD_PRIO_NONE);
}

static int init_pi(void *lock)
{
	return init_mutex(lock, PTHREAD_MUTEX_DEFAULT, PTHREAD_PRIO_INHERIT);
}

/*
 * The results are not checked, so that these are tail calls. A failure would
 * show as a breach of mutual exclusion.
 */
static void mutex_lock(void *lock)
{
	pthread_mutex_lock(lock);
}

static void mutex_unlock(void *lock)
{
	pthread_mutex_unlock(lock);
}

#define PTHREAD_MUTEX(name_, init_)                                         \
	{                                                                   \
		.name = (name_), .size = sizeof(pthread_mutex_t),           \
		.lock = mutex_lock, .unlock = mutex_unlock, .init = (init_) \
	}

const struct pk_lock lock_pthread = PTHREAD_MUTEX("pthread", init_default);
const struct pk_lock lock_adaptive = PTHREAD_MUTEX("adaptive", init_adaptive);
const struct pk_lock lock_pi = PTHREAD_MUTEX("pi", init_pi);

/* Test and test-and-set */

static void spin_lock(void *lock)
{
	atomic_uint *taken = lock;

	while (atomic_exchange_explicit(taken, 1, memory_order_acquire))
		while (atomic_load_explicit(taken, memory_order_relaxed))
			relax();
}

static void spin_unlock(void *lock)
{
	atomic_store_explicit((atomic_uint *)lock, 0, memory_order_release);
}

const struct pk_lock lock_spin = { .name = "spin",
				   .size = sizeof(atomic_uint),
				   .lock = spin_lock,
				   .unlock = spin_unlock };

/* Ticket: first come, first served, with all waiters watching one word */

struct ticket {
	atomic_uint next, served;
};

static void ticket_lock(void *lock)
{
	struct ticket *ticket = lock;
	const unsigned int mine = atomic_fetch_add_explicit(
		&ticket->next, 1, memory_order_relaxed);

	while (atomic_load_explicit(&ticket->served, memory_order_acquire) !=
	       mine)
		relax();
}

static void ticket_unlock(void *lock)
{
	atomic_uint *served = &((struct ticket *)lock)->served;

	atomic_store_explicit(
		served, atomic_load_explicit(served, memory_order_relaxed) + 1,
		memory_order_release);
}

const struct pk_lock lock_ticket = { .name = "ticket",
				     .size = sizeof(struct ticket),
				     .lock = ticket_lock,
				     .unlock = ticket_unlock };

/* Mellor-Crummey and Scott: a queue, each waiter watching a line of its own */

struct mcs_node {
	struct mcs_node *_Atomic next;
	atomic_bool waiting;
} __attribute__((aligned(128)));

struct mcs {
	struct mcs_node *_Atomic tail;
};

static _Thread_local struct mcs_node own_node;

static void mcs_lock(void *lock)
{
	struct mcs_node *node = &own_node, *previous;

	atomic_store_explicit(&node->next, NULL, memory_order_relaxed);
	previous = atomic_exchange_explicit(&((struct mcs *)lock)->tail, node,
					    memory_order_acq_rel);
	if (!previous)
		return;
	atomic_store_explicit(&node->waiting, true, memory_order_relaxed);
	atomic_store_explicit(&previous->next, node, memory_order_release);
	while (atomic_load_explicit(&node->waiting, memory_order_acquire))
		relax();
}

static void mcs_unlock(void *lock)
{
	struct mcs_node *node = &own_node, *last = node;
	struct mcs_node *next = atomic_load_explicit(&node->next,
						     memory_order_acquire);

	if (!next && atomic_compare_exchange_strong_explicit(
			     &((struct mcs *)lock)->tail, &last, NULL,
			     memory_order_release, memory_order_relaxed))
		return;
	/* A successor has taken the tail, but has not linked itself yet. */
	while (!next) {
		relax();
		next = atomic_load_explicit(&node->next, memory_order_acquire);
	}
	atomic_store_explicit(&next->waiting, false, memory_order_release);
}

const struct pk_lock lock_mcs = { .name = "mcs",
				  .size = sizeof(struct mcs),
				  .lock = mcs_lock,
				  .unlock = mcs_unlock };

/* Spin, then sleep on a futex */

enum {
	FREE,
	TAKEN,
	AWAITED /* taken, and a thread may be asleep on it */
};

static bool try_futex(atomic_uint *word)
{
	unsigned int expected = FREE;

	return atomic_compare_exchange_strong_explicit(word, &expected, TAKEN,
						       memory_order_acquire,
						       memory_order_relaxed);
}

static void futex_lock(void *lock)
{
	atomic_uint *word = lock;

	if (try_futex(word))
		return;
	for (int i = 0; i < FUTEX_SPINS; i++) {
		relax();
		if (atomic_load_explicit(word, memory_order_relaxed) == FREE &&
		    try_futex(word))
			return;
	}
	while (atomic_exchange_explicit(word, AWAITED, memory_order_acquire))
		if (futex__wait(word, AWAITED, false) && errno != EAGAIN &&
		    errno != EINTR)
			check(errno, "futex_wait");
}

static void futex_unlock(void *lock)
{
	atomic_uint *word = lock;

	if (atomic_exchange_explicit(word, FREE, memory_order_release) ==
		    AWAITED &&
	    futex__wake(word, 1, false) < 0)
		check(errno, "futex_wake");
}

const struct pk_lock lock_futex = { .name = "futex",
				    .size = sizeof(atomic_uint),
				    .lock = futex_lock,
				    .unlock = futex_unlock };

/* pthread_rwlock_t */

static int init_rwlock(void *lock)
{
	return pthread_rwlock_init(lock, NULL);
}

static int init_writer_first(void *lock)
{
	pthread_rwlockattr_t attr;
	int error = pthread_rwlockattr_init(&attr);

	if (error)
		return error;
	/* glibc ignores the kind that has no NONRECURSIVE in its name. */
	error = pthread_rwlockattr_setkind_np(
		&attr, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
	if (!error)
		error = pthread_rwlock_init(lock, &attr);
	pthread_rwlockattr_destroy(&attr);
	return error;
}

static void write_lock(void *lock)
{
	check(pthread_rwlock_wrlock(lock), "pthread_rwlock_wrlock");
}

static void read_lock(void *lock)
{
	check(pthread_rwlock_rdlock(lock), "pthread_rwlock_rdlock");
}

static void rwlock_unlock(void *lock)
{
	check(pthread_rwlock_unlock(lock), "pthread_rwlock_unlock");
}

#define PTHREAD_RWLOCK(name_, init_)                                          \
	{                                                                     \
		.name = (name_), .size = sizeof(pthread_rwlock_t),            \
		.lock = write_lock, .unlock = rwlock_unlock, .init = (init_), \
		.read_lock = read_lock, .read_unlock = rwlock_unlock          \
	}

const struct pk_lock rwlock_pthread = PTHREAD_RWLOCK("pthread", init_rwlock);
const struct pk_lock rwlock_writer = PTHREAD_RWLOCK("writer",
						    init_writer_first);
