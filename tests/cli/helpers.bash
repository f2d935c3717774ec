# Shared by the command-line tests. PERFKIT names the binary under test.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
PERFKIT=${PERFKIT:-$ROOT/perfkit}
PATH=$(dirname "$PERFKIT"):$PATH
unset PERFKIT_PROFILE PERFKIT_BENCH_OPTS PERFKIT_RECORDS PERF_CPUID

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# expect STATUS COMMAND...: runs it with a deadline; sets $output and $stderr.
expect() {
	local wanted=$1
	shift
	run --separate-stderr timeout -k 5 "${DEADLINE:-120}" "$@"
	printf '$ %s\n%s\n%s\nstatus %s\n' "$*" "${output:-}" "${stderr:-}" "${status:-}"
	[ "${status:-}" -eq "$wanted" ]
}

# refuses STATUS TEXT COMMAND...: one error line that holds TEXT.
refuses() {
	local wanted=$1 text=$2
	shift 2
	expect "$wanted" "$@"
	[[ ${stderr:-} == "perfkit: "*"$text"* && ${stderr:-} != *$'\n'* ]]
}

# prints REGEX: some line of $output matches.
prints() {
	grep -Eq -- "$1" <<<"${output:-}"
}

# lacks REGEX: no line of $output matches.
lacks() {
	! grep -Eq -- "$1" <<<"${output:-}"
}

# holds FILTER: true of every JSON record in $output, and there is one.
holds() {
	jq -es "length > 0 and all(.[]; $1)" <<<"${output:-}" >/dev/null
}

# all_hold FILTER: true of the array of the JSON records in $output.
all_hold() {
	jq -es "$1" <<<"${output:-}" >/dev/null
}

# eventually COMMAND...: waits up to 30 s for it to succeed.
eventually() {
	local deadline=$((SECONDS + 30))
	until "$@"; do
		[ "$SECONDS" -lt "$deadline" ] || return 1
		sleep 0.02
	done
}
