#!/bin/bash
# The targets of perfkit time, beside hyperfine. Takes about four minutes.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# make_inputs SECONDS: old.in takes gzip about that long, and new.in has 3% more
# of the same kind of text. Sets $runs to the runs a side that fill 2 s.
make_inputs() {
	local bytes
	head -c 30000000 /dev/urandom | base64 >text
	head -c 1000000 text >old.in
	bytes=$(calc "1000000 * $1 / $(timed gzip -c old.in)" %d)
	head -c "$bytes" text >old.in
	head -c $((bytes * 103 / 100)) text >new.in
	runs=$(calc "1 / $1" %d)
}

# row_of FILTER OPTION...: from the row of old.in against new.in.
row_of() {
	perfkit time --json "${@:2}" 'gzip -c old.in' 'gzip -c new.in' | jq ".rows[0] | $1"
}

# Both tools make the same number of runs, so they take the same time.
hyperfine_change() {
	hyperfine -N --warmup 1 --runs "$runs" --export-json times.json \
		'gzip -c old.in' 'gzip -c new.in' >/dev/null 2>&1
	jq '100 * (.results[1].mean / .results[0].mean - 1)' times.json
}

# error_from CHANGE FILE: the root-mean-square error of the changes in FILE.
error_from() {
	awk -v truth="$1" '{ sum += ($1 - truth) ^ 2 } END { printf "%.2f", sqrt(sum / NR) }' "$2"
}

errors() {
	local try truth theirs plain together
	make_inputs 0.02
	# Starting gzip costs the same on both sides, so the time grows by under 3%.
	truth=$(calc "3 * (1 - $(timed gzip -c /dev/null) / $(timed gzip -c old.in))" %.2f)
	for ((try = 0; try < 20; try++)); do
		hyperfine_change >>hyperfine.txt
		row_of .change --trials "$runs" >>plain.txt
		row_of .change --trials "$runs" --together >>together.txt
	done
	theirs=$(error_from "$truth" hyperfine.txt)
	plain=$(error_from "$truth" plain.txt)
	together=$(error_from "$truth" together.txt)
	row "\`time\`, gzip for 20 ms with 3% more input: RMS error of the change in 20 tries" \
		"below hyperfine's" "$plain against $theirs points" "$(calc "$plain < $theirs")"
	row "The same with \`--together\`" "at most 1/3 of hyperfine's" \
		"$together against $theirs points" "$(calc "3 * $together <= $theirs")"
}

widths() {
	make_inputs 0.25
	alternate 5 "row_of '.high - .low' --time 8s --together" "row_of '.high - .low' --time 8s"
	row "\`time --together\`, gzip for 250 ms, in 8 s" 'at most 1/4 of the interval without it' \
		"$(calc "$ours" %.2f) against $(calc "$theirs" %.2f) points" "$(calc "$ratio <= 0.25")"
}

# of_true METRIC DIVISOR
of_true() {
	calc "$(perfkit time -f simple --trials 500 --metric "$1" true) / $2" '%.6g\n'
}

hyperfine_true() {
	hyperfine -N --warmup 1 --runs 500 --export-json times.json true >/dev/null 2>&1
	jq '.results[0].median' times.json
}

overhead() {
	alternate 9 'of_true time 1e9' hyperfine_true
	row "\`time true\`" "at most 1.1 times hyperfine's time" \
		"$(calc "$ours * 1e6" %.0f) against $(calc "$theirs * 1e6" %.0f) us" "$(calc "$ratio <= 1.1")"
	alternate 9 'of_true max_rss 1024' 'peak_kilobytes true'
	row "\`time true\`, peak memory" "at most 1.1 times GNU time's" \
		"$ours against $theirs KB" "$(calc "$ratio <= 1.1")"
}

errors
widths
overhead
