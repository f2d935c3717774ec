#!/usr/bin/env bats
# shellcheck disable=SC2016 # The dollar signs in quotes are for jq.
# Captures and dumps of real machines, against what other tools say of them. They are
# not part of the project: PERFKIT_MACHINES names the folder that holds them.

load helpers

setup() {
	MACHINES=${PERFKIT_MACHINES:-$ROOT/../shared/machines}
	[ -f "$MACHINES/expected-sysroots.tsv" ] || skip "no real captures; set PERFKIT_MACHINES"
	cd "$BATS_TEST_TMPDIR" || return
	cat "$MACHINES"/mapfiles/linux-*-mapfile.csv >mapfile.csv
}

# for_each_row TABLE FUNCTION: calls it with $row set to the row as JSON, and its file.
for_each_row() {
	local count=0
	while IFS= read -r row; do
		"$2" "$(jq -r .file <<<"$row")"
		count=$((count + 1))
	done < <(jq -cnR '(input | split("\t")) as $keys | inputs | split("\t") |
		[$keys, .] | transpose | map({(.[0]): .[1]}) | add' "$MACHINES/$1")
	[ "$count" -gt 0 ]
}

# agrees FILTER COMMAND...: FILTER turns its record into columns that equal the row's.
agrees() {
	local filter=$1
	shift
	run --separate-stderr "$@" --json
	[[ $status == [013] ]]
	jq -e --argjson row "$row" "def shown: . // \"-\" | tostring; $filter |
		[to_entries[] | select(.value != \$row[.key]) | {file: \$row.file, key, value, expected: \$row[.key]}] |
		if . == [] then true else error(tojson) end" <<<"${output:-false}" >/dev/null
}

CORE_TYPES='core_types: [.cores[] | "\(.cpus)|\(.id | shown)|\(.name | shown)"] | join(";"),
	perf_dirs: [.cores[].mapfile[0] | shown] | join(";")'

check_sysroot() {
	local top
	top=$(jq -r .top <<<"$row")
	tar -xf "$MACHINES/sysroots/$1" --exclude='power' --exclude='cpuidle' --exclude='memory*'
	agrees "{arch, online, $CORE_TYPES}" perfkit cpuid --sysroot "$top" --mapfile mapfile.csv
	agrees 'def per_cache(figure): [.caches | group_by(.name)[] | select(figure) | "\(.[0].name)=\(figure)"] |
			if . == [] then "-" else join(" ") end;
		{line_sizes: per_cache(map(.line_size) | max),
		cache_instances: per_cache(map(.instances) | add),
		cache_bytes: per_cache(map(select(.size) | .size * .instances) | add)}' \
		perfkit cacheline --sysroot "$top"
}

check_cpuinfo() {
	install -D "$MACHINES/cpuinfo/$1" root/proc/cpuinfo
	agrees "{cpus: .online, vendors: [.cores[].vendor] | join(\";\"), $CORE_TYPES}" \
		perfkit cpuid --sysroot root --mapfile mapfile.csv
}

check_dump_file() {
	agrees '.cores[0] as $first | {
		cpus: (.online | split(",") | map(split("-") | map(tonumber) | last - first + 1) | add | shown),
		perf_id: $first.id, vendor: $first.vendor, brand: $first.name,
		family: ($first.family | shown), model: ($first.model | shown), stepping: ($first.stepping | shown),
		perf_dir: ($first.mapfile[0] | shown),
		leaf_1a: ([.cores[] | select(.native_model) |
			"0x\({performance: 4, efficiency: 2}[.role])000000\(.native_model)=\(.cpus)"] |
			if . == [] then "-" else join(" ") end)}' perfkit cpuid --dump "$1" --mapfile mapfile.csv
	agrees '{line_size: (.line_size | shown)}' perfkit cacheline --dump "$1"
}

check_dump() {
	local converted=${1%.test}
	converted=cpuid-r/${converted%.tar.bz2}
	case $row in
	*'"format":"aida64"'* | *'"format":"cpuid-r"'*) check_dump_file "$MACHINES/cpuid-dumps/$1" ;;
	esac
	[[ $row == *'"format":"cpuid-r"'* ]] || check_dump_file "$converted".*txt
}

@test "machines: every sysroot" {
	for_each_row expected-sysroots.tsv check_sysroot
}

@test "machines: every cpuinfo" {
	for_each_row expected-cpuinfo.tsv check_cpuinfo
}

@test "machines: every dump, as published and converted" {
	tar -xf "$MACHINES/cpuid-dumps-as-cpuid-r.tar.gz"
	for_each_row expected-cpuid-dumps.tsv check_dump
}
