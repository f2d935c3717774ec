#!/bin/bash
# usage: check-circles.sh OBJECT...
# Fails, naming the files, if some of them use each other's symbols in a circle.
set -euo pipefail

nm --print-file-name --extern-only --portability "$@" | awk '
	{ sub(/:$/, "", $1) }
	$3 == "U" { uses[$1 " " $2]; next }
	{ home[$2] = $1 }
	END {
		for (use in uses)
			if (split(use, part) && part[2] in home)
				print part[1], home[part[2]]
	}' | tsort >/dev/null
