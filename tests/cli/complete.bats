#!/usr/bin/env bats
# perfkit --complete, and the bash and zsh scripts over it.

load helpers

# offers CANDIDATES WORD...: exactly these, in this order.
offers() {
	expect 0 perfkit --complete "${@:2}"
	[ "$(cut -f1 <<<"$output" | paste -sd ' ')" = "$1" ]
}

@test "completes commands, collections and benchmarks, with descriptions" {
	offers bench be
	offers futex bench fu
	offers 'wake wake-parallel' bench futex wak
	prints $'^wake\t[A-Z]'
	offers fdarray test fd
	expect 0 perfkit --complete
	prints '^version'
}

@test "completes the same names after help, and no options" {
	offers bench help be
	offers waitv help bench futex wai
	offers '' help bench futex wake ''
	offers '' help test ''
}

@test "offers a benchmark's options only after its name" {
	offers '' bench --thr
	offers --threads bench futex wake --thr
	offers --classic bench futex wake --cla
	offers --classic bench futex all --cla
}

@test "does not take an option's value for a name" {
	offers futex bench --label futex fu
	offers futex bench -r 5 --classic fu
	offers futex bench -r5 --time=1s fu
}

@test "offers an option's choices, by the letter's owner" {
	offers json bench futex wake --format j
	offers json bench futex wake -sf j
	offers '' bench futex hash -f j
	offers tap test -f t
	offers '' bench futex wake -t ''
}

@test "leaves file names to the shell" {
	expect 3 perfkit --complete bench --output ''
	expect 3 perfkit --complete cpuid --sysroot ''
	expect 3 perfkit --complete diff old.jsonl ''
	offers --json diff old.jsonl --js
}

@test "offers nothing, in silence, after a name that does not exist" {
	for words in nonesuch 'bench nonesuch' 'bench futex nonesuch' 'bench nonesuch wake'; do
		read -ra words <<<"$words"
		offers '' "${words[@]}" ''
		[ -z "${stderr:-}" ]
	done
}

# type_at SHELL: types a line with tabs into an interactive shell on a terminal,
# then puts "echo" before it, so that the completed words are printed.
type_at() {
	local line=$'perfkit be\t--output some-\tfu\tlaten\t--thr\t4 --format=j\t'
	touch some-file
	printf '%s\001echo got: \nexit\n' "$line" >keys
	TERM=dumb HOME=$PWD expect 0 script --quiet --command "$1" /dev/null <keys
	prints 'got: perfkit bench --output some-file futex latency --threads 4 --format=json ?.$'
}

@test "bash completes a line" {
	type_at "bash --rcfile '$ROOT/completion/perfkit.bash' -i"
}

@test "zsh completes a line" {
	command -v zsh || skip "zsh is not installed"
	cp "$ROOT/completion/perfkit.zsh" _perfkit
	# shellcheck disable=SC2016 # expanded by zsh
	echo 'bindkey -e; fpath=($HOME $fpath); autoload compinit; compinit -u -D' >.zshrc
	ZDOTDIR=$PWD type_at 'zsh -d -i'
}
