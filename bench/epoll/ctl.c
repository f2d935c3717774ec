/* Workers add, modify and delete descriptors in one epoll instance. */
#include "bench/epoll/epoll.h"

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
	struct epoll_trial epoll;
	int instance;
};

static int control(struct worker *worker, int op, int fd)
{
	static const int ops[] = { [ADD] = EPOLL_CTL_ADD,
				   [MOD] = EPOLL_CTL_MOD,
				   [DEL] = EPOLL_CTL_DEL };
	const struct epoll_ctl *state = (struct epoll_ctl *)worker->trial;

	if (!epoll__control(state->instance, ops[op], fd,
			    op == MOD ? EPOLLOUT : EPOLLIN))
		worker__count_as(worker, op, 1);
	/* A random operation often does not fit the descriptor's state. */
	else if (!state->epoll.randomize ||
		 errno != (op == ADD ? EEXIST : ENOENT))
		return worker__fail(worker, errno, "epoll_ctl");
	return 0;
}

static int ctl_work(struct worker *worker)
{
	const struct epoll_trial *epoll = (struct epoll_trial *)worker->trial;
	const int *fds = epoll__fds_of(epoll, worker->index);

	if (epoll->randomize) {
		const int op = (int)random__below(&worker->random, NR_OPS);

		if (control(worker, op,
			    fds[random__below(&worker->random, epoll->nr_fds)]))
			return -1;
	} else {
		for (int i = 0; i < epoll->nr_fds * NR_OPS; i++)
			if (control(worker, i % NR_OPS, fds[i / NR_OPS]))
				return -1;
	}
	return epoll__pause(worker, PASS_PAUSE);
}

static int ctl_setup(struct trial *trial)
{
	struct epoll_ctl *state = (struct epoll_ctl *)trial;
	struct epoll_trial *epoll = &state->epoll;

	if (epoll__setup(epoll, 1))
		return -1;
	state->instance = epoll__new_instance(epoll);
	if (state->instance < 0)
		return -1;
	/* Half are present, as they will be on average. */
	for (int64_t i = 0;
	     epoll->randomize && i < trial->config.threads * epoll->nr_fds;
	     i += 2)
		if (epoll__control(state->instance, EPOLL_CTL_ADD,
				   epoll->fds[i], EPOLLIN))
			return fail_errno(
				errno,
				"epoll_ctl failed (see fs.epoll.max_user_watches)");
	return 0;
}

static const json_t *counts_of(const struct printer *printer, int op)
{
	return json_object_get(record__metric(printer->record, names[op]),
			       "counts");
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
			fprintf(printer->out, " %s: %04lld%s%s", names[op],
				json_integer_value(json_array_get(
					counts_of(printer, op), i)),
				nr_fds > 1 || op == DEL ? " ops" : "",
				op == DEL ? " ]\n" : ";");
	}
	print_notes(printer);
	fputc('\n', printer->out);
	for (int op = 0; op < NR_OPS; op++) {
		const struct stats counts = stats_of(counts_of(printer, op));

		fprintf(printer->out,
			"Averaged %.0f %s operations (+- %.2f%%)\n",
			counts.mean, titles[op],
			stats__relative_error(&counts));
	}
}

static const struct opt options[] = {
	OPT_THREADS("workers; 0 for the default, one for each CPU"),
	OPT_RUNTIME("how long to run (default 8)"),
	OPT_EPOLL_COMMON,
	OPT_EPOLL_RANDOMIZE(
		"do one random operation on a random descriptor each pass"),
	{ 0 },
};

const struct benchmark bench_epoll_ctl = {
	.name = "epoll/ctl",
	.summary = "Rate of changing an epoll instance with epoll_ctl()",
	.example = "--time 200ms",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct epoll_ctl),
	.options = options,
	/* Its text shows counts, which continue a series only over the same
	   time. */
	.default_time = EPOLL_CLASSIC_TIME,
	.counters = names,
	.resolve = epoll__resolve,
	.setup = ctl_setup,
	.work = ctl_work,
	.print = ctl_print,
};
