perfkit-bench-sched(1)

# NAME

perfkit-bench-sched - context switches and message passing

# SYNOPSIS

*perfkit bench* [_common options_] *sched* _BENCHMARK_ [_options_]

# DESCRIPTION

As in perf, nothing is pinned. Use *--cpus* to keep the tasks on one CPU.

# MESSAGING

Groups of 20 senders and 20 receivers exchange 100-byte messages. A run is one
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

# PIPE

Two tasks pass one message back and forth over two pipes, in strict turns.

*-l*, *--loop* _N_
	Round trips. The default is 1000000.

*-T*, *--threaded*
	Use threads, not processes.

*-n*, *--nonblocking*
	Use non-blocking pipes, and wait in epoll.

*-s*, *--write-size* _SIZE_
	The size of the message. The default is 4. The pipes are grown until it
	fits. If fs.pipe-max-size forbids that, it goes in pieces, with a warning.
	Records of the two cases have different workloads, and are not compared.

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

# EXAMPLES

```
perfkit bench sched messaging -g 2 -l 50
perfkit bench sched pipe -l 10000
```

# SEE ALSO

*perfkit-bench*(1)
