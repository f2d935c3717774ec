/* What lock.sh measures, and the same loops with no harness around them. */
#include <perfkit.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifndef STEPS
#define STEPS 1000
#endif
#define EMPTY_LOOPS 300000000
#define MUTEX_LOOPS 10000000

__attribute__((noinline, aligned(64))) static int empty_loop(
	struct pk_trial *trial, int64_t count)
{
	(void)trial;
	while (count--)
		pk_keep(count);
	return 0;
}

/* One chain through all operations, so that its time follows STEPS. */
static int chain_loop(struct pk_trial *trial, int64_t count)
{
	uint64_t value = (uintptr_t)trial;

	while (count--) {
		for (int i = 0; i < STEPS; i++)
			value = value * value + 1;
		pk_keep(value);
	}
	return 0;
}

static void nothing(void *lock)
{
	(void)lock;
}

static void *time_empty(void *time)
{
	const int64_t start = pk_now();

	empty_loop(NULL, EMPTY_LOOPS);
	*(double *)time = (double)(pk_now() - start) / EMPTY_LOOPS;
	return NULL;
}

static void *time_mutex(void *time)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	const int64_t start = pk_now();

	for (int i = 0; i < MUTEX_LOOPS; i++) {
		pthread_mutex_lock(&mutex);
		pthread_mutex_unlock(&mutex);
	}
	*(double *)time = (double)(pk_now() - start) / MUTEX_LOOPS;
	return NULL;
}

/* In a second thread: with only one, glibc leaves out atomic instructions. */
static int print_time(void *(*measure)(void *time))
{
	pthread_t thread;
	double time;

	return pthread_create(&thread, NULL, measure, &time) ||
	       pthread_join(thread, NULL) || printf("%g\n", time) < 0;
}

int main(int argc, char **argv)
{
	static const struct pk_benchmark empty = { .name = "mine/empty",
						   .summary = "No work",
						   .loop = empty_loop };
	static const struct pk_benchmark chain = {
		.name = "mine/chain",
		.summary = "Dependent arithmetic",
		.loop = chain_loop
	};
	static const struct pk_lock broken = { .name = "nothing",
					       .lock = nothing,
					       .unlock = nothing };

	if (argc == 2 && !strcmp(argv[1], "bare-empty"))
		return print_time(time_empty);
	if (argc == 2 && !strcmp(argv[1], "bare-mutex"))
		return print_time(time_mutex);
	pk_add_benchmark(&empty);
	pk_add_benchmark(&chain);
	pk_add_lock(&broken);
	return pk_main(argc, argv);
}
