# Makes up records for the tests of compare, diff and report.

# Real records from perfkit 0.1.0. Every later release must still read them.
export SAVED=$BATS_TEST_DIRNAME/saved-0.1.0.jsonl

# records COUNT VALUE [FILTER]: each is its own invocation, and 0.01% larger than
# the last. The jq filter may change them, and has their number in $i.
records() {
	jq -nc --argjson count "$1" --argjson value "$2" "range(\$count) as \$i | {
		format: 1, kind: \"bench\", time: \"2026-01-01T00:00:00Z\", benchmark: \"made/up\",
		workload: 1, label: null, status: \"ok\", params: {threads: 1},
		machine: {kernel: \"6.1\", cpu_name: \"Some CPU\"}, headline: \"wake\",
		metrics: {wake: {unit: \"ns\", better: \"lower\", value: (\$value * (1 + \$i / 10000)), p99: 900}}
	} | ${3:-.}"
}

# heat_map CPUS: a record whose CPUs are near each other in blocks of 8.
heat_map() {
	records 1 50 "[range($1)] as \$cpus | .metrics.wake.matrix = {cpus: \$cpus, values: [\$cpus[] as \$a |
		[\$cpus[] | if . == \$a then null elif (. / 8 | floor) == (\$a / 8 | floor) then 20 else 100 end]]}"
}

# $output is ASCII, within 72 columns, and has no line that git would drop.
fits_commit_message() {
	[ -n "${output:-}" ] && LC_ALL=C lacks '^#|^---|.{73}|[^ -~]'
}
