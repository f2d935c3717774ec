perfkit-bench-mem(1)

# NAME

perfkit-bench-mem - copying, filling and mapping memory

# SYNOPSIS

*perfkit bench* [_common options_] *mem* _BENCHMARK_ [_options_]

# DESCRIPTION

Each function is measured in a process of its own, for 100 ms after a warm-up.
Units are powers of 1024. A size beyond the available memory, or the cgroup's
limit, is refused.

# OPTIONS

*-s*, *--size* _SIZE_
	Bytes in each loop. The default is 1MB.

*-f*, *--function* _NAME_
	One function, *all* (the default), or *help* to list them.

*-l*, *--nr_loops* _N_
	Time _N_ loops (1 with *--classic*) after one untimed call, or more if that
	takes under 20 us. Caches may be cold, so this is another workload.

*-p*, *--page* _SIZE_
	*4KB*, which stands for the base page, *2MB* or *1GB*, in any spelling,
	such as 4K or 4096. The larger ones must be reserved in
	/sys/kernel/mm/hugepages.

*-c*, *--cycles*
	Print cycles for each byte, from the hardware counter. Threads are then
	pinned, from the first allowed CPU on, and each uses the counter of its
	core's type. *mmap* counts the kernel's cycles too, which needs root or a
	kernel.perf_event_paranoid of 1 or less. Without a counter, or if it counts
	nothing, the status is 1.

# MEMCPY, MEMSET

The function *default* is the C library's. On x86-64 there are also
*x86-64-unrolled*, and *x86-64-movsq* or *x86-64-stosq*.

*-k*, *--chunk* _SIZE_
	Bytes in each call. The default is all at once.

# MMAP

Times mapping a region and adding one to a byte of each page, but not unmapping
it. The functions are *demand* and *populate*.

*-t*, *--threads* _N_
	Threads, each with a region of its own. The bandwidth is that of one, and
	with several the "+-" is over the threads.

*--randomize* _SEED_
	Touch each page at a random offset. The default, 0, is its start. Under the
	name *perf* this is also *-r*; under the name *perfkit*, *-r* is *--repeat*.

# EXAMPLES

```
perfkit bench mem memcpy -s 16MB -l 10
perfkit bench mem mmap -f demand -s 16MB
```

# SEE ALSO

*perfkit-bench*(1)
