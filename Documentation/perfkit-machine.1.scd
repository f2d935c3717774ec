perfkit-machine(1)

# NAME

perfkit-machine - describe this machine, and say if it is fit to measure on

# SYNOPSIS

*perfkit machine* [_options_]

# DESCRIPTION

Prints one screen that can be pasted into a report. It takes 1.3 s, needs no
privilege, changes no setting, and names no host or user.

*Machine* gives the hardware, kernel, hypervisor, cgroup limits, vulnerabilities,
and the settings that affect figures.

*Measured* gives the noise. For 0.5 s perfkit sleeps, and whatever runs is
other load. For 0.8 s a thread on each CPU repeats a fixed loop, and steal time is
counted. A CPU's wander is the range of the
middle 80% of the loop's median times in 40 windows of 20 ms, as a share of
their median. Of more than four CPUs, those with the most, the median and the
least wander are shown; *--json* has them all.

*Advice* comes most important first, each with a command whose effect lasts until
the next boot. It does not change the exit status.

[[ *Code*
:[ *Given when*
|  busy
:  Other tasks took over 15% of a CPU in use
|  throttled
:  The cgroup's CPU quota is less than the CPUs in use
|  slow_clock
:  The clocksource is slow or coarse, or a reading takes over 500 ns
|  isolated
:  Several CPUs are in use, and one is isolated from load balancing
|  governor
:  The governor of a CPU in use is not performance or userspace
|  steal
:  The hypervisor took over 2% of the time
|  boost
:  Boost or turbo is on
|  smt
:  Some CPUs share a core
|  wander
:  A CPU's speed wandered by over 5%

# OPTIONS

*--cpus* _LIST_
	The CPUs in use, such as 0-3,8, which are measured and advised on. By
	default those of the inherited affinity, or all of a capture's.

*--sysroot* _PATH_
	Read another machine, as *perfkit-cpuid*(1) does, and measure nothing.

*-o*, *--output* _FILE_
	Append the record to _FILE_, where *perfkit-report*(1) shows it beside
	the results.

*--label* _TEXT_
	A name to store in the record.

*-f*, *--format* _NAME_
	*default*, *simple*, *json* or *markdown*. *simple* prints the code of
	each piece of advice, one a line.

*--json*
	Short for *--format json*.

# EXAMPLES

```
perfkit machine -o results.jsonl
```

# SEE ALSO

*perfkit*(1), *perfkit-cpuid*(1), *perfkit-cacheline*(1), *perfkit-report*(1)
