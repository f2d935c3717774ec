/* Reads the kernel's steal time and throttling, and judges the clock. */
#include "harness/noise.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/cgroup.h"
#include "util/file.h"

/* The counters move in ticks of 10 ms, so this few may be only rounding. */
#define FEW_TICKS UINT64_C(2)
#define READINGS 16
/*
 * Warn when other tasks use this many CPUs, times the square root of the number
 * in use. The counts' errors grow with the CPUs, but one busy loop among 32
 * must still show.
 */
#define BUSY_CPUS 0.15

/* The columns of /proc/stat: see proc(5). */
enum {
	STAT_USER,
	STAT_NICE,
	STAT_SYSTEM,
	STAT_IDLE,
	STAT_IOWAIT,
	STAT_IRQ,
	STAT_SOFTIRQ,
	STAT_STEAL,
	STAT_FIELDS
};

void noise__parse_stat(struct noise *noise, const char *stat,
		       const struct cpuset *cpus)
{
	for (const char *line = stat; (line = strstr(line, "\ncpu"));) {
		uint64_t ticks[STAT_FIELDS];
		char *next;
		long cpu;

		line += strlen("\ncpu");
		cpu = strtol(line, &next, 10);
		if (!isdigit((unsigned char)*line) || cpu >= CPUSET_MAX ||
		    !cpuset__has(cpus, (int)cpu))
			continue;
		for (int i = 0; i < STAT_FIELDS; i++) {
			ticks[i] = strtoull(next, &next, 10);
			noise->total += ticks[i];
		}
		noise->stolen += ticks[STAT_STEAL];
		noise->working += ticks[STAT_USER] + ticks[STAT_NICE] +
				  ticks[STAT_SYSTEM];
	}
}

static int64_t own_cpu_time(void)
{
	struct rusage self, children;

	if (getrusage(RUSAGE_SELF, &self) ||
	    getrusage(RUSAGE_CHILDREN, &children))
		return -1;
	return clock__cpu_time(&self) + clock__cpu_time(&children);
}

struct noise noise__read(const struct cpuset *cpus)
{
	const struct cpu_quota quota = cgroup__cpu_quota();
	struct noise noise = { .nr_throttled = quota.nr_throttled,
			       .quota = quota.cpus };
	char *stat = file__read_kernel("/proc/stat");

	noise.time = clock__now();
	noise.ours = own_cpu_time();
	if (stat && noise.ours >= 0)
		noise__parse_stat(&noise, stat, cpus);
	free(stat);
	return noise;
}

double noise__steal(const struct noise *before, const struct noise *after,
		    int nr_cpus)
{
	const uint64_t stolen = after->stolen - before->stolen;
	double percent;

	if (!before->total || after->stolen < before->stolen ||
	    after->total <= before->total + FEW_TICKS * nr_cpus)
		return NAN;
	percent = 100 * (double)stolen / (double)(after->total - before->total);
	return stolen <= FEW_TICKS && percent > STEAL_PERCENT ? NAN : percent;
}

const char *noise__busy(const struct noise *before, const struct noise *after,
			int nr_cpus)
{
	const double tick = (double)NSEC_PER_SEC / (double)sysconf(_SC_CLK_TCK);
	const double span = (double)(after->time - before->time);
	const double all = tick *
			   ((double)after->total - (double)before->total);
	const double working =
		tick * ((double)after->working - (double)before->working);
	/*
	 * Working time is sampled, so tasks that run in step with the tick seem
	 * to run always. Idle time is exact, but leaves out entering and
	 * leaving the idle loop. Each errs upwards at times, so the lesser
	 * counts.
	 */
	const double others = fmin(working, span * nr_cpus - (all - working)) -
			      (double)(after->ours - before->ours);

	if (!before->total || !after->total ||
	    others <= (BUSY_CPUS * span + (double)FEW_TICKS * tick) *
			      sqrt(nr_cpus))
		return NULL;
	return intern_format(
		"other tasks took %.0f%% of the CPUs in use; stop them, or choose idle CPUs",
		100 * others / (span * nr_cpus));
}

void noise__judge(struct record *record, int nr_cpus,
		  const struct noise *before, const struct noise *after)
{
	const double percent = noise__steal(before, after, nr_cpus);
	const uint64_t nr_throttled = after->nr_throttled -
				      before->nr_throttled;

	record->detail.steal = round_figure(percent);
	if (percent > STEAL_PERCENT)
		warnings__add(
			&record->warnings, "steal",
			intern_format(
				"the hypervisor took %.0f%% of the CPU time (steal); expect noise",
				percent));
	if (before->quota > 0 && after->nr_throttled > before->nr_throttled)
		warnings__add(
			&record->warnings, "throttled",
			intern_format(
				"a quota of %.3g CPUs throttled the run %" PRIu64
				" time%s; lift the cgroup's CPU limit",
				after->quota, nr_throttled,
				plural(nr_throttled)));
}

double noise__clock_cost(void)
{
	int64_t best = INT64_MAX;

	for (int try = 0; try < 3; try++) {
		const int64_t start = clock__now();
		int64_t end = start;

		for (int i = 0; i < READINGS; i++)
			end = clock__now();
		best = MIN(best, end - start);
	}
	return (double)best / READINGS;
}

void noise__judge_clock(struct pk_trial *trial, const char *clocksource,
			double cost)
{
	if (clocksource__is_slow(clocksource))
		pk_warn(trial, "slow_clock",
			"the clocksource %s is slow or coarse; short times are inflated",
			clocksource);
	else if (cost > SLOW_CLOCK_COST)
		pk_warn(trial, "slow_clock",
			"the clocksource takes %.0f ns to read; short times are inflated",
			cost);
}
