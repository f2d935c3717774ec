#!/usr/bin/env bats
# A record tells the truth about a run that was interfered with from outside,
# and the header of the harness stands alone.
# shellcheck disable=SC2154 # start sets $pid

load helpers
load benchmarks

# is_pinned TID
is_pinned() {
	grep -Eq '^Cpus_allowed_list:\s+[0-9]+$' "/proc/$1/status"
}

@test "moving every thread fails the run, and names the change" {
	needs_two_cpus
	start bench --time 1m futex pingpong
	eventually has_tasks "$pid" 2
	eventually is_pinned "$pid"
	taskset -a -c -p "$(last_cpu)" "$pid"
	finish 1
	[[ $(<err) == "perfkit: the affinity of the main thread changed from CPU $(first_cpu) to $(last_cpu) "* ]]
}

@test "moving one worker process fails the run" {
	needs_two_cpus
	start bench --time 1m sched pipe
	eventually has_tasks "$pid" 2
	taskset -c -p "$(last_cpu)" "$(pgrep -P "$pid")"
	finish 1
	[[ $(<err) == "perfkit: the affinity of worker 1 of 1 changed "* ]]
}

@test "the header compiles alone as C11 and as C++" {
	command -v c++ >/dev/null || skip 'needs a C++ compiler'
	cat >example.c <<-'END'
		#include <perfkit.h>
		struct state { int64_t size; double ratio; };
		static int loop(struct pk_trial *trial, int64_t count)
		{
			while (count--)
				pk_keep(((struct state *)pk_state(trial))->size);
			return 0;
		}
		static const struct pk_option options[] = {
			PK_THREADS("threads"),
			{ PK_SIZE('s', "size", struct state, size, 1, 99), .initial = 8, .param = true, .help = "" },
			{ PK_DECIMAL(0, "ratio", struct state, ratio, 0, 1), .initial = 0.5 },
			{ 0 },
		};
		extern const struct pk_benchmark hash;
		const struct pk_benchmark hash = { .name = "a/b", .summary = "", .options = options, .loop = loop };
	END
	cc -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$ROOT/include" -fsyntax-only example.c
	c++ -std=c++20 -Wall -Werror -I"$ROOT/include" -fsyntax-only -x c++ example.c
	# A field of the wrong type must not compile.
	sed -i 's/int64_t size/int size/' example.c
	expect 1 cc -I"$ROOT/include" -fsyntax-only example.c
	expect 1 c++ -std=c++20 -I"$ROOT/include" -fsyntax-only -x c++ example.c
}
