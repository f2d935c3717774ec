# shellcheck shell=bash
# Shared by the scripts that measure perfkit against its targets.

set -euo pipefail
export LC_ALL=C
unset PERFKIT_BENCH_OPTS PERFKIT_RECORDS

# row WORK TARGET MEASURED MET: one line of a Markdown table.
row() {
	local verdict=missed
	[ "$4" != 1 ] || verdict=met
	printf '| %s | %s | %s | %s |\n' "$1" "$2" "$3" "$verdict"
}

# calc EXPRESSION [FORMAT]: arithmetic in awk; a comparison gives 1 or 0.
calc() {
	awk "BEGIN { printf \"${2:-%.6g}\", ($1) }"
}

# The median of the numbers on standard input.
median() {
	sort -g | awk '{ v[NR] = $1 }
		END { if (!NR) exit 1; printf "%.9g\n", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# seconds COMMAND...: its wall time.
seconds() {
	local start=$EPOCHREALTIME
	"$@" >/dev/null
	calc "$EPOCHREALTIME - $start" '%.6f\n'
}

# alternate TRIES OURS THEIRS: runs two commands, each of which prints a
# number, in turn. Sets $ours and $theirs to the medians and $ratio to the one
# over the other.
alternate() {
	local try
	: >ours.txt
	: >theirs.txt
	for ((try = 0; try < $1; try++)); do
		eval "$2" >>ours.txt
		eval "$3" >>theirs.txt
	done
	ours=$(median <ours.txt)
	theirs=$(median <theirs.txt)
	ratio=$(calc "$ours / $theirs")
	export ours theirs ratio
}
