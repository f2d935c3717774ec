perfkit-bench-cache(1)

# NAME

perfkit-bench-cache - sharing cache lines, and reaching each level

# SYNOPSIS

*perfkit bench* [_common options_] *cache* _BENCHMARK_ [_options_]

# DESCRIPTION

In a virtual machine the CPUs' relations are those that the guest is told, which
may not be the host's.

# C2C

The one-way latency of a cache line between each two allowed CPUs: half the time
of a round trip, on a fresh page for each pair. A round covers every pair, and
the figure is their mean. It prints a heat map and a mean for each relation: SMT
siblings, the same last-level cache, the same package, another package. The
matrix is in the record and in *-f csv*. Needs two CPUs. The default time is
100 ms.

*--parallel*
	Measure disjoint pairs at the same time. It is far quicker on a large
	machine, but the pairs share the interconnect.

# LATENCY

The time of a load that depends on the one before, in random order, on the first
allowed CPU. It asks for huge pages and says whether it got them; without them
the curve shows the TLB too. A sweep ends with the steps in the curve beside the
cache sizes. The default time is 50 ms for each size.

*-s*, *--size* _SIZE_
	The memory to range over. The default is a sweep from 4KB to twice the
	last cache.

# ATOMIC

Threads update counters, and the final count is checked. The figure is the total
rate. Fairness is Jain's index: 100% when all threads do the same work.

*-t*, *--threads* _N_
	Threads. The default, and 0, is one for each allowed CPU.

*--op* _NAME_
	*add* (the default), *cas* or *exchange*. A compare-and-swap counts when it
	succeeds.

*--stride* _SIZE_
	The distance between the threads' words: 0, the default, for one word, 8
	for neighbours, or more to pad them.

*--pin* _NAME_
	*rotate*, the default, or *none* to leave placement to the scheduler.

# EXAMPLES

```
perfkit bench cache latency -s 16KB..4MB
perfkit bench cache atomic --stride 0,8,128 --time 100ms
```

# SEE ALSO

*perfkit-bench*(1)
