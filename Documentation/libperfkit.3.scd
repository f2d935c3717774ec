libperfkit(3)

# NAME

libperfkit - measure your own locks and functions with perfkit

# SYNOPSIS

*#include <perfkit.h>*

*void pk_add_lock(const struct pk_lock \**_lock_*);*++
*void pk_add_benchmark(const struct pk_benchmark \**_benchmark_*);*++
*int pk_main(int* _argc_*, char \*\**_argv_*);*

*cc -O2 mine.c -o mine $(pkg-config --cflags --libs perfkit)*

# DESCRIPTION

This program is a whole perfkit with one more benchmark, *bench mine parse*:

```
#include <perfkit.h>
#include <stdlib.h>

static int parse_loop(struct pk_trial *trial, int64_t count)
{
	(void)trial;
	while (count--)
		pk_keep(strtod("3.14159", NULL));
	return 0;
}

static const struct pk_benchmark parse = {
	.name = "mine/parse", .summary = "Time of strtod()",
	.loop = parse_loop,
};

int main(int argc, char **argv)
{
	pk_add_benchmark(&parse);
	return pk_main(argc, argv);
}
```

Call the *pk_add* functions before *pk_main*(), with descriptors that outlive
it. Call *pk_main*() once, from the main thread, and return what it returns. A
mistake in a descriptor, a hook's result or a sample gives one error line and
status 1.

The header compiles as C11 and C++. The library is static and exports only names
that begin with *pk\_*.

# LOCKS

*name*, *size*
	The name for *--lock*, and the bytes that the lock needs. They start as
	zeros, on pages of their own.

*lock*, *unlock*
	Take and release it. Keep a queue's nodes in thread-local variables.

*init*
	Optional. Prepares the bytes, and returns 0 or an errno value. With
	ENOTSUP the benchmark is skipped.

*read_lock*, *read_unlock*
	Optional. With them *bench lock rwlock* has the lock too.

There may be 128 locks. *perfkit-bench-lock*(1) describes the figures.

# BENCHMARKS

A benchmark has a *name* such as "mine/parse", a *summary*, and one of three
operations:

*loop*
	Does the operation _count_ times. perfkit times it in batches. Pass
	results to *pk_keep*(), or the compiler may drop the work.

*work*
	Runs in each of many threads, and calls *pk_count*() for what it has done.
	It returns when *pk_stopping*() is true, or sooner, holding no lock. List
	*PK_THREADS*() among the options for *-t*.

*round*
	Prepares and times the operation once, and calls *pk_sample*().

A hook returns 0, or -1 from *pk_fail*(). *perfkit.h* describes options, state,
*setup* and *teardown*, and pools of workers.

# RULES

- Set up in the *setup* hook, not in *main*(). Trials of a sweep run in forked
  children, which lack threads that were started earlier.
- Keep state in *pk_state*() and *pk_worker_state*(). What comes from *pk_map*(),
  *pk_own_fd*() and *pk_pool_new*() is released for you.
- Change affinity only through *pk_pin*() and a pool's options.
- Ask *pk_stopping*() in every long loop of a worker, or the trial fails after
  30 s. A *loop* or *round* hook that never returns, and never calls
  *pk_retry*() or *pk_progress*(), hangs the trial.
- Wake threads that wait on a lock or condition variable in the *unblock* hook.
  They get 1 s to end.
- If a stack overflows, set *stack_size*. Only a pool's first 1024 threads have a
  guard, to spare vm.max_map_count, and none has under *--mlockall*.
- Probe a kernel feature by calling it, and return *pk_unsupported*().
- Mark an option *.param* if it changes the work. A new option must default to the
  earlier behaviour; mark it *.added_later*, so that old records still match. Raise
  *workload* when the work itself changes.

# SIGNALS

From *pk_main*() on, the library owns these. Do not catch, block or send them.

[[ *SIGINT*, *SIGTERM*, *SIGHUP*, *SIGQUIT*
:[ End the trial, and then the process
|  *SIGALRM*, with ITIMER_REAL
:  The watchdog, four times a second
|  *SIGURG*
:  Ends a thread's blocking call
|  *SIGVTALRM*
:  Takes a thread of *bench lock* off its CPU
|  *SIGCONT*
:  Drops the run that a stop has spoiled
|  *SIGSEGV*
:  Names a worker's stack overflow; other faults meet the earlier handler
|  *SIGPIPE*, *SIGXFSZ*
:  Make a write fail
|  *SIGCHLD*
:  Has its default action

So a blocking call may fail with EINTR. In a benchmark, ask *pk_retry*() whether
to call it again. In a lock, just call it again.

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-bench-lock*(1), *perfkit-compare*(1)
