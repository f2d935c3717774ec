#!/usr/bin/env bats
# --why names functions: from made-up profiles, and from programs that are sampled.
# shellcheck disable=SC2016 # jq's variables

load helpers
load benchmarks
load results

# profiled FIGURE COSTS [FILTER]: ten records. COSTS maps names to costs, in jq's terms.
profiled() {
	records 10 "$1" ".profile = {metric: \"wake\", unit: \"ns\", per: \"round\", samples: 1000000,
		functions: [$2 | to_entries[] | {function: .key, object: \"app\", cost: .value, size: 40, alignment: 0}]} |
		.profile.total = ([.profile.functions[].cost] | add) | ${3:-.}"
}

# Sampling has doubled every cost. One function of three gets 100 ns slower.
two_sides() {
	profiled 1000 '{slow: (200 + $i), steady: (1200 - $i), other: 600}' "${1:-.}" >old
	profiled 1100 '{slow: (400 + $i), steady: (1200 - $i), other: 600}' "${2:-${1:-.}}" >new
}

named() {
	jq -r '[.functions[] | select(.verdict == "worse" or .verdict == "better") | .function] | join(",")' <<<"$output"
}

needs_sampling() {
	perfkit bench --why --json --time 1ms syscall basic | jq -e '.profile.total > 0' >/dev/null ||
		skip 'perf_event_open is refused here'
}

twelve() {
	gcc -O2 "$BATS_TEST_DIRNAME/twelve.c" -o "$@"
}

@test "only the function that got slower is named, and the lines add up to the row" {
	two_sides
	expect 0 perfkit diff --json old new
	[ "$(named)" = slow ]
	holds '.functions[0] | .object == "app" and .unit == "ns" and (.new - .old | round) == 100 and
		.low > 90 and .low < 100 and .high > 100 and .high < 110 and .moved_only == false'
	holds '(([.functions[].old] | add) - .rows[0].old | fabs) < 0.01 and
		(([.functions[].new] | add) - .rows[0].new | fabs) < 0.01'
	expect 0 perfkit diff old old
	prints '^No function clearly changed, in 10 profiles a side'
}

@test "an interval is Welch's, widened for the number of lines" {
	profiled 1000 '{slow: (100 + $i), steady: 900}' '.profile.metric = null' >old
	profiled 1050 '{slow: (150 + 2 * $i), steady: 900}' '.profile.metric = null' >new
	expect 0 perfkit diff --json old new
	# Three lines, and 13.235 degrees of freedom: t is 2.7389, by integrating its density.
	holds '.functions[0] | (.low - 48.636 | fabs) < 0.001 and (.high - 60.364 | fabs) < 0.001'
	expect 0 perfkit diff old new
	prints 'as measured while sampling'
}

@test "every format has the table, from records and from a saved comparison" {
	two_sides
	perfkit diff --json old new >comparison
	for command in 'diff old new' 'diff -f markdown old new' 'diff -f commit old new' \
		'report comparison' 'report --html - comparison'; do
		# shellcheck disable=SC2086
		expect 0 perfkit $command
		prints 'Where the \+10\.0% \(100\.0 ns\) went'
		prints 'slow.*app.*102\.3 ns.*202\.3 ns.*\+100 ns'
		prints '2 others'
	done
	expect 0 perfkit diff -f commit old new
	fits_commit_message
	expect 0 perfkit diff -f csv old new
	[ "${#lines[@]}" -eq 2 ]
	output=${stderr:-} prints 'slow.*\+100 ns'
	expect 0 perfkit report old
	prints '^ +steady +app +598\.0 ns +59\.8%$'
}

@test "a profiled record gives no verdict, figure, warning or point of a history" {
	two_sides 'del(.profile)'
	profiled 5000 '{slow: 5000}' '.profiled = true | .warnings = [{code: "sleeps", text: "profiled"}]' >extra
	cat new extra >mixed
	for command in 'diff --fail-on-regression -f csv old' 'diff --json old' 'report --history --json' \
		'report --summary -f csv' 'report -f csv' 'report -f go' 'report -f simple'; do
		for file in new mixed; do
			cp "$file" it
			# shellcheck disable=SC2086
			{ perfkit $command it || echo "$?"; } 2>&1 | sed -E 's/"time": "[^"]*"//' >"$file.out"
		done
		diff new.out mixed.out
	done
	expect 1 perfkit diff --fail-on-regression old extra
}

@test "functions match across files of other names, and are marked if moved or on one side" {
	two_sides . '.profile.functions[] |= (.object = "app2" | .alignment = 16) |
		.profile.functions[2].function = "renamed"'
	expect 0 perfkit diff old new
	prints '^ +slow \(moved\) +app2 '
	prints '^ +other \(gone\) +app '
	prints '^ +renamed \(new\) +app2 '
	prints '^A moved function'
	lacks steady
	two_sides . '.profile.functions[0] |= (.size = 48 | .alignment = 16)'
	expect 0 perfkit diff old new
	lacks 'moved'
}

@test "waiting is a line of its own, a rate is turned into time, and CPUs divide it" {
	profiled 1000 '{work: (1180 + $i)}' >old
	profiled 2000 '{work: (1180 + $i)}' '.profile.total += 1000' >new
	expect 0 perfkit diff --json old new
	[ "$(named)" = '[off the CPU]' ]
	rate='.metrics.wake = {unit: "ops/s", better: "higher", value: (1e9 / .metrics.wake.value)}'
	two_sides "$rate | .profile.total /= 2"
	expect 0 perfkit diff old new
	prints '^Where the \+10\.0% \(100\.0 ns for each operation\) went'
	prints 'slow.*\+100 ns'
	prints 'up to 2\.0 CPUs'
}

@test "a rare long wait shrinks no function, unless one side alone has it" {
	wait_once='.profile.total += (if $i == 3 then 4000 else 0 end)'
	two_sides "$wait_once"
	expect 0 perfkit diff --json old new
	holds '.functions[0] | .function == "slow" and (.new - .old | round) == 100'
	holds '(([.functions[].old] | add) - .rows[0].old | fabs) < 0.01'
	two_sides . "$wait_once"
	expect 0 perfkit diff --json old new
	# 4000 of 26000 in all, of a figure of 1100.
	holds '.functions[] | select(.function == "[off the CPU]") | .old == 0 and (.new | round) == 169'
}

@test "one profile a side is said to be too few, not that nothing changed" {
	two_sides 'if $i == 3 then . else del(.profile) end'
	expect 0 perfkit diff old new
	prints '^One profile cannot tell which function changed'
	lacks 'No function'
}

@test "lost samples and throttling are reported, and a damaged profile is damage" {
	two_sides '.profile.lost = 3 | .profile.throttled = 1'
	expect 0 perfkit diff old new
	prints '^60 samples were lost'
	prints 'throttled sampling 20 times'
	for damage in '.profile.total = -1' '.profile.functions[0].cost = "1"' '.profile.stacks = [[1]]'; do
		jq -c "$damage" new >damaged
		expect 1 perfkit diff old damaged
		output=${stderr:-} prints 'its profile'
	done
}

@test "a benchmark's profile has its timed windows only, and no address or folder" {
	needs_sampling
	[ -f "$ROOT/build/libperfkit.a" ] || skip 'needs make lib'
	libraries=(-lbsd -ljansson -lyaml -lelf)
	[ ! -d "$ROOT/build/libraries/$(uname -m)" ] || libraries=()
	twelve mine -DLIBRARY -I"$ROOT/include" "$ROOT/build/libperfkit.a" "${libraries[@]}" -lm -pthread
	for benchmark in twelve rounds; do
		expect 0 ./mine bench --why --json --time 60ms mine "$benchmark"
		holds '(.profiled | not) and .profile.metric == .headline and
			any(.profile.functions[]; .function == "parse" and .object == "mine") and
			all(.profile.functions[]; .function != "untimed" and (.alignment // 0) < 64) and
			(.profile | tostring | test("/") | not)'
	done
	expect 0 ./mine compare --why --json --trials 2 -o saved './mine bench mine twelve' './mine bench mine twelve'
	holds '.rows[0].n_old == 2 and .rows[0].profile.n == 2'
	output=$(<saved)
	all_hold 'map([.profiled, has("profile")]) | unique == [[null, false], [true, true]]'
}

@test "a command's children, threads and libraries are named, without mangling or suffixes" {
	needs_sampling
	command -v g++ c++filt || skip 'needs g++ and c++filt'
	spin='{ for (volatile int i = 0; i < 2e7; i = i + 1); return 0; }'
	g++ -shared -fPIC -xc++ - -o libspin.so <<<"namespace space { void *spin(void *) $spin }"
	g++ -no-pie -pthread -xc++ - -xnone ./libspin.so -o app <<-END
		#include <pthread.h>
		namespace space { void *spin(void *); }
		int part() __asm__("own.part.0.cold"), rust() __asm__("_ZN4main4spin17h0123456789abcdefE");
		int go() __asm__("main.part.run");
		int go() $spin
		int part() $spin
		int rust() $spin
		int main() { pthread_t t; pthread_create(&t, 0, space::spin, 0); return go() + part() + rust() + pthread_join(t, 0); }
	END
	expect 0 perfkit time --why --json --trials 1 './app; :'
	all_hold '[.[1].profile.functions[] | [.function, .object]] |
		contains([["space::spin(void*)", "libspin.so"]]) and index([["own", "app"]]) and
		index([["main.part.run", "app"]]) and index([["main::spin", "app"]])'
}

@test "the kernel's last symbol is named, and none reaches across a gap" {
	needs_sampling
	unshare --mount true || skip 'mount namespaces are not allowed here'
	grep -m1 -E '^f.* (do_syscall_64|el0_svc_common.*)$' /proc/kallsyms >last || skip 'needs kernel addresses'
	echo 'f000000000000000 T far_below' | cat - last >symbols
	expect 0 unshare --mount sh -c 'mount --bind symbols /proc/kallsyms &&
		perfkit bench --why --json --time 100ms syscall basic'
	holds '[.profile.functions[].function // ""] | any(test("do_syscall_64|el0_svc")) and all(. != "far_below")'
}

@test "a stripped, deleted or damaged program keeps its time, and a line says why" {
	needs_sampling
	twelve stripped -s
	twelve whole
	# The kernel runs it without its section headers, whose place and number these are.
	cp whole damaged
	printf '\377\377\377\177' | dd of=damaged bs=1 seek=40 conv=notrunc status=none
	printf '\377\377' | dd of=damaged bs=1 seek=60 conv=notrunc status=none
	for case in './stripped 2000:stripped is stripped' 'cp whole gone; ./gone 2000; rm gone:gone was deleted' \
		'./damaged 2000:damaged is (stripped|damaged)'; do
		expect 0 perfkit time --why --trials 1 "${case%:*}"
		prints "^${case#*:}"
		prints "other code\] +$(cut -d' ' -f1 <<<"${case#*:}") "
	done
}

@test "where sampling is refused the verdict stands, and a line says how to get it" {
	needs_strace
	expect 0 strace -o /dev/null -e inject=perf_event_open:error=EPERM perfkit time --why --trials 6 -o saved true true
	prints '^No function can be named: perf_event_open is forbidden'
	prints ' verdict$'
	[ "$(grep -c '"profiled"' saved)" -eq 2 ]
}

@test "without privilege a user's own code is named, and the kernel is one line" {
	needs_sampling
	[ "$(</proc/sys/kernel/perf_event_paranoid)" -eq 2 ] || skip 'needs perf_event_paranoid at 2'
	as_user=(setpriv --bounding-set -all --inh-caps -all)
	[ "$(id -u)" -eq 0 ] || as_user=()
	"${as_user[@]}" true || skip 'needs setpriv'
	twelve app -DCALLS=100
	expect 0 "${as_user[@]}" perfkit time --why --trials 1 './app 2000'
	prints '^ +parse +app '
	prints '^ +\[other code\] +\[kernel\] '
	prints '^kernel.perf_event_paranoid hides'
	expect 0 "${as_user[@]}" perfkit time --why --folded stacks --trials 1 './app 500' true
	grep -q 'parse [1-9]' stacks
}

@test "--folded has a line for each stack with both costs, and spares other files" {
	needs_sampling
	twelve app -O0 -fno-omit-frame-pointer
	for _ in 1 2; do
		expect 0 perfkit time --why --folded stacks --trials 2 './app 200' './app 400'
	done
	output=$(<stacks)
	prints ';main;operate;parse [1-9][0-9]* [1-9][0-9]*$'
	[ "$(grep -cvE '^[^ ].* [0-9]+ [0-9]+$' stacks)" -eq 0 ]
	[ -z "$(sed -E 's/ [0-9]+ [0-9]+$//' stacks | sort | uniq -d)" ]
	echo 'my notes' >notes
	refuses 2 "would overwrite 'notes'" perfkit time --why --folded notes true true
	refuses 2 '--folded needs --why' perfkit time --folded stacks true true
	refuses 2 '--folded needs two' perfkit time --why --folded stacks true true true
}
