/* Write to each page of a fresh mapping, and map it anew when it is used up. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/scale/scale.h"
#include "util/scratch.h"

/* Enough for a page, its unmapping included, even in most guests. */
#define TIME_TO_MAP_PAGE NSEC_PER_USEC
#define TIME_TO_MAKE_PAGE (4 * NSEC_PER_USEC)

enum {
	ANONYMOUS,
	PRIVATE_FILE,
	SHARED_FILE
};

static const char *const mappings[] = { [ANONYMOUS] = "anonymous",
					[PRIVATE_FILE] = "private-file",
					[SHARED_FILE] = "shared-file",
					NULL };

static const char *const mapping_help[] = {
	[ANONYMOUS] = "each fault clears a new page",
	[PRIVATE_FILE] = "each fault copies a page of the task's file",
	[SHARED_FILE] = "each fault maps a page of the task's file",
};

static const int mapping_flags[] = {
	[ANONYMOUS] = MAP_PRIVATE | MAP_ANONYMOUS,
	[PRIVATE_FILE] = MAP_PRIVATE,
	[SHARED_FILE] = MAP_SHARED,
};

struct faults {
	int mapping;
	int64_t size, page;
	int *files;
};

struct faulter {
	char *start; /* NULL between mappings */
	int64_t used;
};

static int fault_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct faults *state = pk_state(trial);
	struct faulter *faulter = pk_worker_state(worker);

	if (!faulter->start) {
		void *start = mmap(NULL, state->size, PROT_READ | PROT_WRITE,
				   mapping_flags[state->mapping],
				   state->files[pk_worker_index(worker)], 0);

		if (start == MAP_FAILED)
			return pk_fail(
				trial, errno,
				"mmap failed in a worker (see --size and ulimit -v)");
		faulter->start = start;
	}
	((volatile char *)faulter->start)[faulter->used] = 1;
	pk_count(worker, 1);
	faulter->used += state->page;
	if (faulter->used < state->size)
		return 0;
	if (munmap(faulter->start, state->size))
		return pk_fail(trial, errno, "munmap failed in a worker");
	*faulter = (struct faulter){ 0 };
	return 0;
}

static int read_in(struct pk_trial *trial, int file, size_t size)
{
	void *start = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE,
			   file, 0);

	if (start == MAP_FAILED || munmap(start, size))
		return pk_fail(trial, errno,
			       "cannot map a file (see --size and ulimit -v)");
	return 0;
}

/*
 * Fills and dirties the page cache beforehand, a cost that only the first pass
 * over the file would have.
 */
static int fault_start(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct faults *state = pk_state(trial);
	const struct faulter *faulter = pk_worker_state(worker);
	const int file = state->files[pk_worker_index(worker)];

	if (state->mapping == ANONYMOUS)
		return 0;
	/* Else a full disk would be a SIGBUS. */
	while ((errno = posix_fallocate(file, 0, state->size)))
		if (pk_retry(trial,
			     "making room for a file (see --size and TMPDIR)"))
			return -1;
	if (state->mapping == PRIVATE_FILE)
		return read_in(trial, file, state->size);
	do {
		if (fault_work(worker) || pk_progress(trial))
			return -1;
	} while (faulter->start);
	return 0;
}

static int fault_setup(struct pk_trial *trial)
{
	struct faults *state = pk_state(trial);
	const int nr = pk_threads(trial);
	const size_t copies = state->mapping == PRIVATE_FILE ? 2 : 1;

	state->page = getpagesize();
	state->files = pk_map(trial, nr * sizeof(*state->files));
	if (!state->files || check_memory(copies * nr * state->size) ||
	    (state->mapping != ANONYMOUS && reserve_fds(nr)))
		return -1;
	array_for_each(file, state->files, nr) {
		*file = -1;
		if (state->mapping == ANONYMOUS)
			continue;
		/* It never has a name, so nothing can leave it behind. */
		*file = open(scratch__parent(), O_TMPFILE | O_RDWR, 0600);
		if (*file < 0)
			return pk_fail(
				trial, errno,
				"cannot make a file in '%s' (see TMPDIR)",
				scratch__parent());
		pk_own_fd(trial, *file, "open");
	}
	return 0;
}

static int64_t time_for_page(struct pk_trial *trial)
{
	const struct faults *state = pk_state(trial);

	if (state->mapping == SHARED_FILE)
		return TIME_TO_MAP_PAGE;
	/* Threads copy pages far more slowly than a task on its own. */
	if (state->mapping == PRIVATE_FILE && pk_threads(trial) > 1 &&
	    !trial__config(trial)->processes)
		return 3 * TIME_TO_MAKE_PAGE;
	return TIME_TO_MAKE_PAGE;
}

static int fault_resolve(struct pk_trial *trial)
{
	const struct faults *state = pk_state(trial);
	const int64_t pages = state->size / getpagesize();
	struct bench_config *config = trial__config(trial);

	/* A trial shorter than one mapping would leave out the unmapping. */
	config->time = MAX(config->time, pages * time_for_page(trial));
	/* An unmapping that outlasts its run goes partly untimed. */
	trial__limit_runs(trial, pages * TIME_TO_MAP_PAGE);
	return 0;
}

static void fault_teardown(struct pk_trial *trial)
{
	const struct faults *state = pk_state(trial);
	const struct pk_pool *pool = pk_work_pool(trial);

	for (int i = 0;
	     pool && !trial__config(trial)->processes && i < pk_threads(trial);
	     i++) {
		const struct faulter *faulter =
			pk_worker_state(pk_pool_worker(pool, i));

		/* A worker that was never started has no state. */
		if (faulter && faulter->start &&
		    munmap(faulter->start, state->size))
			pk_fail(trial, errno, "cannot unmap memory");
	}
}

static const struct pk_option options[] = {
	OPT_TASKS,
	{ PK_CHOICE('m', "mapping", struct faults, mapping),
	  .choices = mappings, .param = true,
	  .help = "what is mapped (default all)" },
	OPT_MAPPING_SIZE(struct faults),
	{ 0 },
};

const struct benchmark bench_scale_page_fault = {
	.pk.name = "scale/page-fault",
	.pk.summary = "Rate of first writes to the pages of a mapping",
	.pk.example = "--mapping anonymous --size 16MB",
	.pk.state_size = sizeof(struct faults),
	.pk.worker_size = sizeof(struct faulter),
	.pk.options = options,
	.pk.resolve = fault_resolve,
	.pk.setup = fault_setup,
	.pk.start = fault_start,
	.pk.work = fault_work,
	.pk.teardown = fault_teardown,
	.each = "mapping",
	.each_help = mapping_help,
	SCALE_DESCRIPTOR,
};
