/*
 * For LD_PRELOAD under `syscall basic`.
 *
 * With THREAD set, a thread of the library works in bursts.
 *
 * With CALLERS=FILE, a file of 8 zero bytes, its second word counts how often
 * getppid() was called by another process than the time before.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
	atomic_int last, changes;
} * callers;

static void *work_in_bursts(void *arg)
{
	while (!usleep(1000))
		for (volatile int i = 0; i < 1000000; i++)
			continue;
	return arg;
}

__attribute__((constructor)) static void read_environment(void)
{
	const char *path = getenv("CALLERS");
	pthread_t thread;

	if (getenv("THREAD") &&
	    pthread_create(&thread, NULL, work_in_bursts, NULL))
		abort();
	if (path)
		callers = mmap(NULL, sizeof(*callers), PROT_READ | PROT_WRITE,
			       MAP_SHARED, open(path, O_RDWR | O_CLOEXEC), 0);
	if (callers == MAP_FAILED)
		abort();
}

pid_t getppid(void)
{
	if (callers && atomic_exchange(&callers->last, getpid()) != getpid())
		callers->changes++;
	return (pid_t)syscall(SYS_getppid);
}
