#!/bin/bash
# usage: run.sh [--sample SEED | --seconds N | --inputs N] [TARGET...]
# Builds the fuzz targets and runs them all at once. See Documentation/testing.md.
# shellcheck source=../../scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

out=build/fuzz
fetched=build/libraries/$(uname -m)
flags=(-O1 -gline-tables-only '-fsanitize=address,undefined,float-cast-overflow' -fno-sanitize-recover=all)
limits=(-max_total_time=180 -timeout=25)
sample=

case ${1:-} in
--sample)
	# Nothing that depends on the time or on addresses may steer a sample.
	limits=(-seed="${2:?--sample needs a seed}" -runs=500 -use_cmp=0 -reload=0 -timeout=120)
	# Unoptimised, since building takes most of a sample's time.
	flags[0]=-O0 out=build/fuzz-sample sample=1
	shift 2
	;;
--seconds)
	limits[0]=-max_total_time=${2:?--seconds needs a number}
	shift 2
	;;
--inputs)
	limits[0]=-runs=${2:?--inputs needs a number}
	shift 2
	;;
esac

targets=("$@")
[ $# -gt 0 ] || mapfile -t targets < <(ls tests/fuzz/seeds)
for target in "${targets[@]}"; do
	[ -d "tests/fuzz/seeds/$target" ] || die "unknown target '$target': see tests/fuzz/seeds"
done

build_product() {
	local member
	build O="$out" CC=clang CFLAGS="${flags[*]} -fsanitize=fuzzer-no-link"
	# All but perfkit.o, since libFuzzer has the main().
	objects=()
	for member in $(<"$out/obj/link-command"); do
		[[ $member != "$out"/obj/*/*.o ]] || objects+=("$member")
	done
}

# Inputs that reached new code are kept for the next run, except by a sample.
fuzz() {
	local target=$1 corpus=$PWD/$out/corpus/$1 top=$PWD
	[ -z "$sample" ] || corpus=$scratch/corpus/$target
	mkdir -p "$corpus" "$scratch/$target" "$out/found"
	clang -I. -Iinclude -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 "${flags[@]}" -fsanitize=fuzzer -o "$out/$target" \
		"tests/fuzz/$target.c" tests/fuzz/fuzz.c "${objects[@]}" \
		-isystem "$fetched/include" -L"$fetched/lib" -lbsd -lmd -ljansson -lyaml -lelf -lm
	cd "$scratch/$target"
	# Interned names look like leaks, so libFuzzer would scan the heap after most inputs.
	# LeakSanitizer still does so once, at the end.
	"$top/$out/$target" "${limits[@]}" -detect_leaks=0 -max_len=8192 -close_fd_mask=3 -dict="$top/tests/fuzz/words.dict" \
		-artifact_prefix="$top/$out/found/$target-" "$corpus" "$top/tests/fuzz/seeds/$target"
}

unset PERFKIT_BENCH_OPTS PERFKIT_RECORDS PERF_CPUID
make_scratch
build_product
declare -A pids
for target in "${targets[@]}"; do
	fuzz "$target" >"$out/$target.log" 2>&1 </dev/null &
	pids[$target]=$!
done

failed=0
for target in "${targets[@]}"; do
	if wait "${pids[$target]}"; then
		echo "ok - $target: $(tail -n 1 "$out/$target.log")"
	else
		echo "not ok - $target"
		tail -n 60 "$out/$target.log"
		failed=1
	fi
done
exit "$failed"
