#!/usr/bin/env bats
# One run, one figure: in the text, the record, report and the exports.
# shellcheck disable=SC2154 # for_each_supported sets $name and $bench
# shellcheck disable=SC2016 # the variables in single quotes are jq's

load helpers
load benchmarks

# A printed figure such as "1.25M ops/s", in the record's unit, agrees with
# $wanted to within half of its last digit and the record's own rounding.
AGREES='def agrees($wanted):
	capture("(?<digits>[0-9]+(\\.(?<places>[0-9]+))?)(?<prefix>[kKMG]?) ?(?<unit>[a-zA-Z]*)") |
	(({ k: 1e3, K: 1e3, M: 1e6, G: 1e9 }[.prefix] // 1) *
	 ({ us: 1e3, usecs: 1e3, ms: 1e6, s: 1e9, KB: 1024, MB: 1048576, GB: 1073741824 }[.unit] // 1)) as $scale |
	((.digits | tonumber) * $scale - $wanted | fabs) <=
		$scale * pow(10; -(.places // "" | length)) / 2 + $wanted * 1e-6 + 0.001;
	def near($wanted): (. - $wanted | fabs) <= $wanted * 2e-6 + 0.001;
	.metrics[.headline] as $metric | $metric.value as $value |'

# is_true FILTER [TEXT]: of the saved record, with TEXT as $text.
is_true() {
	echo "checking '${2:-}': $1"
	jq -e --arg text "${2:-}" "$AGREES $1" saved >/dev/null
}

# shown SED-EXPRESSION: the last thing that it takes from the text.
shown() {
	sed -nE "$1" text | tail -1
}

check_text() {
	case $name in
	'sched messaging') is_true '$text | agrees($value)' "$(shown 's/.*Total time: (.*) \[sec\]/\1 s/p')" ;;
	'sched pipe' | 'sched seccomp-notify' | syscall*)
		is_true '$text | agrees($value)' "$(shown '/usecs.op/p')"
		is_true '.metrics.rate.value as $rate | $text | agrees($rate)' "$(shown '/ops.sec/p')"
		;;
	mem*) is_true '$text | agrees($value)' "$(shown '/B.sec/p')" ;;
	'epoll ctl')
		is_true '(.metrics.add.value * .detail.measured / 1e9) as $count | $text | agrees($count)' \
			"$(shown 's/^Averaged ([0-9]+) ADD.*/\1/p')"
		;;
	*) is_true '$text | agrees($value)' "$(shown 's/^Averaged //p; s/^[^#[].*(:| in) (.*) \(\+-.*/\2/p')" ;;
	esac
	if grep -q '^# total' text; then
		is_true '.metrics.total.value as $total | $text | agrees($total)' "$(shown 's/^# total //p')"
	fi
	if grep -q '^# p50' text; then
		is_true '$text | agrees($metric.p50)' "$(shown 's/^# p50 //p')"
		grep -Eq "^# the (result is the mean of the runs' medians|mean of [0-9]+ runs)" text
	fi
}

check_record() {
	is_true 'all(.metrics[]; .value >= (.min // 0) * 0.99 and .value <= (.max // infinite) * 1.01)'
	[ "$name" = 'sched messaging' ] || is_true '$value <= ($metric.p99 // infinite)'
	is_true '.metrics.time == null or .metrics.rate == null or
		(.metrics.time.value as $time | 1e9 / .metrics.rate.value | near($time))'
	is_true '.metrics.bandwidth == null or
		(.metrics.time.value as $time | .params.size * 1e9 / $value | near($time))'
	is_true '$metric.threads == null or (.metrics.total.value as $total | $metric.threads | add | near($total))'
	is_true '($metric.matrix.cpus | length) != 2 or $metric.matrix.values[0][1] == $value'
}

check_readers() {
	is_true '$text | tonumber == $value' \
		"$(perfkit report -f csv saved | sed 's/"[^"]*"//g' |
			awk -F, -v metric="$(jq -r .headline saved)" '$10 == metric { print $13; exit }')"
	# Go's unit of bandwidth is 10^6 bytes a second.
	is_true '$text | split(" ") | (.[2] | tonumber) * (if .[3] == "MB/s" then 1e6 else 1 end) | near($value)' \
		"$(perfkit report -f go saved | grep ^Benchmark)"
	is_true '[$text | scan("[0-9][0-9.]*[kKMG]? ?[a-zA-Z]*")] | any(agrees($value))' "$(perfkit report saved)"
}

check_figure() {
	rm -f saved
	perfkit bench "${bench[@]}" --time 12ms --repeat 4 -o saved >text
	cat text
	check_text
	check_record
	check_readers
}

@test "every benchmark gives one figure, wherever it is shown" {
	for_each_supported check_figure
}

@test "a time that perf's lines round up is given truly in a note" {
	for name in 'futex hash' 'futex lock-pi' 'epoll wait' 'epoll ctl'; do
		read -ra bench <<<"$name"
		rm -f saved
		perfkit bench --time 30ms "${bench[@]}" -o saved >text
		grep -q 'for 1 secs' text
		is_true '.detail.measured as $time | $text | agrees($time)' "$(shown 's/^# measured for //p')"
	done
}
