#!/usr/bin/env bats
# perfkit diff, the gate, and how files of records are read.
# shellcheck disable=SC2016 # jq's variables

load helpers
load results

@test "a verdict follows the metric's direction" {
	records 8 100 >old
	records 8 110 >new
	expect 0 perfkit diff --json old new
	holds '.kind == "comparison" and (.interleaved | not) and (.rows[0] |
		.verdict == "worse" and (.change - 10 | fabs) < 0.01 and .low < .change and .change < .high
		and .p < 0.05 and .n_old == 8 and .old_name == "old" and (.provisional | not))'
	rate='.metrics.wake += {unit: "ops/s", better: "higher"}'
	records 8 100 "$rate" >old
	records 8 110 "$rate" >new
	expect 0 perfkit diff --fail-on-regression -f simple old - <new
	[ "$output" = 'better +10.00 made/up wake threads=1' ]
}

@test "the gate: 3 for worse, 0 for same, and unsure only on request" {
	records 8 100 >old
	records 8 110 >new
	records 8 100 '.metrics.wake.value += ($i - 3.5) * 4' >noisy
	refuses 3 'worse in 1 of 1 row' perfkit diff --fail-on-regression old new
	expect 0 perfkit diff --fail-on-unsure --threshold 15 old new
	prints ' same$'
	refuses 0 'unsure in 1 of 1 row' perfkit diff --fail-on-regression old noisy
	prints ' unsure ~[0-9]+$'
	refuses 1 'unsure in 1 of 1 row' perfkit diff --fail-on-unsure old noisy
}

@test "a gate that cannot fail does not pass" {
	records 3 100 >few
	records 3 200 >worse
	refuses 1 'at least 4 a side' perfkit diff --fail-on-regression few worse
	prints 'unsure\* ~4'

	records 8 100 >short
	records 16 100 '.params.threads = 1 + $i % 2' >sweep
	refuses 1 'no partner for 1 row' perfkit diff --fail-on-regression sweep short
	prints 'made/up threads=2 \(missing from short\)'
	expect 0 perfkit diff --fail-on-regression short sweep
	records 1 100 '.params.threads = 2 | .status = "interrupted"' >>short
	refuses 1 'no partner' perfkit diff --fail-on-regression sweep short
	prints 'short: interrupted'

	records 8 100 '.workload = 2' >other
	refuses 1 'other has workload 2, not 1' perfkit diff --fail-on-regression few other
	records 8 0 >zero
	refuses 1 'no logarithm' perfkit diff --fail-on-regression zero zero
	records 8 100 '.metrics.wake.better = null' >aimless
	refuses 1 'worse direction' perfkit diff --fail-on-regression aimless aimless
}

@test "a change with no direction is a doubt to the gate" {
	records 8 100 '.metrics.x = {unit: "count", value: 5}' >old
	records 8 100 '.metrics.x = {unit: "count", value: 9}' >new
	refuses 0 'changed in 1 of 2 rows' perfkit diff --fail-on-regression --metric wake,x old new
	prints ' changed$'
	refuses 1 'fails: changed in 1 of 2 rows' perfkit diff --fail-on-unsure --metric wake,x old new
}

@test "nothing is left out in silence" {
	records 8 100 >old
	records 8 100 '.metrics.x = .metrics.wake' >new
	refuses 1 'no partner' perfkit diff --fail-on-regression --metric wake,x old new
	prints '\(old has no x\)'
	records 3 100 '.status = "interrupted"' >>new
	expect 0 perfkit diff --fail-on-regression old new
	prints '\(new, 3 of 11 records: interrupted\)'
	records 8 100 '.label = "l\($i % 2)"' >mixed
	refuses 0 "'mixed' has 2 labels" perfkit diff old mixed
}

@test "a damaged line is named and left out, but fails a gate" {
	records 8 100 >old
	{ records 4 100; echo '{"format": 1, "kind": "be'; records 4 100; } >new
	refuses 0 'new:5: damaged line' perfkit diff --json old new
	holds '.rows[0].n_new == 8'
	expect 1 perfkit diff --fail-on-regression old new
	for slip in '.kind = "Bench"' '.status = "OK"' '.time = "May 1"' '.metrics.wake.value = "5"' \
		'.workload = 1.5' '.metrics.wake.better = -1' '.metrics.x.better = "Lower"' '.metrics.x.value = "5"'; do
		{ records 8 100; records 1 100 "$slip"; } >new
		refuses 0 'new:9: damaged line' perfkit diff old new
	done
	{ records 8 100; records 1 100 '.metrics.wake.runs = [1, 2]' | sed 's/1,2]/1,,2e]/'; } >new
	expect 1 perfkit diff --fail-on-regression old new
	[[ ${stderr:-} == *'new:9: damaged line'* ]]
}

@test "files that are not records get one line that names the cause" {
	records 8 100 >old
	records 1 100 '.format = 2' >newer
	jq . old >pretty
	gzip <old >packed
	seq 5000 >numbers
	: >empty
	refuses 1 'newer:1: format 2' perfkit diff old newer
	refuses 1 'jq -c' perfkit diff old pretty
	refuses 1 'gzip' perfkit diff old packed
	refuses 1 "'numbers' holds no records" perfkit diff old numbers
	refuses 1 'holds no records' perfkit diff old empty
	refuses 1 'No such file' perfkit diff old absent
	refuses 2 'two files' perfkit diff old
	refuses 2 'only once' perfkit diff - -
}

@test "one invocation a side is provisional, and the machines' differences are shown" {
	records 8 100 '.invocation = "a"' >old
	records 8 110 '.invocation = "b" | .machine += {kernel: "6.2", governor: "powersave"}' >new
	expect 0 perfkit diff old new
	prints '^CPU: Some CPU$'
	prints '^old: Linux 6.1$'
	prints '^new: Linux 6.2$'
	prints 'worse\*$'
	prints 'alternate'
	prints 'governor: unknown -> powersave'
}

@test "--labels and --metric" {
	{ records 8 100 '.label = "a"'; records 8 90 '.label = "b"'; records 8 100 '.label = "c"'; } >all
	expect 0 perfkit diff --json --labels a,b,c --metric wake,wake.p99 all
	holds '[.rows[] | [.new_name, .metric, .verdict]] == [["b", "wake", "better"],
		["b", "wake.p99", "same"], ["c", "wake", "same"], ["c", "wake.p99", "same"]]'
	refuses 1 'they have a, b, c' perfkit diff --labels a,x all
	refuses 2 'different labels' perfkit diff --labels a,a all
	refuses 1 'they have wake, wake.p99' perfkit diff --labels a,b --metric wkae all
}

@test "records from before an option existed match those that have it" {
	perfkit bench --time 10ms -o new futex wake -t 2 >/dev/null
	jq -c '.params |= {threads, nwakes, shared, classic, unheard_of: null}' new >old
	expect 0 perfkit diff --json old new
	holds '(.rows | length) == 1 and .unmatched == []'
}

@test "piped text fits a commit message, whatever the records hold" {
	odd='.benchmark = "#odd" | .machine.kernel = "é\u001b" * 60 |
		.params = {threads: ($i % 2), "#long": ("x" * 80 + "\($i % 2)"), fixed: 7}'
	records 16 100 "$odd" >'#old é'
	records 16 1e9 "$odd" >new
	expect 0 env LC_ALL=C.UTF-8 perfkit diff '#old é' new
	fits_commit_message
	[ "$(grep -c worse <<<"$output")" -eq 2 ]
	expect 0 perfkit diff "$SAVED" "$SAVED"
	fits_commit_message
}

@test "CSV and Markdown keep users' text as text" {
	{ records 8 100 '.label = "=a"'; records 8 90 '.label = "<b>|"'; } >all
	expect 0 perfkit diff -f csv --labels '=a,<b>|' all
	prints "^made/up,threads=1,threads=1,wake,ns,'=a,<b>\|,100.035,.*,-10,.*,better,false$"
	expect 0 perfkit diff -f markdown --labels '=a,<b>|' all
	prints '^\| =a \| \\<b\\>\\\| \| change '
	prints '\*\*better\*\*'
}

# pairs COUNT OLD NEW [FILTER]: as compare saves them, under a drift that hides a small change.
pairs() {
	local side name value
	for side in 0 1; do
		name=old value=$2
		[ "$side" -eq 0 ] || name=new value=$3
		records "$1" "$value" ".metrics.wake.value *= 1 + \$i | .label = \"$name\" | .invocation = \"c\" |
			.pair = {index: \$i, side: $side, name: .label, threshold: 2} | ${4:-.}"
	done
}

@test "half pairs and strays do not end the pairing" {
	pairs 12 100 106 | sed '$d' >half
	refuses 3 'worse in 1 of 1' perfkit diff --fail-on-regression --labels old,new half
	lacks 'Not compared'
	{ pairs 12 100 106; records 1 100 '.label = "new"'; } >stray
	refuses 3 'worse in 1 of 1' perfkit diff --fail-on-regression --labels old,new stray
	prints 'new, 1 of 13 records: not in a whole pair'
	{ pairs 12 100 106; pairs 1 100 106 '.invocation = "d"' | sed 1q; } >second
	expect 3 perfkit diff --fail-on-regression --labels old,new second
	[[ ${stderr:-} == *"'old' is from 2 runs of compare"* ]]
	pairs 20 100 100 'select(.label == "old" or $i < 8)' >gaps
	refuses 1 'old, 12 of 20 records: not in a whole pair' perfkit diff --fail-on-regression --labels old,new gaps
}

@test "diff and report agree on two commands whose params differ" {
	pairs 12 100 106 '.params.threads += .pair.side' | sed '$d' >all
	perfkit report --json all | tail -1 | jq .rows >reported
	expect 0 perfkit diff --json --labels old,new all
	holds ".rows == $(<reported) and .rows[0].verdict == \"worse\""
}

@test "a threshold that no rate can cross fails the gate" {
	rate='.metrics.wake += {unit: "ops/s", better: "higher"}'
	records 8 1000 "$rate" >old
	records 8 1 "$rate" >new
	refuses 1 'can fall by 100%' perfkit diff --fail-on-unsure --threshold 100 old new
	refuses 1 'can fall by 250%' perfkit diff --fail-on-regression --threshold 250 old new
	expect 3 perfkit diff --fail-on-regression --threshold 99 old new
}

@test "records that lack the metric are named, and fail the gate" {
	records 20 100 >old
	for lack in 'del(.metrics.wake.p99)' '.metrics.wake.value = null' '.metrics = {x: .metrics.wake} | .headline = "x"'; do
		records 20 100 "if \$i < 4 then . else $lack end" >new
		refuses 1 'new, 16 of 20 records: no ' perfkit diff --fail-on-regression --metric p99 old new
		refuses 1 'new, 16 of 20 records: no ' perfkit diff --fail-on-regression --metric p99 new old
	done
	records 8 100 '.benchmark = "no/tail" | del(.metrics.wake.p99)' >>old
	expect 0 perfkit diff --fail-on-regression --metric p99 old old
	prints 'no/tail threads=1 \(it has no chosen metric\)'
}

@test "ties that rule out a verdict, and a copy of the baseline, fail the gate" {
	pairs 8 100 1000 'if $i < 3 then .metrics.wake.value = 5 else . end' >tied
	refuses 1 'not counting ties' perfkit diff --fail-on-regression --labels old,new tied
	records 30 100 '.invocation = "a\($i)"' | tee old >new
	records 4 1000 '.invocation = "b\($i)"' >>new
	refuses 1 "30 of 34 records: copies of the baseline" perfkit diff --fail-on-regression old new
}

@test "what -f simple has no room for goes to stderr" {
	records 8 100 '.invocation = "a"' >old
	records 8 110 '.invocation = "b"' >new
	refuses 0 'provisional in 1 of 1 row' perfkit diff -f simple old new
	[ "$output" = 'worse +10.00 made/up wake threads=1' ]
	perfkit diff --json old new >saved
	refuses 0 'provisional in 1 of 1 row' perfkit report -f simple saved
	records 1 100 '.params.threads = 2' >>old
	refuses 0 '1 result not compared' perfkit diff -f csv old new
}
