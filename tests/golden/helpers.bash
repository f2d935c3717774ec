# shellcheck shell=bash
# The words that commands in cases.txt may use, beside perfkit and perf.

# Each run of perfkit shows its standard error apart, and a status other than 0.
show() {
	local status=0
	timeout -k 5 120 "$@" 2>"$ERRORS" || status=$?
	[ ! -s "$ERRORS" ] || sed 's/^/[stderr] /' "$ERRORS"
	[ "$status" -eq 0 ] || echo "[status $status]"
}

perfkit() {
	show perfkit "$@"
}

# formats LIST ARGUMENT...: perfkit in each format. The pages' style sheet is left out.
formats() {
	local format
	for format in ${1//,/ }; do
		echo "[$format]"
		if [ "$format" = html ]; then
			perfkit "${@:2}" --html - | sed '/<style>/,/<\/style>/{/<\/\?style>/!d}'
		else
			perfkit "${@:2}" -f "$format"
		fi
	done
}

# terminal COLUMNS COMMAND: with colour and Unicode, unless the command's environment says otherwise.
terminal() {
	TERM=xterm LC_ALL=C.UTF-8 SHELL=/bin/sh show script -qec "stty cols $1; $2" /dev/null | tr -d '\r'
}

# unchanged FILE: report --json gives every record back with the same keys and values.
unchanged() {
	diff <(jq -cS . "$1") <(command perfkit report --json "$1" | jq -cS .) && echo unchanged
}

# queue FILE SIDE NAME: "sh next NAME" then prints that side's records, one each time.
queue() {
	jq -c "select(.pair.side == $2) | del(.pair) | .label = null" "$1" >"$3"
}

# Keeps the words of a benchmark's text, and the decimal places of perf's figures.
mask_figures() {
	sed -E '/warning: |dropped and redone/d
		s/0x[0-9a-f]+/ADDRESS/g
		s/ ([0-9]+(\.[0-9]{1,3})? (us|ms|s)|[0-9.]+ ns)\b/ TIME/g
		s/[0-9.]+[kMG]? ops\/s\b/RATE/g
		s/(bytes|[KMG]B)\/sec/BYTES\/sec/
		s/(spread|fairness) [0-9.]+%/\1 PERCENT/
		s/(^|[^.0-9p])[0-9]+/\1N/g
		:decimals
		s/(N\.d*)[0-9]/\1d/
		t decimals
		s/ +/ /g
		s/^ //
		s/\+- /+-/'
}

# What stays the same in a record, whatever the machine and its load.
record_shape() {
	jq -r '"\(.format) \(.kind) \(.benchmark) workload \(.workload) \(.status), headline \(.headline)",
		"keys: \(keys | join(" "))", "params: \(.params | if .page then .page = "PAGE" else . end | tojson)",
		(.metrics | to_entries[] | "metric \(.key): \(.value.unit), \(.value.better); \(.value | keys | join(" "))"),
		"detail: \(.detail | keys - ["steal", "futex_hash", "buckets", "caches", "huge_pages"] | join(" "))"'
}

# shape ARGUMENT...: a short run on one CPU, as a record and in each kind of text.
shape() {
	local pinned=(taskset -c "$(last_allowed_cpu)") record format
	record=$(show "${pinned[@]}" perfkit bench -r 2 --json "$@" | grep -v '^\[stderr')
	[[ $record != *'"skipped"'* ]] || exit "$SKIPPED"
	record_shape <<<"$record"
	{
		for format in default simple; do
			echo "[$format]"
			show "${pinned[@]}" perfkit bench -r 2 -f "$format" "$@"
		done
		echo '[as perf]'
		show "${pinned[@]}" perf bench -r 2 "$@"
	} | mask_figures
}
