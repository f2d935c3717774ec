#!/usr/bin/env bats
# Single failed calls that must not pass for an answer.

load helpers
load benchmarks

STRACE=(strace -f -qq -o /dev/null)

@test "a kernel file that cannot be read is not taken for a missing one" {
	needs_strace
	files=(/sys/devices/system/cpu/vulnerabilities/*)
	[ -r "${files[0]}" ] || skip 'this kernel lists no vulnerabilities'
	refuses 1 "${files[0]}" "${STRACE[@]}" -P "${files[0]}" -e inject=openat:error=EMFILE \
		perfkit bench syscall basic -l 1 --json
	[ -z "$output" ]
	expect 0 "${STRACE[@]}" -P "${files[0]}" -e inject=openat:error=EACCES \
		perfkit bench syscall basic -l 1 --json
	holds '.machine.mitigations == null'
	for command in cpuid cacheline; do
		refuses 1 'Cannot allocate memory' "${STRACE[@]}" -P /sys/devices/system/cpu/online \
			-e inject=pread64:error=ENOMEM perfkit "$command"
	done
}

@test "a benchmark does not run while stuck on the CPU whose id was read" {
	needs_strace
	[ "$(uname -m)" = x86_64 ] || skip 'only x86 moves to a CPU to read its id'
	refuses 1 'cannot restore the affinity' "${STRACE[@]}" -e inject=sched_setaffinity:error=EIO:when=2 \
		perfkit bench sched pipe -l 1 --json
	[ -z "$output" ]
}

@test "a worker process that fails as it starts gives one line" {
	needs_strace
	refuses 1 'cannot tie a child' "${STRACE[@]}" -e inject=prctl:error=EIO:when=1 \
		perfkit bench futex wake -t 1 --processes --time 1ms --json
}

@test "an allocation that fails inside a library does not change the answer" {
	needs_strace
	command -v python3 || skip 'needs python3'
	ldd "$PERFKIT" | grep -q libbsd || skip 'needs a dynamically linked binary'
	! ldd "$PERFKIT" | grep -q 'lib.*san' || skip 'a sanitizer has its own allocator'
	expect 0 env PERFKIT="$PERFKIT" "$ROOT/tests/faults/run.sh" --only '^cpuid --(dump|json --sysroot)' \
		--sample 1 --count 60
}

@test "a child that cannot be set up gives one line" {
	needs_strace
	for call in prctl '?dup2,dup3'; do
		refuses 1 'cannot set up a child' "${STRACE[@]}" -e "inject=$call:error=EIO:when=1" \
			perfkit bench syscall basic -l 1 --trials 2 --json
	done
}

@test "--html does not overwrite a file that it could not look into" {
	needs_strace
	cp "$BATS_TEST_DIRNAME/saved-0.1.0.jsonl" old
	cp old new
	refuses 1 'cannot tell whether' "${STRACE[@]}" -P "$PWD/old" -e inject=read:error=EIO \
		perfkit report --html old new
	cmp old new
}

@test "compare does not mind that a command which has ended was another user's" {
	setpriv --bounding-set -kill --inh-caps -kill setpriv --reuid 65534 true || skip 'needs root and setpriv'
	RECORD=$(perfkit bench syscall basic -l 10 --json)
	export RECORD
	expect 0 setpriv --bounding-set -kill --inh-caps -kill perfkit compare --trials 2 \
		'exec setpriv --reuid 65534 printenv RECORD' 'printenv RECORD'
}

@test "cache latency gives no figure after failing to read the caches" {
	needs_strace
	size=/sys/devices/system/cpu/cpu$(first_cpu)/cache/index0/size
	[ -r "$size" ] || skip 'sysfs lists no caches'
	refuses 1 "$size" "${STRACE[@]}" -P "$size" -e inject=openat:error=EMFILE \
		perfkit bench cache latency -s 16KB --time 1ms --json
	[ -z "$output" ]
	refuses 1 "$size" "${STRACE[@]}" -P "$size" -e inject=openat:error=EMFILE:when=1 \
		perfkit bench cache latency --time 1ms --json
	[ -z "$output" ]
}

@test "nothing is measured between CPUs whose relation could not be read" {
	needs_strace
	needs_two_cpus
	siblings=/sys/devices/system/cpu/cpu$(first_cpu)/topology/thread_siblings
	[ -r "$siblings" ] || skip 'sysfs lists no topology'
	for command in 'bench cache c2c' 'cacheline --measure'; do
		read -ra words <<<"$command"
		refuses 1 "$siblings" "${STRACE[@]}" -P "$siblings" -e inject=openat:error=EMFILE \
			perfkit "${words[@]}" --json
		[ -z "$output" ]
	done
}

@test "a torn line swallows no record, even when the file cannot be looked into" {
	needs_strace
	printf '{"torn' >saved
	refuses 1 "cannot open" "${STRACE[@]}" -P "$PWD/saved" -e inject=openat:error=EMFILE:when=2 \
		perfkit bench syscall basic -l 1 -o "$PWD/saved"
	expect 0 "${STRACE[@]}" -P "$PWD/saved" -e inject=pread64:error=EIO \
		perfkit bench syscall basic -l 1 -o "$PWD/saved"
	output=$(tail -1 saved)
	holds '.status == "ok"'
}

@test "past ulimit -f, saving is status 1 and the result still reaches stdout" {
	head -c 2048 /dev/zero | tr '\0' '\n' >saved
	refuses 1 'File too large' bash -c 'ulimit -f 1; exec perfkit bench syscall basic -l 1 --trials 4 -o saved'
	prints 'Total time'
}
