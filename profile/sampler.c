/*
 * The kernel lets an inherited event have a buffer only if it is tied to one
 * CPU, so there is an event and a ring for each. Their records are only copied
 * out while the tasks run, and made sense of afterwards.
 */
#include "profile/sampler.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "profile/internal.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"

#define SHORTEST_PERIOD (100 * NSEC_PER_USEC)
/* Samples from each CPU in a trial. Without stacks, they fit in its ring. */
#define SAMPLES_WANTED 12000
/* Only to choose a period: the time of a sample is measured. */
#define CYCLES_PER_NSEC 3
/* As much as the kernel lets any user have for each CPU. */
#define RING_SIZE (512 * KIB)
#define RING_SIZE_WITH_STACKS (4 * MIB)
#define LONGEST_RECORD (4 * KIB)
#define RECORDING_MAX (512 * MIB)

struct ring {
	int fd;
	struct perf_event_mmap_page *page; /* the records follow it */
};

struct sampler {
	struct ring *rings;
	size_t nr_rings, ring_size, page_size;
	struct recording recording;
	size_t capacity;
	int64_t start;
	int error; /* why there are no rings */
};

static int64_t read_setting(const char *name)
{
	char *text = file__read_kernel("/proc/sys/kernel/%s", name);
	int64_t value;

	if (!text || !parse_integer(text, &value))
		value = 0;
	free(text);
	return value;
}

/* It varies, so that no loop or short command is always met at the same place.
 */
static int64_t choose_period(int64_t expected)
{
	const int64_t most = read_setting("perf_event_max_sample_rate");
	int64_t period = MAX(SHORTEST_PERIOD, expected / SAMPLES_WANTED);

	/* Half of what the kernel allows, since cycles may come sooner. */
	if (most > 0)
		period = MAX(period, 2 * NSEC_PER_SEC / most);
	return period + clock__now() % (period / 5);
}

static int open_event(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1,
			    PERF_FLAG_FD_CLOEXEC);
}

/* Some hypervisors accept the event, and never count it. */
static bool counts_cycles(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					.config = PERF_COUNT_HW_CPU_CYCLES };
	int fd = open_event(&attr, 0, -1);
	uint64_t count = 0;
	const bool counts = fd >= 0 &&
			    read(fd, &count, sizeof(count)) == sizeof(count) &&
			    count;

	file__close(&fd);
	return counts;
}

static void close_rings(struct sampler *sampler)
{
	array_for_each(ring, sampler->rings, sampler->nr_rings) {
		if (ring->page != MAP_FAILED)
			munmap(ring->page,
			       sampler->page_size + sampler->ring_size);
		file__close(&ring->fd);
	}
	free(sampler->rings);
	sampler->rings = NULL;
	sampler->nr_rings = 0;
}

/* Returns 0, or an errno. ENOBUFS if the rings are too large. */
static int try_rings(struct sampler *sampler, struct perf_event_attr *attr,
		     pid_t pid)
{
	const long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);

	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		struct ring ring = { .fd = open_event(attr, pid, cpu) };

		if (ring.fd < 0 && errno == ENODEV) /* it is offline */
			continue;
		if (ring.fd < 0)
			return errno;
		ring.page = mmap(NULL, sampler->page_size + sampler->ring_size,
				 PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd,
				 0);
		array_push(sampler->rings, sampler->nr_rings, ring);
		if (ring.page == MAP_FAILED)
			return ENOBUFS;
	}
	return sampler->nr_rings ? 0 : ENODEV;
}

static bool open_rings(struct sampler *sampler, const struct sampling *sampling,
		       bool cycles)
{
	const int64_t period = sampler->recording.period;
	struct perf_event_attr attr = {
		.type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
		.config = cycles ? PERF_COUNT_HW_CPU_CYCLES :
				   PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = cycles ? period * CYCLES_PER_NSEC : period,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       PERF_SAMPLE_TIME |
			       (sampling->stacks ? PERF_SAMPLE_CALLCHAIN : 0),
		.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.enable_on_exec = sampling->from_exec,
		.inherit = 1,
		.exclude_kernel = sampler->recording.hides_kernel,
		.exclude_callchain_kernel = sampler->recording.hides_kernel,
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};

	sampler->ring_size = sampling->stacks ? RING_SIZE_WITH_STACKS :
						RING_SIZE;
	while ((sampler->error = try_rings(sampler, &attr, sampling->pid))) {
		close_rings(sampler);
		sampler->ring_size /= 2;
		if (sampler->error != ENOBUFS ||
		    sampler->ring_size < MAX(sampler->page_size,
					     (size_t)(4 * LONGEST_RECORD)))
			return false;
	}
	return true;
}

struct sampler *sampler__new(const struct sampling *sampling)
{
	struct sampler *sampler = xcalloc(1, sizeof(*sampler));

	sampler->page_size = (size_t)sysconf(_SC_PAGESIZE);
	sampler->recording.period = choose_period(sampling->expected);
	sampler->recording.has_stacks = sampling->stacks;
	if ((counts_cycles() && open_rings(sampler, sampling, true)) ||
	    open_rings(sampler, sampling, false) || sampler->error != EACCES)
		return sampler;
	/* The clock, since its missing samples give the time in the kernel. */
	sampler->recording.hides_kernel = true;
	open_rings(sampler, sampling, false);
	return sampler;
}

static void control(struct sampler *sampler, unsigned long request)
{
	array_for_each(ring, sampler->rings, sampler->nr_rings)
		if (ioctl(ring->fd, request, 0))
			sampler->error = errno;
}

void sampler__start(struct sampler *sampler)
{
	control(sampler, PERF_EVENT_IOC_ENABLE);
	sampler->start = clock__now();
}

static void append(struct sampler *sampler, const char *bytes, size_t size)
{
	struct recording *recording = &sampler->recording;

	if (!size)
		return;
	if (recording->size + size > sampler->capacity) {
		sampler->capacity = 2 * (recording->size + size);
		recording->bytes = xreallocarray(recording->bytes,
						 sampler->capacity, 1);
	}
	memcpy(recording->bytes + recording->size, bytes, size);
	recording->size += size;
}

/* Takes the records from each ring that holds more than @least bytes. */
static void take_records(struct sampler *sampler, size_t least)
{
	array_for_each(ring, sampler->rings, sampler->nr_rings) {
		const char *data = (char *)ring->page + sampler->page_size;
		const uint64_t head = __atomic_load_n(&ring->page->data_head,
						      __ATOMIC_ACQUIRE);
		const size_t size = head - ring->page->data_tail;
		const size_t from = ring->page->data_tail % sampler->ring_size;
		const size_t first = MIN(size, sampler->ring_size - from);

		sampler->recording.overflowed |= size + LONGEST_RECORD >
						 sampler->ring_size;
		if (size <= least || sampler->recording.size > RECORDING_MAX)
			continue;
		append(sampler, data + from, first);
		append(sampler, data, size - first);
		__atomic_store_n(&ring->page->data_tail, head,
				 __ATOMIC_RELEASE);
	}
}

void sampler__drain(struct sampler *sampler)
{
	take_records(sampler, sampler->ring_size / 8);
}

static void read_cpu_time(struct sampler *sampler)
{
	array_for_each(ring, sampler->rings, sampler->nr_rings) {
		struct {
			uint64_t count, running;
		} event;

		if (read(ring->fd, &event, sizeof(event)) == sizeof(event))
			sampler->recording.cpu_time += (double)event.running;
		else
			sampler->error = EIO;
	}
}

static const char *why_refused(int error)
{
	const int64_t paranoid = read_setting("perf_event_paranoid");

	if (error == EACCES && paranoid > 2)
		return intern_format(
			"kernel.perf_event_paranoid is %jd; set it to 2 or less, or run as root",
			(intmax_t)paranoid);
	if (error == EACCES || error == EPERM)
		return "perf_event_open is forbidden; a container needs --cap-add PERFMON, or a seccomp profile that allows it";
	if (error == ENOSYS)
		return "there is no perf_event_open; it needs CONFIG_PERF_EVENTS, and no sandbox that hides it";
	if (error == ENOBUFS)
		return "there is no memory to lock for samples; raise ulimit -l or kernel.perf_event_mlock_kb";
	return intern_format("perf_event_open failed: %s", strerror(error));
}

struct profile *sampler__finish(struct sampler *sampler,
				struct windows *windows, double operations,
				double total)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));

	control(sampler, PERF_EVENT_IOC_DISABLE);
	sampler->recording.length = (double)(clock__now() - sampler->start);
	take_records(sampler, 0);
	read_cpu_time(sampler);
	close_rings(sampler);

	profile->unit = intern("ns");
	if (sampler->error) {
		warnings__add(&profile->notes, "refused",
			      intern_format("No function can be named: %s.",
					    why_refused(sampler->error)));
		return profile;
	}
	if (sampler->recording.hides_kernel)
		warnings__add(
			&profile->notes, "kernel_hidden",
			"kernel.perf_event_paranoid hides the kernel's functions; set it to 1 or less, or run as root.");
	profile->total = round_figure(total);
	recording__tally(&sampler->recording, windows, operations, profile);
	return profile;
}

void sampler__delete(struct sampler *sampler)
{
	if (!sampler)
		return;
	close_rings(sampler);
	free(sampler->recording.bytes);
	free(sampler);
}
