#!/usr/bin/env bats
# compare --kernel with Debian's kernels, on x86-64. QEMU is reached only through
# stand-in.sh, so the tests of timing run under emulation too, and judge no figure.
# shellcheck disable=SC2016 # the variables in single quotes are jq's

load helpers

OLD=$ROOT/build/guests/x86_64-6.1/vmlinuz
NEW=$ROOT/build/guests/x86_64-6.12/vmlinuz
BENCH='perfkit bench syscall basic --time 5ms'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	use_stand_in x86_64
	mkdir tmp
	export TMPDIR=$PWD/tmp DEADLINE=900
}

teardown() {
	local pid
	while read -r pid _; do
		[ ! -e "/proc/$pid" ] || return
	done <"$STAND_IN_LOG"
	[ -z "$(ls -A tmp)" ]
}

# boot_fails TEXT OPTION...: both sides fail alike, and the console's end follows the error line.
boot_fails() {
	expect 1 perfkit compare --emulate --trials 1 --kernel "$OLD" --kernel "$OLD" "${@:2}" "$BENCH"
	[[ $(head -1 <<<"${stderr:-}") == "perfkit: the kernel '$OLD' (old) "*"$1"* ]]
	[ "$(grep -c '^perfkit: ' <<<"$stderr")" -eq 1 ]
}

@test "with KVM's arguments, a comparison is of time, and its trials alternate" {
	expect 0 perfkit compare --kernel "$OLD" --kernel "$NEW" --guest-cpus 2 --trials 1 -o saved \
		'perfkit bench futex wake -t 2,4'
	prints '^old: Linux 6\.1\.'
	prints 'x86_64-6.1/vmlinuz'
	prints '^new: Linux 6\.12\.'
	prints 'guests under KVM'
	[ "$(grep -c -- '-accel kvm' "$STAND_IN_LOG")" -eq 2 ]
	output=$(<saved)
	holds '.guest.accel == "kvm" and .metrics.wake.unit == "ns" and .machine.online == "0-1"'
	all_hold '(map(.params.threads) | unique) == [2, 4] and (map(.machine.boot) | unique | length) == 2'
}

@test "every benchmark has a count, or the reason why not" {
	expect 0 perfkit compare --emulate --kernel "$OLD" --kernel "$NEW" --trials 1 -o saved 'perfkit bench all --time 2ms'
	prints 'cannot see'
	output=$(<saved)
	holds '.metrics[.headline // ""].unit == "instructions" or (.reason | test("no instruction count|needs"))'
	all_hold 'map(select(.status == "skipped") | .benchmark) | unique == ["cache/atomic", "cache/c2c",
		"cache/latency", "futex/lock-pi", "lock/mutex", "lock/rwlock", "mem/memcpy", "mem/memset",
		"sched/requests", "sched/timer"]'
}

@test "a guest is not measured while its kernel tests its ciphers" {
	expect 0 perfkit compare --emulate --kernel "$NEW" --append cryptomgr.notests=1 --append cryptomgr.notests=0 \
		--trials 1 --json "$BENCH"
	holds '.rows[0].change | fabs < 1'
}

@test "a libperfkit program brings its benchmarks, and sees none of the host's files" {
	cat >mine.c <<-'END'
		#include <perfkit.h>
		#include <unistd.h>

		static int look(struct pk_trial *trial, int64_t count)
		{
			while (count--)
				if (!access("/etc/passwd", F_OK))
					return pk_fail(trial, 0, "the host's files are here");
			return 0;
		}

		static int nap(struct pk_trial *trial, int64_t count)
		{
			return pk_sleep_until(trial, pk_now() + 100000 * count);
		}

		int main(int argc, char **argv)
		{
			pk_add_benchmark(&(struct pk_benchmark){ .name = "mine/look", .summary = "Look", .loop = look });
			pk_add_benchmark(&(struct pk_benchmark){ .name = "mine/nap", .summary = "Nap", .loop = nap });
			return pk_main(argc, argv);
		}
	END
	make -s -C "$ROOT" -o build/libperfkit.a install-lib PREFIX="$PWD/prefix"
	read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs perfkit)
	cc -o mine mine.c "${flags[@]}"
	expect 0 ./mine compare --emulate --kernel "$OLD" --kernel "$OLD" --trials 1 --json './mine bench mine all'
	holds '[.rows[].benchmark] == ["mine/look"] and (.unmatched[0].reason | test("sleeps while it is timed"))'
}

@test "a kernel that cannot serve gets one line" {
	boot_fails 'needs CONFIG_BLK_DEV_INITRD' --append initcall_blacklist=populate_rootfs
	boot_fails 'needs CONFIG_BINFMT_ELF' --append initcall_blacklist=init_elf_binfmt,init_compat_elf_binfmt
	boot_fails 'second serial port' --append 8250.nr_uarts=1
	boot_fails 'panicked: Attempted to kill init' --append rdinit=/bin/true
	boot_fails 'did not boot within the --timeout of 1s' --timeout 1s
	refuses 1 'too little memory in 64MB' perfkit compare --emulate --kernel "$OLD" --kernel "$OLD" --guest-memory 64MB "$BENCH"
	boot_fails 'too little memory' --append mem=64M
}

@test "a command that fails in a guest is explained" {
	expect 1 perfkit compare --emulate --kernel "$OLD" --kernel "$OLD" 'perfkit bench cache latency'
	[[ $stderr == *'it has no instruction count, as it measures caches and memory'* ]]
}

@test "a bisection skips a new kernel that does not boot, or was not built" {
	expect 125 perfkit compare --bisect --emulate --kernel "$OLD" --append '' --append rdinit=/absent "$BENCH"
	[ "$(grep -c '^perfkit: the kernel' <<<"$stderr")" -eq 1 ]
	expect 125 perfkit compare --bisect --emulate --kernel "$OLD" --kernel absent "$BENCH"
}

@test "KVM that takes a guest and never runs it is given up on" {
	printf '#!/bin/sh\nexec sleep 600\n' >silent
	chmod +x silent
	REAL_QEMU=$PWD/silent expect 1 perfkit compare --kernel "$OLD" --kernel "$NEW" "$BENCH"
	[[ $stderr == *'nothing for 10s'*--emulate* ]]
}
