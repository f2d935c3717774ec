/* Two threads hand a word back and forth. */
#include "bench/futex/futex.h"

enum {
	OUR_TURN,
	PEERS_TURN
};

struct pingpong {
	struct futex_trial futex;
	struct pool peer;
	atomic_uint *turn;
};

static int run_peer(struct worker *worker)
{
	const struct pingpong *state = (struct pingpong *)worker->trial;

	while (!worker__stopping(worker)) {
		if (*state->turn == OUR_TURN) {
			if (futex_trial__wait(&state->futex, state->turn,
					      OUR_TURN) &&
			    errno != EAGAIN &&
			    worker__retry(worker, "futex_wait"))
				return -1;
			continue;
		}
		*state->turn = OUR_TURN;
		if (futex_trial__wake(&state->futex, state->turn, 1) < 0)
			return worker__fail(worker, errno, "futex_wake");
	}
	return 0;
}

static int pingpong_round(struct trial *trial)
{
	const struct pingpong *state = (struct pingpong *)trial;
	const int64_t start = clock__now();

	*state->turn = PEERS_TURN;
	if (futex_trial__wake(&state->futex, state->turn, 1) < 0)
		return fail_errno(errno, "futex_wake failed");
	while (*state->turn == PEERS_TURN)
		if (futex_trial__wait(&state->futex, state->turn, PEERS_TURN) &&
		    errno != EAGAIN && trial__retry(trial, "futex_wait"))
			return -1;
	trial__sample(trial, 0, (double)(clock__now() - start));
	return 0;
}

static int pingpong_setup(struct trial *trial)
{
	struct pingpong *state = (struct pingpong *)trial;
	const int cpu = cpuset__first(&trial->cpus);

	if (futex__setup(trial))
		return -1;
	state->turn = trial__map(trial, sizeof(*state->turn));
	state->peer = (struct pool){ .nr = 1,
				     .run = run_peer,
				     .after_cpu = cpu,
				     .processes = trial->config.processes };
	if (!state->turn || pool__start(&state->peer, trial))
		return -1;
	if (trial->config.pin != PIN_NONE)
		json__set(trial->detail, "pinned",
			  json_pack("[i, i]", cpu, state->peer.workers->cpu));
	return trial__pin(trial, cpu);
}

static void pingpong_print(const struct printer *printer)
{
	const json_t *cpus = json_object_get(printer->detail, "pinned");
	const struct phrase where =
		phrase(" on CPUs %lld and %lld",
		       json_integer_value(json_array_get(cpus, 0)),
		       json_integer_value(json_array_get(cpus, 1)));

	print_summary(printer, "2 %s%s handing a [%s] futex back and forth.",
		      json__flag(printer->params, "processes") ? "processes" :
								 "threads",
		      cpus ? where.text : "", futex__scope(printer));
	print_headline(printer, "Round trip");
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_FUTEX_COMMON,
	OPT_PROCESSES,
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("time"),
	{ 0 },
};

const struct benchmark bench_futex_pingpong = {
	.name = "futex/pingpong",
	.summary = "Time for a round trip between two threads",
	.example = "--processes",
	.workload = 1,
	.size = sizeof(struct pingpong),
	.options = options,
	.metrics = metrics,
	.resolve = futex__resolve,
	.setup = pingpong_setup,
	.round = pingpong_round,
	.finish = futex__finish,
	.print = pingpong_print,
};
