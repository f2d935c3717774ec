#!/usr/bin/env bats
# Installs the last commit in each way that people get it, and uses the result as an
# unprivileged user, away from any source. Needs root, to become that user.

load ../cli/helpers

setup_file() {
	# bats's own directories are closed to other users.
	WORK=$(mktemp -d)
	export WORK
	chmod 755 "$WORK"
	git clone --quiet "file://$ROOT" "$WORK/clone"
}

teardown_file() {
	rm -rf "$WORK"
}

setup() {
	unset MAKEFLAGS
	# Unoptimised, since building takes most of the time.
	export CFLAGS=-O0 DEB_BUILD_OPTIONS=noopt
	cd "$WORK" || return
}

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# works_from PREFIX
works_from() {
	local perfkit=("${as_nobody[@]}" env -i --chdir=/ "PATH=$1/bin" perfkit)
	expect 0 "${perfkit[@]}" bench futex wake -t 64 --json
	holds '.status == "ok" and .params.threads == 64 and .metrics.wake.value > 0'
	expect 0 "${perfkit[@]}" cpuid --json
	holds '.cores | length > 0'
	expect 0 "${perfkit[@]}" cacheline --json
	holds '.line_size >= 32'
	expect 0 "${perfkit[@]}" test fdarray 'child processes'
	prints '^[1-9][0-9]* passed, 0 failed'
	expect 0 "${as_nobody[@]}" zcat -f "$1"/share/man/man1/perfkit.1* "$1"/share/bash-completion/completions/perfkit
	prints '^\.TH "?(PERFKIT|perfkit)'
	prints '^complete .* perfkit$'
}

# builds_examples_from PREFIX [SYSROOT]: with nothing but what is installed there.
builds_examples_from() {
	local flags directory
	directory=$(dirname "$(find "$1" -name perfkit.pc)")
	read -ra flags < <(PKG_CONFIG_LIBDIR=$directory PKG_CONFIG_SYSROOT_DIR=${2:-} pkg-config --cflags --libs perfkit)
	[[ ${flags[*]} == "-I$1/include "* ]]
	cd "$(mktemp -d -p "$WORK")" || return
	cp "$WORK"/clone/examples/* .
	cc -std=c11 -O2 -Wall -Wextra -Werror lock.c -o lock "${flags[@]}"
	cc -std=c11 -O2 -Wall -Wextra -Werror hash.c -o hash "${flags[@]}"
	c++ -O2 -Wall -Werror refcount.cpp -o refcount "${flags[@]}"
	expect 0 ./lock bench lock mutex --lock pthread,mine -t 1,4 --time 5ms --json
	all_hold 'map(.params.lock) == ["pthread", "pthread", "mine", "mine"] and all(.metrics.rate.value > 0)'
	# Too few pairs for a check, which on a busy machine could end the turns.
	expect 0 ./hash compare --json --trials 4 './hash bench mine hash' './hash bench mine hash'
	holds '.turns and .rows[0].metric == "time"'
	expect 0 ./refcount bench mine refcount -t 2 --time 5ms --json
	holds '.params.threads == 2 and .metrics.rate.value > 0'
	expect 0 zcat -f "$1"/share/man/man3/libperfkit.3*
	cd "$WORK" || return
}

@test "a clone installs" {
	make -s -j"$(nproc)" -C clone install PREFIX="$WORK/from-clone"
	works_from "$WORK/from-clone"
	builds_examples_from "$WORK/from-clone"
	expect 0 ldd "$WORK/from-clone/bin/perfkit"
	lacks 'lib(elf|yaml|z)[.-]'
	[ -z "$(git -C clone status --porcelain)" ]
}

@test "the tarball installs without git, and gives the clone's bytes" {
	mkdir unpacked no-git
	ln -s /bin/false no-git/git
	make -s -C clone dist
	tar -xf clone/build/perfkit-*.tar.gz -C unpacked
	PATH=$WORK/no-git:$PATH make -s -j"$(nproc)" -C unpacked/perfkit-* install dist PREFIX="$WORK/from-tarball"
	works_from "$WORK/from-tarball"
	diff -r --exclude=perfkit.pc from-clone from-tarball
	cmp clone/build/perfkit-*.tar.gz unpacked/perfkit-*/build/perfkit-*.tar.gz
}

@test "the package installs, and lintian finds no error but the missing licence" {
	make -s -C clone deb
	# A copy of dpkg's database: dependencies are checked, and the system is left alone.
	mkdir -p from-deb/var/lib/dpkg/{info,updates}
	cp /var/lib/dpkg/status from-deb/var/lib/dpkg
	dpkg --root="$WORK/from-deb" --log=/dev/null --install clone/build/perfkit_*.deb
	works_from "$WORK/from-deb/usr"
	builds_examples_from "$WORK/from-deb/usr" "$WORK/from-deb"
	expect 0 lintian --allow-root --suppress-tags no-copyright-file clone/build/perfkit_*.deb
	lacks '^E:'
}

# Runs a command as nobody, where the libraries' development files cannot be seen.
without_libraries() {
	# shellcheck disable=SC2016 # expanded by the inner shell
	unshare --mount bash -ec '
		for path in /usr/include/{,*/}{bsd,jansson.h,yaml.h,gelf.h} /usr/lib/*/lib{bsd,md,jansson,yaml,elf}.a; do
			if [ -d "$path" ]; then
				mount -t tmpfs none "$path"
			elif [ -f "$path" ]; then
				mount --bind /dev/null "$path"
			fi
		done
		exec "$@"' - "${as_nobody[@]}" env HOME=/nonexistent "$@"
}

@test "without root or the libraries, quickstart.sh unpacks them and plain make then works" {
	unshare --mount true || skip "mount namespaces are not allowed here"
	git clone --quiet clone shared-server
	chown -R 65534:65534 shared-server
	cd shared-server

	run -2 without_libraries make
	prints 'apt install libbsd-dev libjansson-dev libyaml-dev libelf-dev'
	run -0 without_libraries scripts/quickstart.sh
	prints 'Wokeup 64 of 64 threads'
	rm perfkit
	run -0 without_libraries make
	run -0 without_libraries ./perfkit version
	expect 0 readelf --dynamic perfkit
	lacks 'libbsd|libjansson|libyaml|libelf'
}
