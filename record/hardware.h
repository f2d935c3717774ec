/*
 * The records of `cpuid` and `cacheline`. Zero is empty, and a size of 0 is
 * unknown. Their text is as the machine gave it, so escape it to show it.
 */
#ifndef PERFKIT_RECORD_HARDWARE_H
#define PERFKIT_RECORD_HARDWARE_H

#include "arch/caches.h"
#include "arch/core-types.h"
#include "arch/system.h"

/* It borrows text from the system that it describes. */
struct cpuid_record {
	struct core_types cores;
	const char *arch; /* "" if unknown */

	bool has_machine; /* false for an id alone */
	struct cpuset online; /* empty if unknown */
	struct phrase hypervisor;
	struct pmus pmus;

	/* Answers for each core type, if they were asked for. */
	bool has_matches, has_event_files;
	bool matches[MAX_CORE_TYPES];
	char *event_files[MAX_CORE_TYPES]; /* NULL for none */
};

/* Fills in what surrounds record->cores. @system may be NULL. */
int cpuid_record__describe(struct cpuid_record *record, struct system *system);
void cpuid_record__print(const struct cpuid_record *record, FILE *file);
void cpuid_record__exit(struct cpuid_record *record);

/* The distances tried: this, doubled again and again. */
#define FALSE_SHARING_NEAREST 8
#define FALSE_SHARING_DISTANCES 8

struct false_sharing {
	int distance; /* in bytes; 0 if there is no answer */
	const char *reason; /* why there is none */
	struct cpuset cpus; /* the two that were timed; empty if none were */
	/* The ns of an update at each distance; NAN if unknown. */
	double times[FALSE_SHARING_DISTANCES];
};

struct cacheline_record {
	struct caches caches;
	struct padding padding;
	const char *note; /* NULL unless the sources disagree */
	bool is_measured;
	struct false_sharing measured;
};

int cacheline_record__describe(struct cacheline_record *record,
			       struct system *system,
			       const struct cpuset *cpus);
void cacheline_record__print(const struct cacheline_record *record, FILE *file);
void cacheline_record__exit(struct cacheline_record *record);

#endif
