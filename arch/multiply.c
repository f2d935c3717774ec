/*
 * The registers are named and the loops aligned, to fix their bytes and place.
 */
#include "arch/work.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it */
void multiply_row(uint64_t *product, const uint64_t *row,
		  const uint64_t *matrix, size_t side)
{
#if defined(__x86_64__)
	asm volatile("xorl %%r8d, %%r8d\n\t"
		     ".p2align 6\n"
		     "1:\tleaq (%%rdx,%%r8,8), %%r9\n\t"
		     "xorl %%r10d, %%r10d\n\t"
		     "xorl %%r11d, %%r11d\n"
		     "2:\tmovq (%%rsi,%%r10,8), %%rax\n\t"
		     "imulq (%%r9), %%rax\n\t"
		     "addq %%rax, %%r11\n\t"
		     "leaq (%%r9,%%rcx,8), %%r9\n\t"
		     "addq $1, %%r10\n\t"
		     "cmpq %%rcx, %%r10\n\t"
		     "jne 2b\n\t"
		     "movq %%r11, (%%rdi,%%r8,8)\n\t"
		     "addq $1, %%r8\n\t"
		     "cmpq %%rcx, %%r8\n\t"
		     "jne 1b"
		     :
		     : "D"(product), "S"(row), "d"(matrix), "c"(side)
		     : "rax", "r8", "r9", "r10", "r11", "cc", "memory");
#elif defined(__aarch64__)
	register uint64_t *x0 asm("x0") = product;
	register const uint64_t *x1 asm("x1") = row;
	register const uint64_t *x2 asm("x2") = matrix;
	register size_t x3 asm("x3") = side;

	asm volatile("mov x4, 0\n\t"
		     ".p2align 6\n"
		     "1:\tadd x5, x2, x4, lsl 3\n\t"
		     "mov x6, 0\n\t"
		     "mov x7, 0\n"
		     "2:\tldr x8, [x1, x6, lsl 3]\n\t"
		     "ldr x9, [x5]\n\t"
		     "madd x7, x8, x9, x7\n\t"
		     "add x5, x5, x3, lsl 3\n\t"
		     "add x6, x6, 1\n\t"
		     "cmp x6, x3\n\t"
		     "b.ne 2b\n\t"
		     "str x7, [x0, x4, lsl 3]\n\t"
		     "add x4, x4, 1\n\t"
		     "cmp x4, x3\n\t"
		     "b.ne 1b"
		     :
		     : "r"(x0), "r"(x1), "r"(x2), "r"(x3)
		     : "x4", "x5", "x6", "x7", "x8", "x9", "cc", "memory");
#else
	for (size_t column = 0; column < side; column++) {
		uint64_t sum = 0;

		for (size_t i = 0; i < side; i++) {
			sum += row[i] * matrix[i * side + column];
			asm volatile("" : "+r"(sum));
		}
		product[column] = sum;
	}
#endif
}
