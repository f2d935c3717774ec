/*
 * Which functions one trial spent its time in, for --why.
 * Strings are interned. Nothing here holds an address or a directory's name.
 */
#ifndef PERFKIT_RECORD_PROFILE_H
#define PERFKIT_RECORD_PROFILE_H

#include "record/counters.h"
#include "record/warnings.h"

#define KERNEL_OBJECT "[kernel]"

struct function {
	const char *name; /* NULL for what its object has no name for */
	const char *object;
	double cost; /* CPU time */
	int64_t size; /* of its code; 0 if unknown */
	int64_t alignment; /* where it starts within 64 bytes */
};

struct stack {
	const char *frames; /* the outermost first, between semicolons */
	double cost;
};

/* One trial's samples. Each time is for one operation, round or run. */
struct profile {
	/* The metric that times just what was sampled; NULL if none does. */
	const char *metric;
	const char *unit;
	enum counted_per per;
	double total; /* on the clock; 0 if sampling was refused */
	int64_t samples, lost, throttled;
	struct function *functions; /* the costliest first */
	size_t nr_functions;
	struct stack *stacks; /* only for --folded */
	size_t nr_stacks;
	struct warnings notes; /* what was hidden, and how to get it */
};

/* These take NULL. */
struct profile *profile__copy(const struct profile *profile);
void profile__delete(struct profile *profile);

#endif
