#!/bin/bash
# Start-up and the futex benchmarks, beside perf.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# our_rounds BENCHMARK [PROGRAM]: rounds for each second of wall time, set-up and all.
our_rounds() {
	local start=$EPOCHREALTIME
	"${2:-perfkit}" bench futex "$1" -t 64 --time 1s --json >record.json
	calc "$(jq .rounds record.json) / ($EPOCHREALTIME - $start)" '%.6g\n'
}

their_rounds() {
	calc "10 / $(seconds perf bench futex "$1" -t 64)" '%.6g\n'
}

# rounds BENCHMARK FACTOR
rounds() {
	alternate 5 "our_rounds $1" "their_rounds $1"
	row "\`futex $1 -t 64 --time 1s\`" "$2 times perf's rounds a second" \
		"$(calc "$ours" %.0f) against $(calc "$theirs" %.1f): $(calc "$ratio" %.0f) times" "$(calc "$ratio >= $2")"
}

times_and_ratio() {
	echo "$(calc "$ours" %.3f) s against $(calc "$theirs" %.2f) s: $(calc "$ratio" %.3f)"
}

perf_loop() {
	for ((threads = 1; threads <= 1024; threads *= 2)); do
		perf bench futex wake -t "$threads"
	done
}

alternate 5 'timed perfkit version' 'timed perf version'
row "\`version\`" "1/5 of perf's time" \
	"$(milliseconds "$ours") against $(milliseconds "$theirs"): $(calc "$ratio" %.2f)" "$(calc "$ratio <= 0.2")"

rounds wake 150

if has_release; then
	alternate 9 'our_rounds wake' "our_rounds wake ${PERFKIT_RELEASE@Q}"
	row "\`futex wake -t 64 --time 1s\`" "95% of the last release's rounds a second" \
		"$(calc "$ours" %.0f) against $(calc "$theirs" %.0f): $(calc "100 * $ratio" %.0f)%" "$(calc "$ratio >= 0.95")"
fi

alternate 5 'seconds perfkit bench futex wake -t 64 -o defaults.jsonl' 'seconds perf bench futex wake -t 64'
count=$(jq .rounds defaults.jsonl | median)
row "\`futex wake -t 64\`" "1/4 of perf's time, with 200 rounds" "$(times_and_ratio); $count rounds" \
	"$(calc "$ratio <= 0.25 && $count >= 200")"

alternate 3 'peak_kilobytes perfkit bench futex wake -t 10000 --rounds 1' 'peak_kilobytes perf bench futex wake -t 10000'
memory="$(calc "$ours / 1024" %.0f) MB against $(calc "$theirs / 1024" %.0f) MB" memory_ratio=$ratio
alternate 3 'seconds perfkit bench futex wake -t 10000 --rounds 1' 'seconds perf bench futex wake -t 10000'
row "\`futex wake -t 10000 --rounds 1\`" "1/5 of perf's time, and no more memory" "$(times_and_ratio); $memory" \
	"$(calc "$ratio <= 0.2 && $memory_ratio <= 1")"

beside_perf 9 25 ms '^Wokeup.* in ([0-9.]+) ms.*' futex wake -t 64

rounds requeue 100
rounds wake-parallel 50
beside_perf 5 10 ops/s '^Averaged ([0-9]+) .*' futex hash -r 1
beside_perf 5 10 ops/s '^Averaged ([0-9]+) .*' futex lock-pi -r 1

alternate 3 'seconds perfkit bench futex wake -t 1..1024 -o sweep.jsonl' 'seconds perf_loop'
fewest=$(jq -s 'map(.rounds) | min' sweep.jsonl)
row "\`futex wake -t 1..1024\`" "1/5 of the time of a loop over perf, with its 10 rounds a point" \
	"$(times_and_ratio); at least $fewest rounds" "$(calc "$ratio <= 0.2 && $fewest >= 10")"
