# shellcheck shell=bash
# Shared by the scripts that measure perfkit against its targets.

set -euo pipefail
export LC_ALL=C
unset PERFKIT_PROFILE PERFKIT_BENCH_OPTS PERFKIT_RECORDS

# row WORK TARGET MEASURED MET: one line of a Markdown table.
row() {
	local verdict=missed
	[ "$4" != 1 ] || verdict=met
	printf '| %s | %s | %s | %s |\n' "$1" "$2" "$3" "$verdict"
}

# Whether PERFKIT_RELEASE has the absolute path of a build of the last release.
has_release() {
	[ ! -x "${PERFKIT_RELEASE:-}" ] || return 0
	echo "${0##*/}: no release to time; set PERFKIT_RELEASE" >&2
	return 1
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

# timed COMMAND...: the median time of a command too short for the shell to time.
timed() {
	hyperfine --shell=none --warmup 2 --runs 10 --export-json times.json "$*" >/dev/null 2>&1
	jq '.results[0].median' times.json
}

peak_kilobytes() {
	command time -f %M -o peak.txt "$@" >/dev/null
	cat peak.txt
}

milliseconds() {
	calc "$1 * 1000" '%.2f ms'
}

# figure REGEX COMMAND...: the regex's first group, from the last line that has it.
figure() {
	"${@:2}" 2>/dev/null | sed -nE "s,$1,\\1,p" | tail -1
}

# beside_perf TRIES PERCENT UNIT REGEX ARGUMENT...: a row for --classic, whose
# figure should be perf's.
beside_perf() {
	local tries=$1 percent=$2 unit=$3 regex
	printf -v regex %q "$4"
	shift 4
	alternate "$tries" "figure $regex perfkit bench --classic $*" "figure $regex perf bench $*"
	row "\`$* --classic\`" "within $percent% of perf's figure" \
		"$(calc "$ours" %.4g) against $(calc "$theirs" %.4g) $unit: $(calc "100 * ($ratio - 1)" %+.0f)%" \
		"$(calc "$ratio >= 1 - $percent / 100 && $ratio <= 1 + $percent / 100")"
}

# Spins and rests for up to 0.3 s each, for as long as this script lives.
bursty_hog() {
	local end
	while kill -0 $$ 2>/dev/null; do
		end=$((${EPOCHREALTIME/./} + RANDOM % 300 * 1000))
		while ((${EPOCHREALTIME/./} < end)); do :; done
		sleep "$((RANDOM % 300))e-3"
	done
}
