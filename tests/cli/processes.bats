#!/usr/bin/env bats
# Signals, pipes, terminals and other processes: nothing hangs, strays or loses a record.
# shellcheck disable=SC2016,SC2030,SC2031

load helpers
load results
load benchmarks

QUICK=(bench -r 1 syscall basic -l 10)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp
	records 1 1000 >one
}

# ended FILE: the process whose id it holds is gone, or a zombie.
ended() {
	[[ $(ps -o stat= -p "$(<"$1")") != [!Z]* ]]
}

no_temporary_file() {
	[ -z "$(ls tmp)" ]
}

# Descriptor 5 holds the FIFO "stalled" open and full, and never reads it.
stall() {
	mkfifo stalled
	exec 5<>stalled
	dd if=/dev/zero of=stalled oflag=nonblock bs=4096 count=1024 2>/dev/null || true
}

catches_sigterm() {
	(("0x$(awk '/^SigCgt/ { print $2 }' "/proc/$1/status")" & 1 << 14))
}

@test "compare shows each different line of standard error once, and whose it is" {
	expect 0 perfkit compare --trials 6 --prepare 'echo "$SAID" | cat >&2' 'cat one' 'echo "$SAID" >&2; cat one'
	[ -z "${stderr:-}" ]
	SAID=$'cannot preload\e[2J' expect 0 perfkit compare --trials 6 \
		'echo "$SAID" >&2; cat one' 'echo "$SAID" >&2;  cat one'
	[ "$(grep -Fxc '  cannot preload\033[2J' <<<"$stderr")" -eq 1 ]
	[ "$(grep -c "cat one' wrote to standard error" <<<"$stderr")" -eq 2 ]
	[ "$(wc -l <<<"$stderr")" -eq 3 ]
}

@test "a command that says much hides nothing that --prepare says later" {
	expect 0 perfkit compare --trials 6 --prepare 'echo >>n; [ $(wc -l <n) -lt 9 ] || echo late >&2' \
		'cat one' 'seq -f "line %g of $$" 50 >&2; cat one'
	[ "$(grep -c '^  line' <<<"${stderr:-}")" -eq 40 ]
	[ "$(grep -c 'left out\|^  late' <<<"$stderr")" -eq 2 ]
}

@test "only the bare word perfkit is ours, and turns are still taken" {
	mkdir beside theirs
	cp "$PERFKIT" beside/perfkit
	printf '#!/bin/sh\nexit 9\n' | tee beside/cat >theirs/perfkit
	chmod +x beside/cat theirs/perfkit
	ours=(env PATH="$PWD/theirs:$PATH" beside/perfkit)
	expect 0 "${ours[@]}" compare --trials 2 'cat one' 'cat one'
	expect 0 "${ours[@]}" time --trials 1 'perfkit version | cat'
	expect 0 "${ours[@]}" compare --trials 2 --json 'perfkit bench syscall basic' 'chrt -b 0 perfkit bench syscall basic'
	holds .turns
	expect 0 "${ours[@]}" time --trials 1 'echo "$PATH" >path'
	[ "$(<path)" = "$PWD/theirs:$PATH" ]
	no_temporary_file
}

@test "a compared command that wants the terminal fails at once" {
	for command in 'stty sane </dev/tty; cat one' 'read -r line </dev/tty' 'cat /dev/tty | cat'; do
		expect 1 script -qec "perfkit compare 'cat one' '$command'" /dev/null </dev/null
		prints 'wants the terminal'
	done
	no_temporary_file
}

@test "a perf that is a script around the link leads to the real perf, or an error" {
	mkdir link script real
	ln -s "$PERFKIT" link/perf
	printf '#!/bin/sh\n[ "$1" != nest ] || { shift; perf "$@"; exit; }\necho "real $1"\n' >real/perf
	for body in {'exec ',}{,'/usr/bin/env -i PATH="$PATH" '}'link/perf "$@"'{,' more'}; do
		printf '#!/bin/sh\n%s\n' "$body" >script/perf
		chmod +x script/perf real/perf
		for first in link:script script:link; do
			expect 0 env PATH="$first:real" perf stat
			[ "$output" = 'real stat' ]
			refuses 1 'no other perf' env PATH="$first" perf stat
		done
	done
	# Each round makes the PATH longer, so no perf is ever the last.
	printf '#!/bin/sh\nexec /usr/bin/env -i PATH="script:$PATH" link/perf "$@"\n' >script/perf
	refuses 1 'no other perf' env PATH=script:real perf stat
	# The real perf may measure a command that runs perf.
	expect 0 env PATH=link:real perf nest nest stat
	[ "$output" = 'real stat' ]
}

@test "SIGTERM ends a command whose reader has stalled" {
	stall
	for line in "${QUICK[*]} -o stalled" "${QUICK[*]} --trials 2 -o stalled" "${QUICK[*]} --json >stalled" \
		'bench --time 60s -o stalled futex hash -t 1' "compare -o stalled 'cat one' 'cat one'" \
		"compare 'cat one' 'echo words >&2; cat one' >stalled 2>&1"; do
		setsid sh -c "exec perfkit $line" >out 2>err 3>&- &
		pid=$!
		eventually catches_sigterm "$pid"
		# Either order must work, but the blocked write is the one to cover.
		sleep 0.1
		kill -TERM "$pid"
		finish 143
	done
	no_temporary_file
}

@test "after SIGKILL to compare or its group, nothing runs on and no file stays" {
	cat >side <<-'END'
		setsid sh -c 'echo $$ >daemon; exec sleep 300' &
		env -u PERFKIT_RECORDS sh -c 'trap "" TERM; echo $$ >stubborn; exec sleep 300' &
		perfkit bench --time 300s futex wake -t 1 &
		echo $! >benchmark
		wait
	END
	for group in '' -; do
		rm -f daemon stubborn benchmark
		start compare 'sh side; true' 'sh side; true'
		for name in daemon stubborn benchmark; do
			eventually test -s "$name"
		done
		kill -KILL -- "$group$pid"
		finish 137
		for name in daemon stubborn benchmark; do
			eventually ended "$name"
		done
		eventually no_temporary_file
	done
}

@test "a signal that was ignored at the start stays ignored, in commands too" {
	for signal in INT QUIT TERM HUP PIPE; do
		command="kill -$signal \$PPID \$\$; cat one"
		expect 0 env --ignore-signal="$signal" perfkit compare --json --trials 2 "$command" "$command"
		holds '.rows[0].n_old == 2 and (.interrupted | not)'
	done
}

@test "a small stack is enough for a sweep or compare, and a tiny one is refused" {
	expect 0 prlimit --stack=65536 perfkit bench --rounds 1 -r 1 futex wake -t 1,2
	expect 0 prlimit --stack=65536 perfkit compare --trials 2 'cat one' "perfkit bench futex wake -t 1"
	refuses 1 'ulimit -s' env -i "$(command -v prlimit)" --stack=28672 "$PERFKIT" cpuid
}

@test "a reader that leaves early gets status 1 and no message" {
	records 4000 1000 '.params.threads = $i' >many
	for format in default json csv markdown go; do
		expect 1 bash -o pipefail -c "perfkit report -f $format many | head -c 1"
		[ -z "${stderr:-}" ]
	done
}

@test "records survive text that goes to the same file" {
	for way in '-o /dev/stdout >f' '-o f >f' '-o /dev/stdout | cat >f' '-o f -f simple >f 2>&1'; do
		expect 0 sh -c "perfkit ${QUICK[*]} --trials 3 $way"
		[ "$(grep '^{' f | jq -r .status | xargs)" = 'ok ok ok' ]
	done
}

@test "four writers to one FIFO give whole records" {
	local writers=()
	records 1 1000 '.detail.filler = "x" * 100000' >large
	mkfifo fifo
	exec 5<>fifo
	# Small reads keep the writers waiting side by side.
	timeout 120 dd if=fifo of=all bs=512 3>&- 5<&- &
	for _ in 1 2 3 4; do
		timeout 120 perfkit compare --trials 5 -o fifo 'cat large' 'cat large' >/dev/null 3>&- &
		writers+=($!)
	done
	wait "${writers[@]}"
	exec 5<&-
	wait
	[ "$(jq '.detail.filler | length' all | uniq -c | xargs)" = '40 100000' ]
}

@test "Unicode's controls are escaped like ASCII's, and its letters and joiners are kept" {
	records 1 1000 '.label = "a\u009b\u202e\u2066\u200f\u061c\u2028\ufeffz \u00e9\u200d"' >labelled
	for way in '-f default' '-f markdown' '-f csv' '--html -'; do
		LC_ALL=C.UTF-8 on_terminal "stty cols 200; perfkit report $way labelled"
		output=$(tr -s '\134' <<<"$output")
		[[ $output == *'a\302\233\342\200\256\342\201\246\342\200\217\330\234\342\200\250\357\273\277z'* ]]
		[[ $output == *$'\303\251\342\200\215'* ]]
	done
}
