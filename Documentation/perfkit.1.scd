perfkit(1)

# NAME

perfkit - say what a CPU is, what waking and sharing cost on it, and whether a change helped

# SYNOPSIS

*perfkit* _COMMAND_ [_options_]

# COMMANDS

Each has a page of its own, such as *perfkit-bench*(1).

*bench*
	Measure what waking threads and sharing cache lines costs.

*cpuid*, *cacheline*, *machine*
	Describe a machine, and say whether it is fit to measure on.

*compare*, *time*, *diff*
	Say whether a change helped, from benchmarks, any commands or saved results.

*report*
	Show saved results.

*test*, *help*, *version*
	Test and describe perfkit itself.

Guides such as gating-ci.md are in the source's Documentation folder, and the
package's /usr/share/doc/perfkit.

# CONVENTIONS

Short flags can be bundled (*-sS*) and values attached (*-t4*, *--threads=4*).
*--no-* before a long option restores its default. Long options must be typed in
full, except those that perf has, which may be shortened as in perf.

Numbers are decimal and never follow the locale. A _SIZE_ is in bytes, or in
powers of 1024 with K, M, G or T (4k, 1.5MB). A _DURATION_ needs its unit: ns, us,
ms, s, m or h. A _LIST_ of CPUs is in the kernel's form (0-3,8), below 16384.

Results go to standard output. Errors are one line on standard error. Colour and
progress appear only on a terminal.

# SECRETS

Records keep commands. In all that is saved or printed, other tools' results
included, \*\*\* replaces the values of variables, long options, headers and keys
named like password, secret, token, api-key or \*\_KEY, and the password in a URL,
after *-u*, or given to a client of MySQL or Redis. A name's further values become
\*\*\*2 and so on, so sides stay apart. Separate invocations that differ only in a
secret look alike: label them.

The value of an exported password, secret or token, or of a secret *--param*, is masked
anywhere, if it has 20 characters, or 6 that mix digits with others. Any other
bare argument is not found: export it, and write '$VARIABLE' in the command.

# EXIT STATUS

*0*
	Done.

*1*
	It could not be done: a failed call, write or test, an unreadable file,
	or something that this machine lacks.

*2*
	Bad usage.

*3*
	The answer is no: a regression was found, or a CPU does not match.

With *--bisect*, *compare* and *time* use the statuses of *git bisect run* instead.

After SIGINT, SIGTERM, SIGHUP or SIGQUIT, perfkit cleans up, reports what was
complete, and dies by that signal. Output that its reader does not take is given up
within seconds. A signal that was ignored at the start stays ignored.

If the reader of standard output leaves early, as *head* does, the status is 1 and
there is no message.

# ENVIRONMENT

*NO_COLOR*
	If set and not empty, turns colour off.

See also *perfkit-bench*(1) and *perfkit-cpuid*(1).

# IN PERF'S PLACE

Run through a link named *perf*, perfkit serves *perf bench* with *--classic*. It
hands every other command, and any benchmark that it lacks, to the first *perf* on
PATH that is not perfkit. It keeps track in *PERFKIT_STAND_INS* and *ulimit -x*.

# EXAMPLES

```
perfkit bench futex wake -t 64
perfkit cpuid
```
