#!/bin/bash
# usage: turns.sh [planted|widths|alarms|alone]...
# Whether compare is true and sharp. With the default of TRIES=20 it takes hours,
# since each planted cost takes 16 s a try. PLANTS and MODES narrow that part.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

root=$(dirname "$0")/../..
tries=${TRIES:-20}
half=$(((tries + 1) / 2))
LOOP='./planted bench planted loop'

# build PROGRAM INCLUDES LIBRARY
build() {
	cc -O2 -I"$2" "$root/scripts/peers/planted.c" -o "$1" "$3" -lbsd -ljansson -lyaml -lelf -lm -pthread
}

# alone COMMAND: the headline's figure.
alone() {
	sh -c "$1 --json" 2>/dev/null | jq -s '.[0] | .metrics[.headline].value'
}

# planted NAME OLD NEW OPTION...: the truth is the ratio of the commands' own figures.
planted() {
	local try truth wanted right wrong estimate
	alternate $((half + 1)) "alone '$3'" "alone '$2'"
	truth=$(calc "100 * ($ratio - 1)")
	wanted=$(calc "$truth > 0 ? \"worse\" : \"better\"" %s)
	for ((try = 0; try < tries; try++)); do
		./planted compare --json "${@:4}" "$2" "$3" | jq -c '.rows[0]'
	done >rows.json
	right=$(jq -s --arg wanted "$wanted" 'map(select(.verdict == $wanted)) | length' rows.json)
	wrong=$(jq -s --arg wanted "$wanted" 'map(select(.verdict != $wanted and .verdict != "unsure")) | length' rows.json)
	estimate=$(jq .change rows.json | median)
	row "Planted: $1${4:+, \`$4\`}" "\`$wanted\` in 19 of 20, near $(calc "$truth" %+.1f)%" \
		"$right of $tries, $wrong wrong, $(calc "$estimate" %+.1f)%" \
		"$(calc "20 * $right >= 19 * $tries && !$wrong &&
			(($estimate - $truth) ^ 2 <= 25 || ($estimate - $truth) ^ 2 <= $truth ^ 2 / 16)" | tr -d '\n')"
}

part_planted() {
	local mode plant pin
	for mode in ${MODES:-default --no-turns}; do
		for plant in ${PLANTS:-every:3000 every:10000 every:30000 every:100000 asleep:30000 asleep:100000 \
			random:50000 later:50000 warm:50000 clock:4000 thread:1}; do
			pin=
			[ "$plant" != thread:1 ] || pin='taskset -c 0 '
			# shellcheck disable=SC2086 # the default mode is no word
			planted "$plant" "$pin$LOOP" "PLANT=${plant%:*} PERIOD=${plant#*:} $pin$LOOP" ${mode#default}
		done
	done
}

# itself PROGRAM BENCHMARK NAME: prints the half-width, and adds the rest to NAME.json.
itself() {
	local start=$EPOCHREALTIME
	rm -f saved.jsonl
	"$1" compare --json -o saved.jsonl "$1 bench $2" "$1 bench $2" >result.json 2>/dev/null
	jq -s --argjson took "$(calc "$EPOCHREALTIME - $start")" \
		'{took: $took, counted: (map(.elapsed) | add / 1e7 / $took)}' saved.jsonl >>"$3.json"
	jq '.rows[0] | (.high - .low) / 2' result.json
}

# width PROGRAM RELEASE BENCHMARK LIMIT: the limit may be the release's width, $theirs.
width() {
	: >ours.json
	alternate "$half" "itself $1 '$3' ours" "itself $2 '$3' theirs"
	cat ours.json >>all.json
	row "Half-width: \`$3\`" "at most ${4:-that of the release}" \
		"$(calc "$ours" %.2f)%; the release $(calc "$theirs" %.2f)%" "$(calc "$ours <= ${4:-$theirs}")"
}

part_widths() {
	local counted quick nr estimate try release
	has_release || return 0
	release=$(dirname "$PERFKIT_RELEASE")
	build released "$release/include" "$release/build/libperfkit.a"
	width perfkit "$PERFKIT_RELEASE" 'syscall basic' 0.5
	width ./planted ./released 'planted loop' 0.5
	width perfkit "$PERFKIT_RELEASE" 'futex hash' 1
	width perfkit "$PERFKIT_RELEASE" 'futex wake -t 64'
	counted=$(jq .counted ours.json | median)
	row "Wall time counted: \`futex wake -t 64\`" '70%' "$(calc "$counted" %.0f)%" "$(calc "$counted >= 70")"
	read -r quick nr < <(jq -rs '[(map(select(.took <= 2.5)) | length), length] | @tsv' all.json)
	row 'Those comparisons, by default' '2.5 s at most in 9 of 10' "$quick of $nr" "$(calc "10 * $quick >= 9 * $nr")"
	estimate=$(for ((try = 0; try < half; try++)); do
		./planted compare --json "$LOOP" "PLANT=even $LOOP" | jq '.rows[0].change'
	done | median)
	row 'An even +2% in a loop' 'within 0.5 of a point' "$(calc "$estimate" %+.2f)%" "$(calc "($estimate - 2) ^ 2 <= 0.25")"
}

false_alarms() {
	local several=('futex wake -t 64' 'syscall basic' 'futex hash' 'sched pipe' 'futex latency') try count command
	count=$(for ((try = 0; try < 5 * tries; try++)); do
		command="perfkit bench ${several[try % 5]}"
		perfkit compare --json --threshold 0 "$command" "$command" 2>/dev/null
	done | jq -s 'map(select(any(.rows[]; .verdict == "better" or .verdict == "worse"))) | length')
	row "False alarms at \`--threshold 0\`, $1" '9 of 100 at most' "$count of $((5 * tries))" \
		"$(calc "100 * $count <= 9 * 5 * $tries")"
}

part_alarms() {
	local hog
	false_alarms idle
	bursty_hog >/dev/null &
	hog=$!
	false_alarms 'beside a bursty hog'
	kill "$hog"
	wait "$hog" || true
}

# Each benchmark's first point, for at most a second. --trials 6 is the fewest that are checked.
part_alone() {
	local benchmark command by_itself inside
	perfkit bench --json --time 1ms --repeat 1 all 2>/dev/null |
		jq -r 'select(.status == "ok") | .benchmark' | uniq >benchmarks.txt
	while read -r -u 3 benchmark; do
		command="perfkit bench $benchmark"
		by_itself=$(PERFKIT_BENCH_OPTS='--time 200ms' alone "$command")
		inside=$(perfkit compare --json --time 500ms "$command" "$command" 2>/dev/null | jq '.rows[0].old')
		row "\`$benchmark\`, alone and inside compare" 'within a quarter' \
			"$(calc "$by_itself" %.4g) and $(calc "$inside" %.4g)" \
			"$(calc "$inside <= 1.25 * $by_itself && $by_itself <= 1.25 * $inside")"
	done 3<benchmarks.txt
}

build planted "$root/include" "$root/build/libperfkit.a"
[ $# -gt 0 ] || set -- planted widths alarms alone
for part; do
	"part_$part"
done
