#!/usr/bin/env bats
# perfkit report: text, exports, history and the page.
# shellcheck disable=SC2016 # jq's variables

load helpers
load results

# browse PAGE WIDTH SCRIPT: sets $output to the value of a JavaScript expression,
# in which "page" is the document as laid out at that width.
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --allow-file-access-from-files)
	command -v chromium >/dev/null || skip 'chromium is not installed'
	[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
	cat >frame.html <<-END
		<meta charset=utf-8><script>function look(page) { document.title = JSON.stringify($3) }</script>
		<iframe src="$1" style="width: $2px" onload="look(this.contentDocument)"></iframe>
	END
	timeout -k 5 120 chromium "${flags[@]}" --user-data-dir="$PWD/profile" \
		--dump-dom "file://$PWD/frame.html" >dom.html 2>chromium.log
	output=$(sed -n 's|.*<title>\(.*\)</title>.*|\1|p' dom.html)
	echo "$output"
}

@test "records saved by 0.1.0 still load, in every format" {
	for format in default simple json csv markdown go; do
		expect 0 perfkit report -f "$format" "$SAVED"
		[[ -n $output && -z ${stderr:-} ]]
	done
	expect 0 perfkit report "$SAVED"
	prints '^futex/hash: rate, higher is better$'
	prints '^ +2->16 .* 6 +worse \(5.8x\)$'
	prints '%  =+ +p50'
	expect 0 perfkit report -f simple "$SAVED"
	[ "${#lines[@]}" -eq "$(grep -c '"kind": "bench"' "$SAVED")" ]
}

@test "a row for each point and series, with only the params that vary" {
	records 12 1000 '.params = {size: (4096 * (1 + $i % 2)), fixed: 3}' >one
	records 1 0 '.params = {size: 4096, fixed: 3} | .status = "skipped" | .reason = "too old" | .metrics = {}' >two
	expect 0 perfkit report one - <two
	prints '^  fixed=3$'
	prints '^ +size +series +wake +95% interval +p99 +trials$'
	prints '^ +8KB +one +1.001 us .* 6$'
	prints 'standard input .* skipped: too old$'
}

@test "--label, --benchmark and --since select records" {
	records 4 100 '.label = "l\($i % 2)" | .benchmark = "c\($i / 2 | floor)/b" | .time = "2026-01-0\($i + 1)T00:00:00Z"' >all
	expect 0 perfkit report --json --label l1 --benchmark c0 all
	all_hold 'map(.time[8:10]) == ["02"]'
	expect 0 perfkit report --json --benchmark 'c1 b' --benchmark c0/b --since 2026-01-03 all
	all_hold 'map(.time[8:10]) == ["03", "04"]'
	records 2 100 '.time = (now - $i * 3 * 86400 | floor | todate)' >recent
	expect 0 perfkit report --json --since 2d recent
	all_hold 'length == 1'
	refuses 1 'no record matches' perfkit report --benchmark c all
	refuses 2 '2026-02-30' perfkit report --since 2026-02-30 all
}

@test "--history joins files, marks kernels and workloads, and shows a creep" {
	night='.time = (1767225600 + $i * 86400 | todate) | .metrics.wake.value = 100 + $i / 5'
	records 100 0 "$night"' | .machine.kernel = "6.\($i / 50 | floor)"' | tac | split -l 30 - night
	expect 0 perfkit report --history night*
	prints '^ +\+a-+b-+$'
	prints '^ +b +2026-02-20 +6.1 +1 +50 +114.9 ns +\+9.5%$'
	prints 'From start to end: 100.2 ns to 119.6 ns, \+19.4%'
	records 1 5 '.time = "2026-06-01T00:00:00Z" | .workload = 2' >later
	expect 0 perfkit report --history night* later
	prints '^ +c +2026-06-01 +6.1 +2 +1 +5.000 ns +-$'
}

@test "--history says so when records have no time" {
	records 2 100 'del(.time)' >timeless
	refuses 1 '2 records with no time' perfkit report --history timeless
	records 1 100 >>timeless
	refuses 0 '2 records with no time' perfkit report --history timeless
}

@test "--label can choose two sides of a comparison without its baseline" {
	records 18 100 '.label = "l\($i % 3)" | .invocation = "a" | .metrics.wake.value *= 1 + $i % 3 |
		.pair = {index: ($i / 3 | floor), side: ($i % 3)}' >three
	expect 0 perfkit report --label l1 --label l2 three
	prints '^ +l1 +l2 +change'
	prints '\+50.0% .* 6 +worse$'
}

@test "the page's axis of changes stops at 100%" {
	records 8 100 >old
	records 8 1500 >new
	expect 0 perfkit report --html - old new
	prints '>-100%<.*>&ge;\+100%<'
}

@test "a heat map fits 40 columns in ASCII, for 2 CPUs and for 192" {
	heat_map 2 >two
	expect 0 perfkit report two
	prints '^ +1 +20.0 +-$'
	heat_map 192 >many
	expect 0 script -qec 'stty cols 40; LC_ALL=C NO_COLOR=1 perfkit report many' /dev/null
	output=${output//$'\r'/}
	LC_ALL=C lacks '.{41}|[^ -~]'
	prints '^ +8 @\.@{22}$'
	expect 0 perfkit report -f csv many
	[ "${#lines[@]}" -eq $((2 + 192 * 191)) ]
}

@test "a sweep of sizes shows its steps beside the caches" {
	records 8 0 '.params = {size: (4096 * pow(2; $i))} | .metrics.wake.value = [1, 1, 1, 1, 4, 4, 4, 4][$i] |
		.detail = {huge_pages: false, caches: [{name: "L1d", size: 32768}, {name: "L2", size: 1048576}]}' >curve
	expect 0 perfkit report curve
	prints 'L1d +32 KB +32 KB to 64 KB +1.000 ns +4.000 ns'
	prints 'L2 +1 MB +not swept'
	prints 'No huge pages'
	expect 0 perfkit report --html - curve
	prints '32 KB to 64 KB'
}

@test "-f go has a line for each trial, as Go's format lays down" {
	expect 0 perfkit report -f go "$SAVED"
	[ "$(grep -Ec '^Benchmark[A-Z][^ ]* [1-9][0-9]*( [0-9.e+-]+ [^ ]+)+$' <<<"$output")" -eq \
		"$(grep -c '"kind": "bench"' "$SAVED")" ]
	output=$(grep -v ^Benchmark <<<"$output" | grep -Evc '^[a-z]+:( |$)|^Unit [^ ]+ better=(lower|higher)$' || true)
	[ "$output" -eq 0 ]
}

@test "--html loses no records, and reports a failed write" {
	records 2 100 | tee old >new
	refuses 2 'would overwrite' perfkit report --html old new
	cmp old new
	refuses 1 'No space left' perfkit report --html /dev/full old
}

@test "the page draws its charts, keeps labels as text, and fits a phone" {
	label='<img src=x onerror="alert(1)">&é'
	sweep='.params.threads = pow(2; $i % 4) | .metrics.wake.histogram = [[128, 5], [256, 9]]'
	{ records 24 100 "$sweep"; heat_map 192 | jq -c '.benchmark = "</h3><script>"'; } >old
	records 24 80 "$sweep" | jq -c --arg name "$label" '.label = $name' >new
	expect 0 env LC_ALL=C perfkit report --html page.html old new
	output=$(<page.html)
	lacks 'https?:|url\(|@import|nan|inf[^a-z]'
	prints 'prefers-color-scheme:dark'

	browse page.html 360 "{
		foreign: page.querySelectorAll('script, img, link').length,
		labelled: page.querySelector('.legend').textContent.includes('$label'),
		overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
		better: page.querySelectorAll('td.better').length,
		markers: page.querySelectorAll('#b0 .plot use').length,
		distributions: page.querySelectorAll('#b0 details figure').length,
		map: page.querySelector('.map svg').getBoundingClientRect().height }"
	holds '.foreign == 0 and .labelled and .overflow == 0 and .better == 4 and .markers == 8
		and .distributions == 4 and .map > 200'
}

@test "no output overwrites records, whatever shape they are in" {
	records 2 100 >other
	tail -c +20 other >torn
	{ seq 5000; cat other; } >late
	{ printf '%4090s' x; printf '"benchmark":"a/b"}\n'; } >across
	{ head -c 100 /dev/zero; cat other; } >crashed
	gzip <other >packed
	echo 'BenchmarkCopy 10 5 ns/op' >go
	perfkit bench syscall basic -l 100 >text
	echo notes >notes
	for file in torn late across crashed packed go text notes; do
		cp "$file" kept
		refuses 2 'would overwrite' perfkit report --html "$file" other
		refuses 2 'would overwrite' perfkit diff --html "$file" other other
		refuses 2 'would overwrite' perfkit time --html "$file" 'touch ran'
		refuses 2 'would overwrite' sh -c "perfkit report --html - other 1<>$file"
		refuses 2 'would overwrite' sh -c "perfkit report --html /dev/stdout other >>$file"
		cmp "$file" kept
	done
	refuses 1 'cannot open' perfkit compare --html no/page 'touch ran' 'touch ran'
	refuses 2 'both name' perfkit time --html both -o both 'touch ran'
	[ ! -e ran ]
	echo notes >input
	ln input hard
	ln -s input soft
	for name in input ./input hard soft; do
		refuses 2 'also an input' perfkit report --html "$name" other input
	done
	refuses 2 'also an input' sh -c 'perfkit report --html input - <input'
	refuses 2 'also an input' sh -c 'perfkit report --json other >>other'
	refuses 2 'would overwrite' sh -c '{ seq 200000 | tr -d 0-9; tee fresh <other; } | perfkit report --html fresh -'
	cmp fresh other
}

@test "a page replaces an empty file or a page, through a link, and only when whole" {
	records 12 100 >old
	: >page
	chmod 640 page
	ln -s page link
	expect 0 perfkit report --html link old
	printf '\xef\xbb\xbf\r\n<HTML>earlier' >page
	refuses 1 'File too large' sh -c 'ulimit -f 1; perfkit report --html link old'
	grep -q earlier page
	expect 0 perfkit report --html link old
	[[ -L link && $(stat -c %a page) == 640 && $(tail -n 1 page) == *'</html>' ]]
	[ -z "$(find . -name '.perfkit-*')" ]
}

@test "compare, time and diff write a page beside their output" {
	records 1 100 >old
	records 1 300 >new
	refuses 3 'worse in 1' perfkit compare --html compared --fail-on-regression --trials 6 'cat old' 'cat new'
	prints 'worse \(3.0x\)'
	grep -q 'worse">worse (3.0x)' compared
	expect 0 perfkit time --html timed --trials 2 -f simple true
	prints '^[0-9.]+$'
	grep -q 'command: max_rss\|command: time' timed
	expect 0 perfkit diff --html - old new
	[[ ${lines[0]} == '<!DOCTYPE html>' && ${lines[-1]} == *'</html>' ]]
	refuses 2 'both choose' perfkit diff --html - --json old new
}

@test "a page of four sides shows every cell on a phone, and each pair in time order" {
	records 80 1000 '.invocation = "a" | .label = "a-long-name-\($i % 4)" |
		.pair = {index: ($i / 4 | floor), side: ($i % 4), name: .label} |
		.metrics.wake.value = 1000 * (1 + $i % 4) + (if $i == 29 then 90000 else $i % 4 * $i end)' >four
	expect 0 perfkit report --html page.html four
	browse page.html 400 "{
		cut: [...page.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth).length,
		worse: page.querySelectorAll('td.worse').length,
		dots: [...page.querySelectorAll('.dots')].map(e => e.getAttribute('d').match(/ [0-9.]+/g).map(Number)),
		beyond: [...page.querySelectorAll('.pairs title')].map(e => e.textContent) }"
	holds '.cut == 0 and .worse == 3 and (.dots | map(length)) == [19, 20, 20]
		and (.dots[2] | . == (sort | reverse) and .[0] > .[-1]) and (.beyond | length == 1 and (.[0] | startswith("pair 8:")))'
}

@test "a page gives a judged figure once, and explains only what it draws" {
	# The median of the invocations is 100, and that of all trials is 700.
	records 20 1 '.invocation = "i\([$i, 6] | min)" | .metrics.wake.value = if $i < 6 then 100 else 700 end' >old
	records 8 200 >new
	expect 0 perfkit diff --html - old new
	prints '>100.0 ns<'
	lacks '700.0 ns'
	prints 'Each dot is a change'
	records 8 200 '.benchmark = "made/other"' | tee -a old >>new
	expect 0 perfkit diff --html - old new
	lacks 'Each dot|class=rows|700.0 ns'
}

@test "two runs of compare are never pooled, and joined files are pointed out" {
	pair='.label = ["old", "new"][$i % 2] | .pair = {index: ($i / 2 | floor), side: ($i % 2), name: .label}'
	{ records 12 100 "$pair"' | .invocation = "a"'; records 12 1000 "$pair"' | .invocation = "b"'; } >both
	expect 0 perfkit report --html - both
	prints 'old #1.*100\.[0-9] ns'
	prints 'new #2.*1\.00[0-9] us'
	expect 0 perfkit report --label old both
	prints 'old #2 +1\.00[0-9] us'
	records 4 100 '.label = "x"' >a
	records 4 200 '.label = "x"' >b
	expect 0 perfkit report a b
	prints 'perfkit diff'
	expect 0 perfkit report a
	lacks 'perfkit diff'
}
