#!/usr/bin/env bats
# What perfkit prints for fixed inputs does not change unnoticed, and released records stay readable.

load helpers

GOLDEN=$ROOT/tests/golden

@test "output matches tests/golden/expected; 'make renew-golden' accepts a change" {
	PERFKIT=$PERFKIT "$GOLDEN/run.sh"
}

@test "every expected output belongs to a golden case" {
	diff <(awk '/^[a-z]/ { print $1 ".txt" }' "$GOLDEN/cases.txt" | sort -u) \
		<(find "$GOLDEN/expected" -type f -printf '%f\n' | sort)
}

@test "the records that 0.1.0 saved from every benchmark and command open whole" {
	local released=$GOLDEN/released-0.1.0.jsonl
	# Users have such files, so this one is never renewed.
	[ "$(cksum <"$released")" = '3796135947 39654' ]
	expect 0 perfkit report --json "$released"
	[ -z "${stderr:-}" ]
	diff <(jq -cS . "$released") <(jq -cS . <<<"$output")
}
