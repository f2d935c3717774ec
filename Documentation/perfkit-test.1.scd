perfkit-test(1)

# NAME

perfkit-test - run the built-in tests

# SYNOPSIS

*perfkit test* [_options_] [*list*] [_SELECTOR_...]

# DESCRIPTION

Runs the tests that are built into the binary, which need no source tree and no
privilege. With *list* it names them instead.

A _SELECTOR_ that is a number picks that suite. Any other is text, in any letter
case, to find in a suite's name, which picks all its cases, or in a case's name.
With no selector, everything runs.

Each case runs in a child with a deadline, so a crash or a hang is one *FAILED!*
line, followed by the case's output. The last line is "N passed, N failed, N
skipped".

# OPTIONS

*-s*, *--skip* _LIST_
	Skip these suites, by number, with commas between.

*-v*, *--verbose*
	Show the output of passing tests too.

*-F*, *--dont-fork*
	Run in this process, with no deadline, for a debugger.

*-S*, *--sequential*
	Accepted for scripts written for perf. Tests always run one at a time.

*--timeout* _DURATION_
	The deadline of each case. The default is 1m.

*-f*, *--format* _NAME_
	*default*; *simple*, which prints only failures and the totals; *json*, a
	record for each case, with the totals on standard error; or *tap*.

*--json*
	Short for *--format json*.

*--tap*
	Short for *--format tap*.

# EXIT STATUS

0 if no test failed, 1 if any did, and 2 if nothing matches.

# EXAMPLES

```
perfkit test fdarray
perfkit test list
```

# SEE ALSO

*perfkit*(1)
