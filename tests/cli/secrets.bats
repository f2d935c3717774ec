#!/usr/bin/env bats
# Nothing is lost or leaked: what -o appends to, and the masking of secrets.

load helpers
load results

# No secret of these tests is in $output, $stderr or the named files.
keeps_secrets() {
	! cat "$@" - <<<"${output:-} ${stderr:-}" | grep hush
}

@test "-o appends only to a file that is empty or holds records" {
	for data in 'b\na\n' '{\n "a": 1\n}\n' '{"format": "png", "kind": "image"}\n' '{"a": 1,\n"b": 2}' '\037\213\0'; do
		printf '%b' "$data" | tee before >data
		refuses 1 'other than records' perfkit time --trials 1 -o data true
		refuses 1 'other than records' perfkit bench --time 1ms -o data syscall basic
		refuses 1 'other than records' perfkit machine -o data
		cmp before data
	done
	printf '\r\n' >blank
	printf '{"format": 1, "ki' >torn
	{ echo '# notes' && records 1 5; } | sed 's/$/\r/' >annotated
	for file in blank torn annotated; do
		expect 0 perfkit time --trials 1 -o "$file" true
		tail -n 1 "$file" | jq -e '.benchmark == "command"'
	done
}

@test "a page that fails half-way leaves the old one, and nothing else" {
	mkdir site
	echo '<html>old' >site/page.html
	records 8 5 >saved
	refuses 1 'File too large' prlimit --fsize=1000 perfkit report --html site/page.html saved
	[[ $(<site/page.html) == '<html>old' && $(ls -A site) == page.html ]]
}

@test "a command's secrets are neither saved nor printed" {
	for format in default json markdown commit csv; do
		expect 0 perfkit time --trials 2 -f "$format" -o saved --tag password=hush \
			'API_TOKEN=hush1 true' 'API_TOKEN=hush2 true'
		keeps_secrets saved
	done
	jq -es 'map(.pair.command) | unique == ["API_TOKEN=*** true", "API_TOKEN=***2 true"]' saved
	expect 0 perfkit time --trials 1 -f commit 'true --password hush'
	keeps_secrets
	expect 0 perfkit bench --time 1ms -f csv --label 'pg://me:hush@host' syscall basic
	keeps_secrets
	expect 0 perfkit time --trials 1 -f csv -o saved --param token=hush1,hush2 --setup 'A_SECRET=hush true' \
		'echo TOKEN={token} >&2'
	keeps_secrets saved
	jq -es 'map(.params.token // empty) | unique | length == 2' saved
	expect 0 perfkit time --trials 2 --html page --name TOKEN=hush1 --name TOKEN=hush2 true 'true --password hush'
	keeps_secrets page
	refuses 1 'false --api-key ***' perfkit time 'false --api-key hush'
	expect 1 perfkit compare 'false --token=hush' 'false --token=hush'
	keeps_secrets
}

@test "nor is a value that the environment or --param shows to be secret, wherever it stands" {
	export A_TOKEN=hush-123 B_TOKEN=hush-1234 DB_PASSWORD=postgres CACHE_KEY=f00d123
	# shellcheck disable=SC2016
	expect 0 perfkit time --trials 2 -o saved --tag commit=f00d123 "true postgres $A_TOKEN" "true postgres $B_TOKEN" 'set -x; : $A_TOKEN'
	keeps_secrets saved
	jq -es 'all(.tags.commit == "f00d123") and (map(.pair.command) | unique)[1:] ==
		["true postgres ${A_TOKEN}", "true postgres ${B_TOKEN}"]' saved
	for sides in '' --sides=v; do
		expect 0 perfkit time --trials 2 -f commit -o saved --param v=hush01,hush02 $sides 'A_SECRET={v} true'
		keeps_secrets saved
	done
	prints '\*\*\*2'
	expect 0 perfkit time --trials 2 -f commit -o saved --param token=hush01,hush02 --sides token 'true {token}'
	keeps_secrets saved
	refuses 1 'false ***' perfkit time --param token=hush01 'false {token}'
}

@test "nor are those of old records and other tools' results" {
	records 1 5 '.tags.db_password = "hush" | .label = "TOKEN=hush" | .new = [{url: "a://b:hush@c"}]' >old
	printf 'password: hush\nBenchmarkA/token=hush-2 1 5 ns/op\n' >go.txt
	jq -n '{results: [range(2) | {command: "A_TOKEN=hush\(.) x", times: [1, 1, 1, 1, 1, 1]}]}' >hyperfine.json
	for file in old go.txt hyperfine.json; do
		for output_option in -fdefault --json -fcsv -fgo -fcommit --html=-; do
			expect 0 perfkit report "$output_option" "$file"
			keeps_secrets
		done
	done
	perfkit report --json hyperfine.json >converted
	expect 0 perfkit diff --json converted
	holds '[.sides[].name] == ["A_TOKEN=*** x", "A_TOKEN=***2 x"]'
}
