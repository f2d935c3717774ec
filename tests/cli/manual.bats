#!/usr/bin/env bats
# The man pages, --help and completion agree on what exists.
# An option is compared as "-f --format", or as "--json" if it has no letter.

load helpers

# names WORD...: the commands, collections or benchmarks that can follow.
names() {
	perfkit --complete "$@" '' | cut -f1 | grep -vx all
}

# in_help TITLE WORD...: the options under that title in --help.
in_help() {
	perfkit "${@:2}" --help | sed -nE "/^$1:/,/^\$/ s/^  ((-.),|   ) (--[^ ]+).*/\\2 \\3/p" |
		sed 's/^ //' | sort -u
}

# in_sections PAGE: each option of the page, after its section's title and a tab.
in_sections() {
	awk -v RS= '
		/^#/ { title = tolower($0); sub(/^#+ */, "", title); sub(/\n.*/, "", title) }
		/^(\*-.\*, )?\*--/ {
			sub(/\n.*/, "")
			while (match($0, /(\*-.\*, )?\*--[^*]+\*/)) {
				option = substr($0, RSTART, RLENGTH)
				$0 = substr($0, RSTART + RLENGTH)
				gsub(/[*,\\]/, "", option)
				print title "\t" option
			}
		}' "$ROOT/Documentation/$1.1.scd"
}

in_page() {
	in_sections "$1" | cut -f2 | sort -u
}

@test "each command's page has exactly the options of its --help" {
	for command in $(names); do
		echo "$command: < --help, > the page"
		in_help '(Common o|O)ptions' "$command" >help
		[ -f "$ROOT/Documentation/perfkit-$command.1.scd" ]
		in_page "perfkit-$command" | diff help -
		cat help >>seen
	done
	grep -qx -- '-f --format' seen
}

# check_benchmark COLLECTION BENCHMARK: a section named after benchmarks speaks
# for those alone, and any other for the whole collection.
check_benchmark() {
	in_help Options bench "$1" "$2" >own
	in_sections "perfkit-bench-$1" >sections
	grep -E "^([^"$'\t'"]*[ ,])?$2[ ,"$'\t'"]" sections | cut -f2 | sort -u >its-section
	grep -vE "^([^"$'\t'"]*[ ,])?($(names bench "$1" | paste -sd '|'))[ ,"$'\t'"]" sections | cut -f2 >shared

	echo "$1 $2: options that the page lacks, then options that --help lacks"
	sort -u its-section shared | comm -23 own - | diff /dev/null -
	comm -13 own its-section | diff /dev/null -

	# A benchmark may take a common option's letter, so only the names must match.
	in_help 'Common options' bench "$1" "$2" | sed 's/^-. //' | sort >common
	in_page perfkit-bench | sed 's/^-. //' | sort | diff common -
}

@test "each benchmark's options are in its collection's page, and no others" {
	for collection in $(names bench); do
		: >all
		for benchmark in $(names bench "$collection"); do
			check_benchmark "$collection" "$benchmark"
			cat own >>all
		done
		echo "$collection: < --help, > the page"
		in_page "perfkit-bench-$collection" | diff <(sort -u all) -
		cat all >>seen
	done
	grep -qx -- '-w --nwakes' seen
}

@test "completion offers the options of --help" {
	for words in $(names) 'bench futex hash'; do
		read -ra words <<<"$words"
		[ "${words[0]}" != help ] || continue
		in_help '(Common o|O)ptions' "${words[@]}" | sed 's/^-. //' | sort >help
		perfkit --complete "${words[@]}" -- | cut -f1 | sed '/^--help$/d' | sort | diff help -
	done
}

@test "every page builds, and perfkit.1 names every command" {
	for page in "$ROOT"/Documentation/*.1.scd; do
		echo "$page"
		scdoc <"$page" >page.1
	done
	for command in $(names); do
		grep -qE "\\*(perfkit[- ])?$command\\*" "$ROOT/Documentation/perfkit.1.scd"
	done
}

@test "every link between the topic pages leads to a page and a heading" {
	cd "$ROOT"
	grep -oE '\]\([^):]+\)' README.md Documentation/*.md | tr -d '()]' >"$BATS_TEST_TMPDIR/links"
	[ "$(wc -l <"$BATS_TEST_TMPDIR/links")" -ge 40 ]
	while IFS=':#' read -r page target heading; do
		echo "$page links to $target#$heading"
		[ -z "$target" ] || page=$(dirname "$page")/$target
		[ -f "$page" ]
		[ -z "$heading" ] || sed -n 's/^##* //p' "$page" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-' |
			grep -x "$heading"
	done <"$BATS_TEST_TMPDIR/links"
}
