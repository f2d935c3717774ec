#!/usr/bin/env bats
# An arm64 guest whose emulated PMU counts each instruction, as one cycle.
# shellcheck disable=SC2016 # jq's variables

load helpers

setup_file() {
	run_scenario aarch64 6.1 pmu.sh -smp 2 -icount shift=0,sleep=off
}

# instructions NAME
instructions() {
	jq -e '.counters.instructions.value' "$BATS_FILE_TMPDIR/$1.out"
}

# about RATIO A B: A / B is within 10% of RATIO.
about() {
	echo "$2 / $3 should be $1"
	jq -ne "$2 / $3 / $1 | . > 0.9 and . < 1.1"
}

@test "twice the work is twice the instructions, and an absent event is null" {
	about 2 "$(instructions copy-32)" "$(instructions copy-16)"
	recorded 0 copy-32
	holds '.counters | .cache_misses.value == null and (.cycles.value / .instructions.value | . > 0.9 and . < 1.1)'
}

@test "mem --cycles works beside --why, and agrees with it" {
	recorded 0 cycles
	about 1 "$(jq '.metrics.cycles.value * 32768' <<<"$output")" "$(instructions copy-32)"
}

@test "threads and processes are counted, whether they last or end" {
	about 2 "$(instructions mappers-2)" "$(instructions mappers-1)"
	# Here an instruction takes a nanosecond, so CPU time is a second count.
	for name in threads processes ending; do
		recorded 0 "$name"
		holds '.counters | .instructions.value / (.cpu_user.value + .cpu_system.value) | . > 0.7 and . < 1.1'
	done
}

@test "time counts each run by itself" {
	recorded 0 time
	all_hold 'group_by(.params.n) | map(map(.counters.instructions.value) | min) |
		(.[2] - .[1]) / (.[1] - .[0]) | . > 1.8 and . < 2.2'
}

@test "turns keep the other side's instructions and interrupts out" {
	recorded 0 turns
	output=$(<"$BATS_FILE_TMPDIR/turns.jsonl")
	about 1 "$(jq -s 'map(select(.pair.side == 0))[0].counters.instructions.value' <<<"$output")" "$(instructions alone)"
	holds '.turns and (.counters.ipis.value | type) == "number"'
	holds '.counters.ipis.value as $n | if .pair.side == 0 then $n < 0.001 else $n > 0.5 end'
}

@test "without privilege the PMU counts user mode and says so, or is null" {
	recorded 0 paranoid-2
	holds ".counters.instructions | .user_only and .value > 0 and .value < $(instructions alone) / 2"
	recorded 0 paranoid-3
	holds '.counters | .instructions.value == null and .faults.value >= 0 and .migrations.value >= 0'
}
