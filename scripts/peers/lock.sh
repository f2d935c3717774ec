#!/bin/bash
# The targets of bench lock and libperfkit. Takes about a minute.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

root=$(dirname "$0")/../..
two_cpus=$(perfkit bench syscall basic -l 1 --json | jq -r '.machine.cpus | split(",") |
	map(split("-") | map(tonumber) | range(first; last + 1)) | .[:2] | join(",")')

# build PROGRAM FLAG...
build() {
	cc -O2 -I"$root/include" "${@:2}" "$root/scripts/peers/lock.c" -o "$1" \
		"$root/build/libperfkit.a" -lbsd -ljansson -lyaml -lelf -lm -pthread
}

# time_each ARGUMENT...: nanoseconds for each acquisition of one thread.
time_each() {
	calc "1e9 / $(perfkit bench -f simple --time 100ms lock mutex -t 1 "$@")" '%.6g\n'
}

overheads() {
	alternate 5 './old bench -f simple --time 100ms mine empty' './old bare-empty'
	row "An empty \`loop\` body" 'under 0.5 ns added by the harness' \
		"$(calc "$ours" %.2f) against $(calc "$theirs" %.2f) ns in a bare loop" "$(calc "$ours - $theirs < 0.5")"
	alternate 5 time_each './old bare-mutex'
	row "An uncontended \`pthread\` lock" 'within 5 ns of a bare loop' \
		"$(calc "$ours" %.1f) against $(calc "$theirs" %.1f) ns" "$(calc "($ours - $theirs) ^ 2 <= 25")"
	ours=$(for _ in 1 2 3 4 5; do time_each --hold 1us; done | median)
	row "\`--hold 1us\`, one thread" 'within 10% of 1 us' "$(calc "$ours" %.0f) ns" \
		"$(calc "$ours >= 900 && $ours <= 1100")"
}

sweep() {
	alternate 3 "seconds perfkit bench --cpus $two_cpus --time 50ms lock mutex --lock all -t 1..64" 'echo 10'
	row "\`lock mutex\` for 50 ms, seven locks, \`-t 1..64\`, two CPUs" 'under 10 s' \
		"$(calc "$ours" %.1f) s" "$(calc "$ours < $theirs")"
}

broken_lock() {
	local try caught=0 status
	for ((try = 0; try < 20; try++)); do
		status=0
		./old bench --cpus "$two_cpus" lock mutex --lock nothing -t 2 --json >out 2>err || status=$?
		if [ "$status" -eq 1 ] && [ ! -s out ] && grep -q 'mutual exclusion' err; then
			caught=$((caught + 1))
		fi
	done
	row 'A lock that does nothing, two threads on two CPUs' 'caught 20 times in 20' "$caught" "$((caught == 20))"
}

slower_function() {
	local try found
	for ((try = 0; try < 20; try++)); do
		./old compare --json --time 2s './old bench mine chain' './new bench mine chain'
	done >comparisons
	found=$(jq -s 'map(select(.rows[0].low > 0)) | length' comparisons)
	row 'A function with 2% more work, in 2 s' 'the interval above 0 in 19 of 20' \
		"$found of 20; median change $(calc "$(jq '.rows[0].change' comparisons | median)" %+.2f)%" "$((found >= 19))"
}

build old -DSTEPS=1000
build new -DSTEPS=1020
[ $# -gt 0 ] || set -- overheads sweep broken_lock slower_function
for part; do
	"$part"
done
