/* Map and unmap untouched memory, so that only the address space is changed. */
#include <sys/mman.h>

#include "bench/scale/scale.h"

struct mapping_size {
	int64_t size;
};

static int mmap_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct mapping_size *state = pk_state(trial);
	void *start = mmap(NULL, state->size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED)
		return pk_retry(trial, "mmap (see --size and ulimit -v)");
	if (munmap(start, state->size))
		return pk_fail(trial, errno, "munmap failed in a worker");
	pk_count(worker, 1);
	return 0;
}

static const struct pk_option options[] = {
	OPT_TASKS,
	OPT_MAPPING_SIZE(struct mapping_size),
	{ 0 },
};

const struct benchmark bench_scale_mmap = {
	.pk.name = "scale/mmap",
	.pk.summary = "Rate of mapping and unmapping untouched memory",
	.pk.example = "--processes",
	.pk.state_size = sizeof(struct mapping_size),
	.pk.options = options,
	.pk.work = mmap_work,
	SCALE_DESCRIPTOR,
};
