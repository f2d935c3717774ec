#!/bin/sh
# usage: check-libraries.sh COMPILER [FLAG...]
# Names the packages that a build with this compiler and these flags lacks.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# links HEADER EXPRESSION LIBRARY COMPILER [FLAG...]
links() {
	printf '#include <%s>\nint main(void) { return !%s; }\n' "$1" "$2" >"$scratch/probe.c"
	library=$3
	shift 3
	"$@" -w -o "$scratch/probe" "$scratch/probe.c" "$library" 2>>"$scratch/errors"
}

if ! command -v "$1" >/dev/null; then
	case $1 in
	*-linux-gnu-gcc) package=gcc-$(basename "$1" -gcc | tr _ -) ;;
	*clang*) package=clang ;;
	*) package=gcc ;;
	esac
	echo "There is no compiler '$1': 'apt install $package' or 'dnf install $package'." >&2
	exit 1
fi

if ! links stdio.h 'puts("")' -lm "$@"; then
	cat "$scratch/errors" >&2
	echo "'$1' cannot build a C program with these flags. The C library is in libc6-dev (apt)," \
		"or glibc-devel and, for 'make static', glibc-static (dnf)." >&2
	exit 1
fi

apt='' dnf=''
links bsd/stdlib.h 'strtonum("1", 0, 1, 0)' -lbsd "$@" ||
	apt=' libbsd-dev' dnf=' libbsd-devel'
links jansson.h '(json_t *)json_object()' -ljansson "$@" ||
	apt="$apt libjansson-dev" dnf="$dnf jansson-devel"
links yaml.h '(yaml_char_t *)yaml_get_version_string()' -lyaml "$@" ||
	apt="$apt libyaml-dev" dnf="$dnf libyaml-devel"
links gelf.h 'elf_version(EV_CURRENT)' -lelf "$@" ||
	apt="$apt libelf-dev" dnf="$dnf elfutils-libelf-devel"
[ -n "$apt" ] || exit 0

cpu=$("$@" -dumpmachine | cut -d- -f1)
if [ "$cpu" = "$(uname -m)" ]; then
	cat >&2 <<END
A library is missing. Get it with one of:
  apt install$apt
  dnf install$dnf
  scripts/libraries.sh    (Debian or Ubuntu, needs no root)
END
else
	echo "There is no$apt for $cpu. Get it with: scripts/libraries.sh $cpu" >&2
fi
exit 1
