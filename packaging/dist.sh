#!/bin/bash
# usage: dist.sh VERSION DIRECTORY   (through 'make dist')
# Packs the sources. The same sources give the same bytes.
# shellcheck source=../scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

name=perfkit-$1
tarball=$2/$name.tar.gz

list_sources() {
	if [ -e .git ]; then
		git ls-files -z
	else
		find . \( -path ./build -o -path ./perfkit -o -samefile "$1" \) -prune -o ! -type d -printf '%P\0'
	fi
}

mkdir -p "$2"
make_scratch
list_sources "$2" | LC_ALL=C sort -z |
	tar --create --null --files-from=- --format=ustar --transform="s,^,$name/,S" \
		--owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --mtime="@$SOURCE_DATE_EPOCH" |
	gzip -9n >"$scratch/tarball"
mv "$scratch/tarball" "$tarball"
echo "$tarball"
