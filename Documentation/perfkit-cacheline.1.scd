perfkit-cacheline(1)

# NAME

perfkit-cacheline - give the cache line size, its sources and every kind of cache

# SYNOPSIS

*perfkit cacheline* [_options_]

# DESCRIPTION

Prints the line size of the L1 data cache, the largest if cores differ, from the
first of these sources that has one: sysfs, the CPU's registers (CPUID or
CTR_EL0), *sysconf*(3), /proc/cpuinfo. All are shown, with a note when they
disagree. With no source the size is unknown and the status is 1; it is never
assumed.

A table follows with a row for each kind of cache: the size of one, its line
size and ways, how many there are, and the CPUs that use them. Only online CPUs
count. A dash marks what no source says.

# OPTIONS

*--cpu* _LIST_
	Describe only these CPUs, such as 0-3,8, and the caches that they use.
	One that is offline or absent is an error.

*--cpus* _LIST_
	The same as *--cpu*.

*--sysroot* _PATH_
	Read a capture's folder or a cpuinfo, as *perfkit-cpuid*(1) does. They
	have no registers and no *sysconf*. A cpuinfo alone gives only the line
	size, and only on x86 and s390.

*--dump* _FILE_
	Decode x86 registers saved by *cpuid -r* or by AIDA64. A _FILE_ of - is
	standard input.

*--padding*
	Print only an alignment that avoids false sharing, in bytes, with the
	reason on standard error. It is the longest line of any cache, or Arm's
	writeback granule if that is longer, doubled on Intel CPUs, which fetch
	lines in pairs. Nothing is timed.

*--measure*
	Time two physical cores, each updating a counter, with the counters 8 to
	1024 bytes apart, and draw the curve. The answer is the distance from
	which at most a quarter of the slowdown is left. The cores are the first
	two that *--cpu* and the affinity mask allow. With only one, or if the
	curve has no clean step in three tries, there is no answer and the status is 1.

*-f*, *--format* _NAME_
	*default*, *simple* or *json*. *simple* prints the line size alone, or
	with *--measure* the distance, and nothing if it is unknown.

*--json*
	Short for *--format json*.

# EXIT STATUS

0 when done, 1 if the answer is unknown or a file cannot be read, and 2 for bad
usage.

# EXAMPLES

```
perfkit cacheline
echo "#define CACHE_ALIGN $(perfkit cacheline --padding)"
```

# SEE ALSO

*perfkit*(1), *perfkit-cpuid*(1), *lscpu*(1)
