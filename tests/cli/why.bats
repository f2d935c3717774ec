#!/usr/bin/env bats
# --why: counters against known counts, and what moved between two sides.
# shellcheck disable=SC2016 # jq's variables

load helpers
load results

NAMES='["cpu_user", "cpu_system", "switches", "forced_switches", "migrations", "runqueue_wait",
	"faults", "ipis", "idle_entries", "cycles", "instructions", "cache_misses"]'

first_cpu() {
	taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\1/'
}

# counted COUNT VALUE COUNTERS [FILTER]: made-up records. COUNTERS is an object in jq's terms.
counted() {
	records "$1" "$2" ".counters = ($3 | with_entries(.value = {value, per: \"round\",
		unit: (if .key | test(\"cpu|wait\") then \"ns\" else \"count\" end)})) | ${4:-.}"
}

# Faults go from none to some, switches treble, migrations halve and the rest say nothing.
two_sides() {
	counted 10 100 '{cpu_user: (1e5 + $i), cpu_system: 0, faults: 0, switches: (10 + $i / 100),
		migrations: (8 + $i / 100), ipis: (0.001 + $i / 1e6), cycles: null}' >old
	counted 10 "$1" '{cpu_user: (1e5 + $i), cpu_system: 0, faults: (1 + $i / 100), switches: (30 + $i / 100),
		migrations: (4 + $i / 100), ipis: (0.002 + $i / 1e6), cycles: 5}' >new
}

@test "only --why gives counters, each with a unit and a scope, and null if unread" {
	expect 0 perfkit bench --json --time 2ms syscall basic
	holds 'has("counters") | not'
	expect 0 perfkit bench --json --time 2ms syscall basic --why
	holds "(.counters | keys_unsorted) == $NAMES and (.params | has(\"why\") | not)"
	holds '.counters | (map_values(select(.scope == "machine")) | keys) == ["idle_entries", "ipis"] and
		(map_values(select(.unit == "ns")) | keys) == ["cpu_system", "cpu_user", "runqueue_wait"] and
		all(.[]; .per == "operation" and has("value")) and .cycles.value != 0'
	[ -d /sys/devices/system/cpu/cpu0/cpuidle ] || holds '.counters.idle_entries.value == null'
}

@test "a round trip on one CPU is two switches, between processes or threads" {
	for option in --threaded --no-threaded; do
		expect 0 perfkit bench --why --json --cpus "$(first_cpu)" sched pipe -l 2000 "$option"
		holds '.counters | .switches.value > 1.99 and .switches.value < 2.1 and .migrations.value == 0'
	done
	expect 0 perfkit bench --why sched pipe -l 100
	prints '^# switches +[0-9.]+ +our tasks$'
	prints '^ +[0-9.]+ usecs/op$'
}

@test "with turns, a side has its own counts and none of the other's" {
	bench="perfkit bench --cpus $(first_cpu) --time 10ms"
	expect 0 perfkit compare --why --turns --trials 2 -o saved "$bench sched pipe" "$bench syscall basic"
	output=$(jq -c 'select(.profiled | not)' saved)
	holds '.turns and (.counters.switches.value | type) == "number"'
	holds '.counters.switches.value as $n | if .pair.side == 0 then $n > 1.9 and $n < 2.2 else $n < 0.1 end'
}

@test "touching fresh pages is a fault each, in every thread" {
	pages=$((262144 / $(getconf PAGESIZE)))
	expect 0 perfkit bench --why --json mem mmap -f demand -s 256KB -t 2 -l 50
	# Outside x86 the read and the write of a page each fault.
	holds ".counters.faults.value / .workload / (2 * $pages) | . >= 1 and . < 1.05"
}

@test "workers that end are counted, and children that the harness cannot see give null" {
	for options in 'sched messaging -g 1 -l 1' 'sched messaging -g 1 -l 1 -t' '--classic -r 1 futex wake -t 40'; do
		# shellcheck disable=SC2086
		expect 0 perfkit bench --why --json $options
		holds '.counters | .switches.value >= 40 and .runqueue_wait.value > 0'
	done
	expect 0 perfkit bench --why --json syscall fork -l 20
	holds '.counters | .faults.value > 1 and .runqueue_wait.value == null and .migrations.value == null'
}

@test "time counts each run, with its children" {
	pages=$((8388608 / $(getconf PAGESIZE)))
	touching='perfkit bench -r 1 mem mmap -f demand -s 64KB -l'
	expect 0 perfkit time --why --json --trials 9 -o saved "$touching 1 >/dev/null; :" "$touching 129 >/dev/null; :"
	holds ".moved[] | select(.counter == \"faults\") | .per == \"run\" and .new - .old > 0.9 * $pages"
	holds 'any(.moved[]; .counter == "faults")'
	output=$(<saved)
	holds '.counters.migrations.value == null and .counters.cpu_user.value == .metrics.user.value'
	expect 0 perfkit time --why --json --trials 1 'sleep 0.01'
	holds '.counters | .switches.value - .forced_switches.value >= 1 and .migrations.value >= 0'
	expect 0 perfkit time --why --trials 1 true
	prints '^ +faults +[0-9]+ +our tasks$'
	expect 0 perfkit time --why --together --trials 1 -o both true true
	output=$(<both)
	holds '.counters | .ipis.value == null and .faults.value > 0'
}

@test "CPU time that too few ticks gave to the other mode has not moved" {
	counted 10 100 '{cpu_user: 0, cpu_system: (2e5 + $i)}' >old
	counted 10 200 '{cpu_user: (2.1e5 + $i), cpu_system: 0}' >traded
	counted 10 200 '{cpu_user: (2e5 + $i), cpu_system: (1.9e5 + $i)}' >grown
	expect 0 perfkit diff --json old traded
	holds '[.moved[].minor] == [true, true]'
	expect 0 perfkit diff --json old grown
	holds '[.moved[] | [.counter, .minor]] == [["cpu_user", false], ["cpu_system", false]]'
}

@test "what moved is listed largest first, with a correction of its own" {
	two_sides 200
	expect 0 perfkit diff --json old new
	holds '[.moved[] | [.counter, .old, .new, .minor]] == [["faults", 0, 1.045, false],
		["switches", 10.045, 30.045, false], ["migrations", 8.045, 4.045, false], ["ipis", 0.0010045, 0.0020045, true]]'
	# Ten against ten that do not overlap: p is 2 / C(20, 10). Five counters vary.
	holds '(.rows[0].p * 92378 | round) == 1 and (.moved[1].p * 92378 | round) == 5'
	holds '.moved[0].change == null and .rows[0].counters == "tested" and all(.sides[]; .counters)'
	expect 0 perfkit diff old new
	[ "$(grep -A9 '^What moved with wake, for each round$' <<<"$output" | awk '/tasks|machine/ { print $1 }' | xargs)" = 'faults switches migrations' ]
	prints '^  switches +10\.0[45] +30\.0[45] +\+199% +our tasks$'
	fits_commit_message
}

@test "every medium shows what moved, from records and from a saved comparison" {
	two_sides 200
	perfkit diff --json old new >comparison
	jq -cs 'to_entries[] | .key as $i | .value | .invocation = "one" |
		.pair = {index: ($i % 10), side: ($i / 10 | floor), name: (if $i < 10 then "old" else "new" end)}' old new >paired
	for command in 'report comparison' 'report -f markdown comparison' 'report --html - comparison' \
		'diff -f markdown old new' 'report paired'; do
		# shellcheck disable=SC2086
		expect 0 perfkit $command
		prints 'What moved with wake'
		prints 'migrations.*-49\.7%'
	done
	expect 0 perfkit diff -f commit old new
	[[ ${lines[*]} == *'Counters that changed too:'*'migrations -49.7%'* ]]
	expect 0 perfkit report old
	prints '^ +switches +10\.0[45] +our tasks$'
}

@test "a row that did not change has no table, though its counters are tested" {
	two_sides 100
	expect 0 perfkit diff old new
	lacks 'moved|counter'
	expect 0 perfkit diff --json old new
	holds '.rows[0].verdict == "same" and (.moved | length) == 4'
}

@test "each point gets its own table, once for all its metrics" {
	for threads in 1 2; do
		counted 10 100 '{faults: (5 + $i / 100)}' ".params.threads = $threads | .metrics.wake.p50 = 100 + \$i" >>old
		counted 10 200 "{faults: (5 * $threads + \$i / 100)}" ".params.threads = $threads | .metrics.wake.p50 = 200 + \$i" >>new
	done
	expect 0 perfkit diff --metric wake,p50 old new
	[ "$(grep -c 'What moved' <<<"$output")" -eq 1 ]
	prints '^What moved with wake at threads=2'
	prints '^No counter clearly moved with wake at threads=1'
	expect 0 perfkit diff -f commit old new
	[[ ${lines[*]} == *'Counters that changed too: faults +99.1%.'* ]]
	lacks 'What moved'
}

@test "too few observations, unlike counters and absent ones are said, not passed over" {
	two_sides 200
	head -4 old >few-old
	head -4 new >few-new
	expect 0 perfkit diff few-old few-new
	prints '^Too few observations in 1 changed row to tell which counters moved'
	jq -c '.counters[].per = "operation"' new >unlike
	expect 0 perfkit diff old unlike
	prints 'no counters in common'
	jq -c '.counters = 7' new >plain
	expect 0 perfkit diff old plain
	prints '^plain has no counters'
	expect 0 perfkit diff --json plain plain
	holds 'has("moved") | not'
}

@test "compare --why leaves a side that knows no --why working, and says so" {
	records 1 100 >canned
	expect 0 perfkit compare --why --trials 1 'perfkit bench futex wake -t 2' 'cat canned'
	prints '^new has no counters'
	lacks '^old has no'
	expect 0 perfkit compare --why --trials 1 --json 'cat canned' 'cat canned'
	holds '.moved == [] and all(.sides[]; .counters == false)'
}
