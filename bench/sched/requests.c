/* A server's requests, and how long they wait for a CPU: schbench's model. */
#include "bench/printer.h"
#include "bench/sched/dispatch.h"
#include "ui/units.h"

/* A rate is missed if the unserved requests exceed both of these. */
#define MISSING_SHARE 0.03
#define MISSING_REQUESTS 2

static int requests_resolve(struct pk_trial *trial)
{
	struct dispatch *state = pk_state(trial);
	int64_t total;

	pk_default_threads(trial,
			   pk_nr_cpus(trial) / (int)state->nr_dispatchers);
	total = pk_threads(trial) * state->nr_dispatchers;
	if (total > PK_MAX_THREADS)
		return pk_fail(trial, 0,
			       "--dispatchers times --threads is %" PRId64
			       " workers; the limit is %d",
			       total, PK_MAX_THREADS);
	state->nr_workers = (int)total;
	trial__limit_runs(trial, state->rate ? NSEC_PER_SEC / state->rate : 0);
	return 0;
}

static int requests_round(struct pk_trial *trial)
{
	struct pk_spans spans;

	if (pk_collect(trial, &spans))
		return -1;
	pk_sample_ratio(trial, METRIC_RATE, (double)spans.nr,
			(double)spans.time / NSEC_PER_SEC);
	return 0;
}

static int requests_finish(struct pk_trial *trial)
{
	const struct dispatch *state = pk_state(trial);
	struct record *record = trial__record(trial);
	const struct metric *rate = record__metric(record, "rate");
	const double missing = (double)state->rate - rate->value;

	/* With --rate the rate is an input, so latency stays the headline. */
	if (!state->rate)
		record->headline = rate->name;
	else if (missing > MISSING_SHARE * (double)state->rate &&
		 missing * (double)record->elapsed / NSEC_PER_SEC >
			 MISSING_REQUESTS)
		pk_warn(trial, "rate_not_kept",
			"only %.0f of the %" PRId64
			" requests a second were served, so latency grows with the time; lower --rate",
			rate->value, state->rate);
	return 0;
}

static void requests_print(const struct printer *printer)
{
	const struct record *record = printer->record;
	const int64_t dispatchers = printer__param(printer, "dispatchers");
	const int64_t workers = dispatchers *
				printer__param(printer, "threads");
	const int64_t rate = printer__param(printer, "rate");

	print_summary(
		printer,
		"%" PRId64 " dispatcher%s and %" PRId64 " worker%s, %s.",
		dispatchers, plural(dispatchers), workers, plural(workers),
		rate ? phrase("at %" PRId64 " requests a second", rate).text :
		       "as fast as requests finish");
	print_headline(printer, rate ? "Typical request" : "Requests");
	if (rate)
		fprintf(printer->out, "Requests: %s\n",
			units__figure(record__metric(record, "rate")->value,
				      "ops/s")
				.text);
	print_percentiles(printer,
			  "Wake-up latency:", record__metric(record, "wakeup"));
	print_percentiles(printer, "Request latency:",
			  record__metric(record, "request"));
}

static const struct pk_option options[] = {
	{ PK_INT('m', "dispatchers", struct dispatch, nr_dispatchers, 1,
		 PK_MAX_THREADS),
	  .initial = 1, .param = true,
	  .help = "threads that wake the workers" },
	PK_THREADS(
		"workers for each dispatcher; 0 for one for each CPU in all"),
	{ PK_INT('F', "footprint", struct dispatch, request.footprint_kb, 1,
		 1 << 20),
	  .initial = 256, .param = true, .value_name = "KB",
	  .help = "kilobytes of matrices for each worker" },
	{ PK_INT('n', "products", struct dispatch, request.nr_products, 0,
		 1000000),
	  .initial = 5, .param = true, .help = "matrix products in a request" },
	{ PK_INT('s', "sleep", struct dispatch, request.sleep_us, 0, 10000000),
	  .initial = 100, .param = true, .value_name = "USEC",
	  .help = "microseconds of sleep at the start of a request" },
	{ PK_FLAG('L', "unlocked", struct dispatch, request.unlocked),
	  .param = true, .help = "multiply without the CPU's spin lock" },
	{ PK_INT('R', "rate", struct dispatch, rate, 1, 100000000),
	  .param = true,
	  .help = "requests a second in all (default as fast as they finish)" },
	{ 0 },
};

static const struct pk_metric metrics[] = {
	[METRIC_REQUEST] = PK_TIME("request"),
	[METRIC_WAKEUP] = PK_TIME("wakeup"),
	[METRIC_RATE] = { "rate", "ops/s", PK_HIGHER, true },
	{ 0 },
};

const struct benchmark bench_sched_requests = {
	.pk.name = "sched/requests",
	.pk.summary = "Rate and latency of a server's requests",
	.pk.example = "-F 64 --rate 500 --time 200ms",
	.pk.state_size = sizeof(struct dispatch),
	.pk.worker_size = sizeof(struct task),
	.pk.default_time = NSEC_PER_SEC,
	.pk.continuous = true,
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = requests_resolve,
	.pk.setup = dispatch__setup,
	.pk.round = requests_round,
	.pk.finish = requests_finish,
	.print = requests_print,
	.uncountable = "it sleeps on timers",
};
