/*
 * A CPU with several core types has a PMU for each. An event that names none
 * goes to the first of them, and counts nothing on a core of another type.
 */
#include "bench/mem/cycles.h"

#include <errno.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/benchmark.h"
#include "util/file.h"
#include "util/number.h"

#define PMU_DEVICES "/sys/bus/event_source/devices"
/* Where a generic event's config holds the type of its PMU. */
#define PMU_TYPE_SHIFT 32

uint32_t cycles__pmu_type(const char *devices, int cpu)
{
	char *pattern = xasprintf("%s/*", devices);
	glob_t pmus = { 0 };
	int64_t type = 0;

	if (glob(pattern, 0, NULL, &pmus) == GLOB_NOSPACE)
		out_of_memory();
	array_for_each(pmu, pmus.gl_pathv, pmus.gl_pathc) {
		/* Only the PMUs of cores have this file. */
		char *list = file__read_kernel("%s/cpus", *pmu);
		char *number = list ? file__read_kernel("%s/type", *pmu) : NULL;
		struct cpuset cpus;

		if (number && cpuset__parse(&cpus, list) &&
		    cpuset__has(&cpus, cpu) && !parse_integer(number, &type))
			type = 0;
		free(number);
		free(list);
	}
	globfree(&pmus);
	free(pattern);
	return (uint32_t)type;
}

static int open_event(int tid, int cpu, uint64_t pmu_type, bool with_kernel)
{
	/* Pinned, so that it never shares the PMU and counts only a part. */
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = pmu_type << PMU_TYPE_SHIFT | PERF_COUNT_HW_CPU_CYCLES,
		.pinned = 1,
		.exclude_kernel = !with_kernel,
		.exclude_hv = 1,
	};

	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1,
			    PERF_FLAG_FD_CLOEXEC);
}

int cycles__open(struct pk_trial *trial, const struct pk_worker *worker,
		 bool with_kernel)
{
	const int tid = worker ? worker__tid(worker) : 0;
	const int cpu = worker ? worker__cpu(worker) : pk_cpu(trial, 0);
	const uint32_t pmu_type = cycles__pmu_type(PMU_DEVICES, cpu);
	int fd;

	if (!worker && pk_pin(trial, 0))
		return -1;
	fd = open_event(tid, cpu, pmu_type, with_kernel);
	/* An older kernel refuses the type, and picks the PMU by the CPU. */
	if (fd < 0 && pmu_type)
		fd = open_event(tid, cpu, 0, with_kernel);
	if (fd < 0 && errno != EMFILE)
		return pk_unsupported(
			trial,
			"--cycles needs a hardware cycle counter (see perfkit cpuid and kernel.perf_event_paranoid): %s",
			strerror(errno));
	return pk_own_fd(trial, fd, "perf_event_open");
}

int64_t cycles__read(struct pk_trial *trial, int fd)
{
	int64_t count;

	errno = 0;
	/* A pinned counter that lost its place reads as the end of the file. */
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		return pk_fail(
			trial, errno,
			"cannot read the cycle counter; is another tool using it?");
	return count;
}

int64_t cycles__since(struct pk_trial *trial, int fd, int64_t before)
{
	const int64_t now = cycles__read(trial, fd);

	if (now == before)
		return pk_fail(
			trial, 0,
			"the cycle counter counted nothing; measure without --cycles");
	return now < 0 ? -1 : now - before;
}
