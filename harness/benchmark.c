/* Checks a benchmark's descriptor, so that a mistake gives one error line. */
#include "harness/benchmark.h"

#include <string.h>

#include "util/number.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"
#define MAX_SIZE GIB

/* Returns what follows the first word of @text, or NULL if it has none. */
static const char *skip_word(const char *text)
{
	const size_t length = text ? strspn(text, NAME_LETTERS) : 0;

	return length && *text != '-' ? text + length : NULL;
}

bool name__is_word(const char *text)
{
	const char *rest = skip_word(text);

	return rest && !*rest;
}

/* "all" stands for every collection or benchmark on the command line. */
static bool is_good_name(const char *name)
{
	const char *rest = skip_word(name);

	return rest && *rest == '/' && name__is_word(rest + 1) &&
	       strlen(name) <= NAME_MAX_LENGTH &&
	       !text__starts_with(name, "all/") && strcmp(rest, "/all") != 0;
}

static size_t field_size(const struct pk_option *opt)
{
	if (opt->type == PK_TYPE_FLAG)
		return sizeof(bool);
	if (opt->type == PK_TYPE_STRING)
		return sizeof(char *);
	return opt->type == PK_TYPE_CHOICE ? sizeof(int) : sizeof(int64_t);
}

static bool has_default_choice(const struct pk_option *opt)
{
	for (int i = 0; opt->choices && opt->choices[i]; i++)
		if (i == opt->initial)
			return true;
	return false;
}

/* These return what is needed and missing, or NULL. */

static const char *option_lacks(const struct pk_benchmark *bench,
				const struct pk_option *opt)
{
	if (!name__is_word(opt->name) || !strcmp(opt->name, "help") ||
	    opt->letter == 'h')
		return "a name of a-z, 0-9, _ and -, and not --help or -h";
	for (const struct pk_option *other = bench->options; other < opt;
	     other++)
		if (!strcmp(other->name, opt->name) ||
		    (opt->letter && other->letter == opt->letter))
			return "a name and a letter of its own";
	if (opt->type < PK_TYPE_FLAG || opt->type > PK_TYPE_STRING)
		return "to start with a macro such as PK_INT()";
	if (!opt->in_trial && opt->offset + field_size(opt) > bench->state_size)
		return "a field within state_size";
	if (opt->type == PK_TYPE_CHOICE)
		return has_default_choice(opt) ?
			       NULL :
			       "choices, with its initial one among them";
	if (!(opt->min <= opt->max && opt->initial <= opt->max))
		return "a max that is not below its min or initial value";
	return NULL;
}

static const char *metric_lacks(const struct pk_benchmark *bench,
				const struct pk_metric *metric)
{
	if (!name__is_word(metric->name) || !metric->unit)
		return "a name of a-z, 0-9, _ and -, and a unit";
	for (const struct pk_metric *other = bench->metrics; other < metric;
	     other++)
		if (!strcmp(other->name, metric->name))
			return "a name of its own";
	if (metric->better < PK_LOWER || metric->better > PK_HIGHER)
		return "PK_LOWER, PK_NEITHER or PK_HIGHER";
	return NULL;
}

static const char *benchmark_lacks(const struct pk_benchmark *bench)
{
	if (!is_good_name(bench->name))
		return "a name such as 'mine/hash', of up to 40 of a-z, 0-9, _ and -, and without 'all'";
	if (!bench->summary)
		return "a summary";
	if (!!bench->loop + !!bench->round + !!bench->work != 1)
		return "exactly one of the hooks loop, round and work";
	if (bench->metrics && bench->metrics->name && !bench->round)
		return "a round hook, to have metrics of its own";
	if (bench->continuous && !bench->round)
		return "a round hook, to be continuous";
	if (bench->start && !bench->work)
		return "a work hook, to have a start hook";
	if (bench->workload < 0 || bench->default_time < 0 ||
	    bench->default_time > MAX_TIME)
		return "a workload from 0, and a default_time of up to a day";
	if (MAX(MAX(bench->state_size, bench->worker_size), bench->stack_size) >
	    MAX_SIZE)
		return "sizes of up to 1 GB; pk_map() gives more";
	return NULL;
}

int benchmark__check(const struct benchmark *bench)
{
	const struct pk_benchmark *pk = &bench->pk;
	const char *lack = benchmark_lacks(pk);

	if (lack)
		return fail("the benchmark '%s' needs %s", pk->name ?: "",
			    lack);
	opt__for_each(opt, pk->options) {
		lack = option_lacks(pk, opt);
		if (lack)
			return fail("the option '%s' of %s needs %s", opt->name,
				    pk->name, lack);
	}
	for (const struct pk_metric *metric = pk->metrics;
	     metric && metric->name; metric++) {
		lack = metric_lacks(pk, metric);
		if (lack)
			return fail("the metric '%s' of %s needs %s",
				    metric->name, pk->name, lack);
	}
	return 0;
}
