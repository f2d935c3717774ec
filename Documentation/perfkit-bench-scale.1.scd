perfkit-bench-scale(1)

# NAME

perfkit-bench-scale - how the rate of system calls and faults grows with tasks

# SYNOPSIS

*perfkit bench* [_common options_] *scale* _BENCHMARK_ [_options_]

# DESCRIPTION

These are the operations of will-it-scale's most reported tests. Each task is
pinned, in turn, to one of the CPUs and works on objects of its own, so what
stops the rate from growing is what the kernel or the hardware shares. The
figure is the total rate of all tasks. A point takes 100 ms.

_Efficiency_ is the rate of each task as a percentage of a lone task's, where the
results include one. Two tasks on the threads of one core do not reach 100%.

*-t*, *--threads* _N_
	Tasks. The default is a sweep: 1, 2, 4 and so on, and last one for each
	CPU in use. 0 is that last count.

*--processes*
	Make the tasks processes. They then share no address space or table of
	descriptors.

# PAGE-FAULT

One operation writes to the next page of a fresh mapping. A mapping that is used
up is unmapped and made again, and that is timed too. The pages are of the base
size, so with transparent huge pages or large folios one fault can serve many
operations. will-it-scale calls these page_fault1, 2 and 3.

Each task's file is in the page cache before timing starts. The trial is refused
unless the memory of all tasks is available: twice the size for a private file.

So that a trial includes an unmapping, it lasts at least 4 us for each page of
one mapping, whatever *--time* says: 1 us for a shared file, and 12 us for
several threads on private files. Where pages are slower still, raise *--time*.

*-m*, *--mapping* _NAME_
	*anonymous*, *private-file* or *shared-file*. The default is all three.

*-s*, *--size* _SIZE_
	Of each task's mapping. The default is 128MB.

# MMAP

One operation maps anonymous memory and unmaps it untouched (mmap1).

*-s*, *--size* _SIZE_
	Of each task's mapping. The default is 128MB.

# CONTEXT-SWITCH

Each task has a partner on its own CPU, and two pipes. A byte there and back is
two operations (context_switch1).

# FUTEX

One operation is a private futex call that returns at once (futex3 and futex4).

*-c*, *--call* _NAME_
	*wake*, with no waiter, or *wait*, with the wrong value. The default is
	both.

# OPEN

One operation opens the task's own file, for reading and writing, and closes it
(open1).

# ENVIRONMENT

*TMPDIR*
	Where the files go; the default is /tmp. Its file system is part of what
	is measured, so use /dev/shm for tmpfs. *page-fault* needs O_TMPFILE.
	The files are removed even after a SIGKILL.

# EXAMPLES

```
perfkit bench scale mmap
perfkit bench scale page-fault --mapping anonymous --size 16MB --processes
```

# SEE ALSO

*perfkit-bench*(1)
