#!/bin/sh
# usage: check-includes.sh FILE...   (paths from the top of the tree)
# A file may include from its own layer and from those after it in this list.
# The fuzz targets drive the commands' parsers, so they stand beside perfkit.c.
exec awk -v order='perfkit.c builtin tests bench ui results arch util' '
	function layer(path) {
		if (path ~ /^tests\/fuzz\//)
			return 1
		sub(/\/.*/, "", path)
		return rank[path]
	}
	function reject(why) {
		printf "%s:%d: %s %s\n", FILENAME, FNR, header, why
		status = 1
	}
	BEGIN {
		for (i = split(order, names); i; i--)
			rank[names[i]] = i
	}
	/^[ \t]*#[ \t]*include[ \t]*["<]/ {
		split($0, parts, /["<>]/)
		header = parts[2]
		if (header ~ /\.\./ || (/include[ \t]*"/ && !layer(header)))
			reject("must be named from the top of the tree")
		else if (layer(header) && layer(header) < layer(FILENAME))
			reject("is in a higher layer; the order is " order)
	}
	END { exit status }
' "$@" </dev/null >&2
