#!/bin/bash
# The targets of compare, diff and report. Takes about four minutes.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

WAKE='perfkit bench futex wake -t'

# verdict OLD_THREADS NEW_THREADS: from compare with its defaults.
verdict() {
	perfkit compare --json "$WAKE $1" "$WAKE $2" | jq -r '.rows[0].verdict'
}

# detections THREADS: sets $found, out of 20, and the $slowest time.
detections() {
	local try start
	found=0 slowest=0
	for ((try = 0; try < 20; try++)); do
		start=$EPOCHREALTIME
		verdict 64 "$1" >verdict.txt
		slowest=$(calc "$EPOCHREALTIME - $start > $slowest ? $EPOCHREALTIME - $start : $slowest" %.2f)
		[ "$(<verdict.txt)" != worse ] || found=$((found + 1))
	done
}

# width TIME: of the interval, in points of percent. Notes the steal time.
width() {
	rm -f trials.jsonl
	perfkit compare --json -o trials.jsonl --time "$1" "$WAKE 64" "$WAKE 64" |
		jq '.rows[0] | .high - .low'
	jq '.detail.steal // 0' trials.jsonl >>steal.txt
}

# multiply COUNT OUT: real records, with 100 to an invocation and an hour.
multiply() {
	awk -v count="$1" -v side="$2" '{ lines[NR] = $0 } END {
		for (i = 0; i < count; i++) {
			line = lines[i % NR + 1]
			n = int(i / 100)
			sub(/"invocation": "[^"]*"/, "\"invocation\": \"" side n "\"", line)
			sub(/"time": "[^"]*"/, sprintf("\"time\": \"2026-%02d-%02dT%02d:00:00Z\"",
				1 + n / 672, 1 + n / 24 % 28, n % 24), line)
			print line
		}
	}' seed.jsonl >"$2"
}

# cost COUNT COMMAND: sets $took in seconds and the $peak in MB. The files stay.
cost() {
	multiply $(($1 / 2)) old.jsonl
	multiply $(($1 / 2)) new.jsonl
	took=$(calc "$(seconds peak_kilobytes perfkit "$2" old.jsonl new.jsonl)" %.1f)
	peak=$(($(<peak.txt) / 1024))
}

detections 70
smaller=$found
detections 80
row "\`compare\`, \`wake -t 64\` against \`-t 80\`" "\`worse\` 19 times in 20, each in under 3 s" \
	"$found in 20, the slowest in $slowest s; against \`-t 70\`, $smaller in 20" \
	"$(calc "$found >= 19 && $slowest < 3")"

: >steal.txt
alternate 7 'width 8s' 'width 2s'
steal=$(awk '{ sum += $1 } END { printf "%.1f", sum / NR }' steal.txt)
row "The interval on \`wake -t 64\`, at \`--time 8s\` and at 2 s" 'at most 0.6 of the width' \
	"$(calc "$ratio" %.2f): $(calc "$ours" %.1f) and $(calc "$theirs" %.1f) points wide, with $steal% steal time" \
	"$(calc "$ratio <= 0.6")"

rm -f seed.jsonl
perfkit bench -o seed.jsonl futex wake -t 2..100:2 >/dev/null
size=$(calc "$(wc -c <seed.jsonl) / $(wc -l <seed.jsonl) / 1024" %.1f)
for command in diff report; do
	cost 50000 "$command"
	half=$took
	cost 100000 "$command"
	row "\`$command\` on 100,000 records of $size KB" 'under 10 s and 50 MB, growing in proportion' \
		"$took s and $peak MB; $half s for half as many" \
		"$(calc "$took < 10 && $peak < 50 && $took < 2.5 * $half")"
	has_release || continue
	alternate 3 "seconds perfkit $command old.jsonl new.jsonl" \
		"seconds ${PERFKIT_RELEASE@Q} $command old.jsonl new.jsonl"
	row "\`$command\` on the same records" 'no slower than the last release' \
		"$(calc "$ours" %.1f) s against $(calc "$theirs" %.1f) s: $(calc "$ratio" %.2f)" "$(calc "$ratio <= 1")"
done
