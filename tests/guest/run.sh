#!/bin/bash
# usage: run.sh [user-mode] [riscv] [four-cpus] [pmu] [policies] [empty] [kernel-pair] [two-nodes] [kernels] [more-boots]
# Gets what these emulated tests need, and runs them. The default is all of them.
# GUEST_CPUS=x86_64 or aarch64 narrows those from policies to two-nodes.
# shellcheck source=../../scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

read -ra cpus <<<"${GUEST_CPUS:-x86_64 aarch64}"
failed=0

# check FILE [CPU KERNEL]
check() {
	if [ $# -gt 1 ]; then
		scripts/static.sh "$2"
		tests/guest/fetch.sh "$2" "$3"
	fi
	GUEST_CPU=${2:-} GUEST_KERNEL=${3:-} bats --tap "tests/guest/$1.bats" </dev/null || failed=1
}

[ $# -gt 0 ] || set -- user-mode riscv four-cpus pmu policies empty kernel-pair two-nodes kernels more-boots
scripts/packages.sh test guests
use_unpacked_tools
for part; do
	case $part in
	user-mode)
		scripts/static.sh aarch64
		check user-mode
		;;
	riscv)
		scripts/static.sh riscv64
		check riscv
		;;
	four-cpus) check four-cpus aarch64 6.1 ;;
	pmu) check pmu aarch64 6.1 ;;
	policies) check policies "${cpus[0]}" 6.1 ;;
	empty | kernel-pair)
		for cpu in "${cpus[@]}"; do
			check "$part" "$cpu" 6.1
		done
		;;
	two-nodes)
		for cpu in "${cpus[@]}"; do
			check two-nodes "$cpu" 6.1
			check two-nodes "$cpu" 6.12
		done
		;;
	kernels)
		build all lib
		tests/guest/fetch.sh x86_64 6.1
		tests/guest/fetch.sh x86_64 6.12
		check kernels
		;;
	more-boots)
		build all
		check more-boots
		;;
	*) die "unknown part '$part': expected user-mode, riscv, four-cpus, pmu, policies, empty, kernel-pair, two-nodes, kernels or more-boots" ;;
	esac
done
[ "$failed" -eq 0 ] || die "some tests failed: see 'not ok' above"
