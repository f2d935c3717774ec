#!/bin/bash
# usage: why.sh [found] [false_alarms] [overhead]
# The targets of --why. All three take some twenty minutes.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

wake='perfkit bench futex wake -t 64'

# count_tries TRIES FILTER OLD NEW: of how many comparisons the filter is true.
count_tries() {
	local try
	for ((try = 0; try < $1; try++)); do
		perfkit compare --why --json "$3" "$4"
	done | jq -s "map(select($2)) | length"
}

found() {
	local tries=${TRIES:-20} count
	count=$(count_tries "$tries" '.rows[0].verdict == "better" and
		any(.moved[]; .counter == "forced_switches" and (.minor | not))' "$wake" "chrt -b 0 $wake")
	row "\`compare --why\`, \`wake -t 64\` against \`chrt -b 0\`" \
		"\`forced_switches\` is among what moved, 20 times in 20" \
		"$count in $tries" "$(calc "$count == $tries")"
}

# The record lists every significant counter, even a minor one of an unchanged row.
false_alarms() {
	local tries=${TRIES:-100} count
	count=$(count_tries "$tries" '.moved != [] or .rows[0].counters != "tested"' "$wake" "$wake")
	row "The same command on both sides" "a counter is significant in at most 9 of 100" \
		"$count of $tries" "$(calc "$count <= 0.09 * $tries")"
}

# overhead_of BENCHMARK [OPTION...]: the median of five comparisons with and without --why.
overhead_of() {
	local try change
	change=$(for ((try = 0; try < ${TRIES:-5}; try++)); do
		perfkit compare --json "${@:2}" "perfkit bench $1" "perfkit bench --why $1"
	done | jq '.rows[0].change' | median)
	row "\`$1\` with \`--why\`${2:+, $2}" "moves by at most 2%" \
		"$(calc "$change" %+.1f)%" "$(calc "$change >= -2 && $change <= 2")"
}

overhead() {
	overhead_of 'futex wake -t 64'
	overhead_of 'futex wake -t 64' --no-turns
	overhead_of 'futex hash'
	overhead_of 'syscall basic'
	overhead_of 'sched pipe --cpus 0'
}

[ $# -gt 0 ] || set -- found false_alarms overhead
for part; do
	case $part in
	found) found ;;
	false_alarms) false_alarms ;;
	overhead) overhead ;;
	*) exit 2 ;;
	esac
done
