#!/usr/bin/env bats
# When compare --kernel boots more than the fewest pairs. The guests are scripts, but the
# rule applies only after the default 20 s, which is too long for tests/cli. Trials sleep
# so that six pairs outlast those 20 s on any machine.
# shellcheck disable=SC2016 # the variables in single quotes are the script's

load ../cli/helpers
load ../cli/scripted-guests

# compare_with NEW OPTION...: the old kernel takes 1000 ns, and in its boot $2 the new takes NEW.
compare_with() {
	guests 'sleep 1.7; if [ "$1" = old ]; then echo 1000; else echo $(('"$1"')); fi'
	expect 0 perfkit compare --kernel old --kernel new "${@:2}" 'perfkit bench syscall basic'
}

nr_pairs() {
	grep -c -- '-kernel new ' arguments
}

@test "more boots follow if they could settle a row" {
	compare_with '$2 == 1 ? 990 : 1030 + $2'
	prints ' worse$'
	[[ ${output//$'\n'/ } == *'a few more boots could settle'* ]]
	[ "$(nr_pairs)" -gt 6 ]
}

@test "none follow a verdict" {
	compare_with '1030 + $2'
	prints ' 6 +worse$'
	[ "$(nr_pairs)" -eq 6 ]
}

@test "none follow if the row would take too many" {
	compare_with '$2 % 2 ? 890 + $2 : 1112 + $2'
	prints ' 6 +unsure'
	[ "$(nr_pairs)" -eq 6 ]
}

@test "none follow the number that was asked for" {
	compare_with '$2 == 1 ? 990 : 1030 + $2' --trials 6
	prints ' 6 +unsure'
	[ "$(nr_pairs)" -eq 6 ]
}
