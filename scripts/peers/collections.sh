#!/bin/bash
# The other benchmarks that the installed perf has, and the time that a survey takes.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# if_perf_has TRIES UNIT REGEX COLLECTION BENCHMARK OPTION...
if_perf_has() {
	perf bench "$4" | grep "^ *$5:" >/dev/null || return 0
	beside_perf "$1" 15 "${@:2}"
}

per_op='^ *([0-9.]+) usecs/op'
bandwidth='^ *([0-9.]+) GB/sec'

if_perf_has 9 s '^ *Total time: ([0-9.]+) .*' sched messaging
if_perf_has 15 us "$per_op" sched pipe -l 10000
if_perf_has 7 us "$per_op" sched seccomp-notify -l 30000
if_perf_has 7 us "$per_op" syscall basic -l 2000000
if_perf_has 7 us "$per_op" syscall getpgid -l 2000000
if_perf_has 7 us "$per_op" syscall fork -l 1000
if_perf_has 7 us "$per_op" syscall execve -l 500
if_perf_has 9 GB/s "$bandwidth" mem memcpy -f default -l 2000
if_perf_has 9 GB/s "$bandwidth" mem memset -f default -l 2000
if_perf_has 7 ms '^Requeued.* in ([0-9.]+) ms.*' futex requeue -t 64
if_perf_has 5 ops/s '^Averaged ([0-9]+) .*' epoll wait -r 1
if_perf_has 5 calls '^Averaged ([0-9]+) ADD.*' epoll ctl -r 1

two_cpus=$(perfkit bench cache c2c --parallel --rounds 1 -r 1 --json | jq -r '.metrics.latency.matrix.cpus[:2] | join(",")')
took=$(seconds perfkit bench --cpus "$two_cpus" --time 100ms all)
row "\`bench --time 100ms all\`" "under 20 s on two CPUs" "$(calc "$took" %.1f) s" "$(calc "$took < 20")"
took=$(for _ in 1 2 3 4 5; do seconds perfkit bench --cpus "$two_cpus" cache c2c; done | median)
row "\`cache c2c\`" "under 0.2 s on two CPUs" "$(calc "$took" %.3f) s" "$(calc "$took < 0.2")"
