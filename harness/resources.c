/* The memory and descriptors of a trial, and the limits on them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "harness/trial.h"
#include "ui/units.h"
#include "util/cgroup.h"
#include "util/file.h"
#include "util/number.h"

/* Standard streams, result files and what the harness reads in /proc. */
#define SPARE_FDS 32
/* Below this a mapping is not worth the reading of the limits. */
#define LARGE_MAPPING (8 * MIB)

void *trial__map_as(struct trial *trial, size_t size, int flags)
{
	/* Huge pages come from a reserve, and mmap() knows if it is enough. */
	const bool huge = flags & MAP_HUGETLB;
	void *start;

	if (!huge && trial__check_memory(size))
		return NULL;
	start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS,
		     -1, 0);
	if (start == MAP_FAILED) {
		complain(
			errno, "cannot map %s (%s)",
			units__bytes((double)size).text,
			huge ? "reserve huge pages in /sys/kernel/mm/hugepages" :
			trial->config.mlockall ? "see ulimit -l" :
						 "see ulimit -v");
		return NULL;
	}
	array_push(trial->mappings, trial->nr_mappings,
		   (struct mapping){ start, size });
	return start;
}

void *trial__map(struct trial *trial, size_t size)
{
	return trial__map_as(trial, size,
			     trial->config.processes ? MAP_SHARED :
						       MAP_PRIVATE);
}

/* 0 if unknown. */
static double available_memory(void)
{
	static const char key[] = "MemAvailable:";
	char *meminfo = file__read_kernel("/proc/meminfo");
	const char *line = meminfo ? strstr(meminfo, key) : NULL;
	const double bytes = line ? strtod(line + strlen(key), NULL) * KIB : 0;

	free(meminfo);
	return bytes;
}

int trial__check_memory(size_t size)
{
	const double needed = (double)size;
	double limit;

	if (size < LARGE_MAPPING)
		return 0;
	limit = available_memory();
	if (limit > 0 && needed > limit)
		return fail(
			"cannot use %s of memory: only %s is available; ask for less",
			units__bytes(needed).text, units__bytes(limit).text);
	limit = cgroup__memory_limit();
	if (limit > 0 && needed + LARGE_MAPPING > limit)
		return fail(
			"cannot use %s of memory: the cgroup allows %s in all; raise its memory limit",
			units__bytes(needed).text, units__bytes(limit).text);
	return 0;
}

int trial__own_fd(struct trial *trial, int fd, const char *call)
{
	if (fd < 0)
		return fail_errno(
			errno,
			"%s failed after %zu descriptor%s (see ulimit -n)",
			call, trial->nr_fds, plural(trial->nr_fds));
	array_push(trial->fds, trial->nr_fds, fd);
	return fd;
}

int trial__reserve_fds(int64_t count)
{
	const rlim_t needed = count + SPARE_FDS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return fail_errno(errno, "cannot read the descriptor limit");
	if (limit.rlim_cur >= needed)
		return 0;
	if (limit.rlim_max < (rlim_t)count)
		return fail(
			"%" PRId64
			" descriptors are needed but the hard limit allows %ju; raise ulimit -Hn",
			count, (uintmax_t)limit.rlim_max);
	limit.rlim_cur = MIN(needed, limit.rlim_max);
	if (setrlimit(RLIMIT_NOFILE, &limit))
		return fail_errno(errno, "cannot raise ulimit -n to %ju",
				  (uintmax_t)limit.rlim_cur);
	return 0;
}

void trial__release(struct trial *trial)
{
	bool in_use = false;

	for (size_t i = 0; i < trial->nr_pools; i++)
		in_use |= trial->pools[i]->nr_running > 0;
	/* A thread that would not stop keeps what it uses until we exit. */
	if (!in_use) {
		for (size_t i = 0; i < trial->nr_fds; i++)
			file__close(&trial->fds[i]);
		for (size_t i = 0; i < trial->nr_mappings; i++)
			if (munmap(trial->mappings[i].start,
				   trial->mappings[i].size))
				complain(errno, "cannot unmap memory");
	}
	free(trial->pools);
	free(trial->fds);
	free(trial->mappings);
	free(trial->samples);
	free(trial->unsupported);
}
