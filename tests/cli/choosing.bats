#!/usr/bin/env bats
# --only, --ignore and --sides of diff and report, and diff --name.
# shellcheck disable=SC2016 # $i belongs to jq

load helpers
load results

# go_lines PACKAGE NAME VALUE...: eight results for each name.
go_lines() {
	echo "pkg: $1"
	while [ $# -gt 1 ]; do
		for i in {1..8}; do
			echo "Benchmark$2 100 $3.0$i ns/op"
		done
		shift 2
	done
}

@test "--ignore matches rows without a parameter, which the message names" {
	go_lines a Parse-2 100 >old
	go_lines a/v2 Parse-8 150 >new
	expect 1 perfkit diff old new
	[[ ${stderr:-} == *'--ignore pkg'* && $stderr == *'--ignore gomaxprocs'* ]]
	expect 0 perfkit diff --json --ignore pkg --ignore gomaxprocs old new
	holds '.unmatched == [] and (.rows | length == 1 and .[0].params == {} and (.[0].change | round) == 50)'
	[ -z "$stderr" ]
	refuses 0 "'typo' to ignore" perfkit diff -f json --ignore typo old old
	cat old new >both
	refuses 0 'pools records of Parse' perfkit report --ignore pkg --ignore gomaxprocs both

	records 1 5 '.tags.commit = "c" | .later = 1' >saved
	expect 0 perfkit report --json --ignore threads --ignore commit saved
	holds '.params == {} and .tags == null and .later == 1'
}

@test "--sides takes the sides from a parameter, a tag or a fact" {
	go_lines a Parse/impl=slow 150 Parse/impl=fast 100 Parse/impl=best 50 Other 1 >log
	refuses 2 '--sides' perfkit diff log
	expect 0 perfkit diff --json --sides impl log
	holds '[.sides[].name] == ["slow", "fast", "best"] and [.rows[].change | round] == [-33, -67]'
	[[ $stderr == *"8 records without 'impl'"* ]]
	expect 3 perfkit diff --json --fail-on-regression --sides impl --labels fast,slow log
	holds '[.rows[].change | round] == [50]'
	refuses 1 "one value of 'pkg'" perfkit diff --sides pkg log
	refuses 1 "parameter or tag 'typo'" perfkit diff --sides typo log
	refuses 2 'both name' perfkit diff --sides impl --ignore impl log

	jq -n '{results: [["A", 2], ["B", 3]] | map({command: "./prog-\(.[0])", parameters: {rev: .[0]},
		times: [range(8) as $i | .[1] + $i / 1000]})}' >scan
	{ records 8 2 '.tags.rev = "A"' && records 8 3 '.tags.rev = "B"'; } >tagged
	{ records 8 2 '.machine.rev = "A"' && records 8 3 '.machine.rev = "B"'; } >facts
	for file in scan tagged facts; do
		expect 0 perfkit diff --json --sides rev "$file"
		holds '[.rows[] | .old_name, .new_name, (.change | round)] == ["A", "B", 50]'
		expect 0 perfkit report --summary --json --sides rev "$file"
		all_hold 'map(.series) == ["A", "B"]'
	done
	records 65 1 '.params.threads = $i' >many
	refuses 1 'limit of 64' perfkit diff --sides threads many
}

@test "--only keeps some rows, and only they count" {
	go_lines a Parse/size=8 100 Parse/size=80 100 ParseAll 100 Gone 1 >old
	go_lines a Parse/size=8 100 Parse/size=80 200 ParseAll 200 >new
	expect 0 perfkit diff --json --fail-on-regression --only '^size=8$' old new
	holds '[.rows[].params.size] == [8] and .unmatched == []'
	expect 0 perfkit diff --json --only '^Parse$' old new
	holds '[.rows[].params.size] == [8, 80]'
	expect 0 perfkit report -f simple --only 'All|Parse .*size=80' new
	[ "${#lines[@]}" -eq 16 ]
	perfkit diff --json old new >verdicts
	expect 0 perfkit report --json --only All verdicts
	holds '[.rows[].benchmark] == ["ParseAll"] and .unmatched == []'
	refuses 1 'no row matches' perfkit diff --only nothing old new
	refuses 1 'no row matches' perfkit report --only nothing old
	refuses 1 "'new' has no row" perfkit diff --only Gone old new
	refuses 2 'regular expression' perfkit diff --only '(' old new
}

@test "diff --name names the sides" {
	records 8 2 >old
	records 8 3 >new
	expect 0 perfkit diff --json --name 6.1 --name 6.2 old new
	holds '[.sides[].name, .rows[0].new_name] == ["6.1", "6.2", "6.2"]'
	refuses 2 '1 --name for 2 sides' perfkit diff --name a old new
	refuses 2 'of its own' perfkit diff --name a --name a old new
}
