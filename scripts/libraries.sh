#!/bin/bash
# usage: libraries.sh [x86_64|aarch64|riscv64]
# Puts the libraries for this machine or another under build/libraries,
# where make finds them. They are static archives, so the binary needs none at run time.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
. scripts/apt.sh

packages=(libmd-dev libbsd-dev libjansson-dev libyaml-dev libelf-dev)

unpack_binaries() {
	local root=$scratch/root
	apt_unpack "$root" "${packages[@]}"
	cp -R "$root/usr/include" "$staging"
	# Later releases keep some headers in a directory for the architecture.
	find "$root/usr/include" -maxdepth 1 -name '*-linux-*' -exec cp -RT {} "$staging/include" \;
	find "$root" -name '*.a' -exec cp -t "$staging/lib" {} +
}

build_source() (
	cd "$scratch"
	quietly private_apt get source --only-source "$1"
	cd "$1"-*/
	[ -x configure ] || quietly autoreconf --install
	quietly ./configure --host="$cpu-linux-gnu" --prefix="$staging" --disable-shared \
		--disable-dependency-tracking CC="$cpu-linux-gnu-gcc" CFLAGS=-O2 \
		CPPFLAGS="-I$staging/include" LDFLAGS="-L$staging/lib"
	quietly build install
)

# Only libelf of elfutils. perfkit links nothing of it that calls zlib, so the host's header will do.
build_libelf() (
	cd "$scratch"
	quietly private_apt get source --only-source elfutils
	cd elfutils-*/
	quietly ./configure --host="$cpu-linux-gnu" --prefix="$staging" --disable-nls --disable-debuginfod \
		--disable-libdebuginfod --disable-demangler CFLAGS=-O2 ac_cv_search_gzdirect='none required'
	quietly build -C libelf install-libLIBRARIES install-includeHEADERS
)

build_sources() {
	local name
	say "there are no $arch packages: building the libraries from source packages"
	scripts/packages.sh sources
	apt_open source
	for name in libmd libbsd jansson libyaml; do
		build_source "$name"
	done
	build_libelf
}

if [ $# -gt 0 ]; then
	cpu=$1
	arch=$(debian_arch "$cpu")
else
	cpu=$(gcc -dumpmachine | cut -d- -f1)
	arch=$(dpkg --print-architecture)
fi
[ "$(cat "build/libraries/$cpu/packages" 2>/dev/null)" != "${packages[*]}" ] || exit 0

make_scratch
staging=$scratch/staging
mkdir -p "$staging/lib" build/libraries
say "fetching ${packages[*]} into build/libraries/$cpu"
apt_open "$arch"
if [ $# -eq 0 ] || private_apt cache show "${packages[0]}" >/dev/null 2>&1; then
	unpack_binaries
else
	build_sources
fi
echo "${packages[*]}" >"$staging/packages"
# Renamed last, so that an interrupted run leaves nothing that looks complete.
rm -rf "build/libraries/.$cpu" "build/libraries/$cpu"
cp -R "$staging" "build/libraries/.$cpu"
mv -T "build/libraries/.$cpu" "build/libraries/$cpu"
