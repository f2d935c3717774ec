# shellcheck shell=bash

# simulations COMMAND...: the numbers of the self-test suites that simulate statistics, for
# --skip. They are one thread's arithmetic, and take minutes under emulation or a sanitizer.
simulations() {
	"$@" test list 2>&1 | sed -nE 's/^ *([0-9]+): (Rank tests|Gates|Histories|Evidence)$/\1/p' | paste -sd,
}
