#!/bin/bash
# usage: check-circles.sh FILE...   (objects, sources and headers)
# Fails, naming the files, if some of them depend on each other in a circle.
set -euo pipefail

objects=() sources=()
for file; do
	case $file in
	*.o) objects+=("$file") ;;
	*) sources+=("$file") ;;
	esac
done

# An object depends on those that define the symbols it uses.
nm --print-file-name --extern-only --portability "${objects[@]}" | awk '
	{ sub(/:$/, "", $1) }
	$3 == "U" { uses[$1 " " $2]; next }
	{ home[$2] = $1 }
	END {
		for (use in uses)
			if (split(use, part) && part[2] in home)
				print part[1], home[part[2]]
	}' | tsort >/dev/null

# Types and inline functions leave no symbol, so includes are checked too.
# A source and the header of the same name count as one.
awk -F '"' '
	function stem(path) { sub(/\.[ch]$/, "", path); return path }
	/^[ \t]*#[ \t]*include[ \t]*"/ { print stem(FILENAME), stem($2) }
' "${sources[@]}" </dev/null | tsort >/dev/null
