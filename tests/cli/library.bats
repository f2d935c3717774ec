#!/usr/bin/env bats
# Programs that link libperfkit. tests/install builds them from installed files.

load helpers
load benchmarks

LIBRARY=$ROOT/build/libperfkit.a

# link COMPILER SOURCE PROGRAM
link() {
	local libraries=(-lbsd -ljansson -lyaml -lelf)
	[ ! -d "$ROOT/build/libraries/$(uname -m)" ] || libraries=()
	"$1" -O2 -Wall -Werror -I"$ROOT/include" "$2" -o "$3" "$LIBRARY" "${libraries[@]}" -lm -pthread
}

setup_file() {
	[ -f "$LIBRARY" ] || skip 'needs make lib'
	link gcc "$BATS_TEST_DIRNAME/library-user.c" "$BATS_FILE_TMPDIR/mine"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ln -s "$BATS_FILE_TMPDIR/mine" mine
	export PERFKIT_BENCH_OPTS='--time 2ms --repeat 1'
}

@test "the library exports what the header declares, and nothing else" {
	nm --extern-only --defined-only --format=just-symbols "$LIBRARY" | sort >exported
	sed -nE '/^(static|#)/!s/^[a-z].*[ *](pk_[a-z_]+)\(.*/\1/p' "$ROOT/include/perfkit.h" | sort | diff - exported
}

@test "the header is strict C11, and C++ from C++11 on" {
	gcc -std=c11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c "$ROOT/include/perfkit.h"
	command -v g++ || skip 'needs g++'
	g++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ "$ROOT/include/perfkit.h"
}

@test "each example is short, and the command at its top runs" {
	command -v g++ || skip 'needs g++'
	for example in "$ROOT"/examples/*; do
		[ "$(wc -l <"$example")" -lt 50 ]
		name=$(basename "${example%.*}")
		link "$([[ $example == *.c ]] && echo gcc || echo g++)" "$example" "$name"
		read -ra words < <(sed -n 's/^ \*\t\(\.\/.*\) --time .*/\1/p' "$example")
		expect 0 "${words[@]}" --json
		all_hold 'length > 1 and all(.metrics[.headline].value > 0)'
	done
}

@test "the programs of the man page and the topic page run" {
	awk '/^```/ { fences++; next } fences == 1' "$ROOT/Documentation/libperfkit.3.scd" >page.c
	link gcc page.c page
	expect 0 ./page bench mine parse
	awk '/^```/ { on = /^```c$/; next } on' "$ROOT/Documentation/extending.md" >topic.c
	tail -n +7 "$ROOT/examples/lock.c" | diff - topic.c
}

@test "an added benchmark is listed, completed, and takes turns" {
	export ADD=mine/empty
	expect 0 ./mine bench
	prints '^ +mine: '
	expect 0 ./mine --complete bench mine ''
	prints '^empty'
	cp mine old
	expect 0 ./mine compare --json --trials 2 './old bench mine empty' './mine bench mine empty'
	holds '.turns and .rows[0].metric == "time"'
	expect 0 env ADD=lock/empty ./mine bench lock all --json
	all_hold 'map(.benchmark) == ["lock/mutex", "lock/rwlock", "lock/cond", "lock/empty"]'
}

@test "a lock with read functions is a mutex and an rwlock" {
	expect 0 env ADD=both ./mine bench lock mutex --lock both
	expect 0 env ADD=both ./mine bench lock rwlock --lock all --json
	all_hold 'map(.params.lock) == ["pthread", "writer", "both"]'
	refuses 2 'one of pthread, writer' env ADD=nothing ./mine bench lock rwlock --lock nothing
}

# The long hold makes even threads that only preempt each other overlap.
@test "a lock that lets two threads in gives status 1 and no figure" {
	options=(--cpus "$(first_cpu)" -t 2 --hold 10us --time 1h --trials 4 -o saved)
	refuses 1 "the lock 'nothing' broke mutual exclusion" env ADD=nothing ./mine bench lock mutex --lock nothing --json "${options[@]}"
	[ -z "$output" ]
	refuses 1 'broke mutual exclusion' env ADD=nothing ./mine bench lock mutex --lock nothing -t 2 --time 1h
	refuses 1 'broke mutual exclusion' env ADD=free-readers ./mine bench lock rwlock --lock free-readers --readers 50 "${options[@]}"
	[ ! -s saved ]
}

@test "a mistake in an addition is one line and status 1" {
	refuses 1 "the lock 'ticket' needs a name that no other lock has" env ADD=ticket ./mine version
	refuses 1 "the lock 'a,b' needs a name of" env ADD=a,b ./mine version
	refuses 1 "the lock 'half' needs a lock and an unlock" env ADD=half ./mine version
	refuses 1 "'lock/cond' needs a name that no other has" env ADD=lock/cond ./mine version
	refuses 1 "'unslashed' needs a name such as" env ADD=unslashed ./mine version
	refuses 1 "cannot initialise the lock 'refuses': Cannot allocate" env ADD=refuses ./mine bench lock mutex --lock refuses
}
