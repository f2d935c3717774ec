/* A program for library.bats, which adds whatever $ADD names. */
#include <errno.h>
#include <perfkit.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The library has these names too. */
int median, complain, commands, xmalloc;

static void nothing(void *lock)
{
	(void)lock;
}

static void take(void *lock)
{
	if (pthread_mutex_lock(lock))
		abort();
}

static void give(void *lock)
{
	if (pthread_mutex_unlock(lock))
		abort();
}

static int refuse(void *lock)
{
	(void)lock;
	return ENOMEM;
}

static int empty_loop(struct pk_trial *trial, int64_t count)
{
	(void)trial;
	while (count--)
		pk_keep(count);
	return 0;
}

#define MUTEX .size = sizeof(pthread_mutex_t), .lock = take, .unlock = give

static const struct pk_lock locks[] = {
	{ .name = "nothing", .lock = nothing, .unlock = nothing },
	{ .name = "both", MUTEX, .read_lock = take, .read_unlock = give },
	{ .name = "free-readers",
	  MUTEX,
	  .read_lock = nothing,
	  .read_unlock = nothing },
	{ .name = "refuses", MUTEX, .init = refuse },
	{ .name = "ticket", MUTEX },
	{ .name = "a,b", MUTEX },
	{ .name = "half", .lock = take },
	{ 0 },
};

static const struct pk_benchmark benchmarks[] = {
	{ .name = "mine/empty", .summary = "Nothing", .loop = empty_loop },
	{ .name = "lock/empty", .summary = "Nothing", .loop = empty_loop },
	{ .name = "lock/cond", .summary = "Nothing", .loop = empty_loop },
	{ .name = "unslashed", .summary = "Nothing", .loop = empty_loop },
	{ 0 },
};

int main(int argc, char **argv)
{
	const char *name = getenv("ADD") ?: "";

	for (const struct pk_lock *lock = locks; lock->name; lock++)
		if (!strcmp(lock->name, name))
			pk_add_lock(lock);
	for (const struct pk_benchmark *at = benchmarks; at->name; at++)
		if (!strcmp(at->name, name))
			pk_add_benchmark(at);
	return pk_main(argc, argv);
}
