perfkit-diff(1)

# NAME

perfkit-diff - compare saved records, such as those of two kernels

# SYNOPSIS

*perfkit diff* [_options_] _OLD_ _NEW_...

*perfkit diff* [_options_] [*--labels* _OLD_,_NEW_] [*--sides* _NAME_] _FILE_...

# DESCRIPTION

Compares each _NEW_ file with the baseline _OLD_; - is standard input. Where the
sides can take turns, *perfkit-compare*(1) withstands drift better.

Records whose status is ok are matched by benchmark, workload and parameters.
Below the table come those with no partner, how the machines differ, and
warnings. With *--why* on both sides, and about 6 invocations of each, so do the
functions and counters that changed.

With fewer than 4 invocations a side, or boots if the sides differ in boot, the
verdict is provisional, marked \*, and its interval wider. A side that mixes
commands or tags is refused. Pairs from *compare* are tested as pairs, unless as
many records are from elsewhere. Several invocations of it count as one, with a
warning.

A file may instead hold the output of *go test -bench*, hyperfine, Google
Benchmark, fio, *perf bench*, hackbench, schbench, stress-ng or will-it-scale: see
importing.md.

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

*--extract* _NAME_[:_UNIT_[:*lower*|*higher*][:_CHOICE_]]=_REGEX_
	Take figures from files of any text, as *perfkit-compare*(1) does. Without
	_CHOICE_, each match is a trial.

*--adjust*
	Take the machine's own speed out of the metrics that follow it, which
	verdicts.md lists. This cannot go with a gate.

*--name* _NAME_, *--metric* _LIST_, *--threshold* _PERCENT_, *--fail-on-regression*, *--fail-on-unsure*, *--html* _FILE_, *-f*, *--format* _NAME_, *--json*
	These, and the exit status, are as in *perfkit-compare*(1).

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
