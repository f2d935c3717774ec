#!/bin/bash
# usage: run.sh [--sample SEED] [--count N] [--jobs N] [--only REGEX]
# Fails each system call and allocation of $PERFKIT in turn. See Documentation/testing.md.
# shellcheck source=../../scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

use_unpacked_tools
make_scratch
strace -o /dev/null true || die "this needs strace, and the right to trace"
gcc -D_GNU_SOURCE -O2 -Wall -Wextra -shared -fPIC -pthread -o "$scratch/preload.so" \
	tests/faults/preload.c -ldl
python3 -B tests/faults/sweep.py "${PERFKIT:-$PWD/perfkit}" "$scratch" "$@"
