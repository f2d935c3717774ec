/* The one-way latency of a cache line between each two CPUs. */
#include "arch/topology.h"
#include "bench/cache/pairs.h"
#include "bench/printer.h"
#include "ui/units.h"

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
	bool warned;
};

static const struct metric metrics[] = {
	METRIC_TIME("latency"),
	[1 + CPU_RELATION_SMT] = METRIC_TIME("smt"),
	[1 + CPU_RELATION_LLC] = METRIC_TIME("llc"),
	[1 + CPU_RELATION_PACKAGE] = METRIC_TIME("package"),
	[1 + CPU_RELATION_REMOTE] = METRIC_TIME("remote"),
	[1 + CPU_RELATION_UNKNOWN] = { 0 },
};

static int c2c_round(struct trial *trial)
{
	struct c2c *state = (struct c2c *)trial;
	struct stats all = { 0 }, related[NR_CPU_RELATIONS] = { 0 };

	if (pairs__pass(&state->pairs))
		return -1;
	for (size_t i = 0; i < state->nr_cells; i++) {
		stats__add(&all, state->pairs.rallies[i].time);
		stats__add(&related[state->cells[i].relation],
			   state->pairs.rallies[i].time);
	}
	trial__sample(trial, 0, all.mean);
	for (int relation = 0; relation < CPU_RELATION_UNKNOWN; relation++)
		if (related[relation].count)
			trial__sample(trial, 1 + relation,
				      related[relation].mean);
	return 0;
}

static void c2c_keep(struct trial *trial)
{
	struct c2c *state = (struct c2c *)trial;
	const uint64_t round = trial->rounds;
	const uint64_t slot = round < KEPT ?
				      round :
				      random__below(&state->random, round + 1);

	for (size_t i = 0; i < state->nr_cells; i++) {
		if (slot < KEPT)
			state->cells[i].kept[slot] =
				state->pairs.rallies[i].time;
		if (state->pairs.rallies[i].apart && !state->warned)
			trial__warn(
				trial, "oversubscribed",
				"two CPUs never ran at the same time, so some figures are time slices and not cache latency");
		state->warned |= state->pairs.rallies[i].apart;
	}
}

static int c2c_setup(struct trial *trial)
{
	struct c2c *state = (struct c2c *)trial;
	const struct pool *pool = &state->pairs.pool;
	struct topology *topology;

	if (pairs__setup(&state->pairs))
		return -1;
	state->nr_cells = pairs__index(0, pool->nr);
	state->cells = trial__map(trial,
				  state->nr_cells * sizeof(*state->cells));
	if (!state->cells)
		return -1;
	topology = topology__new(&trial->cpus);
	if (!topology)
		return -1;
	for (int b = 1; b < pool->nr; b++)
		for (int a = 0; a < b; a++)
			state->cells[pairs__index(a, b)].relation =
				topology__relation(topology,
						   pool->workers[a].cpu,
						   pool->workers[b].cpu);
	topology__delete(topology);
	return 0;
}

static int c2c_finish(struct trial *trial)
{
	const struct c2c *state = (struct c2c *)trial;
	const int nr = state->pairs.pool.nr;
	json_t *cpus = json_array(), *rows = json_array();

	for (int a = 0; a < nr; a++) {
		json_t *row = json_array();

		for (int b = 0; b < nr; b++)
			json_array_append_new(
				row,
				a == b ?
					json_null() :
					json__figure(median(
						state->cells[pairs__index(
								     MIN(a, b),
								     MAX(a, b))]
							.kept,
						MIN(trial->rounds, KEPT))));
		json_array_append_new(rows, row);
		json_array_append_new(
			cpus, json_integer(state->pairs.pool.workers[a].cpu));
	}
	json__set(json_object_get(trial->metrics, "latency"), "matrix",
		  json_pack("{s:o, s:o}", "cpus", cpus, "values", rows));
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

	print_summary(
		printer, "passing a cache line between each two of CPUs %s%s.",
		json__text(json_object_get(printer->record, "machine"), "cpus"),
		json__flag(printer->params, "parallel") ?
			", many pairs at once" :
			"");
	for (int relation = 0; relation < CPU_RELATION_UNKNOWN; relation++) {
		const json_t *metric = record__metric(
			printer->record, metrics[1 + relation].name);

		if (metric)
			fprintf(printer->out, "%s: %s\n", titles[relation],
				units__figure(json__number(metric, "value"),
					      "ns")
					.text);
	}
	print_headline(printer, "Mean one-way latency");
}

static const struct opt options[] = {
	{ OPT_FLAG(0, "parallel", struct pairs, parallel), .param = true,
	  .help = "measure disjoint pairs at the same time" },
	{ 0 },
};

const struct benchmark bench_cache_c2c = {
	.name = "cache/c2c",
	.summary = "Time for a cache line to pass between each two CPUs",
	.example = "--parallel",
	.workload = 1,
	.size = sizeof(struct c2c),
	.options = options,
	.default_time = 100 * NSEC_PER_MSEC,
	.metrics = metrics,
	.setup = c2c_setup,
	.round = c2c_round,
	.keep = c2c_keep,
	.finish = c2c_finish,
	.print = c2c_print,
};
