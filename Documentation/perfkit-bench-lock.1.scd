perfkit-bench-lock(1)

# NAME

perfkit-bench-lock - mutexes, spinning locks and condition variables

# SYNOPSIS

*perfkit bench* [_common options_] *lock* _BENCHMARK_ [_options_]

# DESCRIPTION

To measure a lock of your own, see *libperfkit*(3).

*-t*, *--threads* _N_
	Threads. The default, and 0, is one for each allowed CPU.

*--pin* _NAME_
	*rotate*, the default, or *none* to leave placement to the scheduler.

# MUTEX, RWLOCK

Each thread takes one shared lock, works while it holds it, releases it, and
works outside. The figure is the acquisitions a second of all threads. *cpu* is
their CPU time for each acquisition, spinning included. *fairness* is Jain's
index: 100% when all threads get the lock equally often.

Every trial checks mutual exclusion, with a counter that holders update. A lock
that lets two threads in gives status 1 and no figure. So does one that
deadlocks, after 30 s without progress.

*--lock* _NAME_
	The lock, a list of them, or *all*. The default is *pthread*.

*--hold* _DURATION_
	Work while holding the lock, up to 100ms. The default is none.

*--think* _DURATION_
	Work between acquisitions, up to 100ms. The default is none.

*--lines* _N_
	Shared cache lines to write while holding the lock, beside the counter's.
	Readers read them. They lie 256 bytes apart. The default is 0.

# MUTEX

[[ *pthread*
:[ The C library's default mutex
|  *adaptive*
:  The same with PTHREAD_MUTEX_ADAPTIVE_NP, which spins before it sleeps
|  *pi*
:  The same with priority inheritance
|  *spin*
:  Test and test-and-set
|  *ticket*
:  First come, first served; all waiters watch one word
|  *mcs*
:  A queue in which each waiter watches a line of its own
|  *futex*
:  Looks 100 times, then sleeps on a futex

A *streak* is the number of acquisitions that one thread makes in a row.
*starvation* is the number that others make between two of its streaks, or until
the end. Each metric's value is the mean. Its percentiles, such as
*starvation.p99*, are within 3%.

# RWLOCK

The locks are *pthread*, the C library's default, which in glibc prefers
readers, and *writer*, which prefers writers. *starvation* is the time that a
writer waits for the lock. One write in 16 is timed, since reading the clock
costs as much as the lock. *reads* and *writes* are the rates of one thread.

*--readers* _PERCENT_
	The share of acquisitions that are to read. Each thread chooses at random
	each time. The default is 90.

# COND

Threads wait on a condition variable. Once the kernel confirms that all sleep,
the main thread wakes them, without holding the mutex. The figure is the time
until the last has returned with the mutex, and *calls* is the time that the
waker spends in its calls. The waker has the first CPU, and waiters start from
the second.

*--wake* _NAME_
	*broadcast*, the default, or *signal* for one call for each waiter.

# THE AMOUNT OF WORK

*--hold* and *--think* are iterations of a loop of multiplications, which on x86-64
and arm64 is the same in every build. Each invocation times it once, and all its
points and sides use that calibration.

Separate invocations may differ, and then do different work, which gives a warning
and fails a gate. For runs that are compared later, and for sides behind *sudo* or
*ssh*, set *PERFKIT_CALIBRATION* to a record's *detail.calibration*.

# MORE THREADS THAN CPUS

A spinning lock collapses when its holder, or the next in its queue, is off its
CPU. To show that in a short run too, timing starts only once all threads have
been preempted. A collapsed lock may pass only once in several milliseconds, so
give it a second or more.

Threads pause after each run or turn, and at least every 100 ms, which cuts short
the work under way. Each must first get the lock once more; that is not timed, and
takes some tenths of a millisecond a thread. Unless *--repeat* is given there are
fewer runs, down to two, so that each thread has 4 ms, and time to think 20 times.

Under a real-time policy, threads that share a CPU change places only outside
the lock, so spinning locks do not collapse.

# ENVIRONMENT

*PERFKIT_CALIBRATION*
	The iterations in a microsecond of *--hold* and *--think*, from 1 to 100000.

# EXAMPLES

```
perfkit bench lock mutex --lock all -t 1..8 --time 50ms
perfkit bench lock rwlock --lock pthread,writer --readers 50,99
```

# SEE ALSO

*perfkit-bench*(1), *libperfkit*(3)
