#!/bin/bash
# Runs the self-tests and the command-line tests on $PERFKIT, and ends with their totals.
# shellcheck source=../scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

export PERFKIT=${PERFKIT:-$PWD/perfkit}
use_unpacked_tools
make_scratch

# A runner that dies without blaming a test counts as one failure.
run_tap() {
	if ! "$@" </dev/null | tee "$scratch/last" && ! grep -q '^not ok' "$scratch/last"; then
		echo "not ok - ${1##*/} did not finish" | tee -a "$scratch/last"
	fi
	cat "$scratch/last" >>"$scratch/all"
}

run_tap "$PERFKIT" test --tap
run_tap bats --tap tests/cli
awk '
	/^not ok/ { failed++; print "FAILED: " substr($0, 8) }
	/^ok / { if (tolower($0) ~ / # skip/) skipped++; else passed++ }
	END {
		printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
		exit failed || !passed
	}' "$scratch/all"
