#!/bin/bash
# The targets of taking turns. Takes about half an hour. With OTHER_TRIES=3, which
# shortens the rows of "every other benchmark", it takes half that.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

BENCH='perfkit bench'
WAKE="$BENCH futex wake -t"

# half_width MODE BENCHMARK: against itself. With turns, it notes the verdict.
half_width() {
	perfkit compare --json --threshold 0 ${1:+"$1"} "$BENCH $2" "$BENCH $2" >result.json 2>/dev/null
	[ -n "$1" ] || jq -r 'any(.rows[]; .verdict == "better" or .verdict == "worse")' result.json >>alarms.txt
	[ -n "$1" ] || jq .turns result.json >took.txt
	jq '[.rows[] | (.high - .low) / 2] | sort | .[length / 2 | floor]' result.json
}

# widths TRIES BENCHMARK LIMIT [SETTING]
widths() {
	alternate "$1" "half_width '' '$2'" "half_width --no-turns '$2'"
	if [ "$(<took.txt)" = false ]; then
		row "Turns: \`$2\`" "at most $3 of the width" "keeps whole trials: $(calc "$theirs" %.2f)% either way" 1
	else
		row "Turns: \`$2\`${4:+, $4}" "at most $3 of the width" \
			"$(calc "$ours" %.2f) against $(calc "$theirs" %.2f)% either way: $(calc "$ratio" %.2f)" "$(calc "$ratio <= $3")"
	fi
}

# false_alarms SETTING: among the first 100 comparisons since it was last called.
false_alarms() {
	local several=('futex wake -t 64' 'syscall basic' 'futex hash' 'sched pipe' 'futex latency') tries count
	for ((tries = $(wc -l <alarms.txt); tries < 100; tries++)); do
		half_width '' "${several[tries % 5]}" >/dev/null
	done
	count=$(awk 'NR <= 100 && /true/ { n++ } END { print n + 0 }' alarms.txt)
	row "False alarms with \`--threshold 0\`, 100 tries over several benchmarks, $1" '9 or fewer' "$count" "$(calc "$count <= 9")"
	: >alarms.txt
}

# pooled FILE: the ratio and its interval, as if its comparisons were one.
pooled() {
	jq -cs 'group_by([.invocation, .pair.index]) | to_entries[] |
		.key as $index | .value[] | .invocation = "one" | .pair.index = $index' "$1" >pooled.jsonl
	perfkit report --json pooled.jsonl |
		jq -r 'select(.kind == "comparison") | .rows[0] | [.change, .low, .high] | map(1 + . / 100) | @tsv'
}

# bias NAME OLD NEW: the ratio itself drifts, so the two ways alternate, until
# that of whole trials is known to 3%.
bias() {
	local try turns low high whole took
	rm -f turns.jsonl whole.jsonl
	for ((try = 1; try <= 20; try++)); do
		perfkit compare --time 600ms -o whole.jsonl --no-turns "$2" "$3" >/dev/null
		took=$(perfkit compare --time 600ms -o turns.jsonl --json "$2" "$3" | jq .turns)
		read -r whole low high < <(pooled whole.jsonl)
		[[ $took = true && $(calc "$try < 6 || $high - $low > 0.06 * $whole") = 1 ]] || break
	done
	read -r turns _ < <(pooled turns.jsonl)
	if [ "$took" = false ]; then
		row "Bias: $1" 'within 2% of whole trials, or in their interval' 'keeps whole trials' 1
		return
	fi
	row "Bias: $1" 'within 2% of whole trials, or in their interval' \
		"ratio $(calc "$turns" %.4g) against $(calc "$whole" %.4g) ($(calc "$low" %.4g) to $(calc "$high" %.4g))" \
		"$(calc "($turns / $whole > 0.98 && $turns / $whole < 1.02) || ($turns >= $low && $turns <= $high)")"
}

part_widths() {
	local benchmark
	widths 10 'futex wake -t 64' 1/3
	widths 10 'syscall basic' 1/3
	widths 10 'futex hash' 1/2
	perfkit bench --json --time 1ms --repeat 1 all 2>/dev/null |
		jq -r 'select(.status == "ok") | .benchmark | sub("/"; " ")' | uniq >benchmarks.txt
	while read -r -u 3 benchmark; do
		[[ $benchmark =~ ^(futex\ wake|syscall\ basic|futex\ hash)$ ]] || widths "${OTHER_TRIES:-10}" "$benchmark" 1.25
	done 3<benchmarks.txt
	false_alarms idle
}

part_hog() {
	local hog
	bursty_hog >/dev/null &
	hog=$!
	widths 10 'futex wake -t 64' 0.6 'beside a bursty CPU hog'
	false_alarms 'beside the hog'
	kill "$hog"
	wait "$hog" || true
}

part_power() {
	local try found=0
	for ((try = 0; try < 20; try++)); do
		found=$((found + $(perfkit compare --json "$WAKE 64" "$WAKE 66" | jq 'if .rows[0].low > 0 then 1 else 0 end')))
	done
	row "\`wake -t 64\` against \`-t 66\`" 'the interval lies above 0 in 19 of 20' "$found" "$(calc "$found >= 19")"
}

# between BENCHMARK OLD_OPTIONS NEW_OPTIONS
between() {
	bias "\`$1 $2\` against \`$3\`" "$BENCH $1 $2" "$BENCH $1 $3"
}

part_bias() {
	local preload=LD_PRELOAD=$PWD/stall.so
	between 'futex wake' '-t 64' '-t 8'
	bias "\`futex wake -t 64\` against \`chrt -b 0\`" "$WAKE 64" "chrt -b 0 $WAKE 64"
	between 'futex latency' '--idle 0' '--idle 1ms'
	between 'futex hash' '-t 1' '-t 2'
	between 'cache latency' '--size 16K' '--size 16M'
	between 'mem memcpy -f default' '-s 256K' '-s 16M'
	between syscall fork execve
	between 'mem mmap -f demand' '-s 1M' '-s 64M'
	gcc -O2 -D_GNU_SOURCE -shared -fPIC -o stall.so "$(dirname "$0")/../../tests/cli/turns-preload.c"
	bias 'a loop without and with a stall of 0.8 ms in every 4' \
		"$preload STALL=0 $BENCH syscall basic" "$preload STALL=1 $BENCH syscall basic"
}

: >alarms.txt
[ $# -gt 0 ] || set -- widths hog power bias
for part; do
	"part_$part"
done
