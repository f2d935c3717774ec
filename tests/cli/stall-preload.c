/*
 * For LD_PRELOAD: with STALL=1, getppid() stands still for 0.8 ms in every 4.
 * Most turns miss such a stall, so the median over turns does not show it.
 */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PERIOD 4000000
#define STALL 800000

static int stalls;

__attribute__((constructor)) static void read_environment(void)
{
	const char *value = getenv("STALL");

	stalls = value && *value == '1';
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
	while (phase() < STALL && stalls)
		continue;
	return (pid_t)syscall(SYS_getppid);
}
