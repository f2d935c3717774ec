#!/usr/bin/env bats
# --setup, --prepare and --cleanup, and how long each process lives.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load helpers
load benchmarks

# "./daemon NAME" leaves its session and environment behind, holds the lock
# "port" as a server would, and is running once NAME has its process id.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cat >daemon <<-'END'
		#!/bin/sh
		exec 9>"${2:-port}"
		flock -n 9 || exit 1
		env -i setsid sleep 300 >/dev/null 2>&1 &
		until grep -qx sleep /proc/$!/comm; do :; done
		echo $! >"$1"
	END
	chmod +x daemon
}

alive() {
	[[ $(ps -o stat= -p "$(<"$1")") == [!Z]* ]]
}

ended() {
	[ -s "$1" ] && ! alive "$1"
}

# Debian's server is a link to this tool, in a package that would start a service.
needs_redis() {
	command -v redis-server >/dev/null && return
	command -v redis-check-rdb >/dev/null || skip 'needs redis'
	ln -s "$(command -v redis-check-rdb)" redis-server
	PATH=$PWD:$PATH
}

@test "what --prepare starts serves its own trial and no other, daemon or not" {
	expect 0 perfkit time --trials 3 --prepare 'sleep 300 & echo $! >job' 'kill -0 $(cat job)'
	ended job
	for command in time 'compare --extract x=.+'; do
		# shellcheck disable=SC2086
		expect 0 perfkit $command --trials 3 --prepare './daemon a' --prepare './daemon b' \
			'kill -0 $(cat a) && echo 1' 'kill -0 $(cat b) && echo 1'
		ended a
		ended b
	done
}

@test "a daemon that a compared command starts ends with its trial" {
	expect 0 perfkit compare --trials 2 --extract 'x=.+' './daemon a && echo 1' './daemon b && echo 1'
	ended a
	ended b
}

@test "what --setup starts lives through --cleanup, and records keep the commands" {
	expect 0 perfkit time --trials 2 -o saved.jsonl --setup './daemon a a.port' --setup './daemon b b.port' \
		--prepare 'API_TOKEN=abc true' --cleanup 'kill -0 $(cat a b) && echo >>cleaned' \
		'kill -0 $(cat a)' 'kill -0 $(cat b)'
	[ "$(wc -l <cleaned)" -eq 1 ]
	ended a
	ended b
	jq -es 'length == 4 and all(.setup == ["./daemon a a.port", "./daemon b b.port"][.pair.side] and
		.prepare == "API_TOKEN=*** true")' saved.jsonl
	expect 0 perfkit compare --trials 2 --json -o turns.jsonl --setup 'echo >>once' \
		'perfkit bench syscall basic' 'perfkit bench syscall basic'
	holds .turns
	[[ $(wc -l <once) == 1 && $(jq -r .setup turns.jsonl | uniq) == 'echo >>once' ]]
	expect 0 perfkit time --trials 1 --param n=1,2 --setup 'cp /bin/true built{n}' './built{n}'
	refuses 2 '2 --setup for 3 commands' perfkit time --setup : --setup : true true true
}

@test "--cleanup follows a failure, for the sides that were set up, and can fail itself" {
	refuses 1 "'false' exited" perfkit time --cleanup 'touch cleaned' false
	[ -e cleaned ]
	refuses 1 "'exit 2' exited" perfkit time --setup : --setup 'exit 2' --setup 'touch c' \
		--cleanup 'echo a >>log' --cleanup 'echo b >>log' --cleanup 'echo c >>log' true true true
	[[ $(xargs <log) == 'a b' && ! -e c ]]
	refuses 1 "'exit 5' exited" perfkit time --trials 1 --cleanup 'exit 5' true
	prints 'true: 1 trial'
	expect 125 perfkit time --bisect --setup false true true
	expect 128 perfkit time --bisect --setup false --setup true true true
}

@test "--cleanup follows Ctrl-C with the server still there, and a second Ctrl-C ends it" {
	start time --setup './daemon server' --cleanup 'kill -0 $(cat server) && echo $$ >cleaning; exec sleep 300' \
		'echo $$ >running; exec sleep 300'
	eventually test -s running
	kill -INT -- "-$pid"
	eventually test -s cleaning
	ended running
	kill -INT -- "-$pid"
	finish 130
	ended cleaning
	ended server
}

@test "a server gets SIGTERM, and SIGKILL if it stays; other processes get nothing" {
	sleep 300 3>&- &
	echo $! >bystander
	echo 'trap "touch asked" TERM; echo $$ >stubborn; while :; do sleep 0.05; done' >server
	# The first sleep is perfkit's own child from before it began.
	expect 0 sh -c 'sleep 300 >/dev/null 2>&1 3>&- & echo $! >inherited
		exec perfkit time --trials 1 --setup "setsid sh server & until [ -s stubborn ]; do :; done" true'
	[ -e asked ]
	ended stubborn
	alive bystander
	alive inherited
	kill "$(<bystander)" "$(<inherited)"
}

@test "a server that floods its output holds nothing up, and its complaint is shown" {
	expect 0 perfkit time --trials 2 --setup 'yes &' --prepare '{ until [ -e go ]; do :; done; echo full >&2; rm go; } &' \
		'touch go; while [ -e go ]; do :; done'
	[ "$(grep -cx '  full' <<<"${stderr:-}")" -eq 1 ]
}

@test "a warm-up may leave a server, and a timed run may not" {
	expect 0 perfkit time --trials 3 --cleanup 'kill -0 $(cat server)' './daemon server || kill -0 $(cat server)'
	[[ ${stderr:-} == *"left 'sleep' running"* && $stderr != *$'\n'* ]]
	ended server
	refuses 1 "left 'sleep' running" perfkit time --warmup 0 './daemon late'
	[[ $stderr == *--setup* ]]
	ended late
}

@test "no server survives a SIGKILL of perfkit or of its group" {
	for group in '' -; do
		rm -f a b c
		start time --setup './daemon a a.port' --prepare './daemon b b.port' './daemon c c.port; sleep 300'
		eventually test -s c
		kill -KILL -- "$group$pid"
		finish 137
		for name in a b c; do
			eventually ended "$name"
		done
	done
}

@test "nor a SIGKILL of all that have its command line" {
	mkdir tmp
	TMPDIR=$PWD/tmp start compare --setup './daemon server' --extract 'x=.+' 'touch running; sleep 300'{,}
	eventually test -e running
	for helper in keeper cleaner; do
		eventually pgrep -P "$pid" -f "^compare-$helper *$"
	done
	mapfile -t namesakes < <(pgrep -P "$pid" -f perfkit)
	kill -KILL "$pid" "${namesakes[@]}"
	finish 137
	eventually ended server
	eventually rmdir tmp
}

@test "nor does redis, which rewrites its title and environment" {
	needs_redis
	start time --setup "redis-server --port 0 --unixsocket redis.sock --save '' --daemonize yes --pidfile redis.pid" 'sleep 300'
	eventually test -s redis.pid
	cp redis.pid server
	kill -KILL "$pid"
	finish 137
	eventually ended server
}

@test "the guide's recipe compares two configurations of redis" {
	needs_redis
	recipe=$(awk '/^## /{ wanted = /A server/ } wanted && /^```/ { open = !open; next } open' "$ROOT/Documentation/comparing.md")
	# Fewer requests, since each waits for the disk on one side.
	expect 0 bash -c "${recipe/-n 10000/-n 200} --trials 2 --json -o saved.jsonl"
	holds '(.rows | map([.metric, .better, .old_name, .new_name, .n_old])) ==
		[["rate", "higher", "no", "always", 2], ["p99", "lower", "no", "always", 2]] and all(.rows[]; .old > 0 and .new > 0)'
	jq -es 'all(.label as $side | .prepare | contains("--appendfsync " + $side))' saved.jsonl
	[[ ! -e redis.sock && ! -e appendonlydir ]]
}

@test "records of --extract describe the machine, and with --why have the command's counters" {
	expect 0 perfkit compare --trials 2 --why -o saved.jsonl --extract 'x=.+' 'echo 1' 'dd if=/dev/zero bs=8M count=1 2>&- | wc -c'
	lacks 'no counters'
	jq -es --arg kernel "$(uname -r)" 'all(.machine.kernel == $kernel) and
		(map(select(.counters) | .counters.faults > 0) | length >= 4 and all)' saved.jsonl
}
