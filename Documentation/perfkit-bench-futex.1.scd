perfkit-bench-futex(1)

# NAME

perfkit-bench-futex - waking, requeueing and locking through futexes

# SYNOPSIS

*perfkit bench* [_common options_] *futex* _BENCHMARK_ [_options_]

# DESCRIPTION

The waker is pinned to the first allowed CPU, and the waiters in rotation from the
next. With *--classic* the waker floats, and each round has fresh threads and
perf's pause.

# OPTIONS

*-t*, *--threads* _N_
	Waiters or workers. The default, and 0, is one for each allowed CPU. Not
	for *pingpong*.

*-s*, *--silent*
	Print only the summary and the result. Warnings go to standard error.

*-S*, *--shared*
	Leave out the private flag. The waiters are still threads.

*-m*, *--mlockall*
	Lock all memory, present and future.

*-b*, *--buckets* _N_
	The size of the process's private futex hash: a power of two, 0 for the
	global hash, or -1, the default, to leave it. A line after the result then
	names the hash that was used, which with *-S* is the global one. Needs Linux
	6.17.

*--pin* _NAME_
	*rotate*, the default, or *none* to leave all placement to the scheduler.

*--waker-cpu* _N_
	Give the waker this CPU, and keep the waiters off it. Not for *hash*,
	*lock-pi* or *pingpong*.

*--idle* _DURATION_
	Let the CPUs go idle for this long before each round. Not for *hash*,
	*lock-pi* or *pingpong*.

*--processes*
	Make the waiters processes on a shared mapping. Implies *-S*. Not for
	*hash* or *lock-pi*.

*--futex2*
	Use the futex_wait, futex_wake and futex_requeue system calls. Needs Linux
	6.7. For *wake*, *wake-parallel*, *requeue* without *-p*, and *hash*.

# WAKE

Times the waker from its first call until its last returns, and counts how often
it was preempted.

*-w*, *--nwakes* _N_
	Waiters to wake with each call. The default is 1.

# WAKE-PARALLEL

Several wakers each time one call for their share of the waiters; shares may be
uneven. A round's figure is their mean. The wakers are pinned in rotation, or
all to *--waker-cpu*. With *--classic* they float, are started afresh for each
round, and leave a barrier together; the last "+-" is then over all wakers of
all rounds, as perf's is.

*-w*, *--nwakers* _N_
	Wakers. The default, and the most, is one for each waiter.

# REQUEUE

Times moving all waiters to a second futex.

*-q*, *--nrequeue* _N_
	Waiters to move with each call. The default is 1.

*-B*, *--broadcast*
	Move all with one call.

*-p*, *--pi*
	Move them to a priority-inheritance futex. As in perf, each call is shown
	as one wake-up.

# HASH

Each thread makes waits that return at once. The figure is the mean rate of a
thread; the total, and how far the slowest is behind the fastest, are given too.

*-r*, *--runtime* _SECONDS_
	How long to run: 1 by default, 10 with *--classic*.

*-f*, *--futexes* _N_
	Futex words for each thread. The default is 1024.

# LOCK-PI

Each thread takes a priority-inheritance lock in the kernel, sleeps for a
microsecond, and unlocks it. Figures are as for *hash*.

*-r*, *--runtime* _SECONDS_
	As for *hash*.

*-M*, *--multi*
	Give each thread a lock of its own.

# LATENCY

Times from just before a round's first wake call until each waiter runs again.
A run's figure is the median over all waiters and rounds. The time until the last waiter runs is given too.
The default is one waiter for each CPU but the waker's.

*-w*, *--nwakes* _N_
	Waiters to wake with each call. The default is all of them.

# PINGPONG

Two threads hand a word back and forth, on the first two allowed CPUs, or on one
if *--cpus* names one. The figure is the time of a round trip.

# WAITV

As *wake*, but each waiter sleeps on several words in futex_waitv. The word that
wakes them changes each round, and the returned index is checked. Needs Linux
5.16.

*-w*, *--nwakes* _N_
	Waiters to wake with each call. The default is 1.

*-f*, *--futexes* _N_
	Words that each waiter sleeps on, from 1 to 128. The default is 8.

# EXAMPLES

```
perfkit bench futex wake -t 64 -w 1,8,64
perfkit bench futex latency --idle 0,1ms
```

# SEE ALSO

*perfkit-bench*(1)
