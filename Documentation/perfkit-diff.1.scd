perfkit-diff(1)

# NAME

perfkit-diff - compare saved records, such as those of two kernels

# SYNOPSIS

*perfkit diff* [_options_] _OLD_ _NEW_...

*perfkit diff* [_options_] *--labels* _OLD_,_NEW_ _FILE_...

*perfkit diff* [_options_] _FILE_

# DESCRIPTION

Compares each _NEW_ file of records with the baseline _OLD_. A file of - is
standard input. Use it for sides that cannot take turns; where they can,
*perfkit-compare*(1) withstands drift better. That page explains the table and
its verdicts.

Records are matched by benchmark, workload and parameters, and only those whose
status is ok count. Below the table come the records with no partner, how the
machines differ, and the records' warnings.

The trials of one invocation of *perfkit bench* share the machine's drift, so
each invocation's median is one observation. One row needs 4 a side to reach
significance, and more rows need a few more. With fewer, the trials themselves
are used and the verdict is marked provisional with \*. To firm it up, alternate
the sides, and append to the same files. Records that *perfkit compare* ran as
pairs are tested as pairs, unless as many records are from elsewhere. Those that
are in no whole pair are then left out, and listed. Several runs of *compare*
count as one, with a warning; *perfkit-report*(1) judges each by itself.

A damaged line is named by file and line, and the rest is used. A file in a newer
format is refused. The limits are 64 MB a line and 16 GB a file.

If both sides were measured with *--why*, each row that changed is followed by the
counters that moved with it. That takes about 6 invocations a side.

# THE MACHINE'S OWN SPEED

A record's _reference_ is the time of a fixed loop in user space, sampled through
its trial. If that differs between the sides by 2% or more, a note says that the
machine itself ran slower or faster, and by how much. The verdicts stay as
measured, unless *--adjust* is given.

# OTHER TOOLS' RESULTS

A file without records may hold the output of *go test -bench*, hyperfine, Google
Benchmark, fio, *perf bench*, hackbench, schbench, stress-ng or will-it-scale, with
several runs, other text, time stamps and colours, up to 256 MB.

Repetitions inside one run of a tool are trials of one invocation. A benchmark that
failed is named, and has no figure. A line that starts like a result and cannot be
read is damaged. Figures of *perf bench* match only *--classic* records.

The commands in a single _FILE_ from hyperfine are sides, the first being the
baseline. Across files, each command is compared with itself.

# OPTIONS

*--labels* _OLD_,_NEW_
	Take the sides from the records with these labels, in one file or
	several. More than two may be listed. Without it a file is one side,
	with a warning if it has several labels.

*--extract* _NAME_[:_UNIT_[:*lower*|*higher*][:_CHOICE_]]=_REGEX_
	Take figures from files of any text, as *perfkit-compare*(1) does. Without
	_CHOICE_, each match is a trial.

*--adjust*
	Scale each trial's figure to the baseline's median _reference_. Only
	metrics that are known to follow the loop are scaled: the headlines of
	*futex wake* and *futex requeue*, and the time and rate of *syscall basic*
	and *syscall getpgid*, without *--idle* or *--load*. Percentiles are not.
	A note says which. Every record needs the key, or the status is 1. A kernel
	can slow everything, the loop included, so this cannot go with a gate.

*--metric* _LIST_
	Judge these metrics instead of each benchmark's headline. Separate names
	with commas. _METRIC_.p99 is a percentile (min, p50, p90, p99, p999 or
	max), and p99 alone is the headline's. A benchmark that lacks a metric
	on every side has no row for it. A name that no record has is an error.

	p90, p99 and p999 need 50, 500 and 5000 rounds. If a trial has fewer, the
	headline's histograms of each invocation are pooled into one observation.
	Failing that, the row reads *too few rounds*. A count that is sometimes 0
	is judged by differences instead of ratios.

*--threshold* _PERCENT_
	The smallest change that matters, from 0 to 1000. The default is 2.

*--fail-on-regression*
	Be a gate: exit with 3 if a row is worse, and with 1 if a regression
	could have gone unseen. Rows that are unsure or changed pass, and are
	counted on standard error.

*--fail-on-unsure*
	The same gate, but such a row makes the status 1.

*--html* _FILE_
	Also write a page, as *perfkit-report*(1) does.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, *markdown* or *commit*. *commit* is
	for a commit message: ASCII, 72 columns, and no line that starts with #.
	*simple* prints a line for each row: the verdict, the
	change in percent, the benchmark, the metric and the parameters.
	Provisional verdicts, and results that it leaves out, are counted on
	standard error.

*--json*
	Short for *--format json*: one record of the kind comparison.

# EXIT STATUS

0 when done, 1 if a file is unreadable or there is nothing to compare, and 2 for
bad usage.

A gate exits with 3 if a row is worse. Otherwise it exits with 1 if a line is
damaged, a row of the baseline has no partner, some records lack a row's
metric, a row has too few trials ever to be significant, too few rounds or a time or
rate of 0, a figure would have to fall by 100% to be worse, or no metric has a worse direction.

# EXAMPLES

Save each side, then compare them:

	perfkit bench --trials 5 -o old.jsonl futex wake -t 8

	perfkit bench --trials 5 -o new.jsonl futex wake -t 8

	perfkit diff old.jsonl new.jsonl

The same in Go's format:

	perfkit bench --trials 5 -f go futex wake -t 8 >old.txt

	perfkit bench --trials 5 -f go futex wake -t 8 >new.txt

	perfkit diff old.txt new.txt

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-compare*(1), *perfkit-report*(1)
