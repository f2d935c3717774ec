# Runs in the guest of two-nodes.bats.
# shellcheck shell=dash

record kernel uname -r
record nodes cat /sys/devices/system/node/node0/cpulist /sys/devices/system/node/node1/cpulist
record futex2 perfkit bench futex wake --futex2 --time 50ms -f json
record quota confined cpu.max '5000 100000' perfkit bench futex wake --time 500ms -f json
record cpuset confined cpuset.cpus 2-3,6 perfkit bench futex all --time 50ms -f json
record c2c perfkit bench cache c2c --cpus 0-4 --repeat 1 --rounds 1 --parallel -f json
record c2c-in-turn perfkit bench cache c2c --cpus 0-4 --repeat 1 --rounds 1 -f json
record scale confined cpuset.cpus 2-4 perfkit bench scale mmap --time 20ms -f json
record scale-memory confined memory.max 100M perfkit bench scale page-fault -t 2 -m private-file -s 32MB
set_online 5 0
record requests perfkit bench sched requests -m 2 -F 16 --time 50ms -f json
record timer perfkit bench sched timer --time 50ms -f json
record offline perfkit bench futex all --time 50ms -f json
