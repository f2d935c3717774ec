/*
 * One function for each piece of advice. Users paste the commands, and a
 * capture may hold anything, so no command has text that was read from a file.
 */
#include "record/survey.h"

#include <math.h>
#include <string.h>

#include "record/warnings.h"

/* Of one CPU, in percent. */
#define BUSY_PERCENT 15
#define WANDER_PERCENT 5

static void advise(struct survey *survey, const char *code, const char *text,
		   const char *command)
{
	array_push(survey->advice, survey->nr_advice,
		   (struct advice){ intern(code), intern(text),
				    intern(command) });
}

static const char *write_command(const char *value, const char *path)
{
	return intern_format("echo %s | sudo tee %s", value, path);
}

/* Empty for NULL. */
static struct cpuset cpus_of(const char *list)
{
	struct cpuset cpus;

	return list && cpuset__parse(&cpus, list) ? cpus : (struct cpuset){ 0 };
}

static struct cpuset cpus_in_use(const struct survey *survey)
{
	return cpus_of(machine__fact(&survey->settings, MACHINE_CPUS));
}

static const char *taskset_command(const struct cpuset *cpus)
{
	return intern_format("taskset -pc %s $$", cpuset__list(cpus));
}

static void check_busy(struct survey *survey)
{
	struct cpuset busy = { 0 }, idle = cpus_in_use(survey);
	double most = 0;

	array_for_each(cpu, survey->noise.cpus, survey->noise.nr_cpus) {
		most = fmax(most, cpu->busy);
		if (cpu->busy > BUSY_PERCENT)
			cpuset__add(&busy, (int)cpu->cpu);
	}
	if (cpuset__empty(&busy))
		return;
	cpuset__and_not(&idle, &busy);
	advise(survey, "busy",
	       intern_format("Other tasks take up to %.0f%% of %s. %s", most,
			     cpuset__name(&busy),
			     cpuset__empty(&idle) ?
				     "Find them, and stop them." :
				     "Stop them, or keep to the idle CPUs."),
	       cpuset__empty(&idle) ? "top -b -n 1 -o %CPU | head -n 15" :
				      taskset_command(&idle));
}

static void check_quota(struct survey *survey)
{
	const struct cpuset used = cpus_in_use(survey);
	const double quota = value__number(fields__get(
		&survey->settings, machine_fact_names[MACHINE_CPU_QUOTA]));

	if (quota < cpuset__count(&used))
		advise(survey, "throttled",
		       intern_format(
			       "The cgroup's quota of %.3g CPUs is less than the %d in use, so busy threads are stopped again and again. Leave the cgroup, or start the container without a CPU limit.",
			       quota, cpuset__count(&used)),
		       "sudo systemd-run --scope \"$SHELL\"");
}

static bool has_word(const char *words, const char *word)
{
	return words &&
	       strstr(intern_format(" %s ", words), phrase(" %s ", word).text);
}

static void check_clock(struct survey *survey)
{
	static const char *const fast[] = { "tsc", "arch_sys_counter",
					    "kvm-clock",
					    "hyperv_clocksource_tsc_page" };
	const char *current = machine__fact(&survey->settings,
					    MACHINE_CLOCKSOURCE);
	const char *offered =
		value__text(survey__setting(survey, SETTING_CLOCKSOURCES));
	const double cost = survey->noise.nr_cpus ? survey->noise.clock_cost :
						    0;
	const char *problem;

	if (clocksource__is_slow(current))
		problem = intern_format("The clocksource %s is slow or coarse",
					current);
	else if (cost > SLOW_CLOCK_COST)
		problem = intern_format("The clock takes %.0f ns to read",
					cost);
	else
		return;
	for (size_t i = 0; i < ARRAY_SIZE(fast) && intern(fast[i]) != current;
	     i++) {
		if (!has_word(offered, fast[i]))
			continue;
		advise(survey, "slow_clock",
		       intern_format("%s, which inflates short times.",
				     problem),
		       write_command(fast[i],
				     SYS_CLOCKSOURCE "/current_clocksource"));
		return;
	}
	advise(survey, "slow_clock",
	       intern_format(
		       "%s, which inflates short times. The kernel offers no better one; its log may say why.",
		       problem),
	       "sudo dmesg | grep -i -e clocksource -e tsc");
}

static void check_isolated(struct survey *survey)
{
	struct cpuset isolated =
		cpus_of(value__text(survey__setting(survey, SETTING_ISOLATED)));
	const struct cpuset used = cpus_in_use(survey);
	struct cpuset balanced = cpus_of(survey->online);

	cpuset__and_not(&balanced, &isolated);
	cpuset__and(&isolated, &used);
	if (cpuset__empty(&isolated) || cpuset__count(&used) < 2 ||
	    cpuset__empty(&balanced))
		return;
	advise(survey, "isolated",
	       intern_format(
		       "The scheduler balances no load on the isolated %s, so tasks that are not pinned pile up where they start. Run such work on the others.",
		       cpuset__name(&isolated)),
	       taskset_command(&balanced));
}

static void check_governor(struct survey *survey)
{
	const char *governor = machine__fact(&survey->settings,
					     MACHINE_GOVERNOR);

	/* Under userspace, someone has chosen a frequency. */
	if (governor && strcmp(governor, "performance") != 0 &&
	    strcmp(governor, "userspace") != 0)
		advise(survey, "governor",
		       intern_format(
			       "The frequency governor is %s, so a CPU may run slowly, most of all after a sleep.",
			       governor),
		       write_command("performance",
				     SYS_CPU "/cpu*/cpufreq/scaling_governor"));
}

static void check_steal(struct survey *survey)
{
	if (survey->noise.nr_cpus && survey->noise.steal > STEAL_PERCENT)
		advise(survey, "steal",
		       intern_format(
			       "The hypervisor took %.0f%% of the CPU time. Ask for dedicated CPUs; until then, let the sides take turns.",
			       survey->noise.steal),
		       "perfkit compare 'OLD COMMAND' 'NEW COMMAND'");
}

static void check_boost(struct survey *survey)
{
	if (value__is_true(survey__setting(survey, SETTING_BOOST)))
		advise(survey, "boost",
		       "Boost is on, so the frequency follows the temperature and the number of busy cores.",
		       write_command(survey->boost_off, survey->boost_file));
}

static void check_smt(struct survey *survey)
{
	const char *control = machine__fact(&survey->settings, MACHINE_SMT);
	const bool has_switch = !control || !text__starts_with(control, "not");

	if (!value__is_true(survey__setting(survey, SETTING_SMT_ACTIVE)))
		return;
	advise(survey, "smt",
	       intern_format(
		       "SMT is on, so CPUs that share a core slow each other. %s",
		       has_switch ?
			       "Turn it off, unless production has it on." :
			       "Give --cpus one CPU of each core."),
	       has_switch ? write_command("off", SYS_CPU "/smt/control") :
			    "lscpu --extended=CPU,CORE");
}

static void check_wander(struct survey *survey)
{
	double most = 0;

	array_for_each(cpu, survey->noise.cpus, survey->noise.nr_cpus)
		most = fmax(most, cpu->wander);
	if (most > WANDER_PERCENT)
		advise(survey, "wander",
		       intern_format(
			       "A CPU's speed wanders by %.0f%% within a second, so figures from different moments differ by chance. Let the sides take turns.",
			       most),
		       "perfkit compare 'OLD COMMAND' 'NEW COMMAND'");
}

void survey__advise(struct survey *survey)
{
	/* In order of how much each can change a figure. */
	check_busy(survey);
	check_quota(survey);
	check_clock(survey);
	check_isolated(survey);
	check_governor(survey);
	check_steal(survey);
	check_boost(survey);
	check_smt(survey);
	check_wander(survey);
}
