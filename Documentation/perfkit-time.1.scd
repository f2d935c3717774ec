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
	CPU time of all those processes. *cpu* is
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

*--param* _NAME_=_LIST_
	Measure every command with each value in place of {_NAME_}, which may
	also stand in *--setup*, *--prepare*, *--cleanup* and *--input*. Each gets a row.
	Several *--param* give every combination, up to 4096.

	Values are separated by commas, and pasted in as typed, without quoting.
	A range doubles (1..16) or has a step (0..1:0.25). A range of sizes
	(4KB..1MB) gives bytes, and one of times (1ms..8ms) gives them with
	their units. ${_NAME_} is left to the shell.

*--sides* _NAME_
	Make the values of this *--param* the sides of a single command, as in
	*--param lib=a.so,b.so --sides lib*. The first is the baseline.

*--input* _FILE_
	Open _FILE_ afresh as each run's standard input. <_FILE_ does the same; a pipe cannot.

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
	use it to judge a change in their use. After an unsure verdict on commands
	that suit it, perfkit prints the line to run.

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

*--precision* _PERCENT_, *--until-sure*, *--bisect*
	Let the figures end the run, as in *perfkit-compare*(1).

*--setup* _COMMAND_, *--prepare* _COMMAND_, *--cleanup* _COMMAND_
	Untimed commands, as there. *--prepare* also precedes each warm-up. With
	*--together* there can be only one, which runs once before each start.

*--name* _NAME_, *--tag* _KEY_=_VALUE_, *--seed* _N_, *--timeout* _DURATION_
	As there.

*--why*
	Name the functions and counters that changed, or list one command's.
	Migrations and run-queue wait are null if other threads or children did over
	3% of the work; with *--together*, so are the whole machine's and the PMU's
	counters.

*--folded* _FILE_
	As in *perfkit-compare*(1).

*-o*, *--output* _FILE_
	Append a record for each run to _FILE_, for *perfkit report* and
	*perfkit diff*.

*--metric* _LIST_
	Judge these metrics instead of the headline, such as cpu,max_rss. For one
	command, the first is the one whose distribution is drawn.

*--threshold* _PERCENT_, *--fail-on-regression*, *--fail-on-unsure*
	As in *perfkit-compare*(1). A gate needs two or more commands.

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
