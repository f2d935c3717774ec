/* The one-way latency of a cache line between each two CPUs. */
#include <math.h>

#include "arch/topology.h"
#include "bench/cache/cache.h"
#include "bench/printer.h"
#include "ui/units.h"
#include "util/random.h"

/* A cell of the matrix is the median of this many rounds, drawn at random. */
#define KEPT 15

struct cell {
	double kept[KEPT];
	enum cpu_relation relation;
};

struct c2c {
	struct pairs pairs;
	struct cell *cells;
	size_t nr_cells;
	struct random random;
	uint64_t rounds;
	bool sliced;
};

static const struct pk_metric metrics[] = {
	PK_TIME("latency"),
	[1 + CPU_RELATION_SMT] = PK_TIME("smt"),
	[1 + CPU_RELATION_LLC] = PK_TIME("llc"),
	[1 + CPU_RELATION_PACKAGE] = PK_TIME("package"),
	[1 + CPU_RELATION_REMOTE] = PK_TIME("remote"),
	[1 + CPU_RELATION_UNKNOWN] = { 0 },
};

static int c2c_round(struct pk_trial *trial)
{
	struct c2c *state = pk_state(trial);
	struct stats all = { 0 }, related[NR_CPU_RELATIONS] = { 0 };

	if (pairs__pass(trial))
		return -1;
	for (size_t i = 0; i < state->nr_cells; i++) {
		stats__add(&all, state->pairs.transfers[i].time);
		stats__add(&related[state->cells[i].relation],
			   state->pairs.transfers[i].time);
	}
	pk_sample(trial, 0, all.mean);
	for (int relation = 0; relation < CPU_RELATION_UNKNOWN; relation++)
		if (related[relation].count)
			pk_sample(trial, 1 + relation, related[relation].mean);
	return 0;
}

static void c2c_keep(struct pk_trial *trial)
{
	struct c2c *state = pk_state(trial);
	const uint64_t round = state->rounds++;
	const uint64_t slot = round < KEPT ?
				      round :
				      random__below(&state->random, round + 1);

	for (size_t i = 0; i < state->nr_cells; i++) {
		if (slot < KEPT)
			state->cells[i].kept[slot] =
				state->pairs.transfers[i].time;
		state->sliced |= state->pairs.transfers[i].sliced;
	}
}

static int c2c_setup(struct pk_trial *trial)
{
	struct c2c *state = pk_state(trial);
	struct topology *topology;

	if (pairs__setup(trial))
		return -1;
	state->nr_cells = pairs__index(0, pk_nr_cpus(trial));
	state->cells = pk_map(trial, state->nr_cells * sizeof(*state->cells));
	if (!state->cells)
		return -1;
	topology = topology__new(trial__cpus(trial));
	if (!topology)
		return -1;
	for (int b = 1; b < pk_nr_cpus(trial); b++)
		for (int a = 0; a < b; a++)
			state->cells[pairs__index(a, b)].relation =
				topology__relation(topology, pk_cpu(trial, a),
						   pk_cpu(trial, b));
	topology__delete(topology);
	return 0;
}

static double cell_figure(const struct c2c *state, int a, int b)
{
	struct cell *cell = &state->cells[pairs__index(MIN(a, b), MAX(a, b))];

	return round_figure(median(cell->kept, MIN(state->rounds, KEPT)));
}

static int c2c_finish(struct pk_trial *trial)
{
	const struct c2c *state = pk_state(trial);
	struct metric *headline = record__metric(trial__record(trial), NULL);
	struct matrix *matrix = &headline->matrix;
	const int nr = pk_nr_cpus(trial);

	matrix->nr_cpus = nr;
	matrix->cpus = xcalloc(nr, sizeof(*matrix->cpus));
	matrix->values = xcalloc((size_t)nr * nr, sizeof(*matrix->values));
	for (int a = 0; a < nr; a++) {
		matrix->cpus[a] = pk_cpu(trial, a);
		/* A single pair's headline is its figure from all rounds. */
		for (int b = 0; b < nr; b++)
			matrix->values[(size_t)a * nr + b] =
				a == b	? NAN :
				nr == 2 ? headline->value :
					  cell_figure(state, a, b);
	}
	if (state->sliced)
		pk_warn(trial, "oversubscribed",
			"two CPUs never ran at the same time, so some figures are time slices and not cache latency");
	return 0;
}

static void c2c_print(const struct printer *printer)
{
	static const char *const titles[] = {
		[CPU_RELATION_SMT] = "SMT siblings",
		[CPU_RELATION_LLC] = "Same last-level cache",
		[CPU_RELATION_PACKAGE] = "Same package",
		[CPU_RELATION_REMOTE] = "Other package",
	};

	print_summary(printer,
		      "passing a cache line between each two of CPUs %s%s.",
		      machine__fact(&printer->record->machine, MACHINE_CPUS),
		      printer__flag(printer, "parallel") ?
			      ", many pairs at once" :
			      "");
	for (int relation = 0; relation < CPU_RELATION_UNKNOWN; relation++) {
		const struct metric *metric = record__metric(
			printer->record, metrics[1 + relation].name);

		if (metric)
			fprintf(printer->out, "%s: %s\n", titles[relation],
				units__figure(metric->value, metric->unit)
					.text);
	}
	print_headline(printer, "Mean one-way latency");
}

static const struct pk_option options[] = {
	{ PK_FLAG(0, "parallel", struct pairs, parallel), .param = true,
	  .help = "measure disjoint pairs at the same time" },
	{ 0 },
};

const struct benchmark bench_cache_c2c = {
	.pk.name = "cache/c2c",
	.pk.summary = "Time for a cache line to pass between each two CPUs",
	.pk.example = "--parallel",
	.pk.state_size = sizeof(struct c2c),
	.pk.options = options,
	.pk.default_time = 100 * NSEC_PER_MSEC,
	.pk.metrics = metrics,
	.pk.setup = c2c_setup,
	.pk.round = c2c_round,
	.pk.finish = c2c_finish,
	.keep = c2c_keep,
	.print = c2c_print,
	.uncountable = "it measures caches and memory",
};
