perfkit-diff(1)

# NAME

perfkit-diff - compare saved records, such as those of two kernels

# SYNOPSIS

*perfkit diff* [_options_] _OLD_ _NEW_...

*perfkit diff* [_options_] [*--labels* _OLD_,_NEW_] [*--sides* _NAME_] _FILE_...

# DESCRIPTION

Compares each _NEW_ file with the baseline _OLD_; - is standard input. Where the
sides can take turns, *perfkit-compare*(1) withstands drift better. That page
explains the table.

Records whose status is ok are matched by benchmark, workload and parameters.
Below the table come those with no partner, how the machines differ, and
warnings. With *--why* on both sides, and about 6 invocations of each, so do the
functions and counters that changed.

The trials of one invocation share the machine's drift, so they are one
observation, as are those of one boot if the sides differ in boot. With fewer than
4 a side the verdict is provisional, marked \*, and its interval wider. A side that
mixes commands or tags is refused. Pairs from *compare* are tested as pairs, unless as many records are from
elsewhere. Several runs of it count as one, with a warning.

A damaged line is named, and the rest is used. A newer format is refused. The
limits are 64 MB a line and 16 GB a file.

# OTHER TOOLS' RESULTS

A file without records may hold the output of *go test -bench*, hyperfine, Google
Benchmark, fio, *perf bench*, hackbench, schbench, stress-ng or will-it-scale, with
several runs, other text, time stamps and colours, up to 256 MB. One run of a tool
is one invocation. Figures of *perf bench* match only *--classic* records.

The commands in a single file from hyperfine are sides, the first being the
baseline. Across files, each is compared with itself.

# OPTIONS

*--labels* _OLD_,_NEW_
	The sides are the records with these labels, two or more, in any of the
	files. Otherwise a file is one side.

*--sides* _NAME_
	The sides are the values of this parameter, tag or fact about the machine,
	such as kernel. The first is the baseline, unless *--labels* lists the values.
	Records without it are counted and left out.

*--ignore* _NAME_
	Match rows without this parameter or tag, such as a renamed pkg. May be
	repeated. If that pools rows of one file, a warning says so.

*--only* _REGEX_
	Keep the rows where this extended regular expression matches the benchmark,
	one parameter as NAME=VALUE, or all of these joined by blanks.

*--name* _NAME_
	What to call a side; once for each.

*--extract* _NAME_[:_UNIT_[:*lower*|*higher*][:_CHOICE_]]=_REGEX_
	Take figures from files of any text, as *perfkit-compare*(1) does. Without
	_CHOICE_, each match is a trial.

*--adjust*
	A record's _reference_ is the time of a fixed loop in user space, and a note
	says if it differs between the sides by 2%. This scales the metrics that follow
	it to the baseline's: the headlines of *futex wake* and *futex requeue*, and the
	time and rate of *syscall basic* and *getpgid*, without *--idle* or *--load*.
	Every record needs the key. A kernel can slow the loop too, so this cannot
	go with a gate.

*--metric* _LIST_
	Judge these instead of each headline. _METRIC_.p99 is of its rounds (min, p50,
	p90, p99, p999, max or mean), and p99 alone is the headline's. A name that no record
	has is an error. p90, p99 and p999 need 50, 500 and 5000 rounds, in a trial or
	else in an invocation.

*--threshold* _PERCENT_
	The smallest change that matters, from 0 to 1000. The default is 2.

*--fail-on-regression*
	Be a gate: exit with 3 if a row is worse, and with 1 if a regression
	could have gone unseen.

*--fail-on-unsure*
	The same, and exit with 1 if a row is unsure or changed.

*--html* _FILE_
	Also write a page, as *perfkit-report*(1) does.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, *markdown* or *commit*. *commit* is
	for a commit message: ASCII, 72 columns, and no line that starts with #.
	*simple* gives each row's verdict, change in percent, benchmark, metric and
	parameters.

*--json*
	Short for *--format json*: one record of the kind comparison.

# EXIT STATUS

0 when done, 1 if a file is unreadable or there is nothing to compare, and 2 for
bad usage. A gate adds 3, and the causes of 1 that gating-ci.md lists, such as a
damaged line, a baseline row with no partner, or too few trials.

# EXAMPLES

Save each side, then compare them:

	perfkit bench --trials 5 -o old.jsonl futex wake -t 8

	perfkit bench --trials 5 -o new.jsonl futex wake -t 8

	perfkit diff old.jsonl new.jsonl

Two values of a parameter, in Go's format:

	perfkit bench --trials 5 -f go futex wake -t 4,8 >sweep.txt

	perfkit diff --sides threads sweep.txt

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-compare*(1), *perfkit-report*(1)
