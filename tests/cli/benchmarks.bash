# For tests that go over every benchmark, so that later ones are covered unasked.

# One "COLLECTION BENCHMARK" a line, from the binary's own tables.
benchmarks() {
	local collection
	for collection in $(perfkit --complete bench '' | cut -f1 | grep -vx all); do
		perfkit --complete bench "$collection" '' | cut -f1 | grep -vx all | sed "s/^/$collection /"
	done
}

# takes "COLLECTION BENCHMARK" OPTION
takes() {
	# shellcheck disable=SC2086
	perfkit --complete bench $1 -- | cut -f1 | grep -qx -- "$2"
}

# small "COLLECTION BENCHMARK": options that make it one short record.
small() {
	case $1 in
	'sched messaging') echo '-g 1 -l 2' ;;
	'sched requests') echo '-F 8' ;;
	'scale page-fault') echo '-t 1 -m shared-file -s 64KB' ;;
	'scale futex') echo '-t 1 -c wake' ;;
	'scale '*) echo '-t 1' ;;
	'cache latency') echo '-s 16KB' ;;
	'mem mmap') echo '-f demand' ;;
	'mem '*) echo '-f default' ;;
	esac
}

# for_each_supported FUNCTION: calls it with $name, and the words of a short
# run in $bench, for each benchmark that this machine supports.
# shellcheck disable=SC2034
for_each_supported() {
	local list=$BATS_FILE_TMPDIR/supported name bench seen=0
	if [ ! -s "$list" ]; then
		while read -r name; do
			read -ra bench <<<"$name $(small "$name")"
			perfkit bench "${bench[@]}" --time 1ms --json 2>&1 | grep -q '"skipped"' || echo "$name"
		done < <(benchmarks) >"$list"
	fi
	while read -r name <&4; do
		read -ra bench <<<"$name $(small "$name")"
		echo "== $name"
		"$1"
		seen=$((seen + 1))
	done 4<"$list"
	[ "$seen" -ge 15 ]
}

# start ARGUMENT...: perfkit in the background, in a session of its own, as $pid.
start() {
	# A background job would start with SIGINT ignored.
	env --default-signal=INT,QUIT setsid perfkit "$@" >out 2>err </dev/null 3>&- 4<&- &
	pid=$!
}

# The watchdog's SIGALRM is caught from the moment that set-up begins.
is_measuring() {
	local caught
	caught=$(awk '/^SigCgt/ { print $2 }' "/proc/$1/status")
	((0x$caught & 1 << 13))
}

# tasks PID: its threads and those of its descendants, zombies aside.
tasks() {
	ps -L -s "$1" -o tid=,stat= | awk '$2 !~ /^Z/ { print $1 }'
}

has_tasks() {
	[ "$(tasks "$1" | wc -l)" -ge "$2" ]
}

is_gone() {
	[ -z "$(tasks "$1")" ]
}

# finish STATUS: waits for $pid, and for every process that it started.
finish() {
	local status=0
	eventually is_gone "$pid" || kill -KILL -- "-$pid"
	wait "$pid" || status=$?
	pid=
	output=$(<out)
	printf '%s\n%s\nstatus %s\n' "${output:0:3000}" "$(<err)" "$status"
	[ "$status" -eq "$1" ]
}

teardown() {
	[ -z "${pid:-}" ] || kill -KILL -- "-$pid" 2>/dev/null || true
}

allowed_cpus() {
	perfkit bench syscall basic -l 1 --json | jq -r .machine.cpus
}

first_cpu() {
	allowed_cpus | sed 's/[-,].*//'
}

last_cpu() {
	allowed_cpus | sed 's/.*[-,]//'
}

needs_two_cpus() {
	[ "$(first_cpu)" != "$(last_cpu)" ] || skip 'needs two CPUs'
}

needs_strace() {
	strace -o /dev/null true 2>/dev/null || skip 'strace does not work here'
}

# on_terminal COMMAND: runs it on a pseudo-terminal; sets $output.
on_terminal() {
	expect 0 env TERM=xterm script -qec "$1" /dev/null </dev/null
}
