#!/bin/bash
# usage: tests/golden/run.sh [--renew] [NAME...]
# Runs the cases of cases.txt on $PERFKIT, and shows how their output differs from expected/.
# A NAME may be a pattern, such as 'diff-*'. --renew saves the output instead.
set -u
GOLDEN=$(cd "$(dirname "$0")" && pwd)
PERFKIT=$(realpath "${PERFKIT:-$GOLDEN/../../perfkit}")
SKIPPED=77
export LC_ALL=C TZ=UTC
unset PERFKIT_BENCH_OPTS PERFKIT_RECORDS PERF_CPUID NO_COLOR

# shellcheck source=hardware.bash
. "$GOLDEN/hardware.bash"
# shellcheck source=helpers.bash
. "$GOLDEN/helpers.bash"

make_inputs() {
	mkdir bin out
	ln -s "$PERFKIT" bin/perfkit
	ln -s "$PERFKIT" bin/perf
	cp "$GOLDEN/released-0.1.0.jsonl" released.jsonl
	jq -nrf "$GOLDEN/records.jq" | awk -F '\t' '{ print $2 >$1 }'
	# shellcheck disable=SC2016
	echo 'head -n 1 "$1" && sed -i 1d "$1"' >next
	make_hardware
}

# Hides the version, and the time and id of a record that was just made.
mask_volatile() {
	sed -E 's/("kind": "(comparison|cpuid|cacheline)", "perfkit": )"[^"]*", "time": "[^"]*"/\1VERSION, "time": TIME/
		s/"invocation": "[0-9a-f]{16}"/"invocation": ID/
		s/(perfkit( version)?) [0-9]+\.[0-9]+\.[0-9]+/\1 VERSION/
		s/\x1b/<ESC>/g'
}

run_commands() {
	local name command
	ERRORS=out/$1.errors
	while read -r name command; do
		[ "$name" = "$1" ] || continue
		printf '$ %s\n' "$command"
		eval "$command" </dev/null 2>&1
		echo
	done <"$GOLDEN/cases.txt"
}

# Leaves out/NAME.passed, .skipped or .failed; the last holds the differences.
run_case() {
	local actual=out/$1.txt expected=$GOLDEN/expected/$1.txt
	run_commands "$1" | mask_volatile >"$actual"
	if [ "${PIPESTATUS[0]}" -eq "$SKIPPED" ]; then
		: >"out/$1.skipped"
		return
	fi
	[ -z "$renew" ] || cp "$actual" "$expected"
	diff -u --label "expected/$1.txt" --label "$1, now" "$expected" "$actual" >"out/$1.failed" 2>&1 &&
		mv "out/$1".{failed,passed}
}

# Prints the names that match any of the patterns, each of which must match one.
select_cases() {
	local names name pattern found
	names=$(awk '/^[a-z]/ && !seen[$1]++ { print $1 }' "$GOLDEN/cases.txt")
	for pattern; do
		found=
		for name in $names; do
			# shellcheck disable=SC2053
			[[ $name != $pattern ]] || { echo "$name" && found=1; }
		done
		[ -n "$found" ] || { echo "no case is named '$pattern'" >&2 && return 1; }
	done
}

renew=
[ "${1:-}" != --renew ] || { renew=1 && shift; }
[ -x "$PERFKIT" ] || { echo "no program at '$PERFKIT': run make, or set PERFKIT" >&2 && exit 1; }
selected=$(select_cases "${@:-*}") || exit
mapfile -t cases < <(sort -u <<<"$selected")
scratch=$(mktemp -d) && cd "$scratch" || exit
trap 'rm -rf "$scratch"' EXIT
PATH=$scratch/bin:$PATH
make_inputs

running=0
for name in "${cases[@]}"; do
	((running++ < 3)) || wait -n
	run_case "$name" &
done
wait

shopt -s nullglob
passed=(out/*.passed) skipped=(out/*.skipped) failed=(out/*.failed)
cat "${failed[@]}" </dev/null
echo "golden cases: ${#passed[@]} passed, ${#failed[@]} failed, ${#skipped[@]} skipped"
[ $((${#passed[@]} + ${#skipped[@]})) -eq "${#cases[@]}" ]
