perfkit-time(1)

# NAME

perfkit-time - time any commands, and say which is faster

# SYNOPSIS

*perfkit time* [_options_] _COMMAND_...

# DESCRIPTION

Runs each _COMMAND_ many times. A command is one argument, so quote it. Each run
is a trial of the benchmark *command*, with these metrics:

*time*
	Wall time, from the start of the process to its end. The headline.

*cpu*, *user*, *system*
	CPU time of the command and of the children that it waited for. *cpu* is
	exact. Most kernels split it by sampling at each tick, so in a short run
	*user* or *system* may be 0.

*max_rss*
	Peak resident memory of the largest of those processes. It is never below
	that of the process that starts them, which is about 1 MB and does not grow.

One command gives its figures and their distribution. With two to 64, the first
is the baseline, and they are compared as by *perfkit-compare*(1): in pairs, in
random order, with the same verdicts and gates. Wall time decides unless *--metric*
says otherwise. CPU time and memory are shown too, without a verdict.

Plain words, which may have quotes, run without a shell. If any command has a
pipe, a redirection, a variable, a wildcard, a NAME=VALUE prefix or a builtin such
as *cd*, every command runs in /bin/sh, and all the figures include its start.

Standard output goes to /dev/null. A command that fails or times out ends the run,
and the last 16 KB of its standard error are shown. Once a run has written over 80 KB
there, standard error goes to /dev/null too, from the next pair on. Ctrl-C reports
the complete pairs.

The terminal, process groups and daemons are handled as by *compare*. Commands get
*PERFKIT_TIME* in their environment, by which they are found if perfkit gets SIGKILL.
Nothing else in the environment changes.

# OPTIONS

*--warmup* _N_
	Run each command _N_ times, unmeasured, before the first pair. The default
	is 1. This does not count towards *--time*.

*--param* _NAME_=_LIST_
	Measure every command with each value in place of {_NAME_}, which may
	also stand in *--prepare* and *--input*. Each value gets its own row.
	Several *--param* give every combination, up to 4096.

	Values are separated by commas, and pasted in as typed, without quoting.
	A range doubles (1..16) or has a step (0..8:2). A range of sizes
	(4KB..1MB) gives bytes, and one of times (1ms..8ms) gives them with
	their units. ${_NAME_} is left to the shell.

*--input* _FILE_
	Open _FILE_ afresh as each run's standard input, instead of /dev/null.

*--ignore-failure*
	Measure a command that fails or is killed, with a warning. A gate still
	fails unless all runs in a row have the same exit status. A timeout,
	a missing program (in the shell, status 127) and a failing *--prepare*
	remain errors.

*--together*
	Start the commands of a pair at once on one CPU, the last that perfkit may
	use, and judge their CPU time. They then meet the same drift, which makes
	the interval several times narrower. It is for single-threaded commands
	that write no file in common. They also share the CPU's caches, so do not
	use it to judge a change in their use.

	The records have the parameter *together*, the headline *cpu* and no *time*.
	CPU time cannot show an added sleep or lost parallelism. So a command
	gets a warning, and fails a gate, if it sleeps for over 5% of its CPU time,
	or runs several threads or processes for over a fifth of the time. Its
	tasks are sampled every millisecond, and the warm-up runs alone on all CPUs.

*--trials* _N_
	Run exactly _N_ pairs, or one command _N_ times.

*--time* _DURATION_
	Run for this long, and on until there are enough trials for a verdict or
	an interval: at least 6. The default is 2s.

*--precision* _PERCENT_
	Run until every row's interval is within this many percentage points of
	its change, either way. This and the next two need two or more commands,
	and work as in *perfkit-compare*(1): *--time* is the limit, 60s by default.

*--until-sure*
	Run until no row is unsure.

*--bisect*
	*--until-sure* and *--fail-on-unsure*, with the exit statuses of
	*git bisect run*.

*--name* _NAME_
	What to call a command, and the label of its records. Give it once for each.

*--prepare* _COMMAND_
	Run this shell command, untimed, before each run and each warm-up. Give it
	once, or once for each command. With *--together* there can be only one,
	which runs once before each start.

*--tag* _KEY_=_VALUE_
	Store this in the records, such as the commit. May be repeated. Unlike a
	label, a tag never splits a series.

*--why*
	Record the counters that *perfkit-bench*(1) lists for each run. Show them
	for one command, and for several those that moved with each changed row.
	They include the children that a command waited for, except for
	migrations and run-queue wait, which are null if other threads or children
	did over 3% of the work. With *--together*, those of the whole machine and
	of the PMU are null.

*--seed* _N_
	Repeat the order of an earlier comparison.

*--timeout* _DURATION_
	Give up on a run that takes longer. The default is 5m.

*-o*, *--output* _FILE_
	Append a record for each run to _FILE_, for *perfkit report* and
	*perfkit diff*.

*--metric* _LIST_
	Judge these metrics instead of the headline, such as cpu,max_rss. For one
	command, the first is the one whose distribution is drawn.

*--threshold* _PERCENT_
	The smallest change that matters. The default is 2.

*--fail-on-regression*
	Be a gate, as in *perfkit-compare*(1). It needs two or more commands.

*--fail-on-unsure*
	The same gate, but a row that is unsure makes the status 1.

*--html* _FILE_
	Also write a page, as *perfkit-report*(1) does.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, *markdown* or *commit*. For one command,
	*json* and *csv* print each trial's record, and *simple* prints the median in
	nanoseconds or bytes, a line for each point and *--metric*.

*--json*
	Short for *--format json*.

# EXIT STATUS

As for *perfkit-compare*(1).

# EXAMPLES

One command:

	perfkit time 'gzip -c /bin/sh'

Two levels of compression, by CPU time:

	perfkit time --together --input /bin/sh --name fast --name best 'gzip -1' 'gzip -9'

Two programs at three sizes:

	perfkit time --param bytes=1MB..4MB 'head -c {bytes} /dev/zero' 'dd if=/dev/zero bs={bytes} count=1'

# SEE ALSO

*perfkit*(1), *perfkit-compare*(1), *perfkit-diff*(1), *perfkit-report*(1)
