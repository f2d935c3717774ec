# For compare --kernel without booting: a script plays QEMU and its guest, and images are only headers.
# shellcheck disable=SC2016 # the variables in single quotes are the script's

# put FILE OFFSET BYTES
put() {
	printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# image FILE CPU
image() {
	truncate -s 4096 "$1"
	case $2 in
	x86_64) put "$1" 0x202 HdrS && put "$1" 0x236 '\x01' ;;
	aarch64) put "$1" 56 ARMd ;;
	esac
}

# qemu SCRIPT: what QEMU does, once it has noted its id and arguments.
qemu() {
	printf '#!/bin/bash\necho $$ >>pids\necho "$*" >>arguments\n%s\n' "$1" >"mocks/qemu-system-$CPU"
	chmod +x "mocks/qemu-system-$CPU"
}

# play_guest ARGUMENT...: answers on QEMU's monitor, and on the channel as /init does.
play_guest() {
	local channel monitor kernel size boot text
	[[ $* =~ -kernel\ ([^ ]+).*id=channel,fd=([0-9]+).*id=monitor,fd=([0-9]+) ]] || return
	kernel=${BASH_REMATCH[1]} channel=${BASH_REMATCH[2]} monitor=${BASH_REMATCH[3]}
	boot=$(grep -c -- "-kernel $kernel " arguments)
	sed -u 's/.*/{"return": {}}/' <&"$monitor" 1>&"$monitor" &
	{ reply '' && reply ''; } 1>&"$channel"
	while read -r size < <(od -An -N4 -tu4 <&"$channel"); do
		head -c "$size" <&"$channel" >"request.$kernel"
		text=$(record "$(figure "$kernel" "$boot")") || return
		reply "$text" 1>&"$channel"
	done
}

# reply RECORDS: a struct guest_reply with status 0, and the text.
reply() {
	local size
	printf -v size '\\x%02x\\x%02x' $((${#1} % 256)) $((${#1} / 256))
	printf 'rgkp\0\0\0\0%b\0\0\0\0\0\0%s' "$size" "$1"
}

# record TIME: fails without one, which ends the guest.
record() {
	[ -n "$1" ] && sed "s/1234567/$1/" template
}

# guests SCRIPT: guests that boot. SCRIPT prints a trial's time for kernel $1 in its boot $2.
guests() {
	perfkit bench syscall basic --time 2ms -r 1 --json |
		jq -c '.metrics = {time: (.metrics.time | .value = 1234567 | del(.runs))} | .warnings = []' >template
	qemu "$(declare -f play_guest reply record)"$'\n'"figure() { $1; }"$'\nplay_guest "$@"'
}

setup() {
	CPU=$(uname -m)
	[[ $CPU == x86_64 || $CPU == aarch64 ]] || skip "$CPU has no guests"
	cd "$BATS_TEST_TMPDIR" || return
	mkdir mocks tmp
	export PATH=$PWD/mocks:$PATH TMPDIR=$PWD/tmp
	qemu 'exit 1'
	image old "$CPU"
	image new "$CPU"
}
