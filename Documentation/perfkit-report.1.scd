perfkit-report(1)

# NAME

perfkit-report - show saved records as text, an export or a web page

# SYNOPSIS

*perfkit report* [_options_] _FILE_...

# DESCRIPTION

Prints a table for each benchmark, with a row for each set of parameters and each
_series_: the records with one label, or else of one file. Different tags or timed
commands make different series. Each side of each invocation of *perfkit compare* is a series of its own, such as "old #2", and keeps its
verdict. Files are read as by *perfkit-diff*(1), and *--json* converts other tools'
results to records. The output may not go to one of the files. If no record is
selected, the status is 1.

A row has the median of its trials. From 6 trials on it has the median's 95%
interval, and before that the range of the trials, or of a single trial's runs.

A sweep over a number and a choice of up to 32 values has a column for each
choice. Histograms and heat maps follow where a benchmark has four at most, for
the first 2048 rows that have one.
Records made with *--why* also show their functions and counters.

# OPTIONS

*--label* _TEXT_
	Only records with this label. May be repeated.

*--benchmark* _NAME_
	Only this benchmark or collection, such as futex/wake or futex. Shell
	patterns work. May be repeated.

*--since* _WHEN_
	Only records from then on: a time in UTC, such as 2026-12-25 or
	2026-12-25T11:00, or an age, such as 12h or 30d.

*--only* _REGEX_
	Only these rows, as in *perfkit-diff*(1).

*--ignore* _NAME_
	Join records that differ in this parameter or tag. May be repeated.

*--sides* _NAME_
	The values of this parameter or tag are the series.

*--summary*
	Only the figure and interval of each point, in one table. With *--json* or
	*-f csv*, each has a key that is the same in every file and release.

*--history*
	Plot each figure against time, with a dot for each invocation, and find its
	steps: where, between which tags, and how large. Digits mark the steps, and
	letters each change of kernel or workload. The last line compares the first
	level with the last. Files are joined, and only labels stay apart. A test
	takes 6 invocations.

*--fail-on-regression*
	With *--history*: exit with 3 if a step for the worse is not undone, and with 1
	if one could have gone unseen or nothing is new. gating-ci.md lists the causes.

*--html* _OUT_
	Write one page to _OUT_, or to standard output for -. It has the machine,
	the verdicts, steps or figures, and charts; a distribution takes 50 samples.
	It has no scripts and loads nothing. It replaces only an empty file or
	an HTML page, and only once it is whole.

*--metric* _LIST_
	Show these metrics instead of each headline, as in *perfkit-compare*(1).
	For text, Markdown, *--html*, *--summary* and *--history*.

*--threshold* _PERCENT_
	The smallest change that matters in a comparison or a history. The default
	is what *perfkit compare* was given, or 2.

*-f*, *--format* _NAME_
	*default*, *simple*, *json*, *csv*, *markdown*, *commit* or *go*.
	*simple* prints each record's headline figure. *json* prints the selected
	records, then a comparison for each invocation of *perfkit compare*. *go* is
	for benchstat.

*--json*
	Short for *--format json*.

# EXAMPLES

Save a sweep, and show it again:

	perfkit bench --trials 6 -o results.jsonl futex wake -t 1..16

	perfkit report results.jsonl

The last 90 days of one benchmark:

	perfkit report --history --since 90d --benchmark futex/wake results.jsonl

# SEE ALSO

*perfkit*(1), *perfkit-bench*(1), *perfkit-compare*(1), *perfkit-diff*(1)
