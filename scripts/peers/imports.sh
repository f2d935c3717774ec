#!/bin/bash
# The target of reading other tools' results. Takes a few seconds.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# go_file LINES REPETITIONS SEED: results with four figures each.
go_file() {
	awk -v lines="$1" -v repetitions="$2" -v seed="$3" 'BEGIN {
		srand(seed)
		print "goos: linux\ngoarch: amd64\npkg: example.org/codec\ncpu: Example 9000"
		for (i = 0; i < lines; i++) {
			n = int(i / repetitions)
			printf "BenchmarkEncode%d/size=%d-8 \t 100000\t %.1f ns/op\t %.2f MB/s\t 64 B/op\t 2 allocs/op\n",
				n / 10, 2 ^ (n % 10), 1000 + 50 * rand(), 500 + 25 * rand()
		}
	}'
}

# cost LINES REPETITIONS: sets $took in seconds and the $peak in MB.
cost() {
	go_file "$1" "$2" 1 >old.txt
	go_file "$1" "$2" 2 >new.txt
	took=$(for _ in 1 2 3; do seconds peak_kilobytes perfkit diff old.txt new.txt; done | median)
	peak=$(($(<peak.txt) / 1024))
}

for repetitions in 10 1000; do
	cost 50000 "$repetitions"
	half=$took
	cost 100000 "$repetitions"
	row "\`diff\` on two Go files of 100,000 lines, $repetitions for each benchmark" \
		'under 2 s and 200 MB, growing in proportion' \
		"$(calc "$took" %.2f) s and $peak MB; $(calc "$half" %.2f) s for half as many" \
		"$(calc "$took < 2 && $peak < 200 && $took < 2.5 * $half")"
done
