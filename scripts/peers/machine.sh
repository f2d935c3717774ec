#!/bin/bash
# usage: machine.sh [PART...]
# The targets of perfkit machine, the busy warning and the reference loop. Takes
# about four minutes.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
source_tree=$(cd "$(dirname "$0")/../.." && pwd)

survey_time() {
	local try time
	time=$(for try in 1 2 3; do seconds perfkit machine; done | median)
	row "\`machine\`" 'under 2 s' "$(calc "$time" '%.2f s')" "$(calc "$time < 2")"
}

# How many of 20 runs of 1 s warn of other tasks.
count_busy() {
	perfkit bench --json --trials 20 --time 1s syscall basic |
		jq -s 'map(select(any(.warnings[]; .code == "busy"))) | length'
}

busy_idle() {
	local count
	count=$(count_busy)
	row "\`busy\` on a run of 1 s, idle" 'at most 1 in 20' "$count in 20" "$(calc "$count <= 1")"
}

busy_loaded() {
	local count loops=()
	for count in 1 2; do
		timeout 60 sh -c 'while :; do :; done' &
		loops+=($!)
	done
	count=$(count_busy)
	kill "${loops[@]}"
	wait "${loops[@]}" || true
	row "The same beside two busy loops" '20 in 20' "$count in 20" "$(calc "$count == 20")"
}

# spread_of FILTER: the standard deviation of its logarithm, in percent.
spread_of() {
	jq -s "map($1 | log) | (add / length) as \$mean |
		100 * (map(pow(. - \$mean; 2)) | add / (length - 1) | sqrt)" spread.jsonl
}

# The target is for a noisy host, so the plain spread is part of the answer. A
# minute gives the host's other guests time to come and go.
spread() {
	local try plain adjusted
	for ((try = 0; try < 50; try++)); do
		perfkit bench --json futex wake -t 64
		sleep 1
	done >spread.jsonl
	plain=$(spread_of .metrics.wake.value)
	adjusted=$(spread_of '.metrics.wake.value / .reference')
	row "Spread of \`wake -t 64\` over 50 invocations, adjusted" \
		'at most 0.7 of the plain spread, on a noisy host' \
		"$(calc "$adjusted" %.1f)% against $(calc "$plain" %.1f)%: $(calc "$adjusted / $plain" %.2f)" \
		"$(calc "$adjusted <= 0.7 * $plain")"
}

# Links a perfkit that takes no samples if SAMPLE is 0. One program serves both
# sides, since the layout of two would differ by more than the effect.
link_switchable() {
	local objects
	cat >switch.c <<-'EOF'
		#include <stdbool.h>
		#include <stdint.h>
		#include <stdlib.h>

		bool __real_speed__count_step(void *speed, int64_t wall);

		bool __wrap_speed__count_step(void *speed, int64_t wall)
		{
			static int sample = -1;

			if (sample < 0)
				sample = atoi(getenv("SAMPLE"));
			return sample && __real_speed__count_step(speed, wall);
		}
	EOF
	read -ra objects <<<"$(grep -o '[^ ]*\.o\b' "$source_tree/build/obj/link-command" |
		sed "s|^|$source_tree/|" | paste -sd ' ')"
	mkdir -p switchable
	cc -O2 -pthread -o switchable/perfkit switch.c "${objects[@]}" \
		-Wl,-z,now,--wrap=speed__count_step -lbsd -ljansson -lyaml -lelf -lm
}

# A row for each kind of step: rounds, rounds that sleep, loops and free work.
sampling() {
	local work change low high
	link_switchable
	for work in 'futex wake -t 64' 'futex latency' 'futex pingpong' 'syscall basic' \
		'syscall fork' 'cache latency --size 32KB' 'futex hash'; do
		read -r change low high < <(perfkit compare --json --time "${SAMPLING_TIME:-12s}" \
			{SAMPLE=0,SAMPLE=1}" $PWD/switchable/perfkit bench $work" |
			jq -r '.rows[0] | "\(.change) \(.low) \(.high)"')
		row "\`$work\`, with the reference loop against without" 'moves by at most 1%' \
			"$(printf '%+.2f%% (%+.2f to %+.2f)' "$change" "$low" "$high")" \
			"$(calc "$change >= -1 && $change <= 1")"
	done
}

[ $# -gt 0 ] || set -- survey_time busy_idle busy_loaded spread sampling
for part; do
	"$part"
done
