/*
 * Wake threads that sleep on a condition variable, and time how long it takes
 * until the last of them has returned with the mutex.
 */
#include <pthread.h>

#include "bench/printer.h"
#include "ui/units.h"

enum {
	BROADCAST,
	SIGNAL
};

enum {
	METRIC_WAKE,
	METRIC_CALLS
};

static const char *const ways[] = {
	[BROADCAST] = "broadcast", [SIGNAL] = "signal", NULL
};

struct cond {
	int way;
	struct pk_pool *pool;
	pthread_cond_t changed APART;

	/* The mutex protects what follows it. */
	pthread_mutex_t mutex APART;
	int nr_waiting;
	bool released, ended;
	int64_t first_return, last_return;
};

static int check(struct pk_trial *trial, int error, const char *call)
{
	return error ? pk_fail(trial, error, "%s failed", call) : 0;
}

static int lock(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);

	return check(trial, pthread_mutex_lock(&state->mutex),
		     "pthread_mutex_lock");
}

static int unlock(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);

	return check(trial, pthread_mutex_unlock(&state->mutex),
		     "pthread_mutex_unlock");
}

static int wait_once(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);
	int error = 0;

	if (lock(trial))
		return -1;
	state->nr_waiting++;
	while (!error && !state->released && !state->ended)
		error = pthread_cond_wait(&state->changed, &state->mutex);
	state->last_return = pk_now();
	if (!state->first_return)
		state->first_return = state->last_return;
	return unlock(trial) ?: check(trial, error, "pthread_cond_wait");
}

static int run_waiter(struct pk_worker *worker)
{
	while (pk_await(worker))
		if (wait_once(pk_worker_trial(worker)))
			return -1;
	return 0;
}

/*
 * Once every thread has raised nr_waiting, none can be asleep on the mutex. So
 * a sleeping thread is in pthread_cond_wait().
 */
static int wait_all_asleep(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);

	for (int tries = 0;;) {
		bool all;

		if (lock(trial))
			return -1;
		all = state->nr_waiting == pk_threads(trial);
		if (unlock(trial))
			return -1;
		if (all)
			return pk_pool_wait_asleep(state->pool);
		if (trial__back_off(trial, &tries))
			return -1;
	}
}

static int wake_all(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);
	int error = 0;

	if (state->way == BROADCAST)
		return check(trial, pthread_cond_broadcast(&state->changed),
			     "pthread_cond_broadcast");
	for (int left = pk_threads(trial); left && !error; left--)
		error = pthread_cond_signal(&state->changed);
	return check(trial, error, "pthread_cond_signal");
}

static int cond_round(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);
	int64_t start, called;

	state->nr_waiting = 0;
	state->first_return = 0;
	state->released = false;
	if (pk_pool_release(state->pool) || wait_all_asleep(trial) ||
	    lock(trial))
		return -1;
	state->released = true;
	if (unlock(trial))
		return -1;

	start = pk_now();
	if (wake_all(trial))
		return -1;
	called = pk_now();
	if (pk_pool_gather(state->pool))
		return -1;

	/* A thread returned before the signal: a spurious wake-up. */
	if (state->first_return < start) {
		pk_spoil(trial);
		return 0;
	}
	pk_sample(trial, METRIC_WAKE, (double)(state->last_return - start));
	pk_sample(trial, METRIC_CALLS, (double)(called - start));
	return 0;
}

static int cond_setup(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);
	const struct pk_pool_options waiters = { .count = pk_threads(trial),
						 .run = run_waiter,
						 .first_cpu = 1 };

	state->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	state->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	state->pool = pk_pool_new(trial, &waiters);
	if (!state->pool || pk_pin(trial, 0) || pk_pool_start(state->pool))
		return -1;
	return pk_pool_gather(state->pool);
}

static void cond_unblock(struct pk_trial *trial)
{
	struct cond *state = pk_state(trial);

	if (lock(trial))
		return;
	state->ended = true;
	unlock(trial);
	check(trial, pthread_cond_broadcast(&state->changed),
	      "pthread_cond_broadcast");
}

static void cond_print(const struct printer *printer)
{
	const struct metric *calls = record__metric(printer->record, "calls");
	const int64_t threads = printer__param(printer, "threads");

	print_summary(printer,
		      "waking %" PRId64
		      " thread%s on a condition variable, by %s.",
		      threads, plural(threads),
		      printer__choice(printer, "wake"));
	fprintf(printer->out, "# the waker's calls take %s\n",
		units__figure(calls->value, calls->unit).text);
	print_headline(printer, "Until the last waiter runs");
}

static const struct pk_option options[] = {
	PK_THREADS("waiters; 0 for the default, one for each CPU"),
	{ PK_CHOICE(0, "wake", struct cond, way), .choices = ways,
	  .param = true,
	  .help = "one call for all (the default), or one for each" },
	OPT_PIN,
	{ 0 },
};

static const struct pk_metric metrics[] = {
	[METRIC_WAKE] = PK_TIME("wake"),
	[METRIC_CALLS] = PK_TIME("calls"),
	{ 0 },
};

const struct benchmark bench_lock_cond = {
	.pk.name = "lock/cond",
	.pk.summary = "Time to wake the waiters on a condition variable",
	.pk.example = "-t 1..16 --wake broadcast,signal --time 50ms",
	.pk.state_size = sizeof(struct cond),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.setup = cond_setup,
	.pk.round = cond_round,
	.pk.unblock = cond_unblock,
	.print = cond_print,
};
