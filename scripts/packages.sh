#!/bin/bash
# usage: packages.sh GROUP...
# Gets what these groups need and this machine lacks. As root or through sudo it
# installs packages; otherwise it unpacks under build/ those that work from there.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
. scripts/apt.sh

# An entry is PROGRAM=PACKAGE, a program in the package of that name, or =PACKAGE.
declare -A groups=(
	[build]='gcc make'
	[test]='bats bzip2 jq scdoc strace lscpu=util-linux taskset=util-linux script=bsdutils pgrep=procps'
	[optional]='g++ chromium zsh git python3 =locales redis-benchmark=redis-tools'
	[lint]='clang-format clang-tidy shellcheck'
	[clang]='clang =libclang-rt-dev'
	[x86_64]='x86_64-linux-gnu-gcc=gcc-x86-64-linux-gnu =libc6-dev-amd64-cross'
	[aarch64]='aarch64-linux-gnu-gcc=gcc-aarch64-linux-gnu =libc6-dev-arm64-cross'
	[riscv64]='riscv64-linux-gnu-gcc=gcc-riscv64-linux-gnu =libc6-dev-riscv64-cross'
	[sources]='dpkg-source=dpkg-dev autoreconf=autoconf automake libtoolize=libtool m4 =zlib1g-dev'
	[guests]='qemu-system-aarch64=qemu-system-arm qemu-system-x86_64=qemu-system-x86 qemu-aarch64=qemu-user cpio'
	[faults]='python3'
	[peers]='git hyperfine jq =time bzip2 perf=linux-perf hackbench=rt-tests strace lscpu=util-linux'
	[packaging]='g++ pkg-config=pkgconf dpkg-shlibdeps=dpkg-dev git lintian scdoc'
)
unpackable=' bats bzip2 jq scdoc strace procps cpio shellcheck '

missing=()
libraries=()

present() {
	if [[ $1 == =* ]]; then
		[ "$(dpkg-query -W -f '${db:Status-Status}' "${1#=}" 2>/dev/null)" = installed ]
	else
		command -v "${1%=*}" >/dev/null
	fi
}

survey() {
	local entry
	[ -n "${groups[$1]:-}" ] || die "unknown group '$1': expected one of ${!groups[*]}"
	for entry in ${groups[$1]}; do
		present "$entry" || missing+=("${entry#*=}")
	done
	[ "$1" = build ] || return 0
	gcc -E -include stdio.h - </dev/null >/dev/null 2>&1 || missing+=(libc6-dev)
	build check-libraries >/dev/null 2>&1 || libraries=(libbsd-dev libjansson-dev libyaml-dev libelf-dev)
}

# Asks for a password only at a terminal, and only of a user whom sudo is likely to accept.
can_sudo() {
	command -v sudo >/dev/null || return 1
	sudo -n true 2>/dev/null && return
	[ -t 0 ] && [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v
}

# install_packages [sudo]
install_packages() {
	local apt=("$@" env DEBIAN_FRONTEND=noninteractive apt-get -qq
		-o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
	say "installing ${missing[*]} ${libraries[*]}"
	quietly "${apt[@]}" update || say "going on with the package lists that there are"
	quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}" "${libraries[@]}"
}

unpack_tools() {
	local needed
	say "unpacking ${missing[*]} into build/tools"
	apt_open "$(dpkg --print-architecture)"
	needed=$(private_apt get --simulate --reinstall --no-install-recommends install "${missing[@]}" |
		awk '$1 == "Inst" { print $2 }')
	mapfile -t missing <<<"$needed"
	apt_unpack build/tools "${missing[@]}"
}

unpack_packages() {
	local package need_root=()
	for package in "${missing[@]}"; do
		[[ $unpackable == *" $package "* ]] || need_root+=("$package")
	done
	[ ${#need_root[@]} -eq 0 ] ||
		die "these need root, so ask an administrator to run: apt install ${need_root[*]}"
	[ ${#libraries[@]} -eq 0 ] || scripts/libraries.sh
	[ ${#missing[@]} -eq 0 ] || unpack_tools
}

[ $# -gt 0 ] || die "name a group: ${!groups[*]}"
use_unpacked_tools
for group; do
	survey "$group"
done
[ $((${#missing[@]} + ${#libraries[@]})) -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null; then
	[ ${#libraries[@]} -eq 0 ] || build check-libraries || true
	die "there is no apt here: install this system's equivalents of ${missing[*]} ${libraries[*]}"
elif [ "$(id -u)" -eq 0 ]; then
	install_packages
elif ! can_sudo || ! install_packages sudo; then
	unpack_packages
fi
