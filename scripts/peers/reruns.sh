#!/bin/bash
# Whether intervals predict a rerun, and whether one slow run in ten counts.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

tries=${TRIES:-20}

# count PATTERN COMMAND...: in how many tries a line of its output matches.
count() {
	local try nr=0
	for ((try = 0; try < tries; try++)); do
		"${@:2}" >output.txt 2>/dev/null
		if grep -qE "$1" output.txt; then nr=$((nr + 1)); fi
	done
	echo "$nr"
}

export_and_diff() {
	hyperfine --shell=none --warmup 2 --runs 60 --export-json times.json \
		-n old 'gzip -c old' -n new "gzip -c $1" >/dev/null
	perfkit diff -f simple times.json
}

head -c 300000 /dev/urandom >old
head -c 400000 /dev/urandom >larger
nr=$(count '^(better|worse)' export_and_diff old)
row "A command against itself, in a hyperfine export" "a verdict in 2 of 20 at most" \
	"$nr of $tries" "$(calc "$nr <= $tries / 10")"
nr=$(count '^worse' export_and_diff larger)
row "The same, with a third more input" "worse in 19 of 20" "$nr of $tries" "$(calc "$nr >= $tries * 0.95")"

lock='perfkit bench lock mutex -t 2 --hold 200ns --lock'
for ((try = 0; try < tries; try++)); do
	perfkit compare --json "$lock pthread" "$lock spin" | jq -c '.rows[0]'
done >locks.jsonl
nr=$(jq -s --argjson middle "$(jq .change locks.jsonl | median)" \
	'map(select(.low > $middle or .high < $middle)) | length' locks.jsonl)
row "Intervals for two contended locks" "2 of 20 at most miss the median change" \
	"$nr of $tries" "$(calc "$nr <= $tries / 10")"

# sometimes FILE SECONDS: sleeps for 5 ms, and for SECONDS on every tenth run.
cat >sometimes <<'END'
#!/bin/sh
read -r n <"$1"
echo $((n + 1)) >"$1"
[ $((n % 10)) != 9 ] || exec sleep "$2"
exec sleep 0.005
END
chmod +x sometimes
echo 0 | tee a >b
for slow in 0.025 0.1; do
	nr=$(count '^worse' perfkit time -f simple './sometimes a 0.005' "./sometimes b $slow")
	row "\`time\`, where one run in ten sleeps $slow s for 0.005" "worse in 19 of 20" \
		"$nr of $tries" "$(calc "$nr >= $tries * 0.95")"
done
