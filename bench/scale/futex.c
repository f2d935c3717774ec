/* Futex calls that return at once, each task on a private word of its own. */
#include "util/futex.h"
#include "bench/scale/scale.h"

#define WRONG_VALUE 1

enum {
	WAKE,
	WAIT
};

static const char *const calls[] = { [WAKE] = "wake", [WAIT] = "wait", NULL };

static const char *const call_help[] = {
	[WAKE] = "a wake with no waiter",
	[WAIT] = "a wait with the wrong value",
};

struct futex_call {
	int call;
};

static int futex_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct futex_call *state = pk_state(trial);
	atomic_uint *word = pk_worker_state(worker);

	if (state->call == WAKE) {
		if (futex__wake(word, 1, false) < 0)
			return pk_retry(trial, "futex_wake");
	} else if (!futex__wait(word, WRONG_VALUE, false)) {
		return pk_fail(trial, 0,
			       "futex_wait slept although the value differed");
	} else if (errno != EAGAIN) {
		return pk_retry(trial, "futex_wait");
	}
	pk_count(worker, 1);
	return 0;
}

static const struct pk_option options[] = {
	OPT_TASKS,
	{ PK_CHOICE('c', "call", struct futex_call, call), .choices = calls,
	  .param = true, .help = "which call to make (default all)" },
	{ 0 },
};

const struct benchmark bench_scale_futex = {
	.pk.name = "scale/futex",
	.pk.summary = "Rate of futex calls that neither wake nor sleep",
	.pk.example = "--call wake",
	.pk.state_size = sizeof(struct futex_call),
	.pk.worker_size = sizeof(atomic_uint),
	.pk.options = options,
	.pk.work = futex_work,
	.each = "call",
	.each_help = call_help,
	SCALE_DESCRIPTOR,
};
