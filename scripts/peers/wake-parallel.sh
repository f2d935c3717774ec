#!/bin/bash
# `futex wake-parallel --classic` beside perf. Its figure is a mean that a few preempted
# wakers decide, so it takes many tries. TRIES sets their number; each takes 3.5 s.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# range: the 5th and 95th percentiles of the ratios of two columns.
range() {
	awk 'NF == 2 { print $1 / $2 }' | sort -g |
		awk '{ v[NR] = $1 } END { tail = int(NR / 20); print v[1 + tail], v[NR - tail] }'
}

tries=${TRIES:-200}
beside_perf "$tries" 25 ms '^Avg per-thread.* in ([0-9.]+) ms.*' futex wake-parallel -t 64

# Each try of perf meets the try of perfkit after it, and its own next one.
read -r low high < <(tail -n +2 ours.txt | paste - theirs.txt | range)
read -r own_low own_high < <(tail -n +2 theirs.txt | paste - theirs.txt | range)
row "\`futex wake-parallel -t 64 --classic\`, 90% of $tries tries" \
	'differs from perf at most 1.25 times as much as perf from itself' \
	"$(calc "$low" %.2f) to $(calc "$high" %.2f) times perf's; perf $(calc "$own_low" %.2f) to $(calc "$own_high" %.2f) times its own" \
	"$(calc "$low >= $own_low / 1.25 && $high <= 1.25 * $own_high")"
