#!/usr/bin/env bats
# compare --kernel with scripted guests, so nothing here boots. tests/guest has the real ones.
# shellcheck disable=SC2016 # the variables in single quotes are the script's

load helpers
load scripted-guests

BENCH='perfkit bench syscall basic'

# fails TEXT OPTION...: status 1, and one error line with TEXT before the console's.
fails() {
	expect 1 perfkit compare --kernel old --kernel new "${@:2}" "$BENCH"
	local first=${stderr:-}
	[[ ${first%%$'\n'*} == 'perfkit: '*"$1"* && -z $output ]]
	[ "$(grep -c '^perfkit: ' <<<"$stderr")" -eq 1 ]
	nothing_is_left
}

is_gone() {
	[[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

nothing_is_left() {
	local pid
	while read -r pid; do
		eventually is_gone "$pid"
	done <pids
	[ -z "$(ls -A tmp)" ]
}

both_started() {
	[ "$(wc -l <arguments)" -eq 2 ]
}

@test "mistakes in the line are found before anything boots" {
	local two=(perfkit compare --kernel old --kernel new)
	refuses 2 '--append needs --kernel' perfkit compare --append quiet "$BENCH" "$BENCH"
	refuses 2 '--emulate needs --kernel' perfkit compare --emulate "$BENCH" "$BENCH"
	refuses 2 'needs 2 to 64 sides' perfkit compare --kernel old "$BENCH"
	refuses 2 'needs a command' "${two[@]}"
	refuses 2 '2 --kernel for 3 sides' "${two[@]}" --append a --append b --append c "$BENCH"
	refuses 2 'on one CPU' "${two[@]}" --emulate --guest-cpus 2 "$BENCH"
	refuses 2 '--turns does not work' "${two[@]}" --turns "$BENCH"
	refuses 2 'at most 1700 bytes' "${two[@]}" --append "$(printf %02000d 0)" "$BENCH"
	for command in hackbench "$BENCH | cat" "chrt -b 0 $BENCH" './old bench syscall basic' 'perfkit cpuid' ''; do
		refuses 2 'a guest has no shell' "${two[@]}" "$command"
	done
	refuses 2 "did you mean 'wake'" "${two[@]}" 'perfkit bench futex/wak'
	refuses 2 'names no benchmark' "${two[@]}" 'perfkit bench futex'
	[ -z "$output" ]
	refuses 2 "invalid value 'many'" "${two[@]}" 'perfkit bench futex wake -t many'
	refuses 2 "invalid value '0'" "${two[@]}" --param n=1,0 'perfkit bench futex wake -w {n}'
	refuses 2 'needs --sides n' "${two[@]}" --param n=1,2 --append 'n={n}' "$BENCH"
	refuses 2 'PERFKIT_GUEST tells a guest' "${two[@]}" --emulate --append 'quiet PERFKIT_GUEST=kvm' "$BENCH"
	refuses 2 'PERFKIT_GUEST tells a guest' "${two[@]}" --emulate "PERFKIT_GUEST= $BENCH"
	refuses 2 'give -o to compare' "${two[@]}" "$BENCH -o lost"
	[ ! -e pids ]
}

@test "an image must be a whole kernel of this architecture" {
	local against=(perfkit compare "$BENCH" --kernel old --kernel)
	echo text >text
	touch empty
	mkfifo fifo
	for file in text empty fifo mocks "$PERFKIT"; do
		refuses 1 "'$file' is not a kernel image" "${against[@]}" "$file"
	done
	refuses 1 "cannot read the kernel 'absent'" "${against[@]}" absent
	image other "$([ "$CPU" = x86_64 ] && echo aarch64 || echo x86_64)"
	refuses 1 "'other' is a kernel for " "${against[@]}" other
	put new 0x202 HdrS
	put new 0x236 '\x00'
	refuses 1 'for 32-bit x86' "${against[@]}" new
	if [ "$CPU" = x86_64 ]; then
		image cut x86_64
		put cut 0x1f4 '\x00\x01'
		refuses 1 'cut short' "${against[@]}" cut
	fi
	[ ! -e pids ]
}

@test "without QEMU, its package is named" {
	refuses 1 'Debian has it in qemu-system-' env PATH="$PWD/tmp" "$PERFKIT" compare --kernel old --kernel new "$BENCH"
}

@test "the options reach QEMU, and a guest gets no disk and no network" {
	qemu 'until [ "$(wc -l <arguments)" = 2 ]; do sleep 0.01; done; exit 1'
	expect 1 perfkit compare --kernel old --append pti=off --append 'pti=on quiet' \
		--guest-cpus 3 --guest-memory 300MB "$BENCH"
	[ "$(grep -c -- '-nodefaults .* -accel kvm .* -smp 3 -m 300M -kernel old ' arguments)" -eq 2 ]
	grep -q 'pti=off -serial' arguments
	grep -q 'pti=on quiet -serial' arguments
	run ! grep -E -- '-(icount|drive|netdev|nic|virtfs|fsdev) ' arguments
	rm arguments
	expect 1 perfkit compare --kernel old --param pti=off,on --sides pti --append 'pti={pti}' "$BENCH"
	grep -q 'pti=on -serial' arguments
	rm arguments
	expect 1 perfkit compare --emulate --kernel old --kernel new "$BENCH"
	[ "$(grep -c -- '-accel tcg .* -icount shift=0,sleep=off .*-smp 1 ' arguments)" -eq 2 ]
	run ! grep kvm arguments
}

@test "where KVM is missing, forbidden or broken, --emulate is named" {
	for reason in 'No such file or directory' 'Permission denied'; do
		qemu "echo 'Could not access KVM kernel module: $reason' >&2; exit 1"
		fails "KVM cannot run a guest here (Could not access KVM kernel module: $reason); --emulate"
	done
	qemu 'echo "KVM: entry failed, hardware error 0x7" >&2; exec sleep 600'
	fails 'hardware error 0x7); --emulate'
	qemu 'echo "qemu: error: failed to set MSR 0x10a" >&2; exit 134'
	fails 'failed to set MSR 0x10a; or KVM cannot run a guest here, and --emulate'
}

@test "a boot that fails gets its cause and the end of the console" {
	qemu 'echo "Linux version 9"; seq 100; echo "Kernel panic - not syncing: planted"'
	fails "the kernel 'old' (old) panicked: planted" --emulate
	[[ $stderr == *$'\n  100\n'* && $stderr != *$'\n  50\n'* ]]
	qemu 'echo "Kernel panic - not syncing: System is deadlocked on memory"'
	fails 'too little memory in 64MB; raise --guest-memory' --guest-memory 64MB
	qemu 'echo "Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0)"'
	fails CONFIG_BLK_DEV_INITRD --emulate
	qemu 'echo "init gives up: it needs CONFIG_FUTEX"'
	fails 'cannot run benchmarks: it needs CONFIG_FUTEX' --emulate
	qemu 'exit 0'
	fails 'it may need CONFIG_SERIAL_' --emulate
	qemu 'printf "Linux version 9\r\n\0\033[2Jlast words\r\n"; exec sleep 600'
	fails 'did not boot within the --timeout of 1s' --emulate --timeout 1s
	[[ $stderr != *$'\033'* ]]
}

@test "a bisection ends where no commit could be judged" {
	echo text >text
	expect 128 perfkit compare --bisect --kernel old --kernel text "$BENCH"
	expect 128 perfkit compare --bisect --kernel text --kernel new "$BENCH"
	qemu 'echo "Could not access KVM kernel module" >&2; exit 1'
	expect 128 perfkit compare --bisect --kernel old --kernel new "$BENCH"
}

@test "a guest that stops in a trial fails a gate, and a bisection skips it unless it is the baseline" {
	guests '[ "$1" = new ] || echo 1000'
	fails "the kernel 'new' (new) stopped" --fail-on-regression
	fails "the kernel 'new' (new) stopped" --until-sure
	expect 125 perfkit compare --bisect --kernel old --kernel new "$BENCH"
	expect 128 perfkit compare --bisect --kernel new --kernel old "$BENCH"
	nothing_is_left
}

@test "a guest gets each point of a sweep, and none of the host's environment" {
	guests 'echo 1000'
	HOST_ONLY=1 expect 1 perfkit compare --fail-on-regression --trials 1 --kernel old --kernel new \
		--param n=1,2 'perfkit bench futex wake -t {n}'
	prints '^ +2 +1.000 us +1.000 us .* 1 +unsure'
	both_started
	[[ $(tr '\0' ' ' <request.new) == PERFKIT_*' perfkit bench futex wake -t '[12]' ' ]]
	run ! grep -e HOST_ONLY -e PATH= request.new
	nothing_is_left
}

@test "no QEMU outlives perfkit" {
	qemu 'exec sleep 600'
	for signal in TERM KILL; do
		: >arguments
		perfkit compare --emulate --kernel old --kernel new "$BENCH" 3>&- &
		eventually both_started
		kill -"$signal" $!
		wait $! || true
		nothing_is_left
	done
}

@test "a count of instructions never passes for time" {
	export PERFKIT_GUEST=icount
	expect 0 perfkit bench --why --time 2ms -r 1 syscall/basic,futex/wake,futex/hash,mem,sched/timer --size 64KB --json
	holds '[.metrics[], .counters[]? | select(.value) | .unit] | all(. != "ns" and . != "ops/s" and . != "B/s")'
	holds '.elapsed == null and .reference == null and .detail.measured == null'
	holds '.status == "skipped" or .metrics[.headline].unit == "instructions"'
	all_hold 'map(select(.benchmark == "mem/memcpy")) | length == 1'
	all_hold 'map(select(.benchmark == "sched/timer"))[0].reason == "it has no instruction count, as it sleeps on timers"'
}
