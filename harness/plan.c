/* Multiplies out the lists and ranges of a command line into trials. */
#include "harness/run.h"

#include <stdlib.h>
#include <string.h>

#include "harness/trial.h"
#include "record/write.h"

struct axes {
	struct sweep *sweeps;
	size_t nr;
};

static int apply(struct pk_trial *trial, const struct opt_use *use)
{
	return opt__apply(use, trial__option_target(trial, use->opt));
}

static int apply_value(struct pk_trial *trial, const struct sweep *sweep,
		       size_t index)
{
	return apply(trial, &(struct opt_use){ .opt = sweep->opt,
					       .value = sweep->values[index] });
}

/* Tries each value on @base, since even one that is replaced must be valid. */
static int add_axis(struct axes *axes, struct pk_trial *base,
		    const struct pk_option *opt, const char *text)
{
	struct sweep *sweep;

	array_push(axes->sweeps, axes->nr, (struct sweep){ 0 });
	sweep = &axes->sweeps[axes->nr - 1];
	if (sweep__parse(sweep, opt, text))
		return -1;
	for (size_t i = 0; i < sweep->nr; i++)
		if (apply_value(base, sweep, i))
			return -1;
	return 0;
}

/* Takes over @list. */
static int add_default_axis(struct axes *axes, struct pk_trial *base,
			    const char *name, char *list)
{
	const int error = add_axis(axes, base,
				   opt__find(base->bench->pk.options, name),
				   list);

	free(list);
	return error;
}

/* Any text but the name of the output file goes into the record. */
static int check_text(const struct opt_use *use)
{
	if (use->opt->type != PK_TYPE_STRING || use->negated ||
	    !strcmp(use->opt->name, "output") || record__can_hold(use->value))
		return 0;
	return fail("the value '%s' of --%s is not valid UTF-8", use->value,
		    use->opt->name);
}

/* Sets the plain options in @base, and makes an axis of each of the others. */
static int read_line(struct axes *axes, struct pk_trial *base)
{
	const struct opt_line *line = base->line;
	const char *each = base->bench->each;

	array_for_each(use, line->uses, line->nr_uses) {
		if (each && !strcmp(each, use->opt->name))
			continue;
		if (use->negated || !sweep__applies_to(use->opt)) {
			if (check_text(use) || apply(base, use))
				return -1;
			continue;
		}
		if (add_axis(axes, base, use->opt, use->value))
			return -1;
		if (use != opt_line__last(line, use->opt->name))
			free(axes->sweeps[--axes->nr].values);
	}
	return 0;
}

static int add_implied_axes(struct axes *axes, struct plan *plan,
			    struct pk_trial *base)
{
	const struct benchmark *bench = plan->bench;
	const struct pk_option *each;
	const char *named;
	int error;

	if (bench->swept && !trial__typed(base, bench->swept)) {
		char *list = bench->default_sweep(&base->cpus);

		plan->usage_is_good = !list;
		if (!list || add_default_axis(axes, base, bench->swept, list))
			return -1;
	}
	if (!bench->each)
		return 0;

	each = opt__find(bench->pk.options, bench->each);
	named = trial__typed(base, bench->each);
	if (!named || text__starts_with(named, "all"))
		error = add_default_axis(axes, base, bench->each,
					 opt__join_choices(each, ","));
	else
		error = add_axis(axes, base, each, named);
	plan->group = axes->sweeps[axes->nr - 1].nr;
	return error;
}

/* Makes the number of tasks change fastest, to keep each curve together. */
static void put_tasks_last(struct axes *axes, struct plan *plan)
{
	for (size_t i = 0; i + 1 < axes->nr; i++) {
		const struct sweep sweep = axes->sweeps[i];

		if (sweep.nr == 1 ||
		    strcmp(sweep.opt->name, plan->bench->swept) != 0)
			continue;
		axes->sweeps[i] = axes->sweeps[i + 1];
		axes->sweeps[i + 1] = sweep;
		plan->group = 1;
	}
}

static int add_point(struct plan *plan, const struct axes *axes,
		     const struct pk_trial *base, size_t index)
{
	struct pk_trial *point = trial__copy(base);

	array_push(plan->points, plan->nr_points, point);
	for (size_t i = axes->nr; i--; index /= axes->sweeps[i].nr)
		if (apply_value(point, &axes->sweeps[i],
				index % axes->sweeps[i].nr))
			return -1;
	if (!trial__resolve(point))
		return 0;
	plan->usage_is_good = point->misused;
	return -1;
}

static int multiply_out(struct plan *plan, const struct axes *axes,
			const struct pk_trial *base)
{
	size_t total = 1;

	array_for_each(sweep, axes->sweeps, axes->nr) {
		total *= sweep->nr;
		if (total > MAX_POINTS)
			return fail(
				"the lists multiply out to more than the limit of %d points",
				MAX_POINTS);
	}
	for (size_t index = 0; index < total; index++)
		if (add_point(plan, axes, base, index))
			return -1;
	return 0;
}

int plan__init(struct plan *plan, const struct benchmark *bench,
	       const struct opt_line *line, const struct cpuset *cpus)
{
	struct axes axes = { 0 };
	struct pk_trial *base;
	bool failed;

	*plan = (struct plan){ .bench = bench, .group = 1 };
	if (benchmark__check(bench)) {
		plan->usage_is_good = true;
		return -1;
	}
	base = trial__new(bench, cpus);
	base->line = line;
	failed = read_line(&axes, base) || add_implied_axes(&axes, plan, base);
	if (!failed && bench->scales)
		put_tasks_last(&axes, plan);
	failed = failed || multiply_out(plan, &axes, base);
	/* Every point would be skipped, and one is enough to say why. */
	while (!failed && bench->uncountable && clock_counts_instructions() &&
	       plan->nr_points > 1) {
		trial__delete(plan->points[--plan->nr_points]);
		plan->group = 1;
	}

	array_for_each(sweep, axes.sweeps, axes.nr)
		free(sweep->values);
	free(axes.sweeps);
	trial__delete(base);
	return failed ? -1 : 0;
}

void plan__exit(struct plan *plan)
{
	array_for_each(point, plan->points, plan->nr_points)
		trial__delete(*point);
	free(plan->points);
}
