/*
 * Each step is a load and a few operations that do not wait for one another.
 * That keeps a core's units busy, so the loop slows with the clock, and also
 * when another thread shares the core or its caches.
 */
#include "arch/reference.h"

#include <string.h>

#include "util/clock.h"

#define STEPS 12000
#define TABLE_SIZE 65536
/* A line and a word, so that the loads visit every line of the table. */
#define STRIDE 72

static _Alignas(4096) uint64_t table[TABLE_SIZE / sizeof(uint64_t)];

void reference__prepare(void)
{
	/* Pages that were never written are all one page of zeros. */
	memset(table, 1, sizeof(table));
}

/* The registers are named and the loop aligned, to fix its bytes and place. */
static void run_steps(void)
{
#if defined(__x86_64__)
	asm volatile("movq %[table], %%rsi\n\t"
		     "movl %[steps], %%ecx\n\t"
		     "xorl %%edx, %%edx\n\t"
		     ".p2align 6\n"
		     "1:\taddq (%%rsi,%%rdx), %%rax\n\t"
		     "addl %[stride], %%edx\n\t"
		     "andl %[mask], %%edx\n\t"
		     "addq %%rcx, %%r8\n\t"
		     "xorq %%rcx, %%r9\n\t"
		     "subq %%rdx, %%r10\n\t"
		     "xorq %%rdx, %%r11\n\t"
		     "subl $1, %%ecx\n\t"
		     "jnz 1b"
		     :
		     : [table] "r"(table), [steps] "i"(STEPS),
		       [stride] "i"(STRIDE), [mask] "i"(TABLE_SIZE - 1)
		     : "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11",
		       "cc", "memory");
#elif defined(__aarch64__)
	asm volatile("mov x1, %[table]\n\t"
		     "mov x2, %[steps]\n\t"
		     "mov x3, 0\n\t"
		     ".p2align 6\n"
		     "1:\tldr x4, [x1, x3]\n\t"
		     "add x3, x3, %[stride]\n\t"
		     "and x3, x3, %[mask]\n\t"
		     "add x5, x5, x4\n\t"
		     "add x6, x6, x2\n\t"
		     "eor x7, x7, x2\n\t"
		     "sub x8, x8, x3\n\t"
		     "eor x9, x9, x3\n\t"
		     "subs x2, x2, 1\n\t"
		     "b.ne 1b"
		     :
		     : [table] "r"(table), [steps] "i"(STEPS),
		       [stride] "i"(STRIDE), [mask] "i"(TABLE_SIZE - 1)
		     : "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9",
		       "cc", "memory");
#else
	unsigned long sum = 0, a = 0, b = 0, c = 0, d = 0, at = 0;

	for (unsigned long left = STEPS; left; left--) {
		sum += table[at / sizeof(*table)];
		at = (at + STRIDE) % TABLE_SIZE;
		a += left;
		b ^= left;
		c -= at;
		d ^= at;
		asm volatile(""
			     : "+r"(sum), "+r"(a), "+r"(b), "+r"(c), "+r"(d));
	}
#endif
}

int64_t reference__time(void)
{
	const int64_t start = clock__now();

	run_steps();
	return clock__now() - start;
}
