#!/usr/bin/env bats
# The set-up and test scripts. PATH holds only basic tools and mocks, so nothing is installed.

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p bin tree/tests
	cp -R "$ROOT/scripts" tree
	cp "$ROOT/tests/run.sh" tree/tests
	for tool in awk cat dirname env grep mkdir mktemp nproc rm tee; do
		ln -s "$(command -v "$tool")" bin
	done
	for tool in gcc make bats bzip2 jq scdoc strace lscpu taskset script pgrep dpkg; do
		mock "$tool" true
	done
	mock id 'echo 0'
	mock apt-get "echo \"apt-get \$*\" >>'$PWD/calls'"
}

# mock PROGRAM SHELL_CODE
mock() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

# script_gives STATUS SCRIPT ARGUMENT...
script_gives() {
	expect "$1" env PATH="$PWD/bin" PERFKIT="$PWD/bin/perfkit" "tree/$2" "${@:3}" </dev/null
}

@test "packages.sh does nothing when nothing is missing" {
	script_gives 0 scripts/packages.sh build test
	[ ! -e calls ]
	[ -z "$output${stderr:-}" ]
}

@test "as root, packages.sh updates the lists and installs only what is missing" {
	rm bin/jq bin/pgrep
	mock make false
	script_gives 0 scripts/packages.sh build test
	expect 0 cat calls
	[[ $output == *' update'$'\n'*' --no-install-recommends jq procps libbsd-dev libjansson-dev libyaml-dev libelf-dev' ]]
}

@test "packages.sh goes through a sudo that agrees" {
	rm bin/jq
	mock id 'echo 1000'
	mock sudo "[ \"\$1\" = -n ] || echo \"sudo \$*\" >>'$PWD/calls'"
	script_gives 0 scripts/packages.sh test
	expect 0 cat calls
	prints '^sudo .*apt-get .*install .* jq$'
	lacks '^apt-get'
}

@test "when sudo refuses, packages.sh unpacks the libraries" {
	mock id 'echo 1000'
	mock sudo false
	mock make false
	mock ../tree/scripts/libraries.sh 'echo unpacked'
	script_gives 0 scripts/packages.sh build
	prints '^unpacked$'
	[ ! -e calls ]
}

@test "without root, packages.sh names what only an administrator can install" {
	rm bin/gcc
	mock id 'echo 1000'
	script_gives 1 scripts/packages.sh build
	output=${stderr:-} prints 'administrator.*apt install gcc libc6-dev$'
}

@test "packages.sh fails when the installation does" {
	rm bin/jq
	mock apt-get 'echo "E: no space left"; false'
	script_gives 1 scripts/packages.sh test
	output=${stderr:-} prints 'no space left'
}

@test "run.sh ends with the totals of both runners" {
	mock perfkit 'printf "ok 1 - a\nok 2 - b # SKIP why\n"'
	mock bats 'printf "ok 1 c\nok 2 d # skip why\nok 3 e\n"'
	script_gives 0 tests/run.sh
	[ "${lines[-1]}" = '3 passed, 0 failed, 2 skipped' ]
}

@test "run.sh counts a failed test, and a runner that dies" {
	mock perfkit 'echo "ok 1 - a"; exit 139'
	mock bats 'echo "not ok 1 b"; false'
	script_gives 1 tests/run.sh
	[ "${lines[-1]}" = '1 passed, 2 failed, 0 skipped' ]
}
