/*
 * Twelve functions, of which planted() has a tenth of the time. Its loop has
 * STEPS rounds in place of 1000. With -DLIBRARY it is the benchmark
 * mine/twelve; otherwise a command that does as many operations as its argument
 * says.
 */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef STEPS
#define STEPS 1000
#endif
/* Makes every loop this many times shorter. */
#ifndef SHRINK
#define SHRINK 1
#endif
/* Extra system calls in each operation. */
#ifndef CALLS
#define CALLS 0
#endif

/* A chain of multiplications takes the same time wherever its code lies. */
#define FUNCTION(name, steps, salt)                                \
	static __attribute__((noinline)) uint64_t name(uint64_t x) \
	{                                                          \
		for (int i = 0; i < (steps) / SHRINK; i++)         \
			x = x * x + (salt);                        \
		return x;                                          \
	}

FUNCTION(planted, STEPS, 1)
FUNCTION(parse, 2000, 3)
FUNCTION(lookup, 1500, 5)
FUNCTION(insert, 1200, 7)
FUNCTION(encode, 1000, 9)
FUNCTION(decode, 800, 11)
FUNCTION(merge, 700, 13)
FUNCTION(split, 600, 15)
FUNCTION(verify, 500, 17)
FUNCTION(rotate, 300, 19)
FUNCTION(count_up, 200, 21)
FUNCTION(tidy_up, 200, 23)

static volatile uint64_t state;

static __attribute__((noinline)) void operate(int64_t count)
{
	while (count-- > 0) {
		state = encode(insert(lookup(parse(planted(state)))));
		state = rotate(verify(split(merge(decode(state)))));
		state = tidy_up(count_up(state));
		for (int i = CALLS; i; i--)
			syscall(SYS_getppid);
	}
}

#ifdef LIBRARY
#include <perfkit.h>

FUNCTION(untimed, 20000, 25)

static int loop(struct pk_trial *trial, int64_t count)
{
	(void)trial;
	operate(count);
	return 0;
}

static int setup(struct pk_trial *trial)
{
	(void)trial;
	for (int i = 0; i < 100; i++)
		state = untimed(state);
	return 0;
}

static int one_round(struct pk_trial *trial)
{
	int64_t start;

	state = untimed(state);
	start = pk_now();
	operate(4);
	pk_sample(trial, 0, (double)(pk_now() - start) / 4);
	return 0;
}

static const struct pk_benchmark benchmarks[] = {
	{ .name = "mine/twelve",
	  .summary = "A loop",
	  .setup = setup,
	  .loop = loop },
	{ .name = "mine/rounds",
	  .summary = "Rounds with untimed work",
	  .round = one_round },
};

int main(int argc, char **argv)
{
	pk_add_benchmark(&benchmarks[0]);
	pk_add_benchmark(&benchmarks[1]);
	return pk_main(argc, argv);
}
#else
int main(int argc, char **argv)
{
	operate(argc > 1 ? strtoll(argv[1], NULL, 10) : 4000);
	return 0;
}
#endif
