/* The routines that `mem memcpy` and `mem memset` can choose from. */
#include "arch/work.h"

#include <stdint.h>
#include <string.h>

#ifdef __x86_64__

#define ON_X86(...) __VA_ARGS__

/* In assembly, or the compiler would turn the loops back into library calls. */
#define MOVE_16(at)                         \
	"movq " #at "(%[from]), %%r8\n\t"   \
	"movq " #at "+8(%[from]), %%r9\n\t" \
	"movq %%r8, " #at "(%[to])\n\t"     \
	"movq %%r9, " #at "+8(%[to])\n\t"
#define STORE_16(at)                       \
	"movq %[word], " #at "(%[to])\n\t" \
	"movq %[word], " #at "+8(%[to])\n\t"
#define BLOCK 64

static uint64_t repeated(int value)
{
	return (uint8_t)value * UINT64_C(0x0101010101010101);
}

static void *copy_unrolled(void *to, const void *from, size_t size)
{
	const char *source = from;
	char *next = to;

	for (; size >= BLOCK; size -= BLOCK, next += BLOCK, source += BLOCK)
		asm volatile(MOVE_16(0) MOVE_16(16) MOVE_16(32) MOVE_16(48)
			     :
			     : [to] "r"(next), [from] "r"(source)
			     : "r8", "r9", "memory");
	while (size--)
		*(volatile char *)next++ = *source++;
	return to;
}

static void *fill_unrolled(void *to, int value, size_t size)
{
	const uint64_t word = repeated(value);
	char *next = to;

	for (; size >= BLOCK; size -= BLOCK, next += BLOCK)
		asm volatile(STORE_16(0) STORE_16(16) STORE_16(32) STORE_16(48)
			     :
			     : [to] "r"(next), [word] "r"(word)
			     : "memory");
	while (size--)
		*(volatile char *)next++ = (char)value;
	return to;
}

static void *copy_movsq(void *to, const void *from, size_t size)
{
	size_t words = size / 8, bytes = size % 8;
	void *next = to;

	asm volatile("rep movsq"
		     : "+D"(next), "+S"(from), "+c"(words)
		     :
		     : "memory");
	asm volatile("rep movsb"
		     : "+D"(next), "+S"(from), "+c"(bytes)
		     :
		     : "memory");
	return to;
}

static void *fill_stosq(void *to, int value, size_t size)
{
	size_t words = size / 8, bytes = size % 8;
	const uint64_t word = repeated(value);
	void *next = to;

	asm volatile("rep stosq"
		     : "+D"(next), "+c"(words)
		     : "a"(word)
		     : "memory");
	asm volatile("rep stosb"
		     : "+D"(next), "+c"(bytes)
		     : "a"(word)
		     : "memory");
	return to;
}

#else
#define ON_X86(...)
#endif

const char *const copy_names[] = { "default", ON_X86("x86-64-unrolled",
						     "x86-64-movsq", ) NULL };
const char *const fill_names[] = { "default", ON_X86("x86-64-unrolled",
						     "x86-64-stosq", ) NULL };

const char *const copy_help[] = { "memcpy of the C library",
				  ON_X86("a loop of 8-byte moves, unrolled",
					 "rep movsq") };
const char *const fill_help[] = { "memset of the C library",
				  ON_X86("a loop of 8-byte stores, unrolled",
					 "rep stosq") };

copy_function *const copy_functions[] = { memcpy,
					  ON_X86(copy_unrolled, copy_movsq) };
fill_function *const fill_functions[] = { memset,
					  ON_X86(fill_unrolled, fill_stosq) };
