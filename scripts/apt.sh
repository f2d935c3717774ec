# An apt state under build/: it needs no root, and changes nothing in the system's.
# shellcheck shell=bash

# Debian's name for the CPU that a compiler's name starts with.
debian_arch() {
	case $1 in
	x86_64) echo amd64 ;;
	aarch64) echo arm64 ;;
	riscv64) echo riscv64 ;;
	*) die "unknown architecture '$1': expected x86_64, aarch64 or riscv64" ;;
	esac
}

# apt_open DEBIAN_ARCH|source: fetches the package lists that the functions below use.
apt_open() {
	local state=$PWD/build/apt/$1
	command -v apt-get >/dev/null || die "this needs apt: see Documentation/installing.md for other systems"
	mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
	apt_config=$state/apt.conf
	cat >"$apt_config" <<END
Dir::State::Lists "$state/lists";
Dir::Cache "$state/cache";
Debug::NoLocking "true";
APT::Sandbox::User "$(id -un 2>/dev/null || echo root)";
Acquire::Languages "none";
Acquire::Retries "3";
#clear APT::Update;
#clear APT::Architectures;
END
	if [ "$1" = source ]; then
		apt_list_sources "$state"
	else
		echo "APT::Architecture \"$1\"; APT::Architectures { \"$1\"; };" >>"$apt_config"
		[ "$1" = "$(dpkg --print-architecture)" ] ||
			echo 'Dir::State::status "/dev/null";' >>"$apt_config"
	fi
	# One broken repository fails the update. That matters only if a download then fails.
	private_apt get update >"$state/update.log" 2>&1 ||
		say "some package lists could not be fetched: see $state/update.log"
}

# Turns the system's repositories into their source counterparts.
apt_list_sources() {
	local file sources=$1/sources.d
	rm -rf "$sources"
	mkdir "$sources"
	for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
		[ ! -r "$file" ] ||
			sed -E 's/^deb[[:space:]]/deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$sources/${file##*/}"
	done
	echo "Dir::Etc::SourceList \"/dev/null\"; Dir::Etc::SourceParts \"$sources\";" >>"$apt_config"
}

# private_apt get|cache ARGUMENT...
private_apt() {
	"apt-$1" -c "$apt_config" "${@:2}"
}

# apt_unpack DIRECTORY PACKAGE...: just these packages, without what they depend on.
apt_unpack() {
	local directory=$1 deb
	shift
	mkdir -p "$directory"
	(cd "$directory" && private_apt get -qq download "$@")
	for deb in "$directory"/*.deb; do
		dpkg-deb --extract "$deb" "$directory"
		rm "$deb"
	done
}
