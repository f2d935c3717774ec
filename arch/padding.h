/* The alignment that keeps two CPUs' data from sharing a line. */
#ifndef PERFKIT_ARCH_PADDING_H
#define PERFKIT_ARCH_PADDING_H

#include "arch/caches.h"
#include "arch/id.h"

struct padding {
	int bytes; /* 0 if unknown */
	char reason[160];
};

struct padding padding__choose(const struct caches *caches,
			       const struct cpu_id *id);

#endif
