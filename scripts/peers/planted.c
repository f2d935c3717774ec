/*
 * A benchmark with a planted cost, for turns.sh. An operation is about 1 us of
 * arithmetic. PLANT names the cost, and PERIOD is in operations. In a long run
 * each cost adds a fifth, except for "warm", which ends a tenth faster, "even",
 * which adds 2%, and "thread", which works in bursts beside the operations.
 */
#include <perfkit.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define STEPS 1000
#define NSEC_PER_USEC 1000
#define NSEC_PER_SEC INT64_C(1000000000)
#define OPERATIONS_PER_ROUND 20

static int64_t period, count;
static int64_t (*extra_steps)(void);

static void work(int64_t steps)
{
	for (uint64_t state = 3; steps > 0; steps--) {
		state = state * state + 1;
		__asm__ volatile("" : "+r"(state));
	}
}

static int64_t now(void)
{
	struct timespec time;

	if (clock_gettime(CLOCK_MONOTONIC, &time))
		abort();
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static int64_t none(void)
{
	return 0;
}

static int64_t even(void)
{
	return STEPS / 50;
}

static int64_t every(void)
{
	return count % period ? 0 : period * STEPS / 5;
}

static int64_t asleep(void)
{
	if (!(count % period))
		usleep(period / 5);
	return 0;
}

static int64_t at_random(void)
{
	static int64_t next;
	const bool is_due = count == next;

	if (count >= next)
		for (next = count + 1; random() % period;)
			next++;
	return is_due ? period * STEPS / 5 : 0;
}

static int64_t later(void)
{
	return count > period ? STEPS / 5 : 0;
}

static int64_t warm(void)
{
	return count > period ? -STEPS / 10 : STEPS / 5;
}

/* Stands still for a sixth of every PERIOD microseconds of the wall clock. */
static int64_t by_clock(void)
{
	const int64_t span = period * NSEC_PER_USEC;

	while (!(count % 64) && now() % span < span / 6)
		continue;
	return 0;
}

static void *work_in_bursts(void *arg)
{
	while (!usleep(2000))
		work(INT64_C(1000) * STEPS);
	return arg;
}

static int loop(struct pk_trial *trial, int64_t nr)
{
	(void)trial;
	while (nr--) {
		count++;
		work(STEPS + extra_steps());
	}
	return 0;
}

static int one_round(struct pk_trial *trial)
{
	const int64_t start = now();

	loop(trial, OPERATIONS_PER_ROUND);
	pk_sample(trial, 0, (double)(now() - start));
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int64_t (*extra_steps)(void);
	} plants[] = { { "even", even },     { "every", every },
		       { "asleep", asleep }, { "random", at_random },
		       { "later", later },   { "warm", warm },
		       { "clock", by_clock } };
	static const struct pk_benchmark benchmarks[] = {
		{ .name = "planted/loop", .summary = "A loop", .loop = loop },
		{ .name = "planted/rounds",
		  .summary = "The same in rounds",
		  .round = one_round },
	};
	const char *plant = getenv("PLANT") ?: "";
	pthread_t thread;

	extra_steps = none;
	for (size_t i = 0; i < sizeof(plants) / sizeof(*plants); i++)
		if (!strcmp(plants[i].name, plant))
			extra_steps = plants[i].extra_steps;
	period = strtoll(getenv("PERIOD") ?: "1", NULL, 10);
	srandom((unsigned int)now());
	if (!strcmp(plant, "thread") &&
	    pthread_create(&thread, NULL, work_in_bursts, NULL))
		return EXIT_FAILURE;
	pk_add_benchmark(&benchmarks[0]);
	pk_add_benchmark(&benchmarks[1]);
	return pk_main(argc, argv);
}
