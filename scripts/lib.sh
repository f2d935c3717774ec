# Shared by the set-up, packaging and test scripts, which run from the top of the tree.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# Sets $scratch to a directory that goes when the script ends.
make_scratch() {
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
}

# A make of its own, whatever variables and jobs a calling make was given.
build() {
	MAKEFLAGS='' make -s -j"$(nproc)" "$@"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
	local output status=0
	output=$("$@" 2>&1) || status=$?
	[ "$status" -eq 0 ] || printf '%s\n' "$output" >&2
	return "$status"
}

# Finds the programs that packages.sh unpacks for a user without root.
use_unpacked_tools() {
	local tools=$PWD/build/tools triplet
	[ -d "$tools" ] || return 0
	triplet=$(gcc -print-multiarch)
	export PATH=$PATH:$tools/usr/bin:$tools/bin
	export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$tools/usr/lib/$triplet:$tools/lib/$triplet
}
