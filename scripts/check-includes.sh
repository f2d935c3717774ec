#!/bin/sh
# usage: check-includes.sh FILE...   (paths from the top of the tree)
# Holds the includes to the rules in Documentation/architecture.md: a file may
# include from its own layer and from those after it in this list.
exec awk -v order='examples perfkit.c builtin tests cli bench experiment harness ui analysis profile record arch util include' '
	function layer(path) {
		# The fuzz targets run whole commands, so they stand beside perfkit.c.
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
		json = "^(jansson|record/(import/)?json)"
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
		else if (FILENAME ~ /^harness\// && header ~ /^(ui|analysis)\//)
			reject("is not for the harness, which only measures")
		else if (FILENAME ~ /^(ui|analysis)\// && header ~ /^profile\//)
			reject("is for those who measure; results come as records")
		else if (FILENAME ~ /^experiment\// && header ~ /^ui\//)
			reject("is not for an experiment, which prints no result")
		else if (FILENAME !~ /^experiment\// && header ~ /^experiment\/(side|spawner|watchers)\.h/)
			reject("is for experiment/ alone")
		else if (FILENAME !~ /^record\// && header ~ json)
			reject("is for record/ alone; elsewhere data is typed")
		else if (FILENAME ~ /^record\/.*\.h$/ && FILENAME !~ json && header ~ json)
			reject("would reach other folders through this header")
	}
	END { exit status }
' "$@" </dev/null >&2
