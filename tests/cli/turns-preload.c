/*
 * For LD_PRELOAD under `syscall basic`.
 *
 * With STALL=1, getppid() stands still for 0.8 ms in every 4. Most turns miss
 * such a stall, so the median over turns does not show it.
 *
 * With CALLERS=FILE, a file of 8 zero bytes, its second word counts how often
 * getppid() was called by another process than the time before.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PERIOD 4000000
#define STALL 800000

static bool stalls;
static struct {
	atomic_int last, changes;
} * callers;

__attribute__((constructor)) static void read_environment(void)
{
	const char *stall = getenv("STALL"), *path = getenv("CALLERS");

	stalls = stall && *stall == '1';
	if (path)
		callers = mmap(NULL, sizeof(*callers), PROT_READ | PROT_WRITE,
			       MAP_SHARED, open(path, O_RDWR | O_CLOEXEC), 0);
	if (callers == MAP_FAILED)
		abort();
}

static int64_t phase(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now))
		abort();
	return now.tv_nsec % PERIOD;
}

pid_t getppid(void)
{
	if (callers && atomic_exchange(&callers->last, getpid()) != getpid())
		callers->changes++;
	while (phase() < STALL && stalls)
		continue;
	return (pid_t)syscall(SYS_getppid);
}
