/* The futex system call. Each returns what the kernel does: -1 sets errno. */
#ifndef PERFKIT_UTIL_FUTEX_H
#define PERFKIT_UTIL_FUTEX_H

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base.h"

/*
 * @value2 is the count that the requeue operations take in the timeout's place.
 */
static inline int futex__call(atomic_uint *word, int op, bool shared,
			      uint32_t value, long value2, atomic_uint *word2,
			      uint32_t value3)
{
	return (int)syscall(SYS_futex, word,
			    op | (shared ? 0 : FUTEX_PRIVATE_FLAG), value,
			    value2, word2, value3);
}

static inline int futex__wait(atomic_uint *word, uint32_t expected, bool shared)
{
	return futex__call(word, FUTEX_WAIT, shared, expected, 0, NULL, 0);
}

static inline int futex__wake(atomic_uint *word, int count, bool shared)
{
	return futex__call(word, FUTEX_WAKE, shared, count, 0, NULL, 0);
}

#endif
