#!/usr/bin/env bats
# The static binary as the first process of a guest that holds nothing else: no shell,
# no /proc and no /sys. GUEST_CPU says which.

load helpers

# The kernel panics when its first process ends, and gives the status as it does.
succeeds_as_init() {
	install -D "$(static_binary "$GUEST_CPU")" root/init
	run "$BATS_TEST_DIRNAME/boot.sh" "$GUEST_CPU" 6.1 "$PWD/root" "NO_COLOR=1 -- $*" -smp 2
	echo "$output"
	prints 'Attempted to kill init! exitcode=0x00000000'
}

@test "$GUEST_CPU: the static binary is one stripped file under 2 MB" {
	expect 0 readelf --wide --sections --segments "$(static_binary "$GUEST_CPU")"
	prints ' \.text '
	lacks 'INTERP|\.symtab|\.debug_'
	[ "$(stat -c %s "$(static_binary "$GUEST_CPU")")" -lt 2000000 ]
}

@test "$GUEST_CPU: the self-tests pass in an empty guest" {
	succeeds_as_init "$(self_test_words "$GUEST_CPU")"
	prints ': Ok$'
}
