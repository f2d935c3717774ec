perfkit-time(1)

# NAME

perfkit-time - time any commands, and say which is faster

# SYNOPSIS

*perfkit time* [_options_] _COMMAND_...

# DESCRIPTION

Runs each _COMMAND_ many times. A command is one argument, so quote it. Each run
is a trial of the benchmark *command*, with these metrics:

*time*
	Wall time, until the last process of the command is gone. The headline.

*cpu*, *user*, *system*
	CPU time of all those processes. *cpu* is exact, but in a short run *user*
	or *system* may get it all.

*max_rss*
	Peak resident memory of the largest of those processes. It is never below
	about 1 MB, that of the process that starts them.

One command gives its figures and their distribution. With two to 64, the first
is the baseline, and they are compared as by *perfkit-compare*(1). CPU time and memory
get a verdict only if *--metric* names them.

Plain words, which may have quotes, run without a shell. If any command has a
pipe, a redirection, a variable, a wildcard, a NAME=VALUE prefix or a builtin such
as *cd*, every command runs in /bin/sh, and all the figures include its start.

Standard output goes to /dev/null. Standard error is shown as by *compare*, and a gate
fails if only the side that is better writes there; 2>/dev/null in its command allows
that. Once a run has written over 80 KB there, later pairs' is discarded.

Work in the background counts, for up to a second after the command ends. What
a warm-up leaves for longer, such as a build daemon, is named, is not counted, and
lives to the end. From a timed run that is an error: use *--setup*.

The word perfkit in a command is this program. Nothing else in the environment changes.

# OPTIONS

*--warmup* _N_
	Run each command _N_ times, unmeasured, before the first pair. The default
	is 1. This does not count towards *--time*.

*--input* _FILE_
	Open _FILE_ afresh as each run's standard input, as <_FILE_ does too. It may
	hold a {_NAME_} of *--param*.

*--ignore-failure*
	Measure a command that fails or is killed, with a warning. A gate still
	fails unless all of a row's runs have the same exit status. A timeout,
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

The rest, and the exit status, are as in *perfkit-compare*(1).

*--trials* _N_, *--time* _DURATION_, *--precision* _PERCENT_, *--until-sure*, *--bisect*, *--timeout* _DURATION_
	How long to run.

*--name* _NAME_, *--param* _NAME_=_LIST_, *--sides* _NAME_, *--seed* _N_
	The sides.

*--setup* _COMMAND_, *--prepare* _COMMAND_, *--cleanup* _COMMAND_
	*--prepare* also precedes each warm-up. With *--together* there can be only
	one, which runs before each pair.

*--metric* _LIST_, *--threshold* _PERCENT_, *--fail-on-regression*, *--fail-on-unsure*
	What to judge. For one command, the first metric's distribution is drawn.

*--why*, *--folded* _FILE_, *--html* _FILE_, *-o*, *--output* _FILE_, *--tag* _KEY_=_VALUE_
	What to show and save.

*-f*, *--format* _NAME_, *--json*
	For one command, *json* and *csv* print each trial's record, and *simple*
	prints each median in nanoseconds or bytes.

# EXAMPLES

Two levels of compression, by CPU time:

	perfkit time --together --input /bin/sh --name fast --name best 'gzip -1' 'gzip -9'

Two programs at three sizes:

	perfkit time --param bytes=1MB..4MB 'head -c {bytes} /dev/zero' 'dd if=/dev/zero bs={bytes} count=1'

# SEE ALSO

*perfkit*(1), *perfkit-compare*(1), *perfkit-diff*(1), *perfkit-report*(1)
