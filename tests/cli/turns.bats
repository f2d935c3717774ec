#!/usr/bin/env bats
# The sides of perfkit compare take turns, where that is safe.
# shellcheck disable=SC2016 # for jq, and for the shells that compare starts

load helpers
load results

BASIC='perfkit bench syscall basic'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# whole REASON ARGUMENT...: runs whole trials, and says why.
whole() {
	expect 0 perfkit compare --trials 2 -o saved "${@:2}"
	[[ $(tr -s '\n ' ' ' <<<"$output") == *"Whole trials, without turns, as "*"$1"* ]]
	jq -es 'length == 4 and all(.[]; .turns | not)' saved
	rm saved
}

# The benchmarks that the comparison with this label has alive.
sides() {
	pgrep -f "^perfkit bench --label $1 "
}

# signal_one SIGNAL LABEL: once both sides are alive, and have outlived the probe.
signal_one() {
	local alive
	alive=$(sides "$2")
	sleep 0.2
	[[ $(wc -l <<<"$alive") -eq 2 && $(sides "$2") == "$alive" ]] && kill "-$1" "${alive%%$'\n'*}"
}

@test "rounds, loops and free-running workers take turns, as threads and as processes" {
	for benchmark in 'futex wake -t 2' 'futex wake -t 2 --processes' 'syscall basic' 'sched pipe' \
		'futex hash -t 2' 'epoll wait -t 2'; do
		rm -f saved
		expect 0 perfkit compare --json --trials 2 -o saved "perfkit bench $benchmark" "perfkit bench $benchmark"
		holds '.turns and .rows[0].turns and .rows[0].n_old == 2'
		jq -es 'length == 4 and all(.[]; .turns and (.metrics[.headline].turns | length) > 0)' saved
	done
	[ -z "$(ls tmp)" ]
}

@test "sweeps, three sides, wrappers and another build take turns, and report agrees" {
	cp "$PERFKIT" other
	sweep='bench futex wake -t 1..2'
	expect 0 perfkit compare --json --trials 2 -o saved "perfkit $sweep" "A=1 env B=2 nice -n 1 ./other $sweep" \
		"taskset -c $(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status) perfkit $sweep"
	holds '(.rows | length) == 4 and all(.rows[]; .turns)'
	rows=$(jq -c .rows <<<"$output")
	expect 0 perfkit report --json saved
	[ "$(jq -c 'select(.kind == "comparison") | .rows' <<<"$output")" = "$rows" ]
}

@test "only the side that holds the turn runs" {
	ldd "$PERFKIT" >/dev/null 2>&1 || skip 'needs a dynamic build'
	gcc -D_GNU_SOURCE -shared -fPIC -o turns.so "$BATS_TEST_DIRNAME/turns-preload.c"
	head -c 8 /dev/zero >callers
	side="LD_PRELOAD=$PWD/turns.so CALLERS=callers ASAN_OPTIONS=verify_asan_link_order=0 $BASIC --time 40ms"
	expect 0 perfkit compare --trials 1 -o saved "$side" "$side"
	changes=$(od -An -td4 -j4 callers)
	# Whole trials would change hands once, and sides that overlap on most calls.
	[ "$changes" -gt 2 ]
	[ "$changes" -le "$(jq -s 'map(.metrics.time.turns | length) | add + 4' saved)" ]
}

@test "a command that may have a side effect runs whole trials" {
	printf '#!/bin/sh\nexec "$@"\n' >./nice
	chmod +x nice
	whole '--prepare' --prepare true "$BASIC" "$BASIC"
	whole 'new uses the shell' "$BASIC" "sleep 1 & $BASIC"
	whole 'old uses the shell' "echo 1 >setting; $BASIC" "$BASIC"
	whole 'new uses the shell' "$BASIC" "A=\$(touch setting) $BASIC"
	whole 'new runs ./nice' "$BASIC" "./nice $BASIC"
	whole 'new runs timeout' "$BASIC" "timeout 9 $BASIC"
	whole 'new runs sh' "$BASIC" "env sh -c '$BASIC'"
}

@test "a benchmark that cannot pause runs whole trials" {
	whole 'has --classic' "$BASIC" "$BASIC --classic -l 10"
	whole 'too long for a turn' 'perfkit bench sched messaging -g 1 -l 1' 'perfkit bench sched messaging -g 1 -l 1'
	whole 'too long for a turn' 'perfkit bench cache latency -s 16K' 'perfkit bench cache latency -s 8M'
}

@test "a build that would write the offer of turns differently falls back to whole trials" {
	whole 'another version of perfkit' "$BASIC" "env -u PERFKIT_TURNS $BASIC"
	for edit in 's/^[0-9]*/1/' 's/\.[0-9]*:/.1:/'; do
		refuses 1 'another version of perfkit' perfkit compare --turns "$BASIC" \
			"PERFKIT_TURNS=\$(echo \$PERFKIT_TURNS | sed '$edit') $BASIC"
	done
}

@test "--no-turns chooses whole trials, and --turns vouches for the commands or fails" {
	expect 0 perfkit compare --no-turns --json --trials 2 "$BASIC" "$BASIC"
	holds '.turns == false'
	expect 0 perfkit compare --turns --json --trials 2 "cd / && $BASIC" "$BASIC"
	holds '.turns'
	refuses 1 '--turns is impossible' perfkit compare --turns "$BASIC" "$BASIC --classic -l 10"
	refuses 1 '--turns is impossible' perfkit compare --turns "$BASIC" "env -u PERFKIT_TURNS $BASIC"
	refuses 1 '--turns is impossible' perfkit compare --turns --prepare true --prepare false "$BASIC" "$BASIC"
}

@test "a side that dies or is stopped ends the comparison, and nothing is left" {
	for signal in KILL STOP; do
		label=$signal$$
		side="perfkit bench --label $label --time 1h futex hash"
		perfkit compare --timeout 2s "$side" "$side" 2>errors 3>&- &
		pid=$!
		eventually signal_one "$signal" "$label"
		wait "$pid" && status=0 || status=$?
		cat errors
		[ "$status" -eq 1 ]
		grep -q "^perfkit: '$side'" errors
		[ -z "$(sides "$label")" ]
		[ -z "$(ls tmp)" ]
	done
}

# in_turns SIDE TURNS VALUE: a record of ten pairs, whose figures are 100 times these.
in_turns() {
	records 1 100 | jq -c --argjson side "$1" --argjson turns "$2" --argjson value "$3" '
		range(10) as $i | .invocation = "a" | .turns = true | .label = ["old", "new"][$side] |
		.pair = {index: $i, side: $side, name: .label, threshold: 2} |
		.metrics[.headline] += {turns: ($turns | map(100 * . + $side * $i / 100)),
			value: (100 * $value + $side * $i / 10)}'
}

@test "a pair's observation is the median of its turns' ratios" {
	{
		in_turns 0 '[1, 2, 4]' 1
		in_turns 1 '[1.1, 9, 4.2]' 1.096
	} >saved
	expect 0 perfkit diff --json --labels old,new saved
	holds '.rows[0] | .n_old == 10 and (.change - 10.045 | fabs) < 0.01 and .verdict == "worse"'
}

@test "a side with turns that counted nothing is judged by its totals" {
	{
		in_turns 0 '[1, 1, 1]' 1
		in_turns 1 '[1, 1, 1]' 1 | jq -c '.metrics[.headline] |= (.turns[1] = 0 | .value = 150)'
	} >saved
	expect 3 perfkit diff --json --fail-on-regression --labels old,new saved
	holds '.rows[0].change - 50 | fabs < 0.01'
}

@test "a cost that falls in few turns is judged by the totals" {
	{
		in_turns 0 '[1, 1, 1, 1]' 1
		in_turns 1 '[1, 1, 2, 1]' 1.25
	} >saved
	expect 3 perfkit diff --fail-on-regression --labels old,new saved
	prints '\+25\.[45]% .* worse$'
	prints 'rare or late costs'
}

@test "among few pairs, the totals overrule turns that have the wrong sign or size" {
	for turn in 0.95 1.03; do
		{
			in_turns 0 '[1, 1, 1, 1]' 1
			in_turns 1 "[$turn, $turn, 2, $turn]" 1.25
		} | jq -c 'select(.pair.index < 7)' >saved
		expect 3 perfkit diff --json --fail-on-regression --labels old,new saved
		holds '.rows[0] | .by_totals and (.change - 25.3 | fabs) < 0.01'
	done
}

@test "diff warns when only one side took turns" {
	records 6 100 >whole
	records 6 100 '.turns = true' >turns
	expect 0 perfkit diff whole turns
	[[ ${stderr:-} == *"took turns"* ]]
	expect 0 perfkit diff whole whole
	[[ ${stderr:-} != *"took turns"* ]]
}
