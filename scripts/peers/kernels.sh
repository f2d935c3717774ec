#!/bin/bash
# compare --kernel --emulate on Debian's kernels, on x86-64. TRIES is 10 unless it is set,
# and each try takes about seven minutes, beside ten for the two kernels against each other.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)
tries=${TRIES:-10}
declare -A tolerances=(['syscall basic']=0.5 ['futex wake -t 8']=1 ['sched pipe']=0.5)

image() {
	"$root/tests/guest/fetch.sh" x86_64 "$1" >&2
	echo "$root/build/guests/x86_64-$1/vmlinuz"
}

# rows COUNT BENCHMARK OPTION...: writes the row of that many comparisons to rows.json, with its seconds.
rows() {
	local try start
	for ((try = 0; try < $1; try++)); do
		start=$SECONDS
		perfkit compare --emulate --json "${@:3}" "perfkit bench $2" >comparison.json
		jq -c ".rows[0] + {seconds: $((SECONDS - start))}" comparison.json
	done >rows.json
}

# of_rows FILTER
of_rows() {
	jq -rs "$1" rows.json
}

time_row() {
	local longest
	longest=$(of_rows 'map(.seconds) | max')
	row "$1, time to the verdict" '60 s at most' "$(of_rows 'map(.seconds) | min') to $longest s" $((longest <= 60))
}

for benchmark in "${!tolerances[@]}"; do
	tolerance=${tolerances[$benchmark]}
	for version in 6.1 6.12; do
		rows "$tries" "$benchmark" --kernel "$(image "$version")" --kernel "$(image "$version")"
		good=$(of_rows "map(select(.verdict == \"same\" and (.change | fabs) <= $tolerance)) | length")
		row "Linux $version against itself, \`$benchmark\`" "\`same\` within $tolerance%, always" \
			"$good of $tries; at most $(calc "$(of_rows 'map(.change | fabs) | max')" %.2f)%" $((good == tries))
		time_row "Linux $version, \`$benchmark\`"
	done
	rows $((tries < 3 ? 2 : 3)) "$benchmark" --kernel "$(image 6.1)" --kernel "$(image 6.12)"
	spread=$(of_rows 'map(.change) | max - min')
	row "Linux 6.1 against 6.12, \`$benchmark\`" 'tries agree within 1%' \
		"$(of_rows length) tries within $(calc "$spread" %.2f)%" "$(calc "$spread <= 1")"
done

rows "$tries" 'syscall basic' --kernel "$(image 6.1)" --append pti=off --append pti=on --threshold 1
good=$(of_rows 'map(select(.verdict == "worse")) | length')
row "\`pti=off\` against \`pti=on\`, \`syscall basic\`" "\`worse\` at \`--threshold 1\`, always" \
	"$good of $tries; $(calc "$(of_rows '.[0].change')" %+.1f)%" $((good == tries))
