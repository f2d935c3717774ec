/* Two threads hand a word back and forth. */
#include "bench/futex/futex.h"

enum {
	OUR_TURN,
	PEERS_TURN
};

struct pingpong {
	struct futex_options futex;
	atomic_uint *turn;
};

static int run_peer(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct pingpong *state = pk_state(trial);

	while (!pk_stopping(worker)) {
		if (*state->turn == OUR_TURN) {
			if (futex_options__wait(&state->futex, state->turn,
						OUR_TURN) &&
			    errno != EAGAIN && pk_retry(trial, "futex_wait"))
				return -1;
			continue;
		}
		*state->turn = OUR_TURN;
		if (futex_options__wake(&state->futex, state->turn, 1) < 0)
			return pk_fail(trial, errno,
				       "futex_wake failed in a worker");
	}
	return 0;
}

static int pingpong_round(struct pk_trial *trial)
{
	const struct pingpong *state = pk_state(trial);
	const int64_t start = pk_now();

	*state->turn = PEERS_TURN;
	if (futex_options__wake(&state->futex, state->turn, 1) < 0)
		return pk_fail(trial, errno, "futex_wake failed");
	while (*state->turn == PEERS_TURN)
		if (futex_options__wait(&state->futex, state->turn,
					PEERS_TURN) &&
		    errno != EAGAIN && pk_retry(trial, "futex_wait"))
			return -1;
	pk_sample(trial, 0, (double)(pk_now() - start));
	return 0;
}

static int pingpong_setup(struct pk_trial *trial)
{
	struct pingpong *state = pk_state(trial);
	const struct bench_config *config = trial__config(trial);
	const struct pk_pool_options options = { .count = 1,
						 .run = run_peer,
						 .first_cpu = 1,
						 .processes =
							 config->processes };
	struct pk_pool *peer;

	if (futex__setup(trial))
		return -1;
	state->turn = pk_map(trial, sizeof(*state->turn));
	peer = state->turn ? pk_pool_new(trial, &options) : NULL;
	if (!peer || pk_pool_start(peer))
		return -1;
	for (int i = 0; i < 2 && config->pin != PIN_NONE; i++)
		fields__add(&trial__record(trial)->detail.others, "pinned",
			    value__of_integer(pk_cpu(trial, i)))
			->listed = true;
	return pk_pin(trial, 0);
}

static void pingpong_print(const struct printer *printer)
{
	const struct field *cpus = fields__find(&printer->record->detail.others,
						"pinned");
	const struct phrase where =
		cpus ? phrase(" on CPUs %" PRId64 " and %" PRId64,
			      cpus[0].value.integer, cpus[1].value.integer) :
		       (struct phrase){ "" };

	print_summary(printer, "2 %s%s handing a [%s] futex back and forth.",
		      printer__flag(printer, "processes") ? "processes" :
							    "threads",
		      where.text, futex__scope(printer));
	print_headline(printer, "Round trip");
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	OPT_FUTEX_COMMON,
	OPT_PROCESSES,
	{ 0 },
};

const struct benchmark bench_futex_pingpong = {
	.pk.name = "futex/pingpong",
	.pk.summary = "Time for a round trip between two threads",
	.pk.example = "--processes",
	.pk.state_size = sizeof(struct pingpong),
	.pk.options = options,
	.pk.resolve = futex__resolve,
	.pk.setup = pingpong_setup,
	.pk.round = pingpong_round,
	.pk.finish = futex__finish,
	.print = pingpong_print,
};
