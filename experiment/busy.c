/* Cuts an experiment into spans, and judges each as a trial would be judged. */
#include "experiment/watchers.h"

void busy_watch__add_cpus(struct busy_watch *watch, const struct cpuset *cpus)
{
	const struct cpuset before = watch->cpus;

	cpuset__or(&watch->cpus, cpus);
	/* Readings of different CPUs cannot be compared. */
	if (!cpuset__equal(&watch->cpus, &before))
		watch->last = (struct noise){ 0 };
}

void busy_watch__update(struct busy_watch *watch, int64_t unreaped)
{
	const struct noise before = watch->last;

	if (cpuset__empty(&watch->cpus) ||
	    (before.time && clock__now() - before.time < NOISE_SPAN))
		return;
	watch->last = noise__read(&watch->cpus);
	watch->last.ours += unreaped;
	watch->warning = noise__busy(&before, &watch->last,
				     cpuset__count(&watch->cpus));
}

void busy_watch__warn(const struct busy_watch *watch, struct record *record)
{
	if (watch->warning)
		warnings__add(&record->warnings, WARNING_BUSY, watch->warning);
}
