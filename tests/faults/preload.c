/*
 * Preloaded into perfkit by sweep.py. It numbers the allocations and the tasks
 * of a whole process tree, fails one allocation, and holds one task at its
 * start until strace has attached. Tracing that task alone is what lets each
 * call fail by itself: strace counts calls for each thread, so with -f a
 * worker's first mmap() could only fail together with the dynamic loader's.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <unistd.h>

/* Two minutes or more: sweep.py has died. */
#define MAX_NAPS 120000

/* The file that FAULT_STATE names. Numbers start at 1, so 0 chooses none. */
struct state {
	_Atomic int64_t allocation_to_fail, task_to_hold;
	_Atomic int64_t nr_allocations, nr_tasks;
	_Atomic int64_t held_tid, released;
};

/* glibc's own names for its allocator; dlsym() would itself allocate. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t nr, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

/* NULL in other programs, such as the shell that compare starts. */
static struct state *state;
static __typeof__(pthread_create) *real_pthread_create;

static bool must_fail(void)
{
	if (!state || ++state->nr_allocations != state->allocation_to_fail)
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return must_fail() ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	return must_fail() ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return must_fail() ? NULL : real_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
	return must_fail() ? NULL : real_memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	*memptr = aligned_alloc(alignment, size);
	return *memptr ? 0 : ENOMEM;
}

static void begin_task(int64_t number)
{
	const int saved_errno = errno;

	if (number != state->task_to_hold)
		return;
	/* For Yama. It fails where there is none, and then is not needed. */
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	state->held_tid = gettid();
	/* perfkit never calls select(), so this wait adds to no count. */
	for (int naps = 0; !state->released; naps++) {
		if (naps == MAX_NAPS)
			abort();
		select(0, NULL, NULL, NULL,
		       &(struct timeval){ .tv_usec = 1000 });
	}
	errno = saved_errno;
}

/* The parent gives out the numbers, so that they follow its order. */
static _Thread_local int64_t child_number;

static void number_child(void)
{
	child_number = ++state->nr_tasks;
}

static void begin_child(void)
{
	begin_task(child_number);
}

struct start {
	void *(*run)(void *arg);
	void *arg;
	int64_t number;
};

/* Not allocated, since free() would give the thread an arena. */
static struct start starts[1024];

static void *begin_thread(void *arg)
{
	const struct start *start = arg;

	begin_task(start->number);
	return start->run(start->arg);
}

int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
		   void *(*start_routine)(void *), void *arg)
{
	const int64_t number = state ? ++state->nr_tasks : 0;

	if (!number || number >= (int64_t)(sizeof(starts) / sizeof(*starts)))
		return real_pthread_create(newthread, attr, start_routine, arg);
	starts[number] = (struct start){ start_routine, arg, number };
	return real_pthread_create(newthread, attr, begin_thread,
				   &starts[number]);
}

__attribute__((constructor)) static void begin_process(void)
{
	const char *path = getenv("FAULT_STATE");
	struct state *mapped;
	int fd;

	real_pthread_create = dlsym(RTLD_NEXT, "pthread_create");
	if (!path || strcmp(program_invocation_short_name, "perfkit") != 0)
		return;
	fd = open(path, O_RDWR | O_CLOEXEC);
	mapped = mmap(NULL, sizeof(*mapped), PROT_READ | PROT_WRITE, MAP_SHARED,
		      fd, 0);
	if (mapped == MAP_FAILED || close(fd) ||
	    pthread_atfork(number_child, NULL, begin_child))
		abort();
	state = mapped;
	begin_task(++state->nr_tasks);
}
