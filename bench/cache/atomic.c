/* Threads update counters that are one word, neighbours, or far apart. */
#include "bench/printer.h"
#include "harness/trial.h"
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
	struct trial trial;
	int64_t stride;
	int op;
	_Atomic uint64_t *words;
};

static _Atomic uint64_t *word_of(const struct atomic *state, int index)
{
	return state->words + index * state->stride / WORD;
}

/* Each operation adds one to the sum of the words and the workers' results. */
static int atomic_work(struct worker *worker)
{
	const struct atomic *state = (struct atomic *)worker->trial;
	_Atomic uint64_t *word = word_of(state, worker->index);
	uint64_t held = atomic_load_explicit(&worker->result,
					     memory_order_relaxed);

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
	atomic_store_explicit(&worker->result, (int64_t)held,
			      memory_order_relaxed);
	worker__count(worker, BATCH);
	return 0;
}

static int atomic_finish(struct trial *trial)
{
	const struct atomic *state = (struct atomic *)trial;
	uint64_t done = 0, sum = 0;

	pool__for_each(worker, &trial->workers) {
		done += worker->counts[0];
		sum += worker->result;
		if (state->stride || !worker->index)
			sum += *word_of(state, worker->index);
	}
	if (sum != done)
		return fail("%" PRIu64
			    " atomic operations left a count of %" PRIu64,
			    done, sum);
	json__set(trial->detail, "operations", json_integer((json_int_t)done));
	return 0;
}

static int atomic_resolve(struct trial *trial)
{
	const int64_t stride = ((struct atomic *)trial)->stride;

	if (stride % WORD)
		return fail("invalid value '%" PRId64
			    "' for --stride: expected 0 or a multiple of 8",
			    stride);
	return 0;
}

static int atomic_setup(struct trial *trial)
{
	struct atomic *state = (struct atomic *)trial;

	state->words = trial__map(
		trial, (trial->config.threads - 1) * state->stride + WORD);
	return state->words ? 0 : -1;
}

static void atomic_print(const struct printer *printer)
{
	const int64_t stride = printer__param(printer, "stride");

	print_summary(
		printer, "%" PRId64 " threads doing %s on %s.",
		printer__param(printer, "threads"),
		json__text(printer->params, "op"),
		stride ? phrase("words %" PRId64 " bytes apart", stride).text :
			 "one word");
	fprintf(printer->out, "# fairness %s (Jain's index)\n",
		units__figure(json__number(record__metric(printer->record,
							  "fairness"),
					   "value"),
			      "%")
			.text);
	print_headline(printer, "Total rate");
}

static const struct opt options[] = {
	OPT_THREADS("threads; 0 for the default, one for each CPU"),
	{ OPT_CHOICE(0, "op", struct atomic, op), .choices = ops, .param = true,
	  .help = "the operation" },
	{ OPT_SIZE(0, "stride", struct atomic, stride, 0, MIB), .param = true,
	  .help = "distance between the threads' words: 0 for one word, 8 for neighbours" },
	OPT_PIN,
	{ 0 },
};

const struct benchmark bench_cache_atomic = {
	.name = "cache/atomic",
	.summary = "Rate of atomic updates to one line or to several",
	.example = "--stride 0,8,128 --time 100ms",
	.workload = 1,
	.size = sizeof(struct atomic),
	.options = options,
	.total_rate = true,
	.resolve = atomic_resolve,
	.setup = atomic_setup,
	.work = atomic_work,
	.finish = atomic_finish,
	.print = atomic_print,
};
