/* Open and close a file of the task's own, by its whole path. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/scale/scale.h"
#include "util/scratch.h"

struct opener {
	char path[PATH_MAX];
};

static int name_file(struct pk_trial *trial, int index, struct opener *opener)
{
	const struct scratch *scratch = pk_state(trial);

	if (snprintf(opener->path, sizeof(opener->path), "%s/%d", scratch->path,
		     index) >= (int)sizeof(opener->path))
		return pk_fail(trial, 0, "TMPDIR is too long");
	return 0;
}

static int open_start(struct pk_worker *worker)
{
	return name_file(pk_worker_trial(worker), pk_worker_index(worker),
			 pk_worker_state(worker));
}

static int open_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct opener *opener = pk_worker_state(worker);
	const int fd = open(opener->path, O_RDWR);

	if (fd < 0)
		return pk_retry(trial, "open");
	if (close(fd))
		return pk_fail(trial, errno, "close failed in a worker");
	pk_count(worker, 1);
	return 0;
}

/*
 * The main thread makes the files. A worker process could make one after the
 * clean-up that follows a SIGKILL, and it would stay.
 */
static int make_files(struct pk_trial *trial)
{
	for (int i = 0; i < pk_threads(trial); i++) {
		struct opener opener;
		int fd;

		if (pk_progress(trial) || name_file(trial, i, &opener))
			return -1;
		fd = creat(opener.path, 0600);
		if (fd < 0 || close(fd))
			return pk_fail(trial, errno, "cannot make '%s'",
				       opener.path);
	}
	return 0;
}

static void open_teardown(struct pk_trial *trial)
{
	if (scratch__remove(pk_state(trial)))
		pk_fail(trial, errno, "cannot remove the files in '%s'",
			scratch__parent());
}

static int open_setup(struct pk_trial *trial)
{
	if (reserve_fds(pk_threads(trial)) || scratch__make(pk_state(trial)))
		return -1;
	if (!make_files(trial))
		return 0;
	open_teardown(trial);
	return -1;
}

static const struct pk_option options[] = {
	OPT_TASKS,
	{ 0 },
};

const struct benchmark bench_scale_open = {
	.pk.name = "scale/open",
	.pk.summary = "Rate of opening and closing a file",
	.pk.example = "--processes",
	.pk.state_size = sizeof(struct scratch),
	.pk.worker_size = sizeof(struct opener),
	.pk.options = options,
	.pk.setup = open_setup,
	.pk.start = open_start,
	.pk.work = open_work,
	.pk.teardown = open_teardown,
	SCALE_DESCRIPTOR,
};
