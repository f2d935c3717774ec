/*
 * A pass has two parts. Four independent chains of additions keep a core's
 * units busy, and slow by over half when another thread shares the core. A
 * single chain follows only the clock. Together they slow about as much as
 * system calls do. There are no loads: their time depends on what ran before,
 * and they would empty the benchmark's cache.
 */
#include "arch/work.h"

#include "util/clock.h"

#define ITERATIONS 3000

/* The registers are named and the loop aligned, to fix its bytes and place. */
static void run_loop(void)
{
#if defined(__x86_64__)
	asm volatile("movl %[count], %%ecx\n\t"
		     "xorl %%edx, %%edx\n\t"
		     ".p2align 6\n"
		     "1:\n\t"
		     ".rept 6\n\t"
		     "addq %%rcx, %%r8\n\t"
		     "xorq %%rcx, %%r9\n\t"
		     "subq %%rdx, %%r10\n\t"
		     "xorq %%rdx, %%r11\n\t"
		     ".endr\n\t"
		     "subl $1, %%ecx\n\t"
		     "jnz 1b\n\t"
		     "movl %[count], %%ecx\n\t"
		     ".p2align 6\n"
		     "2:\n\t"
		     ".rept 2\n\t"
		     "addq %%rcx, %%r8\n\t"
		     "xorq %%rcx, %%r8\n\t"
		     ".endr\n\t"
		     "subl $1, %%ecx\n\t"
		     "jnz 2b"
		     :
		     : [count] "i"(ITERATIONS)
		     : "rcx", "rdx", "r8", "r9", "r10", "r11", "cc", "memory");
#elif defined(__aarch64__)
	asm volatile("mov x2, %[count]\n\t"
		     "mov x3, 0\n\t"
		     ".p2align 6\n"
		     "1:\n\t"
		     ".rept 6\n\t"
		     "add x4, x4, x2\n\t"
		     "eor x5, x5, x2\n\t"
		     "sub x6, x6, x3\n\t"
		     "eor x7, x7, x3\n\t"
		     ".endr\n\t"
		     "subs x2, x2, 1\n\t"
		     "b.ne 1b\n\t"
		     "mov x2, %[count]\n\t"
		     ".p2align 6\n"
		     "2:\n\t"
		     ".rept 2\n\t"
		     "add x4, x4, x2\n\t"
		     "eor x4, x4, x2\n\t"
		     ".endr\n\t"
		     "subs x2, x2, 1\n\t"
		     "b.ne 2b"
		     :
		     : [count] "i"(ITERATIONS)
		     : "x2", "x3", "x4", "x5", "x6", "x7", "cc", "memory");
#else
	unsigned long a = 0, b = 0, c = 0, d = 0;

	for (unsigned long left = 6UL * ITERATIONS; left; left--) {
		a += left;
		b ^= left;
		c -= left;
		d ^= left;
		asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
	}
	for (unsigned long left = 2UL * ITERATIONS; left; left--) {
		a = (a + left) ^ left;
		asm volatile("" : "+r"(a));
	}
#endif
}

int64_t reference__time(void)
{
	const int64_t start = clock__now();

	run_loop();
	return clock__now() - start;
}
