#!/bin/busybox sh
# A guest's first process. It runs /scenario.sh and sends what that recorded to the
# console, where the host checks it. It changes CPUs and cgroups: never run it elsewhere.
# shellcheck shell=dash
set -eu
[ $$ -eq 1 ] || exit 1

# shellcheck source=record.sh
. /record.sh

# set_online CPU 0|1
set_online() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

# confined FILE VALUE COMMAND...: runs it in a new cgroup with that one setting.
confined() {
	local group
	group=$(mktemp -d /sys/fs/cgroup/XXXXXX)
	echo "$2" >"$group/$1"
	shift 2
	# shellcheck disable=SC2016 # expanded by the inner shell
	sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$group" "$@"
}

export PATH=/bin
/bin/busybox --install -s /bin
mkdir -p /dev /proc /sys /tmp /records
mount -t devtmpfs none /dev
mount -t proc none /proc
mount -t sysfs none /sys
mount -t cgroup2 none /sys/fs/cgroup
echo '+cpuset +cpu +memory' >/sys/fs/cgroup/cgroup.subtree_control

cd /records
# shellcheck source=/dev/null
. /scenario.sh

# From here on, not even an urgent kernel message may break into a line.
echo 0 >/proc/sys/kernel/printk
tar -czf - . | base64 | sed 's/^/records: /'
stty sane # returns once the console has drained
poweroff -f
