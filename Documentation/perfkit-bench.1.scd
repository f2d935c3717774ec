perfkit-bench(1)

# NAME

perfkit-bench - measure what waking threads and sharing cache lines costs

# SYNOPSIS

*perfkit bench* [_common options_] _COLLECTION_ _BENCHMARK_[,...] [_options_]

*perfkit bench* [_common options_] [_COLLECTION_] *all* [_options_]

*perfkit bench* [_common options_] _COLLECTION_[/_BENCHMARK_],... [_options_]

# DESCRIPTION

The collections are *sched*, *syscall*, *mem*, *futex*, *epoll*, *lock*, *cache*
and *scale*, each with a page such as *perfkit-bench-futex*(1). Without a
collection, or without a benchmark, the choices are listed. *futex/wake* is *futex
wake*, and *syscall,futex/wake* adds a whole collection to it.

A _round_ is one timed event, such as waking all waiters. A _run_ is the rounds or
operations that give one figure. A _trial_ is one process, and yields one _record_.
measuring.md says how its figure is made.

Where perf has the benchmark, its options and result lines are perf's. perfkit's
own detail is on lines that start with "# ". Every "+-" is the standard error of
the mean, as a percentage.

# COMMON OPTIONS

Long forms work anywhere. Short forms work before the collection, and after the
benchmark's name unless the benchmark has that letter.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, or *go* for benchstat. *simple* is perf's;
	for a benchmark that perf lacks it is the headline number alone.

*--json*
	Short for *--format json*.

*-r*, *--repeat* _N_
	Runs, up to 100000. The default is 10.

*--time* _DURATION_
	Wall time for each record, split over the runs, without set-up and
	warm-up. Each run has at least one round.

*--rounds* _N_
	Rounds in each run. In *sched timer* and *sched requests*, at least this
	many wake-ups or requests.

*--trials* _N_
	Make _N_ passes over all the points, each record from a fresh process.

*--cpus* _LIST_
	The CPUs to use. The default is the inherited affinity mask.

*--load* _N_
	Run _N_ spinning processes beside the benchmark, up to 64 for each CPU and
	4096 in all. It can be swept. They are pinned in rotation unless *--pin none*
	is given, and have the normal policy and the benchmark's nice value.

*--classic*
	Use perf 6.12's workload, placement, pauses and durations, for figures
	that continue an old series.

*--why*
	List the costliest functions, from an extra trial, and record counters such
	as switches and faults.

*-o*, *--output* _FILE_
	Append each record to _FILE_ as it completes, whatever the format. A line on
	standard error says if *--trials* is too few for *perfkit diff*.

*--label* _TEXT_
	A name to store in the records.

*--tag* _KEY_=_VALUE_
	Store this in the records, such as the commit. May be repeated. Unlike a
	label, a tag never splits a history.

# HOW LONG

*--time*, *--rounds*, a loop count and a runtime each say how long to measure, so
two of them on one line are bad usage. Without any, benchmarks with rounds take
200 ms, those with a runtime 1 s, and loop counts are perf's. The collections'
pages give the exceptions.

# SWEEPS

A number or choice that changes the work may be a list of values and ranges:
1,8,64 or 1..256 (doubling, from 1 or more) or 4..32:4 (in steps). A range
includes its end only if a step lands on it. For a choice, *all* is every value.
Several lists multiply out, up to 4096 points, which are all checked before the
first runs. A sweep ends at the first that fails.

# SUITES

A suite is *all*, or several benchmarks with commas between. An
option goes to the members that have it, and is bad usage if none does. *-f*, *-r*
and *-o* are the common options there. A letter that members read differently is
bad usage: give the long name, in full.

A suite goes on past a failure and then exits with 1. Within *all*, a benchmark
that this machine cannot run is skipped with the reason; asked for by name, it
is status 1.

# THE SUMMARY

In the default format a sweep or suite ends with one table. On a terminal that
replaces each point's text; through a pipe its lines start with "#".

Its _spread_ is the distance from a figure to its furthest run, or furthest
trial, or from 6 trials on to the far end of the median's 95% interval.

# ENVIRONMENT

*PERFKIT_BENCH_OPTS*
	More common options, split on blanks with no quoting. The command line
	overrides them, and any length there overrides any length here.

*PERFKIT_CALIBRATION*
	See *perfkit-bench-lock*(1).

*PERFKIT_PROFILE*
	With *functions* or *stacks*, trials are sampled and give no figure; with
	*off*, none is.

*PERFKIT_RECORDS*
	Another file to append the records to.

# EXAMPLES

```
perfkit bench futex wake -t 64
perfkit bench futex wake -t 1..64 --time 20ms --trials 6 -o wake.jsonl
perfkit bench futex wake,requeue,hash -t 1..16 --time 20ms
perfkit bench --time 20ms futex all
```

# SEE ALSO

*perfkit*(1), *perfkit-compare*(1), *perfkit-report*(1), *libperfkit*(3),
*perf-bench*(1)
