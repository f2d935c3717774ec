/* An added lock is a mutex, and an rwlock too if it can be taken to read. */
#include "bench/lock/locks.h"

#include <errno.h>
#include <string.h>

#include "util/number.h"

/* Each list of locks is in the order of its names. */
const char *mutex_names[MAX_LOCKS + 1] = { "pthread", "adaptive", "pi",
					   "spin",    "ticket",	  "mcs",
					   "futex" };
static const struct pk_lock *mutexes[MAX_LOCKS] = {
	&lock_pthread, &lock_adaptive, &lock_pi,   &lock_spin,
	&lock_ticket,  &lock_mcs,      &lock_futex
};

const char *rwlock_names[MAX_LOCKS + 1] = { "pthread", "writer" };
static const struct pk_lock *rwlocks[MAX_LOCKS] = { &rwlock_pthread,
						    &rwlock_writer };

const struct pk_lock *locks__mutex(int index)
{
	return mutexes[index];
}

const struct pk_lock *locks__rwlock(int index)
{
	return rwlocks[index];
}

static bool is_listed(const char *const *names, const char *name)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

/* What is needed and missing, or NULL. */
static const char *lock_lacks(const struct pk_lock *lock)
{
	if (!name__is_word(lock->name) || !strcmp(lock->name, "all") ||
	    strlen(lock->name) > NAME_MAX_LENGTH)
		return "a name of up to 40 of a-z, 0-9, _ and -, and not 'all'";
	if (is_listed(mutex_names, lock->name) ||
	    (lock->read_lock && is_listed(rwlock_names, lock->name)))
		return "a name that no other lock has";
	if (!lock->lock || !lock->unlock)
		return "a lock and an unlock function";
	if (!lock->read_lock != !lock->read_unlock)
		return "both read_lock and read_unlock, or neither";
	return lock->size > GIB ? "a size of up to 1 GB" : NULL;
}

static void append(const char **names, const struct pk_lock **locks,
		   const struct pk_lock *lock)
{
	size_t nr = 0;

	while (names[nr])
		nr++;
	names[nr] = lock->name;
	locks[nr] = lock;
}

int locks__add(const struct pk_lock *lock)
{
	const char *lack = lock_lacks(lock);

	if (lack)
		return fail("the lock '%s' needs %s", lock->name ?: "", lack);
	if (mutex_names[MAX_LOCKS - 1])
		return fail("the lock '%s' is one more than the limit of %d",
			    lock->name, MAX_LOCKS);
	append(mutex_names, mutexes, lock);
	if (lock->read_lock)
		append(rwlock_names, rwlocks, lock);
	return 0;
}

void *lock__new(struct pk_trial *trial, const struct pk_lock *kind)
{
	void *lock = pk_map(trial, MAX(kind->size, 1));
	const int error = lock && kind->init ? kind->init(lock) : 0;

	lock_kinds__report_to(trial);
	if (error == ENOTSUP)
		pk_unsupported(trial,
			       "this system does not support the lock '%s'",
			       kind->name);
	else if (error)
		pk_fail(trial, MAX(error, 0), "cannot initialise the lock '%s'",
			kind->name);
	return error ? NULL : lock;
}
