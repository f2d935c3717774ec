/*
 * The memory and descriptors of a trial. They are checked against the limits
 * before they are taken, and released once no worker can use them.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "harness/pool.h"
#include "util/cgroup.h"
#include "util/file.h"
#include "util/number.h"

/* Standard streams, result files and what the harness reads in /proc. */
#define SPARE_FDS 32
/* Below this a mapping is not worth the reading of the limits. */
#define LARGE_MAPPING (8 * MIB)

static struct phrase format_bytes(double bytes)
{
	static const char *const units[] = { "B", "KB", "MB", "GB", "TB" };
	size_t unit = 0;

	for (; bytes >= KIB && unit + 1 < ARRAY_SIZE(units); unit++)
		bytes /= KIB;
	return phrase("%.4g %s", bytes, units[unit]);
}

void *trial__map_as(struct pk_trial *trial, size_t size, int flags)
{
	/* Huge pages come from a reserve, and mmap() knows if it is enough. */
	const bool huge = flags & MAP_HUGETLB;
	void *start;

	if (trial__require_main(trial, "pk_map") ||
	    (!huge && !(flags & MAP_NORESERVE) && check_memory(size)))
		return NULL;
	start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS,
		     -1, 0);
	if (start == MAP_FAILED) {
		pk_fail(trial, errno, "cannot map %s (%s)",
			format_bytes((double)size).text,
			huge ? "reserve huge pages in /sys/kernel/mm/hugepages" :
			trial->config.mlockall ? "see ulimit -l" :
						 "see ulimit -v");
		return NULL;
	}
	array_push(trial->mappings, trial->nr_mappings,
		   (struct mapping){ start, size });
	return start;
}

void *pk_map(struct pk_trial *trial, size_t size)
{
	return trial__map_as(trial, size,
			     trial->config.processes ? MAP_SHARED :
						       MAP_PRIVATE);
}

double available_memory(void)
{
	char *meminfo = file__read_kernel("/proc/meminfo");
	const double bytes = number_after_key(meminfo, "MemAvailable:") * KIB;

	free(meminfo);
	return isnan(bytes) ? 0 : bytes;
}

int check_memory(size_t size)
{
	const double needed = (double)size;
	double limit;

	if (size < LARGE_MAPPING)
		return 0;
	limit = available_memory();
	if (limit > 0 && needed > limit)
		return fail(
			"cannot use %s of memory: only %s is available; ask for less",
			format_bytes(needed).text, format_bytes(limit).text);
	limit = cgroup__memory_limit();
	if (limit > 0 && needed + LARGE_MAPPING > limit)
		return fail(
			"cannot use %s of memory: the cgroup allows %s in all; raise its memory limit",
			format_bytes(needed).text, format_bytes(limit).text);
	return 0;
}

int pk_own_fd(struct pk_trial *trial, int fd, const char *call)
{
	if (trial__require_main(trial, __func__))
		return -1;
	if (fd < 0)
		return pk_fail(
			trial, errno,
			"%s failed after %zu descriptor%s (see ulimit -n)",
			call, trial->nr_fds, plural(trial->nr_fds));
	array_push(trial->fds, trial->nr_fds, fd);
	return fd;
}

int reserve_fds(int64_t count)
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

void trial__release(struct pk_trial *trial)
{
	trial__for_each_pool(pool, trial)
		if (pool->nr_running)
			return;
	trial__for_each_pool(pool, trial)
		for (int i = 0;
		     trial->bench->pk.continuous && i < pool->options.count;
		     i++)
			spans__delete(pool__worker(pool, i)->spans);
	array_for_each(fd, trial->fds, trial->nr_fds)
		file__close(fd);
	array_for_each(mapping, trial->mappings, trial->nr_mappings)
		if (munmap(mapping->start, mapping->size))
			complain(errno, "cannot unmap memory");
	trial__for_each_pool(pool, trial)
		free(pool);
	free(trial->pools);
	trial->pools = NULL;
	free(trial->fds);
	free(trial->mappings);
	free(trial->samples);
	free(trial->collector.lengths.items);
}
