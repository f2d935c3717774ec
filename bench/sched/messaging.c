/* Groups in which every sender writes to every receiver: hackbench's load. */
#include <sys/socket.h>
#include <unistd.h>

#include "bench/printer.h"
#include "bench/sched/channel.h"
#include "util/file.h"

#define PER_SIDE 20
#define PER_GROUP 40
#define MESSAGE_SIZE 100

struct group {
	int ends[PER_SIDE][2];
};

struct messaging {
	struct trial trial;
	int64_t nr_groups, nr_loops;
	bool pipes, threads;
	struct pool pool;
	struct group *groups;
};

/* The first half of each group receives. */
static int run_member(struct worker *worker)
{
	const struct messaging *state = (struct messaging *)worker->trial;
	const struct group *group = &state->groups[worker->index / PER_GROUP];
	const bool receiver = worker->index % PER_GROUP < PER_SIDE;
	struct channel channel = {
		.worker = worker,
		.in = group->ends[worker->index % PER_SIDE][0],
		.epoll = -1
	};
	char message[MESSAGE_SIZE] = "";

	if (!worker__await(worker))
		return 0;
	for (int64_t i = 0;
	     i < state->nr_loops * PER_SIDE && !worker__stopping(worker); i++) {
		channel.out = group->ends[i % PER_SIDE][1];
		if (receiver ?
			    channel__receive(&channel, message,
					     sizeof(message)) :
			    channel__send(&channel, message, sizeof(message)))
			return -1;
		worker__count(worker, 1);
	}
	worker__arrive(worker);
	return 0;
}

static void close_group(struct group *group)
{
	for (int i = 0; i < PER_SIDE; i++) {
		file__close(&group->ends[i][0]);
		file__close(&group->ends[i][1]);
	}
}

static int open_group(struct worker *worker)
{
	const struct messaging *state = (struct messaging *)worker->trial;
	const int index = worker->index / PER_GROUP;

	if (worker->index % PER_GROUP)
		return 0;
	/*
	 * Or each process would inherit, and at its exit close, every group's.
	 */
	if (index && !state->threads)
		close_group(&state->groups[index - 1]);
	for (int i = 0; i < PER_SIDE; i++) {
		int *ends = state->groups[index].ends[i];

		if (state->pipes ? pipe(ends) :
				   socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
			return fail_errno(errno,
					  "cannot connect group %d of %" PRId64
					  " (see ulimit -n)",
					  index + 1, state->nr_groups);
	}
	return 0;
}

static int messaging_round(struct trial *trial)
{
	struct messaging *state = (struct messaging *)trial;
	int64_t start;

	if (pool__start(&state->pool, trial) || pool__gather(&state->pool))
		return -1;
	start = clock__now();
	if (pool__release(&state->pool) || pool__gather(&state->pool) ||
	    pool__join(&state->pool))
		return -1;
	trial__sample(trial, 0, (double)(clock__now() - start));

	for (int i = 0; i < state->nr_groups; i++)
		close_group(&state->groups[i]);
	return 0;
}

static int messaging_setup(struct trial *trial)
{
	struct messaging *state = (struct messaging *)trial;

	state->pool = (struct pool){ .nr = (int)state->nr_groups * PER_GROUP,
				     .run = run_member,
				     .prepare = open_group,
				     .floating = true,
				     .processes = !state->threads };
	state->groups = trial__map(trial,
				   state->nr_groups * sizeof(struct group));
	if (!state->groups)
		return -1;
	return trial__reserve_fds(PER_GROUP *
				  (state->threads ? state->nr_groups : 1));
}

static void messaging_print(const struct printer *printer)
{
	const char *kind = json__flag(printer->params, "thread") ? "threads" :
								   "processes";
	const int64_t groups = printer__param(printer, "group");

	if (!printer->simple)
		fprintf(printer->out,
			"# %d sender and receiver %s per group\n# %" PRId64
			" groups == %" PRId64 " %s run\n",
			PER_SIDE, kind, groups, groups * PER_GROUP, kind);
	print_notes(printer);
	if (!printer->simple)
		fputc('\n', printer->out);
	print_total_time(printer, json__number(printer->headline, "value"));
}

static const struct opt options[] = {
	{ OPT_FLAG('p', "pipe", struct messaging, pipes), .perf = true,
	  .param = true, .help = "use pipes, not socket pairs" },
	{ OPT_FLAG('t', "thread", struct messaging, threads), .perf = true,
	  .param = true, .help = "use threads, not processes" },
	{ OPT_INT('g', "group", struct messaging, nr_groups, 1,
		  MAX_THREADS / PER_GROUP),
	  .initial = 10, .perf = true, .param = true,
	  .help = "groups, each of 20 senders and 20 receivers" },
	{ OPT_INT('l', "nr_loops", struct messaging, nr_loops, 1, INT_MAX),
	  .initial = 100, .perf = true, .param = true,
	  .help = "messages from each sender to each receiver" },
	{ 0 },
};

const struct benchmark bench_sched_messaging = {
	.name = "sched/messaging",
	.summary = "Time for groups of tasks to exchange messages",
	.example = "-g 2 -l 50",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct messaging),
	.options = options,
	.metrics = (const struct metric[]){ METRIC_TIME("time"), { 0 } },
	.whole_runs = true,
	.setup = messaging_setup,
	.round = messaging_round,
	.print = messaging_print,
};
