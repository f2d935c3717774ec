#!/bin/bash
# usage: compare-peers.sh [PART...]
# Measures perfkit against its targets and prints a Markdown table. The parts are
# the scripts in peers/. Run it on an otherwise idle machine.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

[ $# -gt 0 ] || set -- futex wake-parallel evidence reruns cpu results turns time commands why functions machine imports lock collections workloads
for part; do
	[ -f "scripts/peers/$part.sh" ] || die "unknown part '$part': see scripts/peers/"
done
scripts/packages.sh build peers
perfkit=$(realpath "${PERFKIT:-perfkit}")
PATH=$(dirname "$perfkit"):$PATH
peers=$PWD/scripts/peers
make_scratch

echo "$(perfkit cpuid -f simple | paste -sd ' '), $(nproc) CPUs, Linux $(uname -r), $(perf version)"
printf '\n| Work | Target | Measured | |\n|---|---|---|---|\n'
for part; do
	mkdir "$scratch/$part"
	(cd "$scratch/$part" && bash "$peers/$part.sh")
done
