/* Workers add, modify and delete descriptors in one epoll instance. */
#include "bench/epoll/epoll.h"
#include "bench/printer.h"

#define PASS_PAUSE 250

enum {
	ADD,
	MOD,
	DEL,
	NR_OPS
};

static const char *const names[] = {
	[ADD] = "add", [MOD] = "mod", [DEL] = "del", NULL
};

struct epoll_ctl {
	struct epoll_common epoll;
	int instance;
};

static int control(struct pk_worker *worker, int op, int fd)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	static const int ops[] = { [ADD] = EPOLL_CTL_ADD,
				   [MOD] = EPOLL_CTL_MOD,
				   [DEL] = EPOLL_CTL_DEL };
	const struct epoll_ctl *state = pk_state(trial);

	if (!epoll__control(state->instance, ops[op], fd,
			    op == MOD ? EPOLLOUT : EPOLLIN))
		worker__count_as(worker, op, 1);
	/* A random operation often does not fit the descriptor's state. */
	else if (!state->epoll.randomize ||
		 errno != (op == ADD ? EEXIST : ENOENT))
		return pk_fail(trial, errno, "epoll_ctl failed in a worker");
	return 0;
}

static int ctl_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct epoll_common *epoll = pk_state(trial);
	const int *fds = epoll__fds_of(epoll, pk_worker_index(worker));
	struct random *random = pk_worker_state(worker);

	if (epoll->randomize) {
		int op;

		/* Each worker has a sequence of its own. */
		if (!random->state)
			random->state = pk_worker_index(worker);
		op = (int)random__below(random, NR_OPS);
		if (control(worker, op,
			    fds[random__below(random, epoll->nr_fds)]))
			return -1;
	} else {
		for (int i = 0; i < epoll->nr_fds * NR_OPS; i++)
			if (control(worker, i % NR_OPS, fds[i / NR_OPS]))
				return -1;
	}
	return epoll__pause(trial, PASS_PAUSE);
}

static int ctl_setup(struct pk_trial *trial)
{
	struct epoll_ctl *state = pk_state(trial);
	struct epoll_common *epoll = &state->epoll;

	if (epoll__setup(trial, 1))
		return -1;
	state->instance = epoll__new_instance(trial);
	if (state->instance < 0)
		return -1;
	/* Half are present, as they will be on average. */
	for (int64_t i = 0;
	     epoll->randomize && i < pk_threads(trial) * epoll->nr_fds; i += 2)
		if (epoll__control(state->instance, EPOLL_CTL_ADD,
				   epoll->fds[i], EPOLLIN))
			return pk_fail(
				trial, errno,
				"epoll_ctl failed (see fs.epoll.max_user_watches)");
	return 0;
}

static const struct numbers *counts_of(const struct printer *printer, int op)
{
	return &record__metric(printer->record, names[op])->counts;
}

static void ctl_print(const struct printer *printer)
{
	static const char *const titles[] = {
		[ADD] = "ADD", [MOD] = "MOD", [DEL] = "DEL"
	};
	const int64_t threads = printer__param(printer, "threads");
	const int64_t nr_fds = printer__param(printer, "nfds");

	print_summary(printer,
		      "%" PRId64 " threads doing epoll_ctl ops %" PRId64
		      " file-descriptors for %" PRId64 " secs.",
		      threads, nr_fds, printer__planned_seconds(printer));
	for (int i = 0; i < threads; i++) {
		fprintf(printer->out, "[thread %2d] fdmap: %s [", i,
			printer__thread_array(printer, i));
		for (int op = 0; op < NR_OPS; op++)
			fprintf(printer->out, " %s: %04.0f%s%s", names[op],
				counts_of(printer, op)->items[i],
				nr_fds > 1 || op == DEL ? " ops" : "",
				op == DEL ? " ]\n" : ";");
	}
	print_notes(printer);
	fputc('\n', printer->out);
	for (int op = 0; op < NR_OPS; op++) {
		const struct stats counts =
			numbers__stats(counts_of(printer, op));

		fprintf(printer->out,
			"Averaged %.0f %s operations (+- %.2f%%)\n",
			counts.mean, titles[op],
			stats__relative_error(&counts));
	}
}

static const struct pk_option options[] = {
	PK_THREADS("workers; 0 for the default, one for each CPU"),
	OPT_RUNTIME("how long to run (default 8)"),
	OPT_EPOLL_COMMON,
	OPT_EPOLL_RANDOMIZE(
		"do one random operation on a random descriptor each pass"),
	{ 0 },
};

const struct benchmark bench_epoll_ctl = {
	.pk.name = "epoll/ctl",
	.pk.summary = "Rate of changing an epoll instance with epoll_ctl()",
	.pk.example = "--time 200ms",
	.pk.state_size = sizeof(struct epoll_ctl),
	.pk.worker_size = sizeof(struct random),
	.pk.options = options,
	/* It prints counts, not rates, so it must run as long as perf does. */
	.pk.default_time = EPOLL_CLASSIC_TIME,
	.pk.resolve = epoll__resolve,
	.pk.setup = ctl_setup,
	.pk.work = ctl_work,
	.in_perf = true,
	.rate_per_thread = true,
	.counters = names,
	.print = ctl_print,
};
