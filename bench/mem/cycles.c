/* mem --cycles: opens and reads the counter, and words its failures. */
#include "bench/mem/mem.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/benchmark.h"
#include "harness/pmu.h"

int cycles__open(struct pk_trial *trial, const struct pk_worker *worker,
		 bool with_kernel)
{
	const int tid = worker ? worker__tid(worker) : 0;
	const int cpu = worker ? worker__cpu(worker) : pk_cpu(trial, 0);
	int fd;

	if (!worker && pk_pin(trial, 0))
		return -1;
	fd = pmu__open_cycles(tid, cpu, with_kernel);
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
