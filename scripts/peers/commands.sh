#!/bin/bash
# The targets of the bisect recipe, and of what perfkit time itself costs.
# TRIES bisections, 10 by default, take a few seconds each.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

tries=${TRIES:-10}
guide=$(dirname "$0")/../../Documentation/gating-ci.md

# write_program COMMIT WORK: it sorts and hashes for some tens of milliseconds.
write_program() {
	cat >prog.c <<-END
		#include <stdio.h>
		#include <stdlib.h>
		static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
		int main(void)
		{
			static int numbers[2000];
			unsigned int hash = $1;
			for (int round = 0; round < $2; round++) {
				for (int i = 0; i < 2000; i++)
					numbers[i] = rand() % 100000;
				qsort(numbers, 2000, sizeof(*numbers), order);
				hash = hash * 31 + numbers[1000];
			}
			return printf("%u\n", hash) < 0;
		}
	END
}

# make_history BAD: v1.0 and 32 commits, which from number BAD do 5% more work.
make_history() {
	local commit
	git init -q -b main .
	printf 'CFLAGS = -O2\nprog:\n' >Makefile
	for ((commit = 0; commit <= 32; commit++)); do
		write_program "$commit" $((commit < $1 ? 200 : 210))
		git add Makefile prog.c
		git -c user.name=test -c user.email=test@example.org commit -qm "change $commit"
		((commit)) || git tag v1.0
	done
}

# Runs the guide's own lines. The builds count towards the time too.
bisections() {
	local try bad start took found=0 longest=0 recipe
	recipe=$(sed -n '/^git checkout -q v1.0/,/^git bisect reset/p' "$guide")
	for ((try = 0; try < tries; try++)); do
		bad=$((RANDOM % 32 + 1))
		mkdir "try-$try"
		(cd "try-$try" && make_history "$bad")
		start=$SECONDS
		(cd "try-$try" && timeout 70 bash -c "$recipe") >bisect.log 2>&1 || true
		took=$((SECONDS - start))
		longest=$((took > longest ? took : longest))
		if ((took <= 60)) && grep -A5 'is the first bad commit' bisect.log | grep -qx "    change $bad"; then
			found=$((found + 1))
		fi
	done
	row 'The bisect recipe, on 5% more work in one of 32 commits' 'found within 60 s, in 9 of 10 tries' \
		"$found of $tries, in at most $longest s" "$(calc "$found >= 0.9 * $tries")"
}

# The whole of an invocation, so that the work between two runs counts too.
own_cost() {
	has_release || return 0
	alternate 15 'seconds perfkit time --trials 1000 true' "seconds $PERFKIT_RELEASE time --trials 1000 true"
	row "\`time true\`, all that each run costs" "within 10% of the last release" \
		"$(calc "$ours * 1000" %.0f) against $(calc "$theirs * 1000" %.0f) us" "$(calc "$ratio <= 1.1")"
}

bisections
own_cost
