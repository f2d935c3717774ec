# Shared by the guest tests. A file boots its guest once, and its tests check what was recorded.

load ../cli/helpers
load ../simulations

static_binary() {
	echo "$ROOT/build/static/$1/perfkit"
}

# self_test_words CPU: what follows `perfkit` to run the self-tests under emulation.
self_test_words() {
	echo "test --timeout 300s --skip $(simulations "qemu-$1" "$(static_binary "$1")")"
}

# run_scenario CPU KERNEL SCENARIO [QEMU OPTION...]
run_scenario() {
	local cpu=$1 kernel=$2 scenario=$3 tree=$BATS_FILE_TMPDIR/tree
	shift 3
	install -D -t "$tree/bin" "$ROOT/build/guests/$cpu-$kernel/busybox" "$(static_binary "$cpu")"
	install "$BATS_TEST_DIRNAME/init.sh" "$tree/init"
	install "$BATS_TEST_DIRNAME/record.sh" "$tree"
	install "$BATS_TEST_DIRNAME/$scenario" "$tree/scenario.sh"
	"$BATS_TEST_DIRNAME/boot.sh" "$cpu" "$kernel" "$tree" '' "$@" | tee "$tree.console" | sed '/^records: /d'
	sed -n 's/^records: //p' "$tree.console" | base64 -d | tar -xzf - -C "$BATS_FILE_TMPDIR"
}

# recorded STATUS NAME: like expect, for a command that record has run.
recorded() {
	# shellcheck disable=SC2016 # expanded by the inner shell
	expect "$1" sh -c 'cat "$0.out"; cat "$0.err" >&2; exit "$(cat "$0.status" || echo 125)"' \
		"$BATS_FILE_TMPDIR/$2"
}

# complains TEXT: the last command's stderr is one error line that holds TEXT.
complains() {
	[[ ${stderr:-} == "perfkit: "*"$1"* && ${stderr:-} != *$'\n'* ]]
}

# use_stand_in CPU: from here on perfkit finds stand-in.sh in place of QEMU, and cannot reach KVM.
use_stand_in() {
	REAL_QEMU=$(command -v "qemu-system-$1")
	mkdir stand-in
	ln -s "$ROOT/tests/guest/stand-in.sh" "stand-in/qemu-system-$1"
	export REAL_QEMU STAND_IN_LOG=$PWD/qemu.log PATH=$PWD/stand-in:$PATH
}
