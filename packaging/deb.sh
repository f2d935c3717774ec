#!/bin/bash
# usage: deb.sh VERSION DIRECTORY   (through 'make deb')
# Builds a Debian package for this machine, with Debian's flags. Needs no root.
# shellcheck source=../scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

version=$1
work=$2/deb
root=$work/debian/perfkit
docs=$root/usr/share/doc/perfkit

# dpkg's tools read the package's name and version from debian/.
describe_package() {
	cp packaging/control "$work/debian"
	cat >"$work/debian/changelog" <<END
perfkit ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' packaging/control)  $(date -uR -d "@$SOURCE_DATE_EPOCH")
END
}

install_files() {
	local flag flags=()
	for flag in CPPFLAGS CFLAGS LDFLAGS; do
		flags+=("$flag=$(DEB_BUILD_MAINT_OPTIONS='hardening=+all reproducible=-fixfilepath,-fixdebugpath' \
			dpkg-buildflags --get "$flag")")
	done
	# Debian's policy forbids copies of its libraries.
	build install LINK_IN= O="$work" DESTDIR="$root" PREFIX=/usr ZSHDIR=/usr/share/zsh/vendor-completions \
		LIBDIR="/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)" "${flags[@]}"
	strip --remove-section=.comment "$root/usr/bin/perfkit"
	strip --strip-debug --remove-section=.comment --enable-deterministic-archives "$root"/usr/lib/*/libperfkit.a
	install -D -m 644 -t "$docs/examples" examples/*
	install -D -m 644 -t "$docs" "$work/debian/changelog" Documentation/*.md
	gzip -9n "$docs/changelog" "$root"/usr/share/man/man?/*
}

write_control() (
	cd "$work"
	mkdir debian/perfkit/DEBIAN
	dpkg-shlibdeps debian/perfkit/usr/bin/perfkit
	dpkg-gencontrol -Pdebian/perfkit
	cd debian/perfkit
	find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums
)

command -v dpkg-shlibdeps >/dev/null || die "this needs dpkg-dev: apt install dpkg-dev"
umask 022
rm -rf "$work/debian"
mkdir -p "$work/debian"
describe_package
install_files
write_control
package=$2/perfkit_${version}_$(dpkg --print-architecture).deb
quietly dpkg-deb --root-owner-group --build "$root" "$package"
echo "$package"
