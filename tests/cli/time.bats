#!/usr/bin/env bats
# perfkit time: what it runs, what it records, and how it ends.
# shellcheck disable=SC2016

load helpers

# It computes for some tens of milliseconds, in one process.
BUSY='awk "BEGIN { for (i = 0; i < 500000; i++) sum += i }"'

is_gone() {
	! kill -0 "$(<"$1")" 2>/dev/null || grep -q ') Z' "/proc/$(<"$1")/stat"
}

@test "one command gives its figures and their distribution" {
	expect 0 perfkit time --trials 12 true
	prints 'true: 12 trials'
	for metric in time cpu user system; do
		prints "^ *$metric +[0-9.]+ [num]?s "
	done
	prints '^ *max_rss +[0-9.]+ [KM]B +[-+0-9.]+% to [-+0-9.]+% '
	[ "$(awk '/<=/ { sum += $4 } END { print sum }' <<<"$output")" -eq 12 ]

	expect 0 perfkit time --trials 3 --json -o saved.jsonl --name mine 'sleep 0.02'
	all_hold 'length == 3 and (map(.invocation) | unique | length) == 1'
	holds '.benchmark == "command" and .headline == "time" and .label == "mine" and .pair == null and
		.params == {} and .machine.kernel != null and .detail.exit_status == 0 and
		(.metrics | map_values(.unit)) == {time: "ns", cpu: "ns", user: "ns", system: "ns", max_rss: "B"} and
		(.metrics | .time.value >= 2e7 and .cpu.value == .user.value + .system.value)'
	[ "$output" = "$(<saved.jsonl)" ]
	expect 0 perfkit report --metric max_rss saved.jsonl
	prints '[0-9] [KM]B'
}

@test "every format works for one command and for two" {
	expect 0 perfkit time --trials 2 -f simple --metric time,max_rss true
	[[ $output =~ ^[0-9]+(\.5)?$'\n'[0-9]+$ ]]
	expect 0 perfkit time --trials 2 -f csv true
	[ "$(grep -c ^command, <<<"$output")" -eq 10 ]
	expect 0 perfkit time --trials 2 -f markdown true
	prints '^\| max.?_rss '
	expect 0 perfkit time --trials 2 -f simple true true
	prints '^unsure .* command time'
	expect 0 perfkit time --trials 2 -f csv true true
	[ "${#lines[@]}" -eq 2 ]
	expect 0 perfkit time --trials 2 -f markdown true true
	prints '^\| cpu '
}

@test "wall time decides, and report and diff reach the same verdict" {
	expect 3 perfkit time --trials 12 --fail-on-regression --json -o pairs.jsonl true 'sleep 0.05'
	holds '(.rows | map([.metric, .verdict, .basis])) == [["time", "worse", "pairs"]] and
		(.unjudged | map([.metric, .verdict])) == [["cpu", null], ["max_rss", null]] and
		.sides[1].command == "sleep 0.05"'
	live=$(jq -c .rows <<<"$output")
	echo "$output" >comparison
	[ "$(perfkit report --json comparison | jq -c .unjudged)" = "$(jq -c .unjudged comparison)" ]
	expect 0 perfkit report comparison
	prints '^Also measured'
	[ "$(perfkit report --json pairs.jsonl | jq -c '.rows // empty')" = "$live" ]
	expect 3 perfkit diff --json --fail-on-regression --labels old,new pairs.jsonl
	[ "$(jq -c .rows <<<"$output")" = "$live" ]

	expect 0 perfkit time --trials 2 --metric max_rss --name a --name b --name c true true true
	prints 'command: max_rss'
	[ "$(grep -cE '^ *cpu +[abc] +[0-9.]+ [num]?s' <<<"$output")" -eq 3 ]
	refuses 1 "no record has the metric 'rate'" perfkit time --metric rate true
}

@test "warm-ups and --prepare run untimed, and each run gets the whole input" {
	echo line >input
	expect 0 perfkit time --trials 2 --warmup 2 --prepare 'printf p >>log' --input input --json 'cat >>log'
	all_hold 'length == 2'
	[ "$(tr -d '\n' <log)" = plineplineplinepline ]
	expect 0 perfkit time --trials 1 --prepare 'cp /bin/true built' ./built
	mkfifo pipe
	refuses 1 'read afresh' perfkit time --input pipe cat
	refuses 1 "cannot open 'absent'" perfkit time --input absent cat
	refuses 1 "'exit 4' exited with status 4" perfkit time --ignore-failure --prepare 'exit 4' true
}

@test "a file on standard input reaches every run, and a pipe is not dropped in silence" {
	echo line >input
	expect 0 perfkit time --trials 2 'cat >>log' <input
	[[ $(grep -c line log) == 3 && -z $stderr ]]
	expect 0 perfkit time --trials 1 cat <<<line
	[[ $stderr == *'got no input'*--input* ]]
	expect 0 sh -c ': | perfkit time --trials 1 cat'
	[ -z "$stderr" ]
	# The rest of a list that a script is reading is not for the commands.
	expect 0 sh -c 'seq 2 >list; while read -r n; do perfkit time --trials 1 "cat >>got"; done <list'
	[ ! -s got ]
}

@test "plain words get no shell, unless another side needs one" {
	printf '#!/bin/sh\nprintf "[%%s]" "$@" >words\n' >show
	chmod +x show
	expect 0 perfkit time --trials 1 --json "./show 'a b' c\\ d \"\""
	holds '.detail.shell == false'
	[ "$(<words)" = '[a b][c d][]' ]
	for other in 'true | true' 'cd /' 'exit 0' : 'NAME=1 true'; do
		rm -f saved.jsonl
		expect 0 perfkit time --trials 1 -o saved.jsonl true "$other"
		jq -es 'map(.detail.shell) == [true, true]' saved.jsonl
	done
}

@test "a missing program is found before anything runs" {
	refuses 1 "no program 'no-such-program' in PATH" perfkit time --ignore-failure 'touch ran' no-such-program
	[ ! -e ran ]
	expect 1 perfkit time --ignore-failure 'no-such-program >log'
	[[ $stderr == *'status 127'*'no-such-program'* ]]
	touch plain
	refuses 1 "cannot run './plain': Permission denied" perfkit time ./plain
}

@test "--param measures every combination, on every side" {
	expect 0 perfkit time --trials 1 --warmup 0 --json --param n=1..4,1.10 --param s=-a,../b \
		'echo {n}{s} ${n} {other} >>log'
	all_hold 'map(.params | [.n, .s]) == [(1, 2, 4, "1.10") as $n | [$n, "-a"], [$n, "../b"]]'
	[ "$(sed -n '1p; $p' log)" = $'1-a {other}\n1.10../b {other}' ]

	expect 0 perfkit time --trials 2 --param size=1KB..3KB:1KB --prepare 'echo {size} >>sizes' true 'true {size}'
	prints '^ *3KB .* unsure'
	[ "$(sort -u sizes | paste -sd ' ')" = '1024 2048 3072' ]
	expect 0 perfkit time --trials 2 --param wait=1ms..2ms 'true {wait}'
	[ "$(grep -cE '^ *2ms .* 2$' <<<"$output")" -eq 3 ]
}

@test "bad usage" {
	refuses 2 'needs 1 to 64 commands' perfkit time
	refuses 2 'is empty' perfkit time true ' '
	refuses 2 'two or more commands' perfkit time --fail-on-regression true
	refuses 2 'two or more commands' perfkit time --together true
	refuses 2 'give only one' perfkit time --together --prepare : --prepare : true true
	refuses 2 'needs NAME=LIST' perfkit time --param n 'true {n}'
	refuses 2 'has {m}' perfkit time --param m=1 'true {n}'
	refuses 2 'given twice' perfkit time --param n=1 --param n=2 'true {n}'
	refuses 2 'runs backwards' perfkit time --param n=4..1 'true {n}'
	refuses 2 'limit of 4096' perfkit time --param n=1..99:1 --param m=1..99:1 'true {n}{m}'
}

@test "a failure shows the end of standard error, however much there is" {
	expect 1 perfkit time true 'head -c 300000000 /dev/zero; yes | head -c 20000000 >&2; echo cause >&2; exit 3'
	[[ -z $output && $stderr == *'exited with status 3'*'  cause' && ${#stderr} -lt 40000 ]]
	expect 1 perfkit time 'yes | head -c 200000 >&2; mkdir once'
	[[ $stderr == *'standard error was discarded'* ]]
}

@test "standard error is shown once, and a side that is faster and alone writes there fails a gate" {
	expect 0 perfkit time --trials 5 'echo "took $$ ms" >&2'
	[[ $(grep -c '^  took [0-9]* ms' <<<"$stderr") == 1 && $(wc -l <<<"$stderr") == 2 ]]
	expect 0 perfkit time --trials 2 true 'LD_PRELOAD=/missing.so /bin/true'
	[ "$(grep -c '^  .*/missing.so' <<<"$stderr")" -eq 1 ]

	API_TOKEN=hunter2 expect 0 perfkit time --trials 1 'env | grep ^API_ >&2'
	[[ $stderr == *'  API_TOKEN=***'* && $stderr != *hunter2* ]]

	gate=(perfkit time --trials 8 --fail-on-regression)
	expect 1 "${gate[@]}" -o pairs.jsonl 'sleep 0.1 | cat' 'sleepp 0.1 | cat'
	[[ $stderr == *'sleepp: not found'*'the gate fails: new is better'*'2>/dev/null'* ]]
	expect 1 perfkit diff --fail-on-regression --labels old,new pairs.jsonl
	expect 0 "${gate[@]}" 'sleep 0.1' 'echo note 2>/dev/null >&2'
	expect 0 "${gate[@]}" 'echo note >&2; sleep 0.1' 'echo note >&2'
}

@test "work left in the background counts" {
	expect 0 perfkit time --trials 1 --warmup 0 --json '{ sleep 0.1; : >finished; } >/dev/null 2>&1 &'
	holds '.metrics.time.value >= 1e8'
	[ -e finished ]
	# It spins for three ticks of CPU time, and must be done within a second.
	echo 'BEGIN { do { getline <"/proc/self/stat"; close("/proc/self/stat") } while ($14 + $15 < 3) }' >spin.awk
	for together in --together --no-why; do
		rm -f pairs.jsonl
		expect 0 perfkit time "$together" --trials 1 --warmup 0 -o pairs.jsonl true 'bash -c "cat <(awk -f spin.awk)"' \
			'setsid awk -f spin.awk &'
		jq -es 'sort_by(.pair.side) | map(.metrics.cpu.value >= 2e7) == [false, true, true]' pairs.jsonl
	done
}

@test "--param ranges keep their decimals" {
	expect 0 perfkit time --trials 1 --warmup 0 --json --param n=1.5..4.5:1.5,0.1..0.3:0.1,-0.5..0:0.5,2.5..10 'echo {n} >>log'
	[ "$(xargs <log)" = '1.5 3 4.5 0.1 0.2 0.3 -0.5 0 2.5 5 10' ]
	all_hold 'map(.params.n)[:4] == [1.5, 3, 4.5, 0.1]'
	for range in 2.5..1 0.0..4 1.5..2:0 1.5.. 1.5..2..3; do
		refuses 2 '--param n' perfkit time --param "n=$range" 'true {n}'
	done
}

@test "--sides makes a parameter's values the sides" {
	echo a >a && echo b >b
	expect 0 perfkit time --trials 1 --warmup 0 --json --param f=a,b --param n=1,2 --sides f --input '{f}' \
		--setup 'echo {f} >>set-up' 'cat >>{f}{n}'
	holds '(.sides | map([.name, .command])) == [["a", "cat >>a{n}"], ["b", "cat >>b{n}"]] and
		(.rows | map(.params)) == [{n: 1}, {n: 2}]'
	[ "$(cat set-up a1 a2 b1 b2 | xargs)" = 'a b a a b b' ]
	expect 0 perfkit compare --trials 2 --json --param t=1,2,3 --sides t 'perfkit bench futex wake -t {t}'
	holds '(.rows | map([.new_name, .new_params.threads])) == [["2", 2], ["3", 3]]'
	expect 0 perfkit compare --trials 2 --json --param n=4,5 --extract 'x=.+' 'echo {n}' 'echo {n}0'
	holds '(.rows | map([.params.n, .old, .new])) == [[4, 4, 40], [5, 5, 50]]'
	refuses 2 'needs --param n=LIST' perfkit time --sides n true
	refuses 2 'needs one command' perfkit time --param n=1,2 --sides n 'true {n}' true
	refuses 2 'needs 2 to 64 values' perfkit time --param n=1 --sides n 'true {n}'
	refuses 2 'give only one' perfkit time --together --param n=1,2 --sides n --prepare ': {n}' true
}

@test "an unsure verdict on commands that only compute leads to --together" {
	echo 'BEGIN { for (i = 0; i < 20000; i++) sum += i }' >count.awk
	# On a loaded machine it may take some tries for a run to have a CPU to itself.
	suggests() {
		expect 0 perfkit time --warmup 20 --trials 2 'awk -f count.awk' 'awk -f count.awk' <count.awk
		[[ $stderr == *'no file in common'* ]]
	}
	eventually suggests
	expect 0 bash -c "$(tail -n +2 <<<"$stderr") --json"
	holds '.rows[0] | .params.together and .n_old == 2'
	expect 0 perfkit time --trials 2 'sleep 0.01' 'sleep 0.01'
	[ -z "$stderr" ]
}

@test "a command that stops itself is an error, long before the timeout" {
	refuses 1 'was stopped' perfkit time --ignore-failure 'kill -STOP $$'
	refuses 1 'was stopped' perfkit time --prepare 'kill -STOP $$' true
	refuses 1 'was stopped' perfkit compare 'kill -STOP $$' 'kill -STOP $$'
}

@test "--bisect blames the side that timed out" {
	for together in --together --no-why; do
		expect 125 perfkit time --bisect "$together" --warmup 0 --timeout 500ms true 'sleep 100'
		[[ $stderr == *"'sleep 100' timed out"* && $stderr != *baseline* ]]
	done
	expect 128 perfkit time --bisect --together --warmup 0 --timeout 200ms 'sleep 100' true
}

@test "with --ignore-failure, differing statuses fail a gate, live and saved" {
	gate=(--fail-on-regression --threshold 1000 --metric max_rss)
	expect 0 perfkit time --ignore-failure --trials 30 "${gate[@]}" 'exit 2' 'exit 2'
	prints 'exited with status 2'
	expect 1 perfkit time --ignore-failure --trials 30 "${gate[@]}" -o pairs.jsonl : 'kill -9 $$'
	[[ $stderr == *'the gate fails: in new, exit status 137 differs'* ]]
	expect 1 perfkit diff "${gate[@]}" --labels old,new pairs.jsonl
	[[ $stderr == *'exit status 137 differs'* ]]

	perfkit time --trials 8 -o old.jsonl true
	perfkit time --trials 8 -o new.jsonl --ignore-failure false
	expect 1 perfkit diff "${gate[@]}" old.jsonl new.jsonl
	[[ $stderr == *'exit status 1 differs'* ]]
}

@test "peak memory is the command's own, however much perfkit holds" {
	expect 0 perfkit time --trials 2 --json --param mb=1,64 'dd if=/dev/zero bs={mb}M count=1'
	all_hold 'map(.metrics.max_rss.value / 1048576) | .[1] >= 63 and .[2] < 48'
	# Each record adds to perfkit's memory, and these to over 8 MB.
	expect 0 perfkit time --trials 1 --warmup 0 -f simple --metric max_rss --param n=1..1000:1 'true {n}'
	[ "${lines[-1]}" -lt $((lines[0] + 600000)) ]
}

@test "--together starts all sides at once on one CPU, and judges CPU time" {
	mkfifo meet
	expect 0 perfkit time --together --warmup 0 --trials 1 --prepare 'nproc >cpus' -o pairs.jsonl \
		'nproc >meet' 'cat meet >seen'
	[[ $(<seen) == 1 && $(<cpus) == "$(nproc)" ]]
	jq -es 'all(.params == {together: true} and .headline == "cpu" and .metrics.time == null and
		(.machine.cpus | test("^[0-9]+$")))' pairs.jsonl
	expect 0 perfkit time --together --trials 6 --json "$BUSY" "$BUSY"
	holds '.rows[0].metric == "cpu" and all(.sides[].warnings[]; .code != "parallel")'
}

@test "--together warns of sleep and of parallel work, and then fails a gate" {
	gate=(--fail-on-regression --threshold 1000)
	expect 1 perfkit time --together --trials 6 "${gate[@]}" -o pairs.jsonl "$BUSY; sleep 0.1" "$BUSY"
	prints 'old, . of 6 records: the command sleeps'
	[[ $stderr == *'the gate fails: in old, the command sleeps'* ]]
	expect 1 perfkit diff "${gate[@]}" --labels old,new pairs.jsonl
	[[ $stderr == *'the command sleeps'* ]]
	expect 0 perfkit time --together --trials 3 --warmup 0 -f simple "$BUSY & $BUSY; wait" "$BUSY"
	[[ $stderr == *'in old, the command runs several threads or processes'* ]]
}

@test "a timeout ends even a command that ignores it" {
	refuses 1 "'sleep 100' timed out after 300ms" perfkit time --timeout 300ms --ignore-failure 'sleep 100'
	refuses 1 'timed out' perfkit time --timeout 1s 'trap "" TERM; echo $$ >pid; exec sleep 100'
	is_gone pid
}

@test "an interrupt reports the whole pairs, and SIGKILL leaves nothing running" {
	for signal in TERM KILL; do
		rm -f pid log
		perfkit time --warmup 0 --trials 9 --json true \
			'echo >>log; [ $(wc -l <log) -lt 3 ] || { echo $$ >pid; exec sleep 100; }' >"$signal.json" 3>&- &
		eventually test -s pid
		kill "-$signal" $!
		status=0
		wait $! || status=$?
		[ "$status" -eq $((128 + $(kill -l "$signal"))) ]
		eventually is_gone pid
	done
	jq -e '.interrupted and .rows[0].n_old == 2' TERM.json
}
