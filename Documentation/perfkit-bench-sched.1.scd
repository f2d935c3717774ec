perfkit-bench-sched(1)

# NAME

perfkit-bench-sched - context switches and message passing

# SYNOPSIS

*perfkit bench* [_common options_] *sched* _BENCHMARK_ [_options_]

# DESCRIPTION

Nothing is pinned, except in *timer*. Use *--cpus* to keep the tasks on one
CPU.

# MESSAGING

Groups of senders and receivers exchange messages, as in hackbench. A run is one
whole execution, timed from the start signal until all have been reaped. There
is one run, or as many as *--repeat* says or *--time* allows; the total time is
their mean.

*-p*, *--pipe*
	Use pipes, not socket pairs.

*-t*, *--thread*
	Use threads, not processes.

*-g*, *--group* _N_
	Groups. The default is 10.

*-l*, *--nr_loops* _N_
	Messages from each sender to each receiver. The default is 100.

*--datasize* _SIZE_
	The size of a message. The default is 100.

*--fds* _N_
	Senders in each group, and as many receivers. The default is 20.

# PIPE

Two tasks pass one message back and forth over two pipes, in strict turns.

*-l*, *--loop* _N_
	Round trips. The default is 1000000.

*-T*, *--threaded*
	Use threads, not processes.

*-n*, *--nonblocking*
	Use non-blocking pipes, and wait in epoll.

*-s*, *--write-size* _SIZE_
	The size of the message. The default is 4. Above fs.pipe-max-size it goes
	in pieces, which is another workload.

*-G*, *--cgroups* _SEND,RECV_
	Put the two tasks in these existing cgroups: of the perf_event hierarchy
	under cgroup v1, else of cgroup v2.

# SECCOMP-NOTIFY

A child's gettid calls are intercepted and answered by its parent. Needs Linux
5.0.

*-l*, *--loop* _N_
	Calls. The default is 1000000.

*-s*, *--sync-mode*
	Ask for synchronous wake-ups on the listener. Needs Linux 6.6.

# REQUESTS

schbench's model of a server. An idle worker joins its dispatcher's list and
sleeps. The dispatcher takes the whole list, reads the clock once, and wakes each
worker; wake-up latency runs from that reading. A request sleeps, takes a spin
lock that belongs to its CPU, and multiplies matrices. The lock punishes a
scheduler that preempts its holder. Request latency covers all of that. On
x86-64 and arm64 the multiplication is the same instructions in every build.

It runs for 1 s. The headline is *rate*, all requests over all the time. The
metrics *request* and *wakeup* have percentiles, so *perfkit compare --metric
request.p99* judges the tail.

*-m*, *--dispatchers* _N_
	The default is 1.

*-t*, *--threads* _N_
	Workers for each dispatcher. The default makes one for each CPU in all.

*-F*, *--footprint* _KB_
	Kilobytes that a worker's three square matrices fill. The default is 256.

*-n*, *--products* _N_
	Matrix products in a request. The default is 5.

*-s*, *--sleep* _USEC_
	Microseconds of sleep at the start of a request. The default is 100.

*-L*, *--unlocked*
	Take no lock.

*-R*, *--rate* _N_
	Requests a second, over all dispatchers. They fall due evenly and go to
	the workers in rotation, where they queue. Request latency is then the
	headline, and runs from when a request was due, so a stall shows in every
	request that it delays. Only a worker that was idle has a wake-up latency.

# TIMER

How late an absolute sleep on the monotonic clock wakes, as in cyclictest. Each
thread is pinned, and has the policy that perfkit was started with. Outside the
real-time policies the figure includes the timer slack, usually 50 us, which the
summary line gives. Power management is left alone, as by
cyclictest --default-system.

A period that passes before the previous wake-up is not skipped: it is a sample
too, late by the time since it was due. So one stall of 50 periods gives 50
samples, where cyclictest takes one, and raises the mean further. A thread that
is still held up at the end gives a warning instead.

It runs for 1 s. The headline is *latency*, with percentiles; *mean* is the mean
of all samples, and *missed* the percentage that were late by a whole interval.

*-t*, *--threads* _N_
	The default is one for each CPU.

*-i*, *--interval* _DURATION_
	From 10us to 10s. The default is 1ms.

# EXAMPLES

```
perfkit bench sched messaging -g 2 -l 50
perfkit bench sched requests -F 64 --rate 500 --time 100ms
perfkit bench sched timer --interval 200us --time 100ms
```

# SEE ALSO

*perfkit-bench*(1)
