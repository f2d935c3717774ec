/* Judging other tasks' load, sampling the machine's speed, and advice on both.
 */
#include <math.h>

#include "harness/noise.h"
#include "record/survey.h"
#include "tests/unit/suites.h"

/* Over 1 s of two CPUs; each argument is in hundredths of a second. */
static const char *busy_with(uint64_t working, uint64_t idle, int64_t ours)
{
	const struct noise before = { .total = 1000,
				      .working = 400,
				      .time = 5 };
	const struct noise after = { .total = 1000 + working + idle,
				     .working = 400 + working,
				     .time = 5 + NSEC_PER_SEC,
				     .ours = ours * 10 * NSEC_PER_MSEC };

	return noise__busy(&before, &after, 2);
}

static void test_busy(void)
{
	CHECK(text__starts_with(busy_with(200, 0, 50) ?: "",
				"other tasks took 75% "));
	CHECK(busy_with(130, 70, 100));
	CHECK(!busy_with(120, 80, 100));
	CHECK(!busy_with(200, 0, 200));
	/* Our tasks ran at every tick, or the idle loop's edges were missed. */
	CHECK(!busy_with(200, 150, 50));
	CHECK(!busy_with(50, 100, 50));
	CHECK(!noise__busy(&(struct noise){ 0 },
			   &(struct noise){ .total = 900, .working = 900 }, 2));
}

static int64_t count_samples(int nr_steps, int64_t wall)
{
	struct speed speed = { 0 };

	CHECK(isnan(speed__reference(&speed)));
	speed__note_step(&speed, wall);
	/* No real pass is quicker, so the count does not depend on the CPU. */
	speed.quickest = 1;
	for (int i = 1; i < nr_steps; i++)
		speed__note_step(&speed, wall);
	return (int64_t)(speed.medians.count * SPEED_GROUP + speed.nr_in_group);
}

static void test_sampling(void)
{
	struct speed slow = { .quickest = 1e6, .nr_in_group = 1 };

	CHECK_INT(count_samples(1, 1), 1);
	CHECK_INT(count_samples(1000, 5 * NSEC_PER_USEC), 10);
	CHECK_INT(count_samples(40, 500 * NSEC_PER_USEC), 10);
	CHECK_INT(count_samples(12, 5 * NSEC_PER_MSEC), 12);
	/* A pass of 1 ms would be over 1% of this step. */
	speed__note_step(&slow, 99 * NSEC_PER_MSEC);
	CHECK_INT(slow.nr_in_group, 1);
}

/* The codes of the advice, each with a blank before it. */
static const char *advice_on(struct survey_noise noise, struct cpu_noise cpu)
{
	struct survey *survey = xcalloc(1, sizeof(*survey));
	char *codes = NULL;

	fields__add(&survey->settings, machine_fact_names[MACHINE_CPUS],
		    value__of_text("0-1"));
	survey->noise = noise;
	array_push(survey->noise.cpus, survey->noise.nr_cpus, cpu);
	survey__advise(survey);
	array_for_each(advice, survey->advice, survey->nr_advice)
		text__append(&codes, " %s", advice->code);
	if (cpu.busy > 50)
		CHECK_STR(survey->advice->command, "taskset -pc 1 $$");
	survey__delete(survey);
	return intern_take(codes);
}

static void test_advice(void)
{
	CHECK_STR(advice_on((struct survey_noise){ .steal = 2,
						   .clock_cost = 500 },
			    (struct cpu_noise){ .busy = 15, .wander = 5 }),
		  NULL);
	CHECK_STR(advice_on((struct survey_noise){ .steal = NAN },
			    (struct cpu_noise){ .busy = NAN, .wander = NAN }),
		  NULL);
	CHECK_STR(advice_on((struct survey_noise){ .steal = 3,
						   .clock_cost = 900 },
			    (struct cpu_noise){ .busy = 90, .wander = 6 }),
		  " busy slow_clock steal wander");
}

const struct test_suite suite_noise = {
	.name = "noise",
	.cases =
		(const struct test_case[]){
			{ "other tasks' share of the CPUs", test_busy },
			{ "the reference loop is sampled seldom",
			  test_sampling },
			{ "advice on what was measured", test_advice },
			{ 0 },
		},
};
