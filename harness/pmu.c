/*
 * A CPU with several core types has a PMU for each. An event that names none
 * goes to the first of them, and counts nothing on a core of another type.
 */
#include "harness/pmu.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/cpuset.h"
#include "util/file.h"
#include "util/number.h"

/* Where a generic event's config holds the type of its PMU. */
#define PMU_TYPE_SHIFT 32
#define ANY_CPU (-1)
/*
 * An event must have run for this share of the time. Not 100%, since the PMUs'
 * times are read one after the other.
 */
#define LEAST_SHARE_COUNTED 0.99

static const uint64_t events[NR_COUNTERS] = {
	[COUNTER_CYCLES] = PERF_COUNT_HW_CPU_CYCLES,
	[COUNTER_INSTRUCTIONS] = PERF_COUNT_HW_INSTRUCTIONS,
	[COUNTER_CACHE_MISSES] = PERF_COUNT_HW_CACHE_MISSES,
};

static size_t find_types(const char *devices, int cpu,
			 uint32_t types[PMU_TYPES_MAX])
{
	struct name_list pmus = file__list_kernel(devices);
	size_t nr = 0;

	array_for_each(pmu, pmus.names, pmus.nr) {
		/* Only the PMUs of cores have this file. */
		char *list = file__read_kernel("%s/%s/cpus", devices, *pmu);
		char *number = list ? file__read_kernel("%s/%s/type", devices,
							*pmu) :
				      NULL;
		struct cpuset cpus;
		int64_t type;

		if (number && cpuset__parse(&cpus, list) &&
		    (cpu == ANY_CPU || cpuset__has(&cpus, cpu)) &&
		    parse_integer(number, &type) && nr < PMU_TYPES_MAX)
			types[nr++] = (uint32_t)type;
		free(number);
		free(list);
	}
	name_list__exit(&pmus);
	return nr;
}

uint32_t pmu__type_of(const char *devices, int cpu)
{
	uint32_t types[PMU_TYPES_MAX];

	return find_types(devices, cpu, types) ? types[0] : 0;
}

size_t pmu__list_types(const char *devices, uint32_t types[PMU_TYPES_MAX])
{
	return find_types(devices, ANY_CPU, types);
}

static int open_event(struct perf_event_attr attr, enum counter counter,
		      uint64_t pmu_type, pid_t tid, int cpu)
{
	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_HARDWARE;
	attr.config = pmu_type << PMU_TYPE_SHIFT | events[counter];
	attr.exclude_hv = 1;
	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1,
			    PERF_FLAG_FD_CLOEXEC);
}

int pmu__open_cycles(pid_t tid, int cpu, bool with_kernel)
{
	/* Pinned, so that it never shares the PMU and counts only a part. */
	const struct perf_event_attr attr = { .pinned = 1,
					      .exclude_kernel = !with_kernel };
	const uint32_t type = pmu__type_of(PMU_DEVICES, cpu);
	const int fd = open_event(attr, COUNTER_CYCLES, type, tid, cpu);

	/* An older kernel refuses the type, and picks the PMU by the CPU. */
	return fd < 0 && type ? open_event(attr, COUNTER_CYCLES, 0, tid, cpu) :
				fd;
}

static int open_inherited(struct pmu_events *pmu, enum counter counter,
			  uint32_t type, pid_t pid, bool from_exec)
{
	const struct perf_event_attr attr = {
		.inherit = 1,
		.disabled = from_exec,
		.enable_on_exec = from_exec,
		.exclude_kernel = pmu->user_only,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	return open_event(attr, counter, type, pid, ANY_CPU);
}

void pmu_events__open(struct pmu_events *pmu, pid_t pid, bool from_exec)
{
	uint32_t types[PMU_TYPES_MAX];
	int probe;

	*pmu = (struct pmu_events){ 0 };
	probe = open_inherited(pmu, COUNTER_CYCLES, 0, pid, from_exec);
	/* kernel.perf_event_paranoid may allow user mode alone. */
	if (probe < 0 && errno == EACCES) {
		pmu->user_only = true;
		probe = open_inherited(pmu, COUNTER_CYCLES, 0, pid, from_exec);
	}
	if (probe < 0) {
		pmu->user_only = false;
		return;
	}
	file__close(&probe);

	pmu->nr_types = pmu__list_types(PMU_DEVICES, types);
	if (pmu->nr_types < 2) {
		pmu->nr_types = 1;
		types[0] = 0;
	}
	for (int i = 0; i < NR_PMU_COUNTERS; i++)
		for (size_t j = 0; j < pmu->nr_types; j++)
			pmu->fds[i][j] =
				open_inherited(pmu, FIRST_PMU_COUNTER + i,
					       types[j], pid, from_exec);
}

double pmu_events__read(const struct pmu_events *pmu, enum counter counter)
{
	double count = 0, enabled = INFINITY, running = 0;

	array_for_each(fd, pmu->fds[counter - FIRST_PMU_COUNTER],
		       pmu->nr_types) {
		struct {
			uint64_t count, enabled, running;
		} event;

		if (*fd < 0 ||
		    read(*fd, &event, sizeof(event)) != sizeof(event))
			return NAN;
		count += (double)event.count;
		enabled = fmin(enabled, (double)event.enabled);
		running += (double)event.running;
	}
	/* Some hypervisors accept an event, and never count it. */
	return count > 0 && running >= LEAST_SHARE_COUNTED * enabled ? count :
								       NAN;
}

void pmu_events__close(struct pmu_events *pmu)
{
	for (int i = 0; i < NR_PMU_COUNTERS; i++)
		for (size_t j = 0; j < pmu->nr_types; j++)
			file__close(&pmu->fds[i][j]);
	pmu->nr_types = 0;
}
