/*
 * usage: bare-loop WORK THREADS
 * The calls of a scale benchmark in a plain loop, with no harness. Prints the
 * operations a second of all threads, after a warm-up. Files go in ".".
 */
#include <err.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SIZE (128 << 20)
#define MAX_THREADS 2
#define WARM_UP_US 10000
#define MEASURE_US 300000

struct task {
	volatile long count;
	const char *work;
	int cpu, there[2], back[2];
} __attribute__((aligned(256)));

static void check(long result, const char *call)
{
	if (result < 0)
		err(1, "%s", call);
}

static void start(void *(*run)(void *), struct task *task)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, task))
		errx(1, "cannot start a thread");
}

static char *map(int flags, int file)
{
	char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, flags, file, 0);

	check(memory == MAP_FAILED ? -1 : 0, "mmap");
	return memory;
}

static void fault(struct task *task, int flags)
{
	const int page = getpagesize();
	int file = -1;

	if (!(flags & MAP_ANONYMOUS)) {
		check(file = open(".", O_TMPFILE | O_RDWR, 0600), "open");
		check(fallocate(file, 0, 0, SIZE), "fallocate");
	}
	for (long step = 0;; step = 1) {
		char *memory = map(flags, file);

		/* The first pass, which fills the page cache, is not counted.
		 */
		for (int at = 0; at < SIZE; at += page, task->count += step)
			((volatile char *)memory)[at] = 1;
		check(munmap(memory, SIZE), "munmap");
	}
}

static void *answer(void *arg)
{
	const struct task *task = arg;

	for (char byte;;) {
		check(read(task->there[0], &byte, 1), "read");
		check(write(task->back[1], &byte, 1), "write");
	}
	return NULL;
}

static void pass_bytes(struct task *task)
{
	check(pipe(task->there), "pipe");
	check(pipe(task->back), "pipe");
	start(answer, task);
	for (char byte = 0;; task->count += 2) {
		check(write(task->there[1], &byte, 1), "write");
		check(read(task->back[0], &byte, 1), "read");
	}
}

static void call_futex(struct task *task, int operation)
{
	for (int word = 0;; task->count++)
		syscall(SYS_futex, &word, operation, 1, NULL, NULL, 0);
}

static void reopen(struct task *task)
{
	char *path;

	check(asprintf(&path, "%s/file%d", get_current_dir_name(), task->cpu),
	      "asprintf");
	for (int flags = O_RDWR | O_CREAT;; flags = O_RDWR, task->count++)
		check(close(open(path, flags, 0600)), path);
}

static void *run_task(void *arg)
{
	struct task *task = arg;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(task->cpu, &cpus);
	check(sched_setaffinity(0, sizeof(cpus), &cpus), "sched_setaffinity");
	if (!strcmp(task->work, "anonymous"))
		fault(task, MAP_PRIVATE | MAP_ANONYMOUS);
	if (!strcmp(task->work, "private-file"))
		fault(task, MAP_PRIVATE);
	if (!strcmp(task->work, "shared-file"))
		fault(task, MAP_SHARED);
	if (!strcmp(task->work, "mmap"))
		for (;; task->count++)
			check(munmap(map(MAP_PRIVATE | MAP_ANONYMOUS, -1),
				     SIZE),
			      "munmap");
	if (!strcmp(task->work, "context-switch"))
		pass_bytes(task);
	if (!strcmp(task->work, "wake"))
		call_futex(task, FUTEX_WAKE_PRIVATE);
	if (!strcmp(task->work, "wait"))
		call_futex(task, FUTEX_WAIT_PRIVATE);
	if (!strcmp(task->work, "open"))
		reopen(task);
	errx(2, "unknown work '%s'", task->work);
}

static double seconds(void)
{
	struct timespec now;

	check(clock_gettime(CLOCK_MONOTONIC, &now), "clock_gettime");
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
	static struct task tasks[MAX_THREADS];
	const long nr = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	long count = 0;
	cpu_set_t cpus;
	double began;

	check(sched_getaffinity(0, sizeof(cpus), &cpus), "sched_getaffinity");
	if (nr < 1 || nr > MAX_THREADS || nr > CPU_COUNT(&cpus))
		errx(2,
		     "usage: bare-loop WORK 1|2, with a CPU for each thread");
	for (int i = 0, cpu = 0; i < nr; cpu++) {
		if (!CPU_ISSET(cpu, &cpus))
			continue;
		tasks[i] = (struct task){ .work = argv[1], .cpu = cpu };
		start(run_task, &tasks[i++]);
	}
	for (int i = 0; i < nr; i++)
		while (!tasks[i].count)
			usleep(1000);
	usleep(WARM_UP_US);
	began = seconds();
	for (int i = 0; i < nr; i++)
		count -= tasks[i].count;
	usleep(MEASURE_US);
	for (int i = 0; i < nr; i++)
		count += tasks[i].count;
	printf("%.0f\n", (double)count / (seconds() - began));
	return 0;
}
