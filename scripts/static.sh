#!/bin/bash
# usage: static.sh x86_64|aarch64|riscv64
# Gets the compiler and the libraries, and builds build/static/CPU/perfkit.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

cpu=${1:-}
[[ $cpu =~ ^(x86_64|aarch64|riscv64)$ ]] || die "expected x86_64, aarch64 or riscv64, not '$cpu'"
if [ "$cpu" = "$(uname -m)" ]; then
	scripts/packages.sh build
else
	scripts/packages.sh build "$cpu"
	scripts/libraries.sh "$cpu"
fi
build static O="build/static/$cpu" CC="$cpu-linux-gnu-gcc"
