#!/usr/bin/env bats
# Dispatch, help, and `perfkit test`.

load helpers

@test "help lists what exists, with an example, at every level" {
	for words in '' help --help 'help test' 'test --help' bench 'bench --help' 'bench futex' \
		'help bench futex' 'bench futex all -h' 'bench futex wake --help' 'help bench futex wake'; do
		read -ra words <<<"$words"
		expect 0 perfkit "${words[@]}"
		prints '^usage: perfkit'
		prints '^  perfkit '
		lacks '.{81}'
	done
	prints '^  -w, --nwakes N '
	expect 0 perfkit bench futex
	prints '^ wake-parallel: '
}

@test "version and --version agree" {
	expect 0 perfkit version
	prints '^perfkit version [0-9]+\.[0-9]+\.[0-9]+$'
	[ "$output" = "$(perfkit --version)" ]
}

@test "a mistyped word gets a suggestion and status 2" {
	refuses 2 "did you mean 'bench'" perfkit bnech
	refuses 2 "did you mean 'test'" perfkit help tset
	refuses 2 "Unknown collection: 'futx'; did you mean 'futex'" perfkit bench futx wake
	refuses 2 "did you mean 'futex wake'" perfkit bench wake
	refuses 2 "did you mean 'wake'" perfkit bench futex wkae
	refuses 2 "did you mean '--threads'" perfkit bench futex wake --thraeds 4
	refuses 2 "did you mean '--classic'" perfkit bench futex wake --class
	refuses 2 "ambiguous option '--s'" perfkit bench futex wake --s
	refuses 2 "unexpected argument 'now'" perfkit version now
}

@test "control characters in a message stay text" {
	refuses 2 'a\033[31m\012b' perfkit $'a\e[31m\nb'
}

@test "a failed write to stdout is a failure" {
	for command in version 'bench futex wake --time 1ms' 'test fdarray'; do
		refuses 1 'standard output' sh -c "perfkit $command >/dev/full"
		refuses 1 'standard output' sh -c "perfkit $command >&-"
	done
}

@test "test: a suite's name or number runs all its cases" {
	expect 0 perfkit test FDArray
	prints '^  1: fdarray +:$'
	prints '^  1\.7: .* +: Ok$'
	[ "${lines[-1]}" = '7 passed, 0 failed, 0 skipped' ]
	[ "$output" = "$(perfkit test -F 1)" ]
}

@test "test: text picks cases, and nothing matching is status 2" {
	expect 0 perfkit test 'real pipes' 'failed growth'
	[ "${lines[-1]}" = '2 passed, 0 failed, 0 skipped' ]
	refuses 2 "no test matches '1-2'" perfkit test 1-2
	refuses 2 "no test matches '999'" perfkit test list 999
	refuses 2 '--skip' perfkit test -s 1,x
}

@test "test: list, skip, JSON and TAP" {
	expect 0 perfkit test list fdarray
	[ "${lines[0]}" = '  1: fdarray' ]
	lacks 'Ok|passed'
	expect 0 perfkit test -s 1 1
	prints ': Skip \(user override\)$'
	[ "${lines[-1]}" = '0 passed, 0 failed, 7 skipped' ]
	expect 0 perfkit test --json 1
	holds '.format == 1 and .kind == "test" and .suite == "fdarray" and .status == "ok" and .reason == null'
	expect 0 perfkit test --tap -s 1 1 Medians
	prints '^1\.\.[0-9]+$'
	prints '^ok 7 - fdarray: .* # SKIP user override$'
	prints '^ok 8 - stats: Medians$'
}

@test "test: a case past its deadline is one FAILED! line and status 1" {
	strace -o /dev/null true || skip 'strace does not work here'
	# Held for two seconds, so that it cannot finish first on a busy machine.
	expect 1 strace -f -qq -o /dev/null -e trace=setitimer -e inject=setitimer:delay_exit=2s:when=1 \
		perfkit test --timeout 1ms 'slow to block'
	[ "$(grep -c 'FAILED!' <<<"$output")" -eq 1 ]
	prints 'did not finish within 1ms'
	[ "${lines[-1]}" = '0 passed, 1 failed, 0 skipped' ]
}
