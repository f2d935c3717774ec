# bash completion for perfkit. The binary knows the candidates.
# shellcheck shell=bash

_perfkit() {
	local word words=() candidates

	# bash hands over --format=json as three words.
	for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
		[[ $word == = ]] || words+=("$word")
	done
	[[ $word != = ]] || words+=('')

	COMPREPLY=()
	if ! candidates=$("${1/#\~\//$HOME/}" --complete "${words[@]}" 2>/dev/null); then
		compopt -o default
	elif [[ $candidates ]]; then
		mapfile -t COMPREPLY <<<"$candidates"
		COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
		COMPREPLY=("${COMPREPLY[@]// /\\ }")
	fi
}

complete -F _perfkit perfkit
