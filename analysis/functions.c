/*
 * Sampling slows a trial, and the machine's speed wanders between trials. So
 * where they can, profiles give only each line's share, and the total that is
 * shared out is the row's, from trials that were not sampled.
 */
#include "analysis/functions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "util/number.h"

/* A function with less on both sides counts as unnamed code of its object. */
#define LEAST_SHARE 0.002
/* About the most that sampling adds to CPU time. It adds nothing to waits. */
#define SAMPLING_COST 0.2

enum {
	OLD,
	NEW,
	NR_SIDES
};

struct line {
	const char *name, *object;
	const struct function *seen[NR_SIDES]; /* the last; NULL if none */
	double sums[NR_SIDES]; /* over the profiles */
	struct line *counted_in; /* itself, or its object's unnamed code */
	double *costs[NR_SIDES]; /* in each observation */
};

struct sheet_side {
	const struct profiles *profiles;
	struct map objects; /* that its samples met */
	size_t nr; /* of observations */
	double cpu_time, total, samples; /* summed over the profiles */
	double figure; /* what the lines add up to */
	double busy; /* the share of that on the CPU */
};

/* The lines of one row, or with the same side twice and no row, of one side. */
struct sheet {
	struct sheet_side sides[NR_SIDES];
	const struct row *row;
	double level, alpha; /* of the row's interval, and of each line's */
	double threshold; /* as a share */
	double stray_wait; /* taken off each profile's total */
	struct map index;
	struct line **lines;
	size_t nr_lines;
	struct breakdown *breakdown;
};

#define side__for_each_profile(item, side) \
	array_for_each(item, (side)->profiles->items, (side)->profiles->nr)
#define item__for_each_function(function, item)              \
	array_for_each(function, (item)->profile->functions, \
		       (item)->profile->nr_functions)

/* As in the row, the profiles of a pair, boot or invocation count as one. */
static bool starts_observation(const struct sheet *sheet,
			       const struct sheet_side *side,
			       const struct trial_profile *item)
{
	const enum basis basis = sheet->row ? sheet->row->basis : BASIS_TRIALS;

	if (item == side->profiles->items || basis == BASIS_TRIALS)
		return true;
	if (basis == BASIS_BOOTS)
		return item->boot != item[-1].boot;
	if (item->invocation != item[-1].invocation)
		return true;
	return basis == BASIS_PAIRS ? item->pair != item[-1].pair :
				      !item->invocation;
}

static void sum_side(struct sheet *sheet, struct sheet_side *side)
{
	side__for_each_profile(item, side) {
		side->nr += starts_observation(sheet, side, item);
		side->total += item->profile->total;
		side->samples += (double)item->profile->samples;
		item__for_each_function(function, item) {
			side->cpu_time += function->cost;
			*map__place(&side->objects, &function->object,
				    sizeof(function->object)) = side;
		}
	}
	sheet->breakdown->cpus = fmax(sheet->breakdown->cpus,
				      side->cpu_time / side->total);
}

/* How far a side's mean time off the CPU is above its median. */
static double excess_wait(const struct sheet *sheet,
			  const struct sheet_side *side)
{
	const double cpus = sheet->breakdown->cpus;
	double *waits = NULL, usual;
	size_t nr = 0;

	side__for_each_profile(item, side) {
		double wait = item->profile->total;

		item__for_each_function(function, item)
			wait -= function->cost / cpus;
		array_push(waits, nr, wait);
	}
	usual = fmax(median(waits, nr), 0);
	free(waits);
	return fmax((side->total - side->cpu_time / cpus) / (double)nr - usual,
		    0);
}

/*
 * The figure is a median, so the rare long waits of a busy machine are not in
 * it, and would shrink every function's share. Only what both sides have goes,
 * since more on one side may be the change itself.
 */
static void drop_stray_waits(struct sheet *sheet)
{
	sheet->stray_wait = fmin(excess_wait(sheet, &sheet->sides[OLD]),
				 excess_wait(sheet, &sheet->sides[NEW]));
	array_for_each(side, sheet->sides, NR_SIDES)
		side->total -= sheet->stray_wait * (double)side->profiles->nr;
}

/* Two builds often have different names, so files of one side only are alike.
 */
static struct line *line_of(struct sheet *sheet, const char *name,
			    const char *object)
{
	const bool renamed = object && *object != '[' &&
			     !(map__get(&sheet->sides[OLD].objects, &object,
					sizeof(object)) &&
			       map__get(&sheet->sides[NEW].objects, &object,
					sizeof(object)));
	const char *const key[] = { name, renamed ? NULL : object };
	struct line **line = (struct line **)map__place(&sheet->index, key,
							sizeof(key));

	if (!*line) {
		*line = xmalloc(sizeof(**line));
		**line = (struct line){ name, object, .counted_in = *line };
		array_push(sheet->lines, sheet->nr_lines, *line);
	}
	return *line;
}

/* The new side first, so that a line has the name of its object there. */
static void list_lines(struct sheet *sheet)
{
	const struct sheet_side *sides = sheet->sides;

	for (int s = NEW; s >= OLD; s--) {
		side__for_each_profile(item, &sides[s]) {
			item__for_each_function(function, item) {
				struct line *line = line_of(sheet,
							    function->name,
							    function->object);

				line->sums[s] += function->cost;
				line->seen[s] = function;
			}
		}
	}
	for (size_t i = 0; i < sheet->nr_lines; i++) {
		struct line *line = sheet->lines[i];

		if (line->sums[OLD] <= LEAST_SHARE * sides[OLD].cpu_time &&
		    line->sums[NEW] <= LEAST_SHARE * sides[NEW].cpu_time)
			line->counted_in = line_of(sheet, NULL, line->object);
	}
}

static struct stats stats_of(double *values, size_t nr)
{
	return numbers__stats(&(struct numbers){ values, nr });
}

/*
 * A share is a ratio of two means. Each cost becomes that share of the figure,
 * plus what its observation adds to the error of the ratio.
 */
static void share_out(double *costs, double *totals, size_t nr, double figure)
{
	const double total = stats_of(totals, nr).mean;
	const double share = stats_of(costs, nr).mean / total;

	for (size_t i = 0; i < nr; i++)
		costs[i] = figure *
			   (share + (costs[i] - share * totals[i]) / total);
}

static void fill_costs(struct sheet *sheet, int s)
{
	struct sheet_side *side = &sheet->sides[s];
	const double weight = (double)side->nr / (double)side->profiles->nr;
	struct line *off_cpu = line_of(sheet, intern(OFF_CPU), NULL);
	double *totals = xcalloc(side->nr, sizeof(*totals));
	size_t at = SIZE_MAX;

	off_cpu->costs[s] = xcalloc(side->nr, sizeof(double));
	array_for_each(line, sheet->lines, sheet->nr_lines)
		if ((*line)->counted_in == *line && *line != off_cpu)
			(*line)->costs[s] = xcalloc(side->nr, sizeof(double));
	side__for_each_profile(item, side) {
		const double total = item->profile->total - sheet->stray_wait;

		at = at == SIZE_MAX ?
			     0 :
			     at + starts_observation(sheet, side, item);
		totals[at] += weight * total;
		off_cpu->costs[s][at] += weight * total;
		item__for_each_function(function, item) {
			const double cost = weight * function->cost /
					    sheet->breakdown->cpus;
			const struct line *line = line_of(sheet, function->name,
							  function->object);

			/* NOLINTNEXTLINE(*NullDereference): it was listed */
			line->counted_in->costs[s][at] += cost;
			off_cpu->costs[s][at] -= cost;
		}
	}
	side->busy = side->cpu_time / sheet->breakdown->cpus / side->total;
	if (!sheet->breakdown->scaled)
		side->figure = side->total / (double)side->profiles->nr;
	array_for_each(line, sheet->lines, sheet->nr_lines)
		if ((*line)->costs[s] && sheet->breakdown->scaled)
			share_out((*line)->costs[s], totals, side->nr,
				  side->figure);
	free(totals);
}

/* Of a line's mean cost. Counting samples sets a floor that luck cannot lower.
 */
static double variance_of(const struct sheet *sheet, const struct line *line,
			  int s)
{
	const struct sheet_side *side = &sheet->sides[s];
	const struct stats costs = stats_of(line->costs[s], side->nr);
	const double least = costs.mean *
			     (side->busy * side->figure - costs.mean) /
			     fmax(side->samples, 1);

	return fmax(pow(stats__standard_error(&costs), 2),
		    line->object ? least : 0);
}

static double welch_margin(const struct sheet *sheet, const struct line *line)
{
	const double old = variance_of(sheet, line, OLD);
	const double new = variance_of(sheet, line, NEW);
	const double freedom = pow(old + new, 2) /
			       (old * old / (double)(sheet->sides[OLD].nr - 1) +
				new *new / (double)(sheet->sides[NEW].nr - 1));

	return student_bound(sheet->alpha, fmax(freedom, 1)) * sqrt(old + new);
}

/* The new total over the old, if the row had changed by @percent. */
static double ratio_at(const struct sheet *sheet, double percent)
{
	return pow(1 + percent / 100, sheet->breakdown->per ? -1 : 1);
}

/* Adds the doubt in the row's own change, of which a line has its share. */
static void widen(const struct sheet *sheet, struct function_change *change)
{
	const struct sheet_side *old = &sheet->sides[OLD],
				*new = &sheet->sides[NEW];
	const struct row *row = sheet->row;
	const double freedom = fmax((double)MIN(row->old.nr, row->new.nr) - 1,
				    1);
	const double factor = change->new *student_bound(sheet->alpha,
							 freedom) /
			      student_bound(sheet->level, freedom);
	const double a = ratio_at(sheet, row->low) /
			 ratio_at(sheet, row->change);
	const double b = ratio_at(sheet, row->high) /
			 ratio_at(sheet, row->change);
	/* Sampling swells the share of CPU time, and more on the idler side. */
	const double bias =
		SAMPLING_COST * fabs(new->busy - old->busy) *
		fmin(fmax(change->old, change->new),
		     fmax(old->busy * old->figure, new->busy *new->figure));

	change->low = -hypot(change->low, factor * (1 - fmin(a, b))) - bias;
	change->high = hypot(change->high, factor * (fmax(a, b) - 1)) + bias;
}

static enum verdict judge_change(const struct sheet *sheet,
				 const struct function_change *change)
{
	const struct sheet_side *old = &sheet->sides[OLD];
	const double difference = change->new - change->old;
	const double least = fmax(sheet->threshold * change->old,
				  LEAST_SHARE * old->busy * old->figure);

	if ((change->low > 0 || change->high < 0) && fabs(difference) > least)
		return difference > 0 ? VERDICT_WORSE : VERDICT_BETTER;
	return change->low >= -least && change->high <= least ? VERDICT_SAME :
								VERDICT_UNSURE;
}

static struct function_change change_of(const struct sheet *sheet,
					const struct line *line)
{
	const struct function *old = line->seen[OLD], *new = line->seen[NEW];
	const size_t nr = sheet->breakdown->nr;
	struct function_change change = {
		.name = line->name,
		.object = line->object,
		.old = round_figure(
			stats_of(line->costs[OLD], sheet->sides[OLD].nr).mean),
		.new = round_figure(
			stats_of(line->costs[NEW], sheet->sides[NEW].nr).mean),
		.low = NAN,
		.high = NAN,
	};

	if (sheet->row && nr > 1) {
		change.high = welch_margin(sheet, line);
		change.low = -change.high;
		if (sheet->breakdown->scaled)
			widen(sheet, &change);
		change.low = round_figure(change.new - change.old + change.low);
		change.high =
			round_figure(change.new - change.old + change.high);
	}
	change.verdict = judge_change(sheet, &change);
	change.moved_only = function_change__is_cause(&change) && old && new &&
			    old->size && old->size == new->size &&
			    old->alignment != new->alignment;
	return change;
}

static int largest_first(const void *left, const void *right)
{
	const struct function_change *a = left, *b = right;
	const double size_a = fabs(a->new - a->old),
		     size_b = fabs(b->new - b->old);

	return (size_a < size_b) - (size_a > size_b) ?:
		       (a->new < b->new) - (a->new > b->new);
}

static void add_changes(struct sheet *sheet)
{
	struct breakdown *breakdown = sheet->breakdown;
	struct line others = { .object = "" };
	size_t nr_causes = 0, nr_tests = 0;

	array_for_each(line, sheet->lines, sheet->nr_lines)
		nr_tests += (*line)->counted_in == *line;
	sheet->alpha /= (double)nr_tests;
	array_for_each(line, sheet->lines, sheet->nr_lines)
		if ((*line)->counted_in == *line)
			array_push(breakdown->lines, breakdown->nr_lines,
				   change_of(sheet, *line));
	qsort(breakdown->lines, breakdown->nr_lines, sizeof(*breakdown->lines),
	      largest_first);

	for (int s = OLD; s <= NEW; s++)
		others.costs[s] = xcalloc(sheet->sides[s].nr, sizeof(double));
	array_for_each(change, breakdown->lines, breakdown->nr_lines) {
		const struct line *line = line_of(sheet, change->name,
						  change->object);

		if (function_change__is_shown(change, &nr_causes))
			continue;
		for (int s = OLD; s <= NEW; s++)
			for (size_t i = 0;
			     line->costs[s] && i < sheet->sides[s].nr; i++)
				others.costs[s][i] += line->costs[s][i];
	}
	breakdown->others = change_of(sheet, &others);
	breakdown->others.verdict = VERDICT_UNSURE;
	free(others.costs[OLD]);
	free(others.costs[NEW]);
}

/* @places holds each stack's index, plus 1. */
static void add_stack(struct sheet *sheet, struct map *places, int s,
		      const char *frames, double cost)
{
	struct breakdown *breakdown = sheet->breakdown;
	size_t *place = (size_t *)map__place(places, &frames, sizeof(frames));
	struct stack_change *stack;

	if (!*place) {
		array_push(breakdown->stacks, breakdown->nr_stacks,
			   (struct stack_change){ .frames = frames });
		*place = breakdown->nr_stacks;
	}
	stack = &breakdown->stacks[*place - 1];
	*(s == OLD ? &stack->old : &stack->new) +=
		cost * sheet->sides[s].figure / sheet->sides[s].total;
}

static void add_stacks(struct sheet *sheet)
{
	struct map places = { 0 };

	for (int s = OLD; s <= NEW; s++) {
		const struct sheet_side *side = &sheet->sides[s];

		add_stack(sheet, &places, s, intern(OFF_CPU),
			  side->total * (1 - side->busy));
		side__for_each_profile(item, side)
			array_for_each(stack, item->profile->stacks,
				       item->profile->nr_stacks)
				add_stack(sheet, &places, s, stack->frames,
					  stack->cost / sheet->breakdown->cpus);
	}
	/* Without samples of stacks, that line alone is of no use. */
	if (places.nr == 1)
		sheet->breakdown->nr_stacks = 0;
	map__exit(&places);
}

/* Returns whether every trial was sampled. */
static bool add_notes(struct sheet *sheet, const char *metric)
{
	struct warnings *notes = &sheet->breakdown->notes;
	double lost = 0, throttled = 0;
	bool sampled = true;

	array_for_each(side, sheet->sides, sheet->row ? NR_SIDES : 1) {
		side__for_each_profile(item, side) {
			const struct profile *profile = item->profile;

			sampled &= profile->total > 0;
			sheet->breakdown->scaled &= profile->metric == metric;
			lost += (double)profile->lost;
			throttled += (double)profile->throttled;
			array_for_each(note, profile->notes.items,
				       profile->notes.nr)
				warnings__add(notes, note->code, note->text);
		}
	}
	if (lost > 0)
		warnings__add(
			notes, "lost",
			intern_format(
				"%.0f samples were lost, which may skew the lines; raise ulimit -l, or time shorter steps.",
				lost));
	if (throttled > 0)
		warnings__add(
			notes, "throttled",
			intern_format(
				"The kernel throttled sampling %.0f times, which may skew the lines; raise kernel.perf_event_max_sample_rate.",
				throttled));
	return sampled;
}

/* A rate becomes the time that it leaves for each operation, or megabyte. */
static void choose_figures(struct sheet *sheet, const char *unit, double figure)
{
	const struct profile *first =
		sheet->sides[OLD].profiles->items->profile;
	const bool is_rate = strstr(unit, "/s"),
		   of_bytes = !strcmp(unit, "B/s");
	struct breakdown *breakdown = sheet->breakdown;

	breakdown->unit = first->unit;
	breakdown->scaled &= figure > 0 && (is_rate || unit == first->unit);
	if (!breakdown->scaled) {
		breakdown->per = intern(counted_per_names[first->per]);
	} else if (is_rate) {
		breakdown->per = intern(of_bytes ? "MB" : "operation");
		figure = NSEC_PER_SEC / figure * (of_bytes ? (double)MIB : 1);
	}
	sheet->sides[OLD].figure = figure;
	sheet->sides[NEW].figure =
		figure * ratio_at(sheet, sheet->row ? sheet->row->change : 0);
}

/* Uses up @sheet. */
static struct breakdown *break_down(struct sheet *sheet, const char *metric,
				    const char *unit, double figure)
{
	struct breakdown *breakdown = xmalloc(sizeof(*breakdown));

	*breakdown = (struct breakdown){ .scaled = true, .cpus = 1 };
	sheet->breakdown = breakdown;
	if (!add_notes(sheet, metric))
		return breakdown;
	choose_figures(sheet, unit, figure);
	array_for_each(side, sheet->sides, NR_SIDES)
		sum_side(sheet, side);
	if (breakdown->scaled)
		drop_stray_waits(sheet);
	breakdown->nr = MIN(sheet->sides[OLD].nr, sheet->sides[NEW].nr);
	list_lines(sheet);
	fill_costs(sheet, OLD);
	fill_costs(sheet, NEW);
	add_changes(sheet);
	add_stacks(sheet);
	breakdown->cpus = round_figure(breakdown->cpus);

	array_for_each(side, sheet->sides, NR_SIDES)
		map__exit(&side->objects);
	array_for_each(line, sheet->lines, sheet->nr_lines) {
		free((*line)->costs[OLD]);
		free((*line)->costs[NEW]);
		free(*line);
	}
	free(sheet->lines);
	map__exit(&sheet->index);
	return breakdown;
}

struct breakdown *profiles__break_down(const struct profiles *profiles,
				       const char *metric, const char *unit,
				       double figure)
{
	struct sheet sheet = { .sides = { { .profiles = profiles },
					  { .profiles = profiles } } };

	return break_down(&sheet, metric, unit, figure);
}

/* Of the rows of the same trials, that of the sampled metric, or the first. */
static bool gets_breakdown(const struct comparison *comparison,
			   const struct row_sources *sources, size_t row)
{
	const struct group *group = sources[row].new.group;
	size_t chosen = row;

	if (!group->profiles.nr || !sources[row].old.group->profiles.nr)
		return false;
	while (chosen && sources[chosen - 1].new.group == group)
		chosen--;
	for (size_t i = chosen;
	     i < comparison->nr_rows && sources[i].new.group == group; i++)
		if (comparison->rows[i].metric ==
		    group->profiles.items->profile->metric)
			chosen = i;
	return chosen == row;
}

void comparison__find_functions(struct comparison *comparison,
				const struct row_sources *sources)
{
	double nr = 0;

	for (size_t i = 0; i < comparison->nr_rows; i++)
		nr += gets_breakdown(comparison, sources, i);
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		struct row *row = &comparison->rows[i];
		struct sheet sheet = {
			.sides = { { .profiles =
					     &sources[i].old.group->profiles },
				   { .profiles =
					     &sources[i]
						      .new.group->profiles } },
			.row = row,
			.level = comparison__level(comparison),
			.alpha = SIGNIFICANCE / fmax(nr, 1),
			.threshold = comparison->threshold / 100,
		};
		const bool has_interval = row->low > -100 &&
					  isfinite(row->high);

		if (gets_breakdown(comparison, sources, i))
			row->breakdown = break_down(
				&sheet, row->metric, row->unit,
				has_interval ? row->old.median : NAN);
	}
}
