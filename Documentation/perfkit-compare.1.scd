perfkit-compare(1)

# NAME

perfkit-compare - run benchmark commands in turn, and say which is better

# SYNOPSIS

*perfkit compare* [_options_] _COMMAND_ _COMMAND_...

*perfkit compare* [_options_] *--kernel* _FILE_... _COMMAND_...

# DESCRIPTION

Each _COMMAND_ is a shell command that runs *perfkit bench* somewhere inside it,
or prints records, or prints the results of a tool that *perfkit-diff*(1) lists.
The first is the baseline, and up to 63 others are compared with it. They run as
many short processes. In each _pair_ every command runs once, in random order, so
that the machine's drift falls on all sides alike.

Where no command can have a side effect, the processes of a pair stay alive together
and take _turns_ of about a millisecond, which narrows the interval. Each command must
then be a benchmark itself, behind at most variable assignments, *env*, *chrt*, *nice*,
*taskset*, *numactl*, *setarch* or *prlimit*, and there must be no *--prepare*.
Otherwise whole trials run one after the other, and a note says why. One pair
lives long, to find costs that come seldom or late. If it disagrees with the others,
only long pairs count.

Commands that yield one record each are compared whatever their parameters, if
the units agree. Where they yield several, records are matched by benchmark,
workload and the parameters that either command sweeps. So two sweeps may
differ in any other option.

A row has each side's median, the change with its 95% interval, the number of pairs *n*,
and a verdict. *better* and *worse* are significant, and at least the threshold in size; so is
*changed*, for a metric with no better direction. *same* has its whole interval inside
the threshold. *unsure* ~_N_ would take about _N_ pairs to settle.

A command that fails, times out, stops or yields no record ends the comparison, and its
standard error is shown. Of one that succeeds, each different line there is shown once,
up to 40; if its results are there too, only lines without numbers are. Ctrl-C reports
the complete pairs.

A command has /dev/null for its input and cannot use the terminal, so run *sudo -v* first.

What a command or *--prepare* starts, daemons included, lives until its trial ends.
What *--setup* starts lives until *--cleanup* has run. Each process then gets SIGTERM,
and SIGKILL a second later, even if perfkit itself is killed. Another user's
processes, and those of a service manager, are beyond that: stop them in *--cleanup*.

# OPTIONS

*--trials* _N_
	Run _N_ pairs, up to 1000000, and any long pairs that prove necessary. One
	row needs at least 6 for a verdict.

*--time* _DURATION_
	Run pairs for this long, and on until there are enough for every row to
	be able to reach significance. The default is 2s, or up to 30s to size a
	rare or late cost, or to settle a gated row that looks worse.

*--precision* _PERCENT_
	Run until every row's interval is within this many percentage points of
	its change, either way.

*--until-sure*
	Run until no row is unsure.

	With either of these, *--time* is the limit, 60s by default, and the output
	says if it was reached. The figures are looked at only after 8, 16, 32...
	pairs, or a few more for several rows. The looks share the 5% chance of
	error, so intervals are of 99% or more.

*--bisect*
	*--until-sure* and *--fail-on-unsure*, with the exit statuses of
	*git bisect run*.

*--name* _NAME_
	What to call a side. Give it once for each command, in their order. The
	defaults are old and new, or new1, new2 and so on.

*--setup* _COMMAND_, *--prepare* _COMMAND_, *--cleanup* _COMMAND_
	Run this shell command before all trials, before each, or after all. Give each
	option once, or once for each side. A single *--setup* or *--cleanup* runs once.
	*--cleanup* also follows a failure or Ctrl-C.

*--param* _NAME_=_LIST_, *--sides* _NAME_
	As in *perfkit-time*(1). A *--param* that does not give the sides rules out turns.

*--no-turns*
	Always run whole trials. Unlike other options that start with --no-, this is
	not a return to the default.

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

*--tag* _KEY_=_VALUE_
	Store this in the records, such as the commit. May be repeated. Unlike a
	label, a tag never splits a series.

*--why*
	Name the functions that changed, from extra pairs that take about 6 s. Also
	show the counters of *perfkit-bench*(1) that moved with each changed row;
	they need 9 pairs. With *--extract* they are the whole command's.

*--folded* _FILE_
	With *--why* and two sides, write each stack with its old and new cost, for a
	differential flame graph.

*--seed* _N_
	Repeat the order of an earlier comparison, whose JSON record has its
	seed.

*--timeout* _DURATION_
	Give up on a command that takes longer. The default is 5m.

*-o*, *--output* _FILE_
	Append each trial's records to _FILE_, from which *perfkit report* reaches
	the same verdict. A record is labelled with its side's name, unless it
	has a label and there is no *--name*.

*--extract* _NAME_[:_UNIT_[:*lower*|*higher*][:_CHOICE_]]=_REGEX_
	Take the metric _NAME_ from what each command prints, instead of any
	records: the first group of this POSIX extended expression, or else all of
	its match. The number is read whole, or refused. _CHOICE_ makes one figure
	of several matches: *first*, *last*, *min*, *max*, *mean* or *sum*. May be
	repeated; each is judged.

*--metric* _LIST_
	Judge these metrics instead of each benchmark's headline. Separate names
	with commas. _METRIC_.p99 is of its rounds (min, p50, p90, p99, p999, max or
	mean), and p99 alone is the headline's. A benchmark that lacks a metric
	on every side has no row for it. A name that no record has is an error.

	p90, p99 and p999 need trials of 50, 500 and 5000 rounds. Trials with no
	length of their own are lengthened to that, past *--time* if need be.
	Otherwise the row reads *too few rounds*, and fails a gate. A count that is
	sometimes 0 is judged by differences instead of ratios.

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

*--json*
	Short for *--format json*: one record of the kind comparison.

# ENVIRONMENT

Commands get these:

*PATH*
	Yours. If the word perfkit would run another file, a link to this one comes first.

*PERFKIT_BENCH_OPTS*
	Yours, after *--time 5ms --repeat 1* unless you gave *--time* or
	*--rounds* there. A length or a *--repeat* on a command's own line
	overrides both. With turns the time is up to 50ms, and long pairs get up to 1s, without *--repeat*. For a high percentile,
	*--rounds* replaces that *--time*.

*PERFKIT_TURNS*
	Names the socket over which *perfkit bench* asks for its turns.

*PERFKIT_CALIBRATION*
	Set for the commands, unless it is set already, so that all do the same work
	for *--hold* and *--think*. See *perfkit-bench-lock*(1).

*PERFKIT_RECORDS*
	A file in *TMPDIR* to which *perfkit bench* appends its records. If it
	stays empty, records are taken from the command's standard output or error,
	and failing that, other tools' results are. Since
	sudo, ssh and containers drop the environment, give *--json* and a short
	*--time* to a benchmark inside them.

# EXIT STATUS

0 when done, 1 if a command failed or there was nothing to compare, and 2 for bad
usage. A gate adds 3 for a regression, and 1 if it could not have seen one, or
if an unsure row looks worse by ten times the threshold and by 20%.

With *--bisect*: 128 for bad usage, a failure before any command runs or a failing
baseline, 1 if a row is worse, 0 where *--fail-on-unsure* would pass, and otherwise 125.

# EXAMPLES

Private futexes against shared ones:

	perfkit compare 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 64 -S'

Two scheduling policies, by the median and the tail:

	perfkit compare --metric latency,latency.p99 'perfkit bench futex latency' 'chrt -b 0 perfkit bench futex latency'

Stop as soon as the answer is plain:

	perfkit compare --until-sure 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 128'

A command that drops the environment:

	perfkit compare 'perfkit bench futex hash' 'env -u PERFKIT_RECORDS perfkit bench --json futex hash'

A figure from any output:

	perfkit compare --trials 8 --extract 'size:B:lower=[0-9]+' 'seq 9999 | gzip -1 | wc -c' 'seq 9999 | gzip -9 | wc -c'

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-diff*(1), *perfkit-report*(1)
