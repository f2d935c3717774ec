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

A table follows with each kind of cache that online CPUs use. A dash marks what
no source says.

# OPTIONS

*--cpu* _LIST_, *--cpus* _LIST_, *--sysroot* _PATH_, *--dump* _FILE_
	As in *perfkit-cpuid*(1). A cpuinfo alone gives only the line size, and only
	on x86 and s390.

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

# EXAMPLES

```
perfkit cacheline
echo "#define CACHE_ALIGN $(perfkit cacheline --padding)"
```

# SEE ALSO

*perfkit*(1), *perfkit-cpuid*(1), *lscpu*(1)
