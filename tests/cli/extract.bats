#!/usr/bin/env bats
# Figures from any text, with --extract.

load helpers

# takes EXTRACTOR LINE VALUE
takes() {
	echo "$2" | tee old >new
	expect 0 perfkit diff --json --extract "$1" old new
	holds ".rows[0].old == $3"
}

# declines EXTRACTOR OLD NEW MESSAGE
declines() {
	echo "$2" >old
	echo "$3" >new
	refuses 1 "$4" perfkit diff --extract "$1" old new
}

@test "compare --extract" {
	expect 3 perfkit compare --json --trials 7 --fail-on-regression \
		--extract 'took:ms:last=took ([0-9.]+)' --extract 'rate:req/s=([0-9]+) a second' --extract 'hits::higher=[0-9]+$' \
		'echo took 9; echo took 1.5, 10 a second, 3' 'printf "took \033[1m3\033[0m, 20 a second, 6\r\n" >&2'
	holds '[.rows[] | [.old, .unit, .better]] == [[1500000, "ns", "lower"], [10, "req/s", "higher"], [3, "count", "higher"]]'
	refuses 1 "no line that matches 'x'" perfkit compare --extract a=x true true
	refuses 1 "'1,234'" perfkit compare --extract 'a=.*' 'echo 1,234' 'echo 1,234'
	for number in 1,002 9.5e-05 1:30.5; do
		for regex in 'x ([0-9.]+)' '([0-9.]+) s' '([0-9]) s'; do
			refuses 1 "printed '$number', of which" perfkit compare --extract "a=$regex" "echo x $number s"{,}
		done
	done
	refuses 1 "'12.5', of which --extract takes only '5'" perfkit compare --extract 'a=x.*([0-9.]+)' 'echo x 12.5'{,}
	expect 0 perfkit compare --json --trials 1 --extract 'a=^[0-9]+,([0-9.]+),' --extract 'b=p99=([0-9]+)' \
		'echo 1,2.5,3 p99=7.'{,}
	holds '[.rows[].old] == [2.5, 7]'
	for bad in a a= =x a:lower=x a:s:up=x 'a=(' 'a=\d'; do
		refuses 2 --extract perfkit compare --extract "$bad" true true
	done
}

@test "a number is read whole" {
	takes 'r:/s=IOPS=([0-9.]+)' 'IOPS=98.7k, BW=1' 98700
	takes 'r:/s=IOPS=([0-9.]+k?)' 'IOPS=98.7k' 98700
	takes 'b:B=([0-9.]+)' '1.5Mi' 1572864
	takes 'b:KB=([0-9]+)K' '12K' 12
	takes 't:s=([0-9.]+)s' 'real 1m10.0s' 70e9
	takes 't:s=real ([0-9]+)' 'real 1h1m10.5s' 3670.5e9
	takes 't:s=in (.*)' 'in 2 mins, 3.5 secs' 123.5e9
	takes 't:ms=took ([0-9.]+)' 'took 1.5 s' 1.5e9
	for line in $'1.5\ts' '1.5 [s]' '1.5(s)' '1.5 s: done'; do
		takes 't:ms=([0-9.]+)' "$line" 1.5e9
	done
	takes 't:us=avg=([0-9.]+)' 'lat (usec): avg=900' 9e5
	takes 'x=([0-9]+)' $'x \xe2\x80\x935' -5
	takes 'x=([0-9]+)' 'x -5' -5
	takes 'x=([-0-9]+)' '-5' -5
	takes 'x=([0-9]+)' 'run-5' 5
	takes 'x=-([0-9]+)' 'gzip -5' 5
	takes 'x=1 ([0-9]+)' 'cpu 1 200' 200
	takes 'x=([0-9.]+)$' 'x .5' 0.5
}

@test "a number that cannot be read whole is refused" {
	declines 'x=([0-9]+)' '1 200' 5 "'1 200', of which"
	declines 'x=([0-9]+) ops' '1 200 ops' 5 "'1 200', of which"
	declines 'x=n=([0-9]+).*' 'n=1,200' 5 "'1,200', of which"
	declines 'x=([0-9]+)' '.5' 5 "'.5', of which"
	declines 'x=([0-9.]+)s' '1m10.0s' 5 "'1m10.0s', of which"
	declines 't:s=([0-9]+) s' '1 min 10 s' 5 "'1 min 10 s', of which"
	declines 't:s=real ([0-9]+)' 'real 1m10' 5 "'1m10', of which"
	declines 'b:B=([0-9.]+)' '1.5M' 5 'not a number'
	declines 'r:/s=([0-9.]+) .bits' '1.2 Gbits/sec' '900 Mbits/sec' "'900 Mbits/sec' for r, where an earlier figure was '1.2 Gbits/sec'"
	declines 't:us=avg=([0-9.]+)' 'lat (usec): min=7, avg=900' 'lat (msec): min=1, avg=1.2' "'1.2 (msec)'"
	declines 'r:/s=([0-9.]+)' '1.2 [GB/s]' '900 [MB/s]' 'one unit'
	declines 'r:/s=([0-9.]+)' $'1.2\tGB/s' $'900\tMB/s' 'one unit'
	for number in '2^10' '1.2*10^3' 1.2D+03; do
		declines 'x=n=([0-9.]+)' "n=$number" n=5 "'$number', of which"
	done
	declines 't:s=([0-9.]+)' '50 s' '2 min' 'one unit'
	refuses 1 'one unit' perfkit compare --extract 'r=([0-9.]+)' 'echo 1.2 GB' 'echo 900 MB'
	printf 61 >new
	refuses 1 'add a newline' perfkit diff --extract 'x=[0-9]+' new new
}

@test "several matches in one output are told of, and can be chosen among" {
	printf 'T0 Max: 30 Max: 60\nT1 Max: 10\nT2 Max: 20\n' >out
	expect 1 perfkit compare --trials 6 --fail-on-regression --extract 'max:us=Max: *([0-9]+)' 'cat out'{,}
	[[ ${stderr:-} == *'the gate fails'*'4 figures for max'*'max:us:max='* ]]
	expect 0 perfkit compare --json --trials 1 -o saved --extract={a::first,b::last,c::min,d::lower:max,e::mean,f::sum}'=Max: *([0-9]+)' 'cat out'{,}
	holds '[.rows[].old] == [30, 20, 10, 60, 30, 120] and all(.sides[].warnings[]; .code != "matches")'
	expect 0 perfkit diff --json saved saved
	holds '.rows | length == 6'
}

@test "a complaint beside the figures is shown, and fails a gate if only the better side has it" {
	gate=(perfkit compare --trials 8 --fail-on-regression --extract 't:s=real ([0-9.]+)')
	for stream in 1 2; do
		expect 1 "${gate[@]}" "echo real 2.000 >&$stream" "gzipp | cat; echo real 1.000 >&$stream"
		[[ ${stderr:-} == *'gzipp: '*'not found'*'the gate fails: new is better'* ]]
	done
	expect 0 "${gate[@]}" 'echo real 2.000' '{ echo; echo real 1.000; } >&2'
}

@test "diff --extract takes each match as a trial, and judges every figure" {
	seq -f 'rate 100.%g p99 5.0 ms' 9 >old
	seq -f 'rate 100.%g p99 9.0 ms' 9 >new
	expect 3 perfkit diff --json --fail-on-regression --extract 'rate:/s=rate ([0-9.]+)' --extract 'p99:ms=p99 ([0-9.]+)' old new
	holds '[.rows[] | [.metric, .n_old, .change]] == [["rate", 9, 0], ["p99", 9, 80]]'
	echo 'rate 100' >>new
	refuses 1 '10 figures for rate and 9 for p99' perfkit diff --extract 'rate:/s=rate ([0-9.]+)' --extract 'p99:ms=p99 ([0-9.]+)' old new
	refuses 2 --extract perfkit diff --extract a old new
}
