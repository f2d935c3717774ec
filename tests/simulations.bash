# shellcheck shell=bash

# simulations COMMAND...: the numbers of the self-test suites that try thousands of made-up
# inputs, for --skip. They run in one thread, and take minutes under emulation or a sanitizer.
simulations() {
	"$@" test list 2>&1 | sed -nE 's/^ *([0-9]+): (Rank tests|pasted cpuinfo|Gates|Histories|Evidence|Rare costs|Reruns)$/\1/p' | paste -sd,
}
