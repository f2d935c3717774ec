# Runs in the guest of policies.bats.
# shellcheck shell=dash

# under POLICY CPUS ARGUMENT...: perfkit, beneath a killer of higher priority.
under() {
	local policy="$1" cpus="$2" priority=0
	shift 2
	case $policy in f | r) priority=1 ;; esac
	chrt -f 50 timeout -s "${signal:-KILL}" "${limit:-30}" \
		taskset -c "$cpus" chrt "-$policy" "$priority" perfkit "$@"
}

for collection in $(perfkit --complete bench '' | cut -f1 | grep -vx all); do
	perfkit --complete bench "$collection" '' | cut -f1 | grep -vx all | sed "s/^/$collection /"
done >names

# every_benchmark POLICY CPUS: those with free-running threads have too many, too.
every_benchmark() {
	local name options
	while read -r name; do
		case $name in
		'cache c2c') if [ "$2" = 0 ]; then continue; else options=; fi ;;
		'sched messaging') options='-t -g 1 -l 1' ;;
		'cache latency') options='-s 16KB' ;;
		'mem mmap') options='-f demand -s 64KB' ;;
		'mem '*) options='-f default -s 64KB' ;;
		'epoll wait') options='-f 4 -t 1,5 -B' ;;
		'epoll ctl') options='-f 4 -t 2,5' ;;
		'futex hash' | 'futex lock-pi' | 'cache atomic') options='-t 2,5' ;;
		*) options= ;;
		esac
		# shellcheck disable=SC2086 # these hold several words
		under "$1" "$2" bench -r 2 --time 4ms --json $name $options || echo "failed: $name" >&2
	done <names
}

for policy in f r b i; do
	record "$policy-one" every_benchmark "$policy" 0
	record "$policy-all" every_benchmark "$policy" 0-1
done
signal=TERM limit=2 record terminated under f 0-1 bench --time 1h --json futex hash -t 5
