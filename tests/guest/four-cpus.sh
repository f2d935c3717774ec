# Runs in the guest of four-cpus.bats.
# shellcheck shell=dash

set_online 1 0
record cpuid perfkit cpuid --json
record cpuid-3 perfkit cpuid --cpu 3 --json
record cpuid-1 perfkit cpuid --cpu 1
record cacheline perfkit cacheline --json
record wake perfkit bench futex wake -t 8 --time 50ms --json

set_online 1 1
set_online 0 0
record cpuid-without-0 perfkit cpuid --json
record wake-without-0 perfkit bench futex wake --time 50ms --json
