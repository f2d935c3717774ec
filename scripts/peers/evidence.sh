#!/bin/bash
# How soon a comparison stops when the answer is plain.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

wake='perfkit bench futex wake'
for try in {1..9}; do
	seconds perfkit compare --until-sure -o "$try.jsonl" "$wake -t 64" "$wake -t 128"
done >times.txt
took=$(median <times.txt)
worse=$(for try in {1..9}; do perfkit diff -f simple --labels old,new "$try.jsonl"; done | grep -c '^worse' || true)
row "\`--until-sure\` on \`wake -t 64\` against \`-t 128\`" "under 0.5 s" \
	"$(calc "$took" %.2f) s; worse in $worse of 9" "$(calc "$took < 0.5 && $worse == 9")"
