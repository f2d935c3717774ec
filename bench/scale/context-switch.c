/* Each task passes a byte back and forth with a partner on the same CPU. */
#include <unistd.h>

#include "bench/scale/scale.h"
#include "bench/sched/channel.h"

struct pair_of_tasks {
	struct channel task, partner;
};

struct switches {
	struct pair_of_tasks *pairs;
};

static const struct pair_of_tasks *pair_of(const struct pk_worker *worker)
{
	const struct switches *state = pk_state(pk_worker_trial(worker));

	return &state->pairs[pk_worker_index(worker)];
}

static int run_partner(struct pk_worker *worker)
{
	const struct channel *channel = &pair_of(worker)->partner;
	char byte;

	while (!pk_stopping(worker))
		if (channel__receive(channel, &byte, 1) ||
		    channel__send(channel, &byte, 1))
			return -1;
	return 0;
}

static int switch_work(struct pk_worker *worker)
{
	const struct channel *channel = &pair_of(worker)->task;
	char byte = 0;

	if (channel__send(channel, &byte, 1) ||
	    channel__receive(channel, &byte, 1))
		return -1;
	pk_count(worker, 2);
	return 0;
}

static int connect_to(struct pk_trial *trial, struct channel *from,
		      struct channel *to)
{
	int ends[2];

	if (pk_own_fd(trial, pipe(ends) ?: ends[0], "pipe") < 0)
		return -1;
	to->in = ends[0];
	from->out = pk_own_fd(trial, ends[1], "pipe");
	from->trial = trial;
	from->epoll = -1;
	return 0;
}

static int switch_setup(struct pk_trial *trial)
{
	struct switches *state = pk_state(trial);
	const int nr = pk_threads(trial);
	const struct pk_pool_options options = {
		.count = nr,
		.run = run_partner,
		.processes = trial__config(trial)->processes
	};
	struct pk_pool *partners;

	state->pairs = pk_map(trial, nr * sizeof(*state->pairs));
	if (!state->pairs || reserve_fds(4 * (int64_t)nr))
		return -1;
	array_for_each(pair, state->pairs, nr)
		if (connect_to(trial, &pair->task, &pair->partner) ||
		    connect_to(trial, &pair->partner, &pair->task))
			return -1;
	partners = pk_pool_new(trial, &options);
	return partners ? pk_pool_start(partners) : -1;
}

static const struct pk_option options[] = {
	OPT_TASKS,
	{ 0 },
};

const struct benchmark bench_scale_context_switch = {
	.pk.name = "scale/context-switch",
	.pk.summary = "Rate of switches between each task and a partner",
	.pk.example = "--processes",
	.pk.state_size = sizeof(struct switches),
	.pk.options = options,
	.pk.setup = switch_setup,
	.pk.work = switch_work,
	SCALE_DESCRIPTOR,
};
