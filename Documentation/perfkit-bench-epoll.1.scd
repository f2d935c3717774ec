perfkit-bench-epoll(1)

# NAME

perfkit-bench-epoll - waiting on and changing epoll instances

# SYNOPSIS

*perfkit bench* [_common options_] *epoll* _BENCHMARK_ [_options_]

# DESCRIPTION

Each worker has a set of eventfds. The soft limit on descriptors is raised as
far as they need.

# OPTIONS

*-t*, *--threads* _N_
	Workers. The default, and 0, is one for each allowed CPU, less one for the
	writer of *wait*.

*-r*, *--runtime* _SECONDS_
	How long to run: 8 by default, but 1 for *wait* without *--classic*.

*-f*, *--nfds* _N_
	Eventfds for each worker. The default is 64.

*-n*, *--noaffinity*
	Do not pin the workers.

*-N*, *--nested* _N_
	Attach a chain of empty epoll instances. More than 4 means 4.

*-R*, *--randomize*
	In *wait*, shuffle the order of the writes. In *ctl*, do one random
	operation on a random descriptor in each pass.

*-v*, *--verbose*
	Say what is being set up, on standard error.

# WAIT

One operation is a wait for a single event and a read, while a writer keeps
writing to every eventfd. A wait that finds nothing is not counted.

*-m*, *--multiq*
	Give each worker an epoll instance of its own.

*-B*, *--nonblocking*
	Wait with a timeout of zero.

*-S*, *--oneshot*
	Use one-shot events, armed again after each.

*-E*, *--edge*
	Use edge-triggered events.

# CTL

Workers add, modify and delete their descriptors in one instance. As in perf,
the text shows counts over the whole time. The record holds rates.

# EXAMPLES

```
perfkit bench epoll wait --time 200ms
perfkit bench epoll ctl -r 1
```

# SEE ALSO

*perfkit-bench*(1)
