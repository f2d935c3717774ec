/*
 * Decides when to time the reference loop. That pause can change the figure
 * after it, as when another CPU falls asleep meanwhile. So where steps are
 * short, only one in several follows a pause.
 */
#include "harness/speed.h"

#include <math.h>

#include "arch/work.h"
#include "record/metric.h"
#include "util/clock.h"

/* The reference loop is timed at most once in this many times its length. */
#define PASSES_APART 150
/* The least time between samples, as a coarse clock may time the loop as 0. */
#define SHORTEST_TIME (500 * NSEC_PER_USEC)
#define STEPS_APART 4
/* After this much work, a pause is too short to affect the figures. */
#define LONG_TIME (4 * NSEC_PER_MSEC)

static bool is_due(const struct speed *speed)
{
	return (double)speed->time >= PASSES_APART * speed->quickest &&
	       speed->time >= SHORTEST_TIME &&
	       (speed->steps >= STEPS_APART || speed->time >= LONG_TIME);
}

static bool has_no_samples(const struct speed *speed)
{
	return !speed->nr_in_group && !speed->medians.count;
}

bool speed__count_step(struct speed *speed, int64_t wall)
{
	speed->time += wall;
	speed->steps++;
	return has_no_samples(speed) || is_due(speed);
}

void speed__sample(struct speed *speed)
{
	const bool is_first = has_no_samples(speed);

	speed->latest = (double)reference__time();
	speed->quickest = is_first ? speed->latest :
				     fmin(speed->quickest, speed->latest);
	speed->time = speed->steps = 0;
	speed->group[speed->nr_in_group++] = speed->latest;
	if (speed->nr_in_group < SPEED_GROUP)
		return;
	stats__add(&speed->medians, median(speed->group, SPEED_GROUP));
	speed->nr_in_group = 0;
}

void speed__note_step(struct speed *speed, int64_t wall)
{
	if (speed__count_step(speed, wall))
		speed__sample(speed);
}

double speed__reference(struct speed *speed)
{
	double time = speed->medians.mean;

	if (!speed->medians.count && speed->nr_in_group)
		time = median(speed->group, speed->nr_in_group);
	/* A coarse clock reads 0. */
	return time > 0 ? round_figure(time) : NAN;
}
