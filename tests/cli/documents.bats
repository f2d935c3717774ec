#!/usr/bin/env bats
# What holds for a report in every medium: true captions, bounded size, and safe text.
# shellcheck disable=SC2016 # jq's variables

load helpers
load results

# all_media ARGUMENT...: prints the report as text, Markdown and a page.
all_media() {
	perfkit report "$@" && perfkit report -f markdown "$@" && perfkit report --html - "$@"
}

@test "a chart of single trials does not call their means medians" {
	records 2 4 '.metrics.wake.runs = [1, 1, 10] | .label = "l\($i)"' >one
	expect 0 perfkit report --html - one
	prints 'One trial each, by the mean of its runs\.'
	lacks 'Medians'
	records 2 4 '.label = "l\($i)"' >bare
	expect 0 perfkit report --html - bare
	prints 'One trial each\.'
	records 6 4 '.metrics.wake.runs = [1, 1, 10] | .label = "l\($i % 2)"' >three
	expect 0 perfkit report --html - three
	prints 'Medians\.'
}

@test "the spread of a metric that few trials have is not called a 95% interval" {
	records 8 100 'if $i > 2 then del(.metrics.wake.p99) else . end' >some
	expect 0 perfkit report some
	prints '95% interval'
	expect 0 perfkit report --metric p99 some
	prints 'spread'
	lacks '95% interval'
}

@test "beyond 24 params that vary, a row lists its own in one column" {
	records 24 100 '.params["own\($i)"] = $i' >fits
	expect 0 perfkit report fits
	prints '^ +own0 +own1 .* own23 +wake'
	records 25 100 '.params["own\($i)"] = $i' >many
	expect 0 perfkit report many
	prints '^  threads=1$'
	prints '^  parameters +wake'
	prints '^  own24=24 +100\.2 ns'
	expect 0 perfkit diff many many
	prints 'parameters=own24=24|own24=24 +100\.2 ns'
}

@test "output is in proportion to the records, whatever each has of its own" {
	for own in '.params["k\($i)"] = 1' '.label = "l\($i)"' '.benchmark = "b/\($i)"' \
		'.machine["f\($i)"] = "v"' '.warnings = [{code: "c\($i)", text: "t"}]' \
		'.headline = "m\($i)" | .metrics = {(.headline): .metrics.wake}' \
		'.label = (if $i == 0 then "x" * 20000 else "l\($i)" end)'; do
		echo "$own"
		records 1000 100 "$own" >varied
		all_media varied >out
		all_media --history varied >>out
		perfkit diff varied varied >>out
		[ "$(wc -c <out)" -lt $((20 * $(wc -c <varied))) ]
	done
}

@test "no medium passes on a control character, wherever a record holds it" {
	records 12 100 '"a\u009b\u202e\u001b\u2066\u2028b" as $t | .benchmark = $t | .label = "\($t)\($i % 2)" |
		.params = {($t): $t, size: (4096 * pow(2; $i % 3))} | .machine = {kernel: "\($t)\($i % 2)", cpu_name: $t, ($t): $t} |
		.warnings = [{code: $t, text: $t}] | .time = "2026-01-\(10 + $i)T00:00:00Z" | .headline = $t |
		.metrics = {($t): (.metrics.wake | .unit = $t)}' >texts
	jq -c 'select(.params.size == 4096) | .metrics[].histogram = [[100, 5], [200, 5]] |
		.metrics[].matrix = {cpus: [range(20)], values: [range(20) | [range(1; 21)]]}' texts >shapes
	jq -c '.status = "skipped" | .reason = .benchmark' texts >skipped
	export LC_ALL=C.UTF-8
	{
		all_media texts
		all_media shapes
		all_media skipped
		all_media --history texts
		for format in default simple markdown; do
			perfkit diff -f "$format" texts shapes
		done
		NO_COLOR=1 script -qec 'perfkit report shapes; perfkit report --history texts; perfkit diff texts shapes' /dev/null </dev/null
	} >out
	grep -q 'a\\302\\233\\342\\200\\256\\033' out
	LC_ALL=C expect 1 grep -P '\xc2\x9b|\xe2\x80[\xa8\xae]|\xe2\x81\xa6|\x1b' out
}

@test "every medium says when a label joins files" {
	records 3 100 '.label = "same"' >a
	records 3 200 '.label = "same"' >b
	all_media a b | tr '\n' ' ' >out
	[ "$(grep -o '2 files share the label [^:]*: perfkit diff a b' out | wc -l)" -eq 3 ]
	cat a b >both
	expect 0 perfkit report both
	lacks 'share the label'
}
