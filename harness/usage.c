/* Reads and parses the sources that Documentation/measuring.md lists. */
#include "harness/usage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"
#include "util/sysroot.h"
#include "util/text.h"

/* The kernel counts interrupts in 32 bits, which a busy machine fills. */
#define IPIS_WRAP 0x1p32
/* The readings of several tasks are not of one instant. */
#define UNCOVERED_SHARE 0.03
#define UNCOVERED_TIME (50.0 * NSEC_PER_USEC)

/* The low bits of the id of a process's clock, as in linux/posix-timers.h. */
enum cpu_clock {
	CPU_CLOCK_TICKS,
	CPU_CLOCK_USER_TICKS,
	CPU_CLOCK_EXACT,
	CPU_CLOCK_OF_THREAD = 4, /* added to one of those */
};

/* Fields of /proc/PID/stat, counted from the one after the name. */
enum {
	STAT_MINOR_FAULTS = 8,
	STAT_MAJOR_FAULTS = 10,
};

/* The number at the start of @text, which may be NULL; else NAN. */
static double number_at(const char *text)
{
	char *end = NULL;
	const uint64_t number = text ? strtoull(text, &end, 10) : 0;

	return text && end != text ? (double)number : NAN;
}

static double number_after_spaces(const char *text, int nr_spaces)
{
	while (text && nr_spaces--)
		text = *text ? strchr(text + 1, ' ') : NULL;
	return number_at(text);
}

static void add_events(struct usage *usage, double voluntary, double forced,
		       double faults)
{
	usage->of[COUNTER_SWITCHES] += voluntary + forced;
	usage->of[COUNTER_FORCED_SWITCHES] += forced;
	usage->of[COUNTER_FAULTS] += faults;
}

static void add_rusage_events(struct usage *usage, const struct rusage *rusage)
{
	add_events(usage, (double)rusage->ru_nvcsw, (double)rusage->ru_nivcsw,
		   (double)(rusage->ru_minflt + rusage->ru_majflt));
}

void usage__add_ended(struct usage *usage, const struct rusage *rusage)
{
	const double user = (double)clock__of_timeval(rusage->ru_utime);
	const double system = (double)clock__of_timeval(rusage->ru_stime);

	usage->of[COUNTER_CPU_USER] += user;
	usage->of[COUNTER_CPU_SYSTEM] += system;
	usage->cpu_time += user + system;
	add_rusage_events(usage, rusage);
}

static double read_clock(pid_t pid, unsigned int clock)
{
	struct timespec time;

	if (clock_gettime((clockid_t)(~(unsigned int)pid << 3 | clock), &time))
		return NAN;
	return (double)clock__of_timespec(time);
}

/* Not getrusage()'s times, which are split as over the task's whole life. */
static void add_clocks(struct usage *usage, pid_t pid, unsigned int scope)
{
	const double user = read_clock(pid, scope | CPU_CLOCK_USER_TICKS);

	usage->of[COUNTER_CPU_USER] += user;
	usage->of[COUNTER_CPU_SYSTEM] +=
		read_clock(pid, scope | CPU_CLOCK_TICKS) - user;
	usage->cpu_time += read_clock(pid, scope | CPU_CLOCK_EXACT);
}

void usage__add_self(struct usage *usage)
{
	struct rusage rusage;

	add_clocks(usage, 0, 0);
	if (getrusage(RUSAGE_SELF, &rusage))
		add_events(usage, NAN, NAN, NAN);
	else
		add_rusage_events(usage, &rusage);
}

void usage__add_thread(struct usage *usage)
{
	struct rusage rusage;

	add_clocks(usage, 0, CPU_CLOCK_OF_THREAD);
	usage->of[COUNTER_FAULTS] +=
		getrusage(RUSAGE_THREAD, &rusage) ?
			NAN :
			(double)(rusage.ru_minflt + rusage.ru_majflt);
}

void usage__add_process(struct usage *usage, pid_t pid)
{
	char *status = file__read_kernel("/proc/%d/status", pid);
	char *stat = file__read_kernel("/proc/%d/stat", pid);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;

	add_clocks(usage, pid, 0);
	add_events(usage, number_after_key(status, "\nvoluntary_ctxt_switches"),
		   number_after_key(status, "\nnonvoluntary_ctxt_switches"),
		   number_after_spaces(name_end, STAT_MINOR_FAULTS) +
			   number_after_spaces(name_end, STAT_MAJOR_FAULTS));
	free(stat);
	free(status);
}

void usage__parse_task(struct usage *usage, const char *sched,
		       const char *schedstat)
{
	/* A kernel that is not keeping these gives three zeros. */
	if (!(number_after_spaces(schedstat, 2) > 0))
		schedstat = NULL;
	usage->of[COUNTER_MIGRATIONS] += number_after_key(sched,
							  "\nse.nr_migrations");
	usage->of[COUNTER_RUNQUEUE_WAIT] += number_after_spaces(schedstat, 1);
	usage->task_time += number_at(schedstat);
}

void usage__add_task(struct usage *usage, pid_t pid, pid_t tid)
{
	char *schedstat = file__read_kernel("/proc/%d/task/%d/schedstat", pid,
					    tid);
	char *sched = file__read_kernel("/proc/%d/task/%d/sched", pid, tid);

	usage__parse_task(usage, sched, schedstat);
	free(sched);
	free(schedstat);
}

bool usage__covers(const struct usage *usage, double cpu_time)
{
	return usage->task_time >=
	       (1 - UNCOVERED_SHARE) * cpu_time - UNCOVERED_TIME;
}

void usage__drop_tasks(struct usage *usage)
{
	usage->of[COUNTER_MIGRATIONS] = NAN;
	usage->of[COUNTER_RUNQUEUE_WAIT] = NAN;
}

void usage__add_pmu(struct usage *usage, const struct pmu_events *pmu)
{
	for (int i = FIRST_PMU_COUNTER; i < NR_COUNTERS; i++)
		usage->of[i] += pmu_events__read(pmu, i);
}

/* The counts of all CPUs in the line that has this description. */
static double sum_line(const char *interrupts, const char *description)
{
	const char *end = interrupts ? strstr(interrupts, description) : NULL;
	char *at = end ? memrchr(interrupts, ':', end - interrupts) : NULL;
	double sum = 0;

	if (!at)
		return NAN;
	for (at++; !isnan(number_at(at));)
		sum += (double)strtoull(at, &at, 10);
	return sum;
}

/* x86's TLB shootdowns are function calls, and are counted there too. */
double usage__parse_ipis(const char *interrupts)
{
	return sum_line(interrupts, "Rescheduling interrupts") +
	       sum_line(interrupts, "Function call interrupts");
}

/* Adds how often @cpu has entered each of its idle states. */
static void add_idle_states(double *sum, size_t *nr_states, const char *folder,
			    const char *cpu)
{
	char *path = xasprintf("%s/%s/cpuidle", folder, cpu);
	struct name_list states = file__list_kernel(path);

	array_for_each(state, states.names, states.nr) {
		char *text;

		if (!text__starts_with(*state, "state"))
			continue;
		text = file__read_kernel("%s/%s/usage", path, *state);
		*sum += number_at(text);
		++*nr_states;
		free(text);
	}
	name_list__exit(&states);
	free(path);
}

double usage__read_idle_entries(const char *folder)
{
	struct name_list cpus = file__list_kernel(folder);
	size_t nr_states = 0;
	double sum = 0;

	array_for_each(cpu, cpus.names, cpus.nr)
		if (text__starts_with(*cpu, "cpu"))
			add_idle_states(&sum, &nr_states, folder, *cpu);
	name_list__exit(&cpus);
	return nr_states ? sum : NAN;
}

void usage__add_machine(struct usage *usage)
{
	char *interrupts = file__read_kernel("/proc/interrupts");

	usage->of[COUNTER_IPIS] += usage__parse_ipis(interrupts);
	usage->of[COUNTER_IDLE_ENTRIES] += usage__read_idle_entries(SYS_CPU);
	free(interrupts);
}

static double rise_of(enum counter counter, double before, double after)
{
	double rise = after - before;

	if (rise >= 0 || isnan(rise))
		return rise;
	/*
	 * User or system time can fall, as the kernel divides them anew when a
	 * process ends.
	 */
	if (counter == COUNTER_CPU_USER || counter == COUNTER_CPU_SYSTEM)
		return 0;
	if (counter != COUNTER_IPIS)
		return NAN;
	/* A small fall is no wrap: a CPU went offline, and took its counts. */
	rise -= floor(rise / IPIS_WRAP) * IPIS_WRAP;
	return rise < IPIS_WRAP / 2 ? rise : NAN;
}

void usage__add_between(struct usage *usage, const struct usage *before,
			const struct usage *after)
{
	for (int i = 0; i < NR_COUNTERS; i++)
		usage->of[i] += rise_of(i, before->of[i], after->of[i]);
	usage->cpu_time += after->cpu_time - before->cpu_time;
	usage->task_time += after->task_time - before->task_time;
}

static double ticks_of(const struct usage *usage)
{
	return usage->of[COUNTER_CPU_USER] + usage->of[COUNTER_CPU_SYSTEM];
}

void usage__divide_cpu_time(struct usage *usage, const struct usage *lifetime)
{
	const struct usage *sample = ticks_of(usage) == 0 ? lifetime : usage;
	const double time = usage->cpu_time < 0 ? 0 : usage->cpu_time;
	/* Without any tick, all counts as user time, as in the kernel. */
	const double share = ticks_of(sample) == 0 ?
				     0 :
				     sample->of[COUNTER_CPU_SYSTEM] /
					     ticks_of(sample);

	usage->of[COUNTER_CPU_SYSTEM] = time * share;
	usage->of[COUNTER_CPU_USER] = time * (1 - share);
}
