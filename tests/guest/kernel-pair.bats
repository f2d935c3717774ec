#!/usr/bin/env bats
# One pair of boots for compare --kernel, by the static binary. GUEST_CPU says which.

load helpers

@test "$GUEST_CPU: the static binary counts a system call's instructions in two guests" {
	local kernel=$ROOT/build/guests/$GUEST_CPU-$GUEST_KERNEL/vmlinuz runner=()
	[ "$GUEST_CPU" = "$(uname -m)" ] || runner=("qemu-$GUEST_CPU")
	use_stand_in "$GUEST_CPU"
	DEADLINE=400 expect 0 "${runner[@]}" "$(static_binary "$GUEST_CPU")" compare --emulate --trials 1 --json \
		--kernel "$kernel" --append one=1 --append two=2 'perfkit bench syscall basic --time 10ms'
	holds '.rows[0] | .unit == "instructions" and .old > 50 and .old < 2000 and (.change | fabs) < 0.5'
	holds '[.sides[].guest.append] == ["one=1", "two=2"] and all(.sides[]; .machine.kernel | startswith("6."))'
}
