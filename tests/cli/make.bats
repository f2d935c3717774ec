#!/usr/bin/env bats
# The Makefile, on a tree of two small source files so that a build is quick.

load helpers

setup() {
	mkdir -p "$BATS_TEST_TMPDIR"/tree/{Documentation,util,build}
	cd "$BATS_TEST_TMPDIR/tree" || return
	unset MAKEFLAGS MAKELEVEL CC CFLAGS CPPFLAGS LDFLAGS CROSS_COMPILE WERROR O V PREFIX DESTDIR
	cp -R "$ROOT"/{Makefile,completion,include,packaging,scripts} .
	[ ! -d "$ROOT/build/libraries" ] || ln -s "$ROOT/build/libraries" build
	printf '#ifndef ANSWER\n#define ANSWER 1\n#endif\nint answer(void);\n' >util/answer.h
	printf '#include "util/answer.h"\nint answer(void) { return ANSWER; }\n' >util/answer.c
	printf '#include "util/answer.h"\nint main(void) { return answer(); }\n' >perfkit.c
	printf 'perfkit(1)\n\n# NAME\n\nperfkit - an answer\n' >Documentation/perfkit.1.scd
	sed 's/perfkit(1)/libperfkit(3)/' Documentation/perfkit.1.scd >Documentation/libperfkit.3.scd
}

@test "make rebuilds for a changed flag or header, and not otherwise" {
	expect 0 make -j4
	expect 1 ./perfkit
	expect 0 make --question
	expect 0 make CPPFLAGS="-DANSWER='(2 + 2)'"
	expect 4 ./perfkit
	expect 0 make --question CPPFLAGS="-DANSWER='(2 + 2)'"
	expect 0 make
	expect 1 ./perfkit
	sed -i 's/ANSWER 1/ANSWER 7/' util/answer.h
	touch -d '1 hour ago' build/obj/*-command build/obj/util/answer.o util/answer.c
	expect 0 make
	expect 7 ./perfkit
}

@test "make switches between static and dynamic" {
	expect 0 make
	cp perfkit dynamic
	expect 0 make static
	expect 0 readelf --wide --segments --sections perfkit
	lacks 'INTERP|\.symtab'
	expect 0 make
	cmp perfkit dynamic
}

@test "make relinks when a source file goes" {
	expect 0 make
	rm util/answer.c
	expect 2 make
}

@test "packagers' flags add to the project's, and V=1 shows them" {
	expect 0 env CFLAGS=-O1 CPPFLAGS=-DFROM_ENV make V=1 LDFLAGS=-Wl,-z,relro
	prints '^gcc .*-D_GNU_SOURCE.*-DFROM_ENV.*-Wall.*-O1.* -c '
	prints '^gcc .*-z,now.*-z,relro.* -o perfkit '
	lacks '-O2|-Werror'
	expect 0 make V=1 WERROR=1
	prints '-Werror'
}

@test "CROSS_COMPILE names the compiler" {
	expect 2 make CROSS_COMPILE=vax-linux-gnu-
	output=${stderr:-} prints "no compiler 'vax-linux-gnu-gcc'.*apt install gcc-vax-linux-gnu"
}

@test "O= keeps everything out of the tree, and the bytes depend on neither" {
	find . | sort >../before
	expect 0 make O=../elsewhere
	find . | sort | diff ../before -
	cp -R . '../another tree'
	expect 0 make -j4 -C '../another tree'
	cmp ../elsewhere/perfkit '../another tree/perfkit'
}

@test "make names the package of a missing library, and compiles nothing" {
	mkdir broken
	echo '#error' >broken/jansson.h
	expect 2 make -j4 CPPFLAGS=-Ibroken
	lacks CC
	output=${stderr:-}
	prints 'apt install libjansson-dev$'
	prints 'dnf install jansson-devel$'
}

@test "uninstall removes what install put under DESTDIR and PREFIX" {
	umask 077
	expect 0 make install DESTDIR="$PWD/staging area" PREFIX=/opt/x
	find 'staging area' -type f -printf '%P %m\n' | sort | diff - <(sort <<-END
		opt/x/bin/perfkit 755
		opt/x/include/perfkit.h 644
		opt/x/lib/libperfkit.a 644
		opt/x/lib/pkgconfig/perfkit.pc 644
		opt/x/share/man/man3/libperfkit.3 644
		opt/x/share/bash-completion/completions/perfkit 644
		opt/x/share/man/man1/perfkit.1 644
		opt/x/share/zsh/site-functions/_perfkit 644
	END
	)
	touch 'staging area/opt/x/share/man/man1/perf.1'
	expect 0 make uninstall DESTDIR="$PWD/staging area" PREFIX=/opt/x
	[ "$(find 'staging area' -type f -printf '%f')" = perf.1 ]
}

@test "make dist packs the sources and nothing that was built" {
	expect 0 make all dist
	expect 0 tar -tf build/perfkit-*.tar.gz
	prints '^perfkit-[0-9.]+/util/answer\.c$'
	lacks '/build/|/perfkit$'
}

@test "the include check refuses what points up, however it is spelled" {
	expect 0 make lint-includes
	for include in '"ui/table.h"' '<ui/table.h>' '"util/../ui/table.h"' '"answer.h"'; do
		printf '#include <stdio.h>\n#include %s\n' "$include" >util/up.c
		expect 2 make lint-includes
		output=${stderr:-} prints '^util/up\.c:2: '
	done
}
