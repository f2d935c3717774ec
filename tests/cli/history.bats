#!/usr/bin/env bats
# --tag, report --summary, and the steps and gate of report --history.
# shellcheck disable=SC2016 # $i belongs to jq

load helpers
load results

# day NUMBER: the date of that night. The thirtieth was yesterday.
FIRST_NIGHT=$((EPOCHSECONDS / 86400 * 86400 - 30 * 86400))
day() {
	date -u -d "@$((FIRST_NIGHT + $1 * 86400))" +%F
}

# nights COUNT LEVEL [FILTER]: LEVEL is a jq expression; noise is within 0.5%.
# Fewer than 30 nights start later, to end yesterday as well.
nights() {
	records "$1" 0 '.time = ('$((FIRST_NIGHT + ($1 < 30 ? 30 - $1 : 0) * 86400))' + $i * 86400 | todate) | .invocation = "n\($i)" |
		.tags.commit = "c\($i)" | .metrics.wake.value = ('"$2"') * (1 + ($i * 7 % 11 - 5) / 1000) | '"${3:-.}"
}

# gate STATUS TEXT [OPTION...]: on standard input. Errors hold TEXT.
gate() {
	cat >gated
	expect "$1" perfkit report --history --fail-on-regression "${@:3}" gated
	[[ ${stderr:-} == *"$2"* ]]
}

@test "bench, compare and time store tags" {
	PERFKIT_BENCH_OPTS='--tag a=1 --tag b=1' expect 0 perfkit bench --json --time 1ms --tag b=x=y syscall basic
	holds '.tags == {a: "1", b: "x=y"}'
	expect 0 perfkit time --json --trials 1 --tag 'a=<é>' true
	holds '.tags == {a: "<é>"}'
	records 1 5 '.tags = {own: "1"}' >one
	expect 0 perfkit compare --trials 2 --tag a=1 -o saved 'cat one' 'cat one'
	jq -es 'length == 4 and all(.tags == {own: "1", a: "1"})' saved
	refuses 2 KEY=VALUE perfkit bench --tag a syscall basic
	refuses 2 KEY=VALUE perfkit time --tag =a true
}

@test "--summary gives each point's figure, interval and key" {
	records 20 0 '.metrics.wake.value = $i + 1 | .params = {z: "a/b c", a: 2.0} | .tags.n = "19"' >first
	records 1 7 '.params = {a: 2, new: null, z: "a/b c"}' >second
	records 2 7 '.label = "=x" | .workload = 2' >third
	expect 0 perfkit report --summary --json first second third
	all_hold 'map([.kind, .key, .series, .n, .span]) == [
		["summary", "made/up/a=2/z=a%2Fb%20c:wake", "first", 20, "interval"],
		["summary", "made/up/a=2/z=a%2Fb%20c:wake", "second", 1, null],
		["summary", "made/up#2/threads=1:wake@%3Dx", "=x", 2, "trials"]]'
	all_hold '.[0] | [.value, .low, .high, .tags.n] == [10.5, 6, 15, "19"]'
	all_hold '.[1].low == null'
	expect 0 perfkit report --summary -f csv --metric wake,p99 first third
	[ "${#lines[@]}" -eq 5 ]
	prints '^key,.*,value,low,high,span,n,'
	prints ':wake.p99,.*,900,900,900,interval,20,'
	prints ",'=x,"
	refuses 2 'not --format go' perfkit report --summary -f go first
	records 4 0 '.metrics.wake.value = $i + 1 | .tags.n = "\($i / 2 | floor)"' >tagged
	expect 0 perfkit report --summary --json tagged
	all_hold 'map([.series, .tags.n, .value]) == [["tagged (n=0)", "0", 1.5], ["tagged (n=1)", "1", 3.5]]'
	expect 0 perfkit report --summary --json --ignore n tagged
	all_hold 'map([.series, .value]) == [["tagged", 2.5]]'
}

@test "a step has its place, tags, size and verdict" {
	nights 30 'if $i < 17 then 100 else 110 end' '., .' | tac >nightly
	expect 0 perfkit report --history --json nightly
	holds '.kind == "history" and .key == "made/up/threads=1:wake" and .n == 30 and .doubt == null and
		(.steps | length == 1 and (.[0] | .time == "'"$(day 17)"'T00:00:00Z" and .verdict == "worse" and
		.tags.commit == "c17" and .before.tags.commit == "c16" and
		(.change - 10 | fabs) < 0.1 and .low < 10 and .high > 10))'
	expect 0 perfkit report --history nightly
	prints 'commit c16\.\.c17'
	gate 3 '+10.' <nightly
	gate 3 '' --json <nightly
	gate 3 '' --html page <nightly
	gate 0 '' --threshold 11 <nightly
	refuses 2 'needs --history' perfkit report --fail-on-regression nightly
}

@test "the history gate fails on a step that is not undone" {
	nights 30 100 | gate 0 ''
	nights 30 '[100, 110, 100][$i / 10 | floor]' | gate 0 ''
	nights 30 '[100, 110, 105][$i / 10 | floor]' | gate 3 "$(day 10)"
	nights 30 '[100, 110, 121][$i / 10 | floor]' | gate 3 "$(day 10)"
	nights 30 '[100, 80, 90][$i / 10 | floor]' | gate 3 "$(day 20)"
	nights 40 '[100, 110, 100, 110][$i / 10 | floor]' | gate 3 "$(day 30)"
	nights 30 'if $i < 15 then 100 else 90 end' | gate 0 ''
	nights 30 'if $i < 15 then 100 else 90 end' '.metrics.wake.better = "higher"' | gate 3 ''
	nights 30 'if $i == 20 then 300 else 100 end' | gate 0 ''
	nights 30 'if $i == 5 then 900 elif $i < 15 then 100 else 104 end' | gate 3 ''
	nights 30 'if $i < 15 then 100 else 104 end' '.machine.kernel = "6.\($i)"' | gate 3 ''
	nights 30 '[100, 110, 50][$i / 10 | floor]' '.workload = 1 + ($i / 20 | floor)' | gate 3 ''
	nights 30 'if $i < 20 then 100 else 200 end' '.workload = 1 + ($i / 20 | floor)' | gate 0 ''
	nights 12 1 '.metrics.wake.value = if $i < 6 then 3 else 4 end' | gate 3 '+33.3%'
}

@test "the history gate does not pass what it could not test" {
	nights 30 'if $i < 29 then 100 else 150 end' | gate 1 'newest invocation is far worse'
	nights 30 'if $i < 28 then 100 else 150 end' | gate 1 'newest 2 invocations are far worse'
	nights 30 'if $i < 2 then 100 else 150 end' | gate 1 'than its oldest invocations'
	nights 40 '100 + 1.6 * ($i / 10 | floor)' | gate 1 crept
	nights 12 '100 + $i' | gate 1 crept
	nights 30 '[100 + 3 * $i, 130] | min' | gate 1 crept
	nights 30 '[100 + 4 * $i, 236 - 3 * $i] | min' | gate 1 crept
	nights 30 'if $i < 28 then 130 - $i else 130 end' | gate 1 'newest 2 invocations are far worse'
	nights 13 '[200, 150, 100, 130][$i / 4 | floor]' | gate 1 'newest invocation is far worse'
	nights 30 '130 - $i' | gate 0 ''
	nights 5 100 | gate 1 'too few to test'
	nights 30 100 '.invocation = "one"' | gate 1 'has 1 invocation'
	nights 30 100 '.workload = 1 + ($i / 28 | floor)' | gate 1 'newest workload'
	nights 30 'if $i < 15 then 0 else 1 end' | gate 1 logarithm
	nights 30 0 | gate 0 ''
	nights 30 100 '.metrics.wake.better = null' | gate 1 'worse direction'
	nights 30 100 '.metrics.wake.better = "higher"' | gate 1 'can fall' --threshold 100
}

@test "the history gate does not pass where records are missing or mixed" {
	nights 30 100 '., (select($i < 29) | .benchmark = "a/b")' | gate 1 "stops on $(day 28)"
	nights 30 100 '., (.benchmark = "a/b" | .invocation += "b" | .time |= (fromdate + 60 | todate))' | gate 0 ''
	nights 30 100 'select($i < 29).benchmark = "a/b"' | gate 1 'stops on'
	nights 30 100 'select($i == 29).status = "skipped"' | gate 1 'lacks the figure (skipped'
	nights 30 100 'select($i == 9).status = "skipped"' | gate 0 ''
	nights 30 100 'select($i == 29).metrics.wake.unit = "B"' | gate 1 'lacks the figure'
	nights 30 100 'select($i == 29) |= del(.metrics.wake.p99)' | gate 1 'lacks the figure' --metric p99
	nights 30 100 'select($i == 29) |= del(.time)' | gate 1 'without a time'
	{ nights 30 100 && echo '{"format": 1, "ki'; } | gate 1 damaged
	nights 30 100 'select($i > 20).machine.cpu_name = "Other"' | gate 1 'mixes CPUs'
	nights 30 100 '.detail.calibration = (if $i > 20 then 960 else 1000 end)' | gate 1 'amounts of work (1000 and 960'
	nights 30 100 '.detail.calibration = 1000' | gate 0 ''
	nights 30 100 '.detail.exit_status = ($i / 29 | floor)' | gate 1 'exit status'
	nights 30 100 '., (.benchmark = "a/b" | .status = "skipped" | .reason = "failed")' | gate 1 'never has'
}

@test "the history gate fails on slow nights that keep coming, and on a stale file" {
	nights 30 'if $i % 3 == 1 then 1000 else 100 end' | gate 1 '10 of its newest 30 invocations are far worse'
	nights 30 'if $i % 2 == 0 then 1000 else 100 end' | gate 1 'far worse than the others'
	nights 30 'if $i % 3 == 1 then 10 else 100 end' '.metrics.wake.better = "higher"' | gate 1 'than the others'
	nights 30 'if $i == 9 or $i == 20 then 1000 else 100 end' | gate 0 ''
	nights 30 100 '.time |= (fromdate - 330 * 86400 | todate)' | gate 1 "nothing new since $(day -301)"
	nights 30 100 '.time |= (fromdate + (if $i == 29 then 400 else -330 end) * 86400 | todate)' | gate 1 'nothing new since'
	nights 30 100 '.time |= (fromdate - 3 * 86400 | todate)' | gate 0 ''
	nights 30 100 '.time |= (fromdate - (30 - $i) * 13 * 86400 | todate)' | gate 0 ''
}

@test "a new series does not fail the history gate for being new" {
	local apart='.invocation += "b" | .time |= (fromdate + 60 | todate)'

	for first in 23 26 28 29; do
		nights 30 100 '., (select($i >= '$first') | .benchmark = "a/b")' | gate 0 ''
		nights 30 100 '., (select($i >= '$first') | .benchmark = "a/b" | '"$apart)" | gate 0 ''
	done
	nights 30 100 '., (select($i > 26) | .benchmark = "a/b")' | gate 0 '1 of 2 series'
	nights 30 100 '., (select($i > 24) | .benchmark = "a/b" | select($i == 29).metrics.wake.value = 900)' |
		gate 1 'newest invocation is far worse'
}

@test "from start to end is the last level over the first" {
	nights 100 'if $i < 4 then 100 elif $i < 30 then 80 elif $i < 96 then 130 else 110 end' >nightly
	expect 0 perfkit report --history nightly
	prints 'From start to end: .*, \+(9\.[89]|10\.[012])%'
	nights 30 '130 - $i' >nightly
	expect 0 perfkit report --history nightly
	prints 'From start to end: .*, -2[01]\.'
}

@test "a history follows the metrics that its records ask to be judged by" {
	nights 30 100 '.judged = "wake,p99" | .metrics.wake.p99 = (if $i < 20 then 900 else 1800 end)' | gate 3 wake.p99
}
