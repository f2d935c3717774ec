/* Threads update counters that are one word, neighbours, or far apart. */
#include <stdatomic.h>

#include "bench/printer.h"
#include "ui/units.h"
#include "util/number.h"

#define BATCH 64
#define WORD ((int64_t)sizeof(uint64_t))

enum {
	ADD,
	CAS,
	EXCHANGE
};

static const char *const ops[] = {
	[ADD] = "add", [CAS] = "cas", [EXCHANGE] = "exchange", NULL
};

struct atomic {
	int64_t stride;
	int op;
	_Atomic uint64_t *words;
};

static _Atomic uint64_t *word_of(const struct atomic *state, int index)
{
	return state->words + index * state->stride / WORD;
}

/*
 * A worker's state is the value that it will store in its next exchange. Each
 * operation adds one to the sum of all such values and the shared words.
 */
static int atomic_work(struct pk_worker *worker)
{
	const struct atomic *state = pk_state(pk_worker_trial(worker));
	_Atomic uint64_t *word = word_of(state, pk_worker_index(worker));
	uint64_t *saved = pk_worker_state(worker), held = *saved;

	for (int i = 0; i < BATCH; i++) {
		if (state->op == ADD) {
			atomic_fetch_add(word, 1);
		} else if (state->op == EXCHANGE) {
			held = atomic_exchange(word, held + 1);
		} else {
			uint64_t seen = atomic_load_explicit(
				word, memory_order_relaxed);

			while (!atomic_compare_exchange_weak(word, &seen,
							     seen + 1))
				;
		}
	}
	*saved = held;
	pk_count(worker, BATCH);
	return 0;
}

static int atomic_finish(struct pk_trial *trial)
{
	const struct atomic *state = pk_state(trial);
	uint64_t done = 0, sum = 0;

	for (int i = 0; i < pk_threads(trial); i++) {
		const struct pk_worker *worker =
			pk_pool_worker(pk_work_pool(trial), i);

		done += pk_counted(worker);
		sum += *(const uint64_t *)pk_worker_state(worker);
		if (state->stride || !i)
			sum += *word_of(state, i);
	}
	if (sum != done)
		return pk_fail(trial, 0,
			       "%" PRIu64
			       " atomic operations left a count of %" PRIu64,
			       done, sum);
	trial__record(trial)->detail.operations = (int64_t)done;
	return 0;
}

static int atomic_resolve(struct pk_trial *trial)
{
	const struct atomic *state = pk_state(trial);

	if (state->stride % WORD)
		return pk_fail(trial, 0,
			       "invalid value '%" PRId64
			       "' for --stride: expected 0 or a multiple of 8",
			       state->stride);
	return 0;
}

static int atomic_setup(struct pk_trial *trial)
{
	struct atomic *state = pk_state(trial);

	state->words = pk_map(trial,
			      (pk_threads(trial) - 1) * state->stride + WORD);
	return state->words ? 0 : -1;
}

static void atomic_print(const struct printer *printer)
{
	const int64_t stride = printer__param(printer, "stride");

	print_summary(
		printer, "%" PRId64 " threads doing %s on %s.",
		printer__param(printer, "threads"),
		printer__choice(printer, "op"),
		stride ? phrase("words %" PRId64 " bytes apart", stride).text :
			 "one word");
	fprintf(printer->out, "# fairness %s (Jain's index)\n",
		units__figure(
			record__metric(printer->record, "fairness")->value, "%")
			.text);
	print_headline(printer, "Total rate");
}

static const struct pk_option options[] = {
	PK_THREADS("threads; 0 for the default, one for each CPU"),
	{ PK_CHOICE(0, "op", struct atomic, op), .choices = ops, .param = true,
	  .help = "the operation" },
	{ PK_SIZE(0, "stride", struct atomic, stride, 0, MIB), .param = true,
	  .help = "distance between the threads' words: 0 for one word, 8 for neighbours" },
	OPT_PIN,
	{ 0 },
};

const struct benchmark bench_cache_atomic = {
	.pk.name = "cache/atomic",
	.pk.summary = "Rate of atomic updates to one line or to several",
	.pk.example = "--stride 0,8,128 --time 100ms",
	.pk.state_size = sizeof(struct atomic),
	.pk.worker_size = sizeof(uint64_t),
	.pk.options = options,
	.pk.resolve = atomic_resolve,
	.pk.setup = atomic_setup,
	.pk.work = atomic_work,
	.pk.finish = atomic_finish,
	.print = atomic_print,
	.uncountable = "it measures contention between CPUs",
};
