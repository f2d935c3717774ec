#!/bin/bash
# usage: functions.sh [timed] [benchmark] [same] [calls] [lz4]
# Whether --why names the function that got slower, beside perf diff. A try takes
# about 10 s, so all take a quarter of an hour. TRIES changes their number.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

root=$(realpath "$(dirname "$0")/../..")
library=(-DLIBRARY -I"$root/include" "$root/build/libperfkit.a" -lbsd -ljansson -lyaml -lelf -lm -pthread)

# build FOLDER FLAG...: perf diff matches functions only in files of one name.
build() {
	mkdir -p "$1"
	cc -O2 "$root/tests/cli/twelve.c" -o "$1/twelve" "${@:2}"
}

# try_often TRIES SUBCOMMAND OLD NEW: leaves the comparisons in tries.json, and sets $slowest.
try_often() {
	local try start
	slowest=0
	for ((try = 0; try < $1; try++)); do
		start=$EPOCHREALTIME
		perfkit "$2" --why --json "$3" "$4"
		slowest=$(calc "$EPOCHREALTIME - $start > $slowest ? $EPOCHREALTIME - $start : $slowest" %.1f)
	done >tries.json
}

count() {
	jq -s "def named: [.functions[] | select(.verdict == \"worse\" or .verdict == \"better\")];
		map(select($1)) | length" tries.json
}

# perf_diff TRIES OLD NEW: the first line of perf diff in each try, by its symbol.
perf_diff() {
	local try
	for ((try = 0; try < $1; try++)); do
		perf record -q -o old.data -- sh -c "$2" >/dev/null
		perf record -q -o new.data -- sh -c "$3" >/dev/null
		perf diff -q old.data new.data 2>/dev/null | awk 'NF && !n++ { print $NF }'
	done
}

# named_first WORK TRIES SHARE FUNCTION OLD NEW: a row for the tries that were made.
named_first() {
	local ours theirs
	ours=$(count "named[0] | .function == \"$4\" and .verdict == \"worse\"")
	theirs=$(perf_diff "$2" "$5" "$6" | grep -cx "$4" || true)
	row "$1" "named first in $(calc "100 * $3")%, within 10 s" \
		"$ours of $2, in at most $slowest s; first in \`perf diff\` in $theirs" \
		"$(calc "$ours >= $3 * $2 && $slowest <= 10")"
}

# The function has a tenth of the steps, and gets a fifth more.
holds_planted_cost() {
	local held
	# shellcheck disable=SC2016 # jq's variable
	held=$(count '(.rows[0].old / 50) as $cost |
		any(.functions[]; .function == "planted" and .low <= $cost and .high >= $cost)')
	row "The same" "its interval holds the planted cost in 85%" "$held of $1" "$(calc "$held >= 0.85 * $1")"
}

command_timed() {
	local tries=${TRIES:-20}
	build old
	build new -DSTEPS=1200
	try_often "$tries" time old/twelve new/twelve
	named_first "\`time --why\`, 12 functions, a tenth made 20% slower" "$tries" 0.9 planted old/twelve new/twelve
	holds_planted_cost "$tries"
}

benchmark() {
	local tries=${TRIES:-20} line='twelve bench mine twelve'
	build old "${library[@]}"
	build new -DSTEPS=1200 "${library[@]}"
	try_often "$tries" compare "old/$line" "new/$line"
	named_first "\`compare --why\`, the same as a benchmark" "$tries" 0.9 planted "old/$line" "new/$line"
	holds_planted_cost "$tries"
}

same() {
	local tries=${TRIES:-20} named
	build old
	try_often "$tries" time old/twelve old/twelve
	named=$(count 'named != []')
	row "\`time --why\`, a command against itself" "a function is named in at most 10%" \
		"$named of $tries; \`perf diff\` has no test" "$(calc "$named <= 0.1 * $tries")"
}

calls() {
	local tries=${TRIES:-5} share
	build old -DCALLS=1 -DSHRINK=20 "${library[@]}"
	build new -DCALLS=2 -DSHRINK=20 "${library[@]}"
	try_often "$tries" compare 'old/twelve bench mine twelve' 'new/twelve bench mine twelve'
	share=$(jq '[.functions[] | {object, by: (.new - .old)}] |
		100 * (map(select(.object == "[kernel]").by) | add) / (map(.by) | add)' tries.json | sort -g | sed -n 1p)
	row "\`compare --why\`, one more system call in each operation" "the kernel has over half of the difference" \
		"at least $(calc "$share" %.0f)% in $tries tries" "$(calc "$share > 50")"
}

# Its checksum, a small part of the time, gets a wait that grows with the input.
build_lz4() (
	say() { echo "$*" >&2; }
	# shellcheck source=../apt.sh
	. "$root/scripts/apt.sh"
	apt_open source
	private_apt get -qq source --download-only --only-source lz4 >&2
	tar xf lz4_*.orig.tar.*
	cd lz4-*/
	cc -O2 -Ilib -c lib/*.c programs/*.c
	mkdir -p ../old ../new
	cc ./*.o -o ../old/lz4
	sed -i '/XXH32_update *(/{n;s/^{/{ for (size_t i = len \/ 4; i; i--) __asm__ volatile("");/}' lib/xxhash.c
	cc -O2 -c lib/xxhash.c
	cc ./*.o -o ../new/lz4
	! cmp -s ../old/lz4 ../new/lz4
)

lz4() {
	local tries=${TRIES:-10}
	[ -f new/lz4 ] || build_lz4
	find /usr/include -name '*.h' -exec cat {} + >all.txt
	head -c 20000000 all.txt >input
	try_often "$tries" time 'old/lz4 -c input' 'new/lz4 -c input'
	named_first "\`time --why\`, lz4 with a slower checksum, $(jq '.rows[0].change' tries.json | median | xargs printf %+.1f)% in all" \
		"$tries" 0.9 XXH32_update 'old/lz4 -c input' 'new/lz4 -c input'
}

[ $# -gt 0 ] || set -- timed benchmark same calls lz4
for part; do
	case $part in
	timed) command_timed ;;
	benchmark) benchmark ;;
	same) same ;;
	calls) calls ;;
	lz4) lz4 ;;
	*) exit 2 ;;
	esac
done
