#!/usr/bin/env bats
# What report --html opens with, and what it leaves undrawn.
# shellcheck disable=SC2016 # $i belongs to jq

load helpers
load results

@test "a survey opens with the machine and one table, and draws no lone bar" {
	records 3 100 '.benchmark = "made/up\($i)" | .tags.commit = "<c>" |
		.metrics.wake.histogram = [[100, [1, 49, 50][$i]]]' >survey
	cat >>survey <<-END
		{"format": 1, "kind": "cpuid", "cores": [{"id": "Maker-1-2", "microarchitecture": "Plan 9"}]}
		{"format": 1, "kind": "cacheline", "line_size": 128, "caches": [{"name": "L1d", "size": 49152}]}
	END
	expect 0 perfkit report --html - survey
	lacks 'class=bar|<c>'
	[ "$(grep -c '<summary>Distribution' <<<"$output")" -eq 1 ]
	output=${output%%</table>*}
	prints 'Some CPU'
	prints 'Plan 9, Maker-1-2'
	prints 'L1d 48 KB'
	prints '128 B'
	prints 'commit=&#60;c&#62;'
	[ "$(grep -c '>made/up[0-2]<' <<<"$output")" -eq 3 ]
}

@test "a comparison of many benchmarks opens with one table, the worst first" {
	each='.benchmark = "made/up\($i % 3)"'
	records 30 100 "$each" >old
	records 30 100 "$each"' | select($i % 3 == 2).metrics.wake.value *= 1.2' >new
	expect 0 perfkit report --html - old new
	[ "$(grep -o '>made/up[0-2]<' <<<"${output%%</table>*}" | tr -cd 0-9)" = 201 ]
	lacks '<h3>made/up'
}
