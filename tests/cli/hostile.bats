#!/usr/bin/env bats
# Every command and collection, in surroundings that are broken or mean.

load helpers
load benchmarks

SIDE='perfkit bench syscall basic --time 1ms'
COMMANDS=(
	'version'
	'help'
	'help bench'
	'cpuid'
	'cacheline'
	'machine'
	'diff one one'
	'report saved'
	'report --history saved'
	'test 8'
	'time --trials 1 true true'
	"compare --trials 1 '$SIDE' '$SIDE'"
	'bench --time 1ms -r 1 sched pipe'
	'bench -r 1 sched messaging -g 1 -l 1'
	'bench -r 1 syscall fork -l 2'
	'bench --time 1ms -r 1 mem memcpy -f default'
	'bench --time 1ms -r 1 futex wake -t 2,4'
	'bench --time 1ms -r 1 epoll ctl -t 2 -f 4'
	'bench --time 1ms -r 1 cache atomic -t 2'
	'bench --time 1ms -r 1 lock mutex -t 2'
	'bench --time 1ms -r 1 scale open -t 2'
)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_TEST_DIRNAME/saved-0.1.0.jsonl" saved
	head -n 1 saved >one
}

# try SCRIPT: runs it with a deadline and $command as its "$@"; sets $status, $output and $stderr.
try() {
	status=0
	timeout -k 5 120 bash -c "set -- perfkit $command; $1" >out 2>err </dev/null || status=$?
	output=$(<out) stderr=$(<err)
	printf '$ %s\n%s\n%s\n%s\nstatus %s\n' "$command" "$1" "$output" "$stderr" "$status"
}

# each SCRIPT CHECK...: tries every command in the script, and checks the outcome.
each() {
	local command
	for command in "${COMMANDS[@]}"; do
		try "$1"
		"${@:2}"
	done
}

answered() {
	[[ $status -eq 0 && -n $output ]]
}

# complained TEXT: compare may quote, indented, what its command said.
complained() {
	local own
	own=$(grep -v '^  ' err)
	[[ $status -eq 1 && $own == "perfkit: "*"$1"* && $own != *$'\n'* ]]
}

failed_in_silence() {
	[[ $status -eq 1 && -z $stderr ]]
}

# A self-test that fails says so in its table.
answered_or_complained() {
	answered || complained '' || [[ $command == test* && $status -eq 1 && $output == *FAILED* ]]
}

@test "these commands cover every command and collection" {
	for name in $(perfkit --complete '' | cut -f1); do
		printf '%s\n' "${COMMANDS[@]}" | grep -Eq "^$name( |$)"
	done
	for name in $(benchmarks | cut -d' ' -f1 | uniq); do
		printf '%s\n' "${COMMANDS[@]}" | grep -q "^bench .* $name "
	done
}

@test "a closed stdout is one error line" {
	each 'exec "$@" >&-' complained 'standard output'
}

@test "a full stdout is one error line" {
	each 'exec "$@" >/dev/full' complained 'No space left'
}

@test "a broken pipe is status 1, with no message" {
	mkfifo pipe
	each 'exec 5<>pipe 6>pipe 5<&-; exec "$@" >&6' failed_in_silence
}

@test "stdin and stderr may be closed" {
	each 'exec "$@" <&- 2>&-' answered
}

@test "every command answers with no /proc, no /sys or neither" {
	unshare -rm sh -c 'mount -t tmpfs none /proc && mount -t tmpfs none /sys' ||
		skip 'mount namespaces are not allowed here'
	[ "$(uname -m)" = x86_64 ] || skip 'only x86 can always identify itself from registers'
	for hidden in /proc /sys '/proc /sys'; do
		each "exec unshare -rm sh -ec 'for d in $hidden; do mount -t tmpfs none \$d; done; exec \"\$@\"' - \"\$@\"" answered
	done
}

@test "every command answers on one CPU, and what needs two says so" {
	each "exec taskset -c $(last_cpu) \"\$@\"" answered
	refuses 1 'CPUs' taskset -c "$(last_cpu)" perfkit bench cache c2c
	refuses 1 'CPUs' taskset -c "$(last_cpu)" perfkit cacheline --measure
}

has_no_decimal_comma() {
	answered
	# Whole numbers are listed with commas, but never before a unit.
	lacks '[0-9],[0-9]{1,2} ?(%|[num]?s\b)|[0-9],[0-9]{4}'
}

@test "a locale with a decimal comma changes no number, read or written" {
	localedef -i de_DE -f ISO-8859-1 ./de_DE || skip 'needs the locales package'
	comma="export LOCPATH=$PWD LC_ALL=de_DE"
	[ "$(bash -c "$comma; locale decimal_point")" = , ]
	each "$comma; exec \"\$@\"" has_no_decimal_comma
	for command in 'report saved' 'report -f csv saved' 'report -f go saved' 'report --json --benchmark futex/hash saved' \
		'diff --threshold 2.5 -f csv saved saved'; do
		try 'LC_ALL=C "$@"'
		plain=$output
		try "$comma; exec \"\$@\""
		answered
		[ "$output" = "$plain" ]
	done
}

# at_terminal TERM COLUMNS: a script for try.
at_terminal() {
	echo "SHELL=$BASH TERM=$1 script -qec \"stty cols $2; \${*@Q}\" /dev/null"
}

is_plain() {
	answered
	lacks $'\e|\r.'
}

@test "a dumb terminal gets no escape sequence and no redrawn line" {
	each "$(at_terminal dumb 80)" is_plain
}

@test "every command answers on 40 columns or 1, and help is wrapped to 40" {
	each "$(at_terminal xterm 40)" answered
	each "$(at_terminal xterm 1)" answered
	for command in help 'help cpuid' 'help diff'; do
		try "$(at_terminal dumb 40)"
		answered
		# Usage lines and examples stay whole, to be copied.
		output=$(grep -v 'perfkit ' out | tr -d '\r')
		lacks '.{41}'
	done
}

@test "with few descriptors there is an answer or one error line" {
	for limit in 4 5 6 8 12; do
		each "exec prlimit --nofile=$limit \"\$@\" 3>&- 4>&-" answered_or_complained
	done
}

@test "with few processes there is an answer or one error line" {
	# The limit does not bind root, and counts for each user namespace.
	as_user='unshare -U'
	if [ "$(id -u)" -eq 0 ]; then
		as_user='setpriv --reuid 65534 --regid 65534 --clear-groups unshare -U'
	fi
	cp "$PERFKIT" perfkit
	chmod a+rx . perfkit saved one
	$as_user ./perfkit version || skip 'user namespaces are not allowed here'
	command='bench futex wake -t 8'
	try "exec $as_user prlimit --nproc=4 ./\"\$@\""
	complained 'ulimit -u'
	for limit in 1 2 4; do
		each "exec $as_user prlimit --nproc=$limit ./\"\$@\"" answered_or_complained
	done
}

@test "with little memory there is an answer or one error line" {
	# Below the least that starts, the failure is the dynamic loader's.
	for ((least = 1024; least < 65536; least += 128)); do
		! prlimit --as=$((least << 10)) perfkit version >/dev/null 2>&1 || break
	done
	[ "$least" -lt 65536 ] || skip 'a sanitizer needs more address space'
	for more in 128 512 2048 16384; do
		each "exec prlimit --as=$(((least + more) << 10)) \"\$@\"" answered_or_complained
	done
	each 'exec prlimit --stack=65536 "$@"' answered
}
