#!/usr/bin/env bats
# Means of rounds, rounded figures, boots, unlike records, and the gate on what is unsure.
# shellcheck disable=SC2016 # for jq

load helpers
load results

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# figures NAME FILTER VALUE...: an invocation for each value. FILTER may use its index, $i.
figures() {
	local name=$1
	jq -nc --arg name "$name" '$ARGS.positional | to_entries[] | .key as $i |
		{format: 1, kind: "bench", status: "ok", benchmark: "a/b", workload: 1, params: {},
		 invocation: "\($name)\($i)", headline: "m",
		 metrics: {m: {unit: "ns", better: "lower", value: .value}}} | '"$2" --jsonargs "${@:3}" >"$1"
}

@test "a mean gets a row, and fails a gate, only where it tells more than the median" {
	figures old '.metrics.m.mean = 100 + $i / 9' 100{,,,,,,,}
	figures stalls '.metrics.m.mean = 130 + $i / 9' 100{,,,,,,,}
	figures even '.metrics.m.mean = 130 + $i / 9' 130{,,,,,,,}
	expect 3 perfkit diff --json --fail-on-regression old stalls
	holds '[.rows[] | [.metric, .verdict]] == [["m", "same"], ["m.mean", "worse"]]'
	expect 0 perfkit diff --json old even
	holds '[.rows[].metric] == ["m"]'
	expect 0 perfkit diff --json --metric m,mean old stalls
	holds '[.rows[].metric] == ["m", "m.mean"]'
}

@test "a trial saves its mean, and an older record's comes from its histogram" {
	expect 0 perfkit bench --json --rounds 20 --repeat 1 futex wake -t 1
	holds '.metrics.wake | .min <= .mean and .mean <= .max'
	figures old '.metrics.m.histogram = [[100, 10]]' 100{,,,,,,,}
	figures new '.metrics.m.histogram = [[100, 9], [1100, 1]]' 100{,,,,,,,}
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '.rows[1] | .metric == "m.mean" and (.change - 100 | fabs) < 0.01'
}

@test "figures that a tool has rounded to the same digits are not the same" {
	for _ in {1..8}; do
		printf '%s\n' 'Running in process mode with 2 groups using 40 file descriptors each (== 80 tasks)' \
			'Each sender will pass 100 messages of 100 bytes' 'Time: 0.004'
	done >old
	echo | cat old - >new
	expect 0 perfkit diff --json old new
	holds '.rows[0] | .verdict == "unsure" and .low < -22 and .high > 28 and .needed == null'
	expect 0 perfkit diff old new
	prints 'counting[[:space:]]ties|ties\.'
	expect 0 perfkit diff --json --extract 't:s=Time: ([0-9.]+)' old new
	holds '.rows[0] | .verdict == "unsure" and .low < -22 and .high > 28'
}

@test "one boot a side is provisional, and four are the observations" {
	figures old '.machine.boot = "a"' 100{,,,,,,,}
	figures new '.machine.boot = "b"' 108{,,,,,,,}
	expect 0 perfkit diff --fail-on-regression old new
	prints 'unsure\*'
	prints 'rests on 1 boot'
	figures old '.machine.boot = "a\($i % 4)"' 100.{1..8}
	figures new '.machine.boot = "b\($i % 4)"' 108.{1..8}
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '.rows[0] | .basis == "boots" and .n_old == 4 and (.provisional | not)'
}

@test "records with different tags or commands are not pooled" {
	figures old . 100{,,,,,,,}
	figures new '.tags.commit = "c\($i / 7 | floor)"' 100{,,,,,,} 1000
	refuses 1 'tag commit' perfkit diff old new
	expect 0 perfkit diff --ignore commit old new
	expect 0 perfkit report --summary --json new
	jq -es 'map(.value) == [100, 1000]' <<<"$output"
	expect 0 perfkit time --trials 2 -o timed true
	expect 0 perfkit time --trials 2 -o timed 'sleep 0'
	expect 0 perfkit report timed
	prints "sleep 0"
	expect 0 perfkit report --summary --json timed
	jq -es 'map(.n) == [2, 2]' <<<"$output"
	refuses 1 'mixes the commands' perfkit diff timed timed
}

@test "a gate fails on a row that is unsure but looks far worse" {
	figures old . 100 101 102 103
	figures new . 90 200 201 202
	expect 1 perfkit diff --fail-on-regression old new
	[[ ${stderr:-} == *'1 unsure row looks far worse'* ]]
	expect 0 perfkit diff --fail-on-regression --threshold 15 old new
	figures new . 90 115 116 117
	expect 0 perfkit diff --fail-on-regression old new
}
