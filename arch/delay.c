/*
 * Each iteration is a multiplication that waits for the one before. That leaves
 * a core mostly idle, so the loop follows the clock and little else.
 */
#include "arch/work.h"

#include <math.h>
#include <stdlib.h>

#include "util/clock.h"
#include "util/number.h"
#include "util/text.h"

#define MAX_CALIBRATION 100000
/* The quickest of these passes counts. Together they take about 2 ms. */
#define PASSES 64
#define ITERATIONS_PER_PASS 32768
/* Results are 4% apart, so that most calibrations of one machine agree. */
#define RESULTS_PER_DOUBLING 16

/* The registers are named and the loop aligned, to fix its bytes and place. */
uint32_t delay__run(uint64_t iterations, uint32_t value)
{
#if defined(__x86_64__)
	asm volatile("jmp 1f\n\t"
		     ".p2align 6\n"
		     "1:\timull %%eax, %%eax\n\t"
		     "subq $1, %%rcx\n\t"
		     "jnz 1b"
		     : "+a"(value), "+c"(iterations)
		     :
		     : "cc", "memory");
#elif defined(__aarch64__)
	asm volatile("mov w1, %w[value]\n\t"
		     "mov x2, %[iterations]\n\t"
		     "b 1f\n\t"
		     ".p2align 6\n"
		     "1:\tmul w1, w1, w1\n\t"
		     "subs x2, x2, 1\n\t"
		     "b.ne 1b\n\t"
		     "mov %w[value], w1"
		     : [value] "+r"(value)
		     : [iterations] "r"(iterations)
		     : "x1", "x2", "cc", "memory");
#else
	while (iterations--) {
		value *= value;
		asm volatile("" : "+r"(value) : : "memory");
	}
#endif
	return value;
}

static int64_t calibrate(void)
{
	int64_t quickest = INT64_MAX;
	double rate;

	if (clock__check())
		return -1;
	for (int pass = 0; pass < PASSES; pass++) {
		const int64_t start = clock__now();
		int64_t time;

		delay__run(ITERATIONS_PER_PASS, 1);
		time = clock__now() - start;
		/* A coarse clock stands still during most passes. */
		if (time > 0)
			quickest = MIN(quickest, time);
	}
	rate = (double)(ITERATIONS_PER_PASS * NSEC_PER_USEC) / (double)quickest;
	rate = exp2(round(log2(rate) * RESULTS_PER_DOUBLING) /
		    RESULTS_PER_DOUBLING);
	return MAX(llround(fmin(rate, MAX_CALIBRATION)), 1);
}

static int64_t parse_calibration(const char *text)
{
	int64_t iterations;

	if (parse_integer(text, &iterations) && iterations >= 1 &&
	    iterations <= MAX_CALIBRATION)
		return iterations;
	return fail(
		"invalid value '%.100s' for %s: expected the iterations in a microsecond, from 1 to %d",
		text, CALIBRATION_VARIABLE, MAX_CALIBRATION);
}

int64_t delay__calibration(void)
{
	static int64_t known;
	const char *given = getenv(CALIBRATION_VARIABLE);

	if (known <= 0)
		known = given && *given ? parse_calibration(given) :
					  calibrate();
	return known;
}
