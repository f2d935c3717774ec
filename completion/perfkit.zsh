#compdef perfkit
# zsh completion for perfkit. The binary knows the candidates.

local output
local -a typed candidates

typed=("${(@Q)words[2,CURRENT-1]}")
compset -P 1 '--*=' && typed+=("${IPREFIX%=}")

if output=$(${(Q)~words[1]} --complete "${typed[@]}" "$PREFIX" 2>/dev/null); then
	candidates=(${(f)output})
	candidates=("${(@)${(@)candidates//:/\\:}/$'\t'/:}")
	_describe perfkit candidates
else
	_files
fi
