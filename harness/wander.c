/*
 * Measures an idle machine's noise. First it sleeps, so that any CPU time used
 * is that of other tasks. Then a thread on each CPU repeats the reference loop.
 * That shows steal time too, which only a busy CPU can suffer.
 */
#include "harness/noise.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "arch/work.h"
#include "util/file.h"
#include "util/number.h"
#include "util/stats.h"

#define SLEEP_TIME (500 * NSEC_PER_MSEC)
#define WINDOW (20 * NSEC_PER_MSEC)
#define NR_WINDOWS 40
/* The first passes of a window give its figure; the rest keep the CPU busy. */
#define PASSES_KEPT 255
#define FEWEST_WINDOWS 5
#define STACK_SIZE (256 * KIB)

struct looper {
	pthread_t thread;
	struct cpu_noise *result;
	int64_t end;
	int error;
};

/* The median leaves out the passes that were interrupted. */
static double time_window(int64_t end)
{
	double times[PASSES_KEPT];
	size_t nr = 0;

	do {
		const double time = (double)reference__time();

		if (nr < PASSES_KEPT)
			times[nr++] = time;
	} while (clock__now() < end);
	return median(times, nr);
}

static void *loop_on_cpu(void *arg)
{
	struct looper *looper = arg;
	struct cpu_noise *result = looper->result;
	double windows[NR_WINDOWS], middle;
	size_t nr = 0;

	if (cpuset__pin((int)result->cpu)) {
		looper->error = errno;
		return NULL;
	}
	while (nr < NR_WINDOWS && clock__now() < looper->end)
		windows[nr++] = time_window(clock__now() + WINDOW);
	middle = nr ? median(windows, nr) : 0;
	/* A coarse clock reads 0. */
	if (middle <= 0)
		return NULL;
	result->reference = round_figure(middle);
	if (nr >= FEWEST_WINDOWS)
		result->wander = round_figure(
			100 * (windows[nr - 1 - nr / 10] - windows[nr / 10]) /
			middle);
	return NULL;
}

/* Returns an errno value. */
static int start_looper(struct looper *looper)
{
	pthread_attr_t attr;
	int error = pthread_attr_init(&attr);

	if (error)
		return error;
	error = pthread_attr_setstacksize(&attr, STACK_SIZE) ?:
			pthread_create(&looper->thread, &attr, loop_on_cpu,
				       looper);
	pthread_attr_destroy(&attr);
	return error;
}

static int run_loopers(struct survey_noise *noise)
{
	struct looper *loopers = xcalloc(noise->nr_cpus, sizeof(*loopers));
	const int64_t end = clock__now() + NR_WINDOWS * WINDOW;
	size_t nr = 0;
	int error = 0;

	while (nr < noise->nr_cpus && !error) {
		loopers[nr] = (struct looper){ .result = &noise->cpus[nr],
					       .end = end };
		error = start_looper(&loopers[nr]);
		nr += !error;
	}
	array_for_each(looper, loopers, nr) {
		const int joining = pthread_join(looper->thread, NULL);

		error = error ?: joining ?: looper->error;
	}
	free(loopers);
	return error ? fail_errno(
			       error,
			       "cannot run a thread on each CPU; choose fewer with --cpus") :
		       0;
}

/* In percent; NAN if unknown. The texts are those of /proc/stat, or NULL. */
static double busy_between(const char *first, const char *second,
			   const struct cpuset *cpus)
{
	struct noise before = { 0 }, after = { 0 };

	if (first && second) {
		noise__parse_stat(&before, first, cpus);
		noise__parse_stat(&after, second, cpus);
	}
	return after.total > before.total && after.working >= before.working ?
		       round_figure(100 *
				    (double)(after.working - before.working) /
				    (double)(after.total - before.total)) :
		       NAN;
}

static int watch_others(struct survey_noise *noise, const struct cpuset *cpus)
{
	const struct timespec pause = clock__timespec(SLEEP_TIME);
	char *first = file__read_kernel("/proc/stat"), *second;

	if (nanosleep(&pause, NULL)) {
		free(first);
		return fail_errno(errno, "cannot sleep");
	}
	second = file__read_kernel("/proc/stat");
	noise->busy = busy_between(first, second, cpus);
	cpuset__for_each(cpu, cpus) {
		struct cpuset one = { 0 };

		cpuset__add(&one, cpu);
		array_push(noise->cpus, noise->nr_cpus,
			   (struct cpu_noise){
				   .cpu = cpu,
				   .busy = busy_between(first, second, &one),
				   .wander = NAN,
				   .reference = NAN });
	}
	free(first);
	free(second);
	return 0;
}

int survey_noise__measure(struct survey_noise *noise, const struct cpuset *cpus)
{
	struct noise before, after;

	if (clock__check() || watch_others(noise, cpus))
		return -1;
	before = noise__read(cpus);
	if (run_loopers(noise))
		return -1;
	after = noise__read(cpus);
	noise->steal = round_figure(
		noise__steal(&before, &after, cpuset__count(cpus)));
	noise->clock_cost = round_figure(noise__clock_cost());
	return 0;
}
