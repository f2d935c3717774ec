/*
 * The stacks of worker threads. One that overflows ends the process with an
 * error line and status 1, instead of writing over its neighbour.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/pool.h"
#include "util/file.h"
#include "util/number.h"

#define STACK_SIZE (256 * KIB)
/* Small stacks suit large pools, and 64 fit the usual 8 MB of locked memory. */
#define SMALL_STACK_SIZE (32 * KIB)
#define LARGE_POOL 256
/*
 * A guard costs two of the 65530 mappings that a process may have. All workers
 * of a pool run the same code, so the first ones stand for the rest.
 */
#define GUARDED_WORKERS 1024
#define GUARD_SIZE (256 * KIB)

static struct sigaction previous_action;
static _Thread_local uintptr_t stack_top;

/* perf's threads have the default stack, and their exit pays for it. */
static bool has_default_stacks(const struct pk_trial *trial)
{
	return trial->config.classic && trial->bench->in_perf;
}

static size_t stack_size(const struct pk_pool *pool)
{
	const struct pk_trial *trial = pool->trial;
	size_t size = trial->bench->pk.stack_size;

	if (!size)
		size = trial->config.mlockall ||
				       pool->options.count > LARGE_POOL ?
			       SMALL_STACK_SIZE :
			       STACK_SIZE;
	return MAX(size, (size_t)PTHREAD_STACK_MIN);
}

static bool is_guarded(const struct pk_worker *worker)
{
	return worker->pool->signal_stacks &&
	       worker->head.index < GUARDED_WORKERS;
}

static void on_fault(int signal, siginfo_t *info, void *context UNUSED)
{
	static const char message[] =
		"perfkit: a worker overflowed its stack; raise the benchmark's stack_size\n";
	static atomic_flag reported = ATOMIC_FLAG_INIT;
	const uintptr_t depth = stack_top - (uintptr_t)info->si_addr;

	/* Any other fault comes again, and meets the action from before. */
	if (info->si_code <= 0 || !stack_top ||
	    depth > stack_size(this_worker->pool) + 16 * GUARD_SIZE) {
		if (sigaction(signal, &previous_action, NULL) ||
		    (info->si_code <= 0 && raise(signal)))
			abort();
		return;
	}
	while (atomic_flag_test_and_set(&reported))
		pause();
	/* The thread may hold locks of stdio or malloc(), so nothing more. */
	file__write_all(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(EXIT_FAILURE);
}

int pool__prepare_stacks(struct pk_pool *pool)
{
	static bool handling;
	const struct sigaction action = { .sa_sigaction = on_fault,
					  .sa_flags = SA_SIGINFO | SA_ONSTACK };
	struct pk_trial *trial = pool->trial;

	/* Guards would count towards the limit on locked memory. */
	if (pool->options.processes || has_default_stacks(trial) ||
	    trial->config.mlockall)
		return 0;
	if (!handling && sigaction(SIGSEGV, &action, &previous_action))
		return pk_fail(trial, errno, "cannot catch SIGSEGV");
	handling = true;
	pool->signal_stacks = trial__map_as(
		trial,
		MIN(pool->options.count, GUARDED_WORKERS) * (size_t)SIGSTKSZ,
		MAP_PRIVATE | MAP_NORESERVE);
	return pool->signal_stacks ? 0 : -1;
}

int worker__size_stack(const struct pk_worker *worker, pthread_attr_t *attr)
{
	int error;

	if (has_default_stacks(worker->head.trial))
		return 0;
	error = pthread_attr_setstacksize(attr, stack_size(worker->pool));
	if (error)
		return error;
	/* The odd page spreads the stacks over the sets of the TLB. */
	return pthread_attr_setguardsize(
		attr, is_guarded(worker) ? GUARD_SIZE + getpagesize() : 0);
}

void worker__guard(struct pk_worker *worker, void (*body)(struct pk_worker *))
{
	stack_t ours = { .ss_size = SIGSTKSZ }, previous;

	if (!is_guarded(worker)) {
		body(worker);
		return;
	}
	ours.ss_sp = worker->pool->signal_stacks +
		     worker->head.index * ours.ss_size;
	stack_top = (uintptr_t)__builtin_frame_address(0);
	if (!sigaltstack(&ours, &previous)) {
		body(worker);
		/* A sanitizer frees the one that it finds at the exit. */
		if (!sigaltstack(&previous, NULL))
			return;
	}
	pk_fail(worker->head.trial, errno, "sigaltstack failed in a worker");
}
