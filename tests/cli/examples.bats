#!/usr/bin/env bats
# The examples in --help, the man pages and the topic pages run as written.

load helpers
load benchmarks

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for label in old new; do
		perfkit bench futex wake -t 2 --time 1ms --trials 3 --label "$label" -o "$label.jsonl" >/dev/null
	done
	cat old.jsonl new.jsonl >results.jsonl
}

# The files that examples speak of, and a sysctl that changes nothing.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.jsonl .
	ln -s "$PERFKIT" perfkit
	ln -s "$ROOT/scripts" scripts
	mkdir mocks
	printf '#!/bin/sh\n' >mocks/sysctl
	chmod +x mocks/sysctl
	PATH=$PWD/mocks:$PATH
	export PERFKIT_BENCH_OPTS='--time 2ms --repeat 1'
}

# runs SCRIPT: a gate may say no, and a machine may be too small or too busy.
runs() {
	local status=0
	echo "\$ $1"
	# These need kernels, and would boot them.
	[[ $1 != *' --kernel '* ]] || return 0
	# servers.bats runs this one.
	[[ $1 != *redis-server* ]] || return 0
	timeout 120 bash -eo pipefail -c "$1" >out 2>err </dev/null || status=$?
	cat err
	((status == 0)) || [[ $status == 3 && $1 == *--fail-on-regression* ]] ||
		{ ((status == 1)) && grep -qE 'inconclusive|^perfkit: skipped ' err; }
}

# run_blocks FILE...: each fenced block of shell that runs perfkit, and each
# indented command among a man page's examples.
run_blocks() {
	local block seen=0
	while IFS= read -rd '' block; do
		runs "$block"
		seen=$((seen + 1))
	done < <(awk '
		/^# / && !open { examples = /EXAMPLES/ }
		examples && /^\tperfkit / { printf "%s%c", $0, 0 }
		/^```/ && !open { open = 1; shell = /^```(sh)?$/; block = ""; next }
		/^```/ { open = 0; if (shell && block ~ /(^|\n)(\.\/)?perfkit |perf bench/) printf "%s%c", block, 0 }
		open { block = block $0 "\n" }' "$@")
	[ "$seen" -ge 8 ]
}

@test "the examples of --help run" {
	{
		perfkit --complete '' | cut -f1
		benchmarks | sed 's/^/bench /'
	} | xargs -L1 perfkit help | sed -n '/^Example/,/^usage/s/^  //p' | sort -u >examples
	[ "$(wc -l <examples)" -ge 30 ]
	while read -r example; do
		runs "$example"
	done <examples
}

@test "the examples of the man pages run" {
	run_blocks "$ROOT"/Documentation/*.scd
}

@test "the examples of the topic pages run" {
	run_blocks "$ROOT"/Documentation/*.md
}
