# shellcheck shell=dash

# record NAME COMMAND...: keeps its output and its status in the current directory.
record() {
	local name="$1" status=0
	shift
	# After a hang, the last of these says where it was.
	echo "running: $name"
	"$@" >"$name.out" 2>"$name.err" || status=$?
	echo "$status" >"$name.status"
}
