#include "harness/plan.h"

#include <stdlib.h>
#include <string.h>

#include "harness/sweep.h"

struct axes {
	struct sweep *sweeps;
	size_t nr;
};

static const struct opt_use *last_use(const struct opt_line *line,
				      const char *name)
{
	for (size_t i = line ? line->nr_uses : 0; i--;)
		if (!strcmp(line->uses[i].opt->name, name))
			return &line->uses[i];
	return NULL;
}

const char *last_value(const struct opt_line *line, const char *name)
{
	const struct opt_use *use = last_use(line, name);

	return use && !use->negated ? use->value : NULL;
}

static int add_axis(struct axes *axes, const struct opt *opt, const char *text)
{
	array_push(axes->sweeps, axes->nr, (struct sweep){ 0 });
	return sweep__parse(&axes->sweeps[axes->nr - 1], opt, text);
}

/* Takes over @list. */
static int add_default_axis(struct axes *axes, const struct opt *opt,
			    char *list)
{
	const int error = add_axis(axes, opt, list);

	free(list);
	return error;
}

static bool is_each(const struct benchmark *bench, const struct opt *opt)
{
	return bench->each && !strcmp(bench->each, opt->name);
}

static int check_text(const struct opt_use *use)
{
	json_t *text;

	if (use->opt->type != OPT_TYPE_STRING || use->negated ||
	    !strcmp(use->opt->name, "output"))
		return 0;
	text = json_string(use->value);
	json_decref(text);
	return text ? 0 :
		      fail("the value '%s' of --%s is not valid UTF-8",
			   use->value, use->opt->name);
}

/* Sets the plain options in @base, and makes an axis of each of the others. */
static int read_line(struct axes *axes, struct trial *base,
		     const struct opt_line *line)
{
	for (size_t i = 0; i < line->nr_uses; i++) {
		const struct opt_use *use = &line->uses[i];

		if (is_each(base->bench, use->opt))
			continue;
		if (use->negated || !sweep__applies_to(use->opt)) {
			if (check_text(use) || opt__apply(use, base))
				return -1;
			continue;
		}
		if (add_axis(axes, use->opt, use->value))
			return -1;
		/*
		 * A later value replaces this one, which had to be valid all
		 * the same.
		 */
		if (use != last_use(line, use->opt->name))
			free(axes->sweeps[--axes->nr].values);
	}
	return 0;
}

static int add_implied_axes(struct axes *axes, struct plan *plan,
			    const struct trial *base)
{
	const struct benchmark *bench = plan->bench;
	const struct opt *each;
	const char *named;
	int error;

	if (bench->swept && !last_value(base->line, bench->swept)) {
		char *list = bench->default_sweep(&base->cpus);

		plan->machine_failed = !list;
		if (!list ||
		    add_default_axis(axes,
				     opt__find(bench->options, bench->swept),
				     list))
			return -1;
	}
	if (!bench->each)
		return 0;

	each = opt__find(bench->options, bench->each);
	named = last_value(base->line, bench->each);
	if (!named || text__starts_with(named, "all"))
		error = add_default_axis(axes, each,
					 opt__join_choices(each, ","));
	else
		error = add_axis(axes, each, named);
	plan->group = axes->sweeps[axes->nr - 1].nr;
	return error;
}

static int add_point(struct plan *plan, const struct axes *axes,
		     const struct trial *base, size_t index)
{
	const size_t size = MAX(plan->bench->size, sizeof(*base));
	struct trial *point = memcpy(xmalloc(size), base, size);

	array_push(plan->points, plan->nr_points, point);
	for (size_t i = axes->nr; i--;) {
		sweep__store(&axes->sweeps[i], index % axes->sweeps[i].nr,
			     point);
		index /= axes->sweeps[i].nr;
	}
	return trial__resolve(point);
}

static int multiply_out(struct plan *plan, const struct axes *axes,
			const struct trial *base)
{
	size_t total = 1;

	for (size_t i = 0; i < axes->nr; i++) {
		total *= axes->sweeps[i].nr;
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
	struct trial *base = trial__new(bench, cpus);
	struct axes axes = { 0 };
	bool failed;

	*plan = (struct plan){ .bench = bench, .group = 1 };
	base->line = line;
	failed = read_line(&axes, base, line) ||
		 add_implied_axes(&axes, plan, base) ||
		 multiply_out(plan, &axes, base);

	for (size_t i = 0; i < axes.nr; i++)
		free(axes.sweeps[i].values);
	free(axes.sweeps);
	free(base);
	return failed ? -1 : 0;
}

void plan__exit(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_points; i++)
		free(plan->points[i]);
	free(plan->points);
}
