/* From samples to names, for the files of profile/ alone. */
#ifndef PERFKIT_PROFILE_INTERNAL_H
#define PERFKIT_PROFILE_INTERNAL_H

#include "record/metric.h"
#include "record/profile.h"
#include "util/text.h"

struct windows;

/* Objects and their symbols last as long as the process. */
struct symbol {
	uint64_t start, size;
	const char *raw; /* as its table has it; NULL for unnamed code */
	const char *name; /* interned, once symbols__name() has seen it */
	const char *object; /* interned */
	const char *why_unnamed; /* a note for users, or NULL */
};

/*
 * The file that was mapped from @path, if that still has this @inode. @path may
 * also be one of the kernel's names for a mapping, such as [vdso].
 */
struct object *object__find(const char *path, uint64_t inode);
/* What is at @offset of the file. Never NULL. */
struct symbol *object__symbol(struct object *object, uint64_t offset);
/* Once that was asked: whether a system call returns to @offset. */
bool object__follows_call(const struct object *object, uint64_t offset);
/* Never NULL either. The first call takes a tenth of a second, unless @address
 * is 0. */
struct symbol *kernel__symbol(uint64_t address);

/*
 * Names these for people, and so that two builds agree. False if some stay
 * mangled, for want of c++filt.
 */
bool symbols__name(struct symbol *const *symbols, size_t nr);

/* What a sampler has read from the kernel: whole records, in no order. */
struct recording {
	char *bytes;
	size_t size;
	bool has_stacks;
	bool hides_kernel;
	bool overflowed; /* so more may be lost than the records say */
	int64_t period; /* about; in nanoseconds, whatever the event */
	double cpu_time; /* of the tasks, while they were sampled */
	double length; /* on the clock */
};

/* Adds its functions, stacks and counts to @profile. */
void recording__tally(const struct recording *recording,
		      struct windows *windows, double operations,
		      struct profile *profile);

#endif
