/*
 * Samples a task, and every thread and process that it starts later, and says
 * which functions they were in. Nothing here fails or prints: whatever could
 * not be seen becomes a note in the profile.
 */
#ifndef PERFKIT_PROFILE_SAMPLER_H
#define PERFKIT_PROFILE_SAMPLER_H

#include <sys/types.h>

#include "record/profile.h"

struct sampling {
	pid_t pid; /* 0 for the calling thread */
	bool from_exec; /* a task is sampled once it has called exec() */
	bool stacks;
	int64_t expected; /* how long it will last, or 0; this sets the rate */
};

/* Stretches of clock__now(), which may overlap. Zero is empty. */
struct windows {
	int64_t *starts, *ends;
	size_t nr;
	double length; /* of them all */
};

void windows__add(struct windows *windows, int64_t start, int64_t end);
void windows__exit(struct windows *windows);

struct sampler *sampler__new(const struct sampling *sampling);
/* Not needed with .from_exec. */
void sampler__start(struct sampler *sampler);
/* Empties the kernel's buffers if they need it. Call it a few times a second.
 */
void sampler__drain(struct sampler *sampler);
/*
 * Stops, and returns the cost of each of @operations, which took @total each. A
 * sample counts once for each of the @windows that holds it, or with NULL once.
 * Tasks that began before sampling did must still be alive.
 */
struct profile *sampler__finish(struct sampler *sampler,
				struct windows *windows, double operations,
				double total);
/* Takes NULL. */
void sampler__delete(struct sampler *sampler);

#endif
