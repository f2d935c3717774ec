# Runs in the guest of pmu.bats.
# shellcheck shell=dash

for size in 16 32; do
	record "copy-$size" perfkit bench --why --json -r 1 mem memcpy -f default -s "${size}KB" -l 400
done
record cycles perfkit bench --why --json -r 1 mem memcpy -f default -s 32KB -l 400 --cycles
# On one CPU, since the emulated PMU counts the instructions of both.
record threads perfkit bench --why --json -r 1 --cpus 0 sched pipe -l 200 -T
record processes perfkit bench --why --json -r 1 --cpus 0 sched pipe -l 200
for threads in 1 2; do
	record "mappers-$threads" perfkit bench --why --json -r 1 --cpus 0 mem mmap -f demand -s 256KB -l 5 -t "$threads"
done
record ending perfkit bench --why --json --cpus 0 sched messaging -g 1 -l 1
record time perfkit time --why --json --trials 3 --param n=1000,2000,4000 'seq {n}'
record turns perfkit compare --why --turns --trials 2 -o turns.jsonl \
	'perfkit bench --time 10ms syscall basic' 'perfkit bench --time 10ms futex pingpong'
record alone perfkit bench --why --json --time 10ms syscall basic

mkdir /etc
echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
chmod 755 /
for level in 2 3; do
	echo "$level" >/proc/sys/kernel/perf_event_paranoid
	record "paranoid-$level" su nobody -c '/bin/perfkit bench --why --json --time 10ms syscall basic'
done
