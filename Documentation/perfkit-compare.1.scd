perfkit-compare(1)

# NAME

perfkit-compare - run benchmark commands in turn, and say which is better

# SYNOPSIS

*perfkit compare* [_options_] _COMMAND_ _COMMAND_...

*perfkit compare* [_options_] *--kernel* _FILE_... _COMMAND_...

# DESCRIPTION

Each _COMMAND_ is a shell command that runs *perfkit bench* somewhere inside it,
or prints records, or prints the results of a tool that *perfkit-diff*(1) lists.
The first is the baseline, and up to 63 others are compared with it. In each _pair_
every command runs once, in random order, so that the machine's drift falls on all
sides alike. Where it is safe, they take _turns_ of about a millisecond.
comparing.md explains the table, and verdicts.md the method.

Commands that yield one record each are compared whatever their parameters, if
the units agree. Where they yield several, records are matched by benchmark,
workload and the parameters that either command sweeps.

A command that fails, times out, stops or yields no record ends the comparison, and its
standard error is shown. Of one that succeeds, up to 40 different lines are shown,
except its results. Ctrl-C reports the complete pairs.

A command has /dev/null for its input and cannot use the terminal, so run *sudo -v* first.

What a command or *--prepare* starts, daemons included, lives until its trial ends.
What *--setup* starts lives until *--cleanup* has run. Each process then gets SIGTERM,
and SIGKILL a second later, even if perfkit itself is killed. Another user's
processes, and those of a service manager, are beyond that: stop them in *--cleanup*.

# HOW LONG

*--trials* _N_
	Run _N_ pairs, up to 1000000, and any long pairs that prove necessary. One
	row needs at least 6 for a verdict.

*--time* _DURATION_
	Run pairs for this long, and on until there are enough for a verdict. The
	default is 2s, or up to 30s to size a rare or late cost, or to settle a gated
	row that looks worse. If such a cost calls for long pairs, a given *--time*
	is a limit, and may leave too few.

*--precision* _PERCENT_
	Run until every row's interval is within this many percentage points of
	its change, either way.

*--until-sure*
	Run until no row is unsure.

	With either of these, *--time* is the limit, 60s by default, and intervals
	are of 99% or more.

*--bisect*
	*--until-sure* and *--fail-on-unsure*, with the exit statuses of
	*git bisect run*.

*--timeout* _DURATION_
	Give up on a command that takes longer. The default is 5m.

# THE SIDES

*--name* _NAME_
	What to call a side. Give it once for each command, in their order. The
	defaults are old and new, or new1, new2 and so on.

*--setup* _COMMAND_, *--prepare* _COMMAND_, *--cleanup* _COMMAND_
	Run this shell command before all trials, before each, or after all. Give each
	option once, or once for each side. A single *--setup* or *--cleanup* runs once.
	*--cleanup* also follows a failure or Ctrl-C.

*--param* _NAME_=_LIST_
	Run every command with each value in place of {_NAME_}, also in *--setup*,
	*--prepare* and *--cleanup*. Each value gets a row, which rules out turns.
	Several *--param* give every combination, up to 4096.

	Values are separated by commas, and pasted in without quoting. A range
	doubles (1..16) or has a step (0..1:0.25). A range of sizes (4KB..1MB) gives
	bytes, and one of times keeps its units. ${_NAME_} is left to the shell.

*--sides* _NAME_
	Make the values of this *--param* the sides of a single command, as in
	*--param lib=a.so,b.so --sides lib*. They may then take turns.

*--seed* _N_
	Repeat the order of an earlier comparison, whose JSON has its seed.

*--no-turns*
	Always run whole trials. Unlike other --no- options, it is not the default.

*--turns*
	Take turns whatever else the commands do, and fail if that is impossible.
	You vouch that no side can feel what another changes. A single *--prepare*
	then runs before each pair.

*--kernel* _FILE_, *--append* _TEXT_
	Run _COMMAND_, a *perfkit bench* line, in a QEMU guest with this kernel
	image and these kernel arguments. Give each of the three once, or once for
	each side. Every pair boots afresh, so *--time* is 20s, or as a limit 10m.
	*--timeout* covers each boot and each trial; a boot silent for 60s has hung.

*--emulate*
	Count the guests' instructions on one CPU, without KVM.

*--guest-cpus* _N_, *--guest-memory* _SIZE_
	The defaults are as many CPUs as perfkit may use, and 1GB.

# THE RESULT

*--tag* _KEY_=_VALUE_
	As in *perfkit-bench*(1).

*--why*
	Name the functions and counters that changed, from extra pairs that take
	about 6 s. With *--extract* they are the whole command's.

*--folded* _FILE_
	With *--why* and two sides, write each stack with its old and new cost, for a
	differential flame graph.

*-o*, *--output* _FILE_
	Append each trial's records to _FILE_, from which *perfkit report* reaches
	the same verdict. A record is labelled with its side's name, unless it
	has a label and there is no *--name*.

*--extract* _NAME_[:_UNIT_[:*lower*|*higher*][:_CHOICE_]]=_REGEX_
	Take the metric _NAME_ from what each command prints, instead of any
	records: the first group of this POSIX extended expression, or else all of
	its match. _CHOICE_ makes one figure of several matches: *first*, *last*,
	*min*, *max*, *mean* or *sum*. May be repeated; each is judged.

*--metric* _LIST_
	Judge these metrics instead of each benchmark's headline. Separate names
	with commas. _METRIC_.p99 is of its rounds (min, p50, p90, p99, p999, max or
	mean), and p99 alone is the headline's. A name that no record has is an
	error. p90, p99 and p999 need 50, 500 and 5000 rounds, so trials are
	lengthened to that.

*--threshold* _PERCENT_
	The smallest change that matters, from 0 to 1000. The default is 2.

*--fail-on-regression*
	Be a gate: exit with 3 if a row is worse, and with 1 if a regression
	could have gone unseen. gating-ci.md lists the causes.

*--fail-on-unsure*
	The same, and exit with 1 if a row is unsure or changed.

*--html* _FILE_
	Also write a page, as *perfkit-report*(1) does.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, *markdown* or *commit*. *commit* is
	for a commit message: ASCII, 72 columns, and no line that starts with #.
	*simple* prints a line for each row: the verdict, the
	change in percent, the benchmark, the metric and the parameters.

*--json*
	Short for *--format json*: one record of the kind comparison.

# ENVIRONMENT

Commands get these:

*PATH*
	Yours. If the word perfkit would run another file, a link to this one comes first.

*PERFKIT_BENCH_OPTS*
	Yours, after the length that each trial is to have. A length there, or on
	a command's own line, overrides that.

*PERFKIT_TURNS*
	Names the socket over which *perfkit bench* asks for its turns.

*PERFKIT_CALIBRATION*
	Yours, or else one for all sides. See *perfkit-bench-lock*(1).

*PERFKIT_RECORDS*
	A file in *TMPDIR* to which *perfkit bench* appends its records. If it
	stays empty, results are taken from the command's standard output or error.

# EXIT STATUS

As in *perfkit*(1). Having nothing to compare is 1. With *--bisect*: 0 for a good
commit, 1 for a bad one, 125 to skip it, and 128 to stop.

# EXAMPLES

Private futexes against shared ones:

	perfkit compare 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 64 -S'

Two scheduling policies, by the median and the tail:

	perfkit compare --metric latency,latency.p99 'perfkit bench futex latency' 'chrt -b 0 perfkit bench futex latency'

A figure from any output:

	perfkit compare --trials 8 --extract 'size:B:lower=[0-9]+' 'seq 9999 | gzip -1 | wc -c' 'seq 9999 | gzip -9 | wc -c'

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-diff*(1), *perfkit-report*(1)
