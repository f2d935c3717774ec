/*
 * Plans the benchmarks asked for, and runs their trials. If there are several,
 * each has a process of its own, so that none inherits what another changed.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "builtin/builtin.h"
#include "cli/bench-output.h"
#include "harness/turn-protocol.h"
#include "record/load.h"
#include "record/write.h"
#include "ui/term/term.h"
#include "util/child.h"
#include "util/signals.h"
#include <string.h>

#define LONGEST_PROFILE (2 * NSEC_PER_SEC)

struct session {
	struct bench_line line;
	struct bench_output output;
	struct cpuset cpus;
	struct plan *plans;
	struct opt_line *options; /* of each plan */
	size_t nr_plans;
	const char *invocation;
	/* Of the next trial, and whether an extra one is to be profiled for
	 * each. */
	enum profile_wish profile;
	bool adds_profiles;

	struct progress progress;
	struct pk_trial *point;
	int64_t point_start, nr_done, nr_trials;
};

/* How a plan ended. `all` goes on after one that failed, unless it is
 * abandoned. */
enum outcome {
	DONE,
	FAILED,
	ABANDONED
};

static int choose_cpus(struct session *session)
{
	struct cpuset missing = session->line.config.cpus;
	const bool chosen = !cpuset__empty(&missing);

	/* The kernel quietly leaves out CPUs that we cannot have. */
	if (chosen && cpuset__set_affinity(&missing) && errno != EINVAL)
		return fail_errno(errno, "cannot set the affinity");
	if (cpuset__get_affinity(&session->cpus))
		return fail_errno(errno, "cannot read the affinity");
	cpuset__and_not(&missing, &session->cpus);
	if (cpuset__empty(&missing))
		return 0;
	return fail(
		"cannot use CPU %s: offline, absent or outside the cpuset; %s would work",
		cpuset__list(&missing), cpuset__list(&session->cpus));
}

static int add_plan(struct session *session, const struct benchmark *bench)
{
	const struct bench_line *line = &session->line;
	struct opt_line *options = &session->options[session->nr_plans];
	struct plan *plan = &session->plans[session->nr_plans++];
	int error;

	if (suite__select_options(&line->suite, bench, &line->options, options))
		return -1;
	/* A value may suit one member of a suite and not another. */
	complain__set_source(line->bench ? NULL : bench->pk.name);
	error = plan__init(plan, bench, options, &session->cpus);
	complain__set_source(NULL);
	session->nr_trials += (int64_t)plan->nr_points * line->config.trials;
	return error;
}

static int make_plans(struct session *session)
{
	const struct suite *suite = &session->line.suite;

	session->plans = xcalloc(suite->nr_members, sizeof(*session->plans));
	session->options = xcalloc(suite->nr_members,
				   sizeof(*session->options));
	array_for_each(member, suite->members, suite->nr_members)
		if (add_plan(session, *member))
			return -1;
	return 0;
}

static const char *point_name(const struct session *session)
{
	return trial__benchmark(session->point)->pk.name;
}

static int run_as_child(void *arg)
{
	const struct session *session = arg;
	struct record *record = trial__run(
		session->point,
		&(struct run_options){ .invocation = session->invocation,
				       .may_take_turns = !session->profile,
				       .profile = session->profile });
	char *line;

	if (!record) {
		signals__reraise();
		return STATUS_FAILED;
	}
	line = record__unmasked_line(record);
	fputs(line, stdout);
	free(line);
	record__delete(record);
	return STATUS_OK;
}

static void show_session_progress(void *arg)
{
	struct session *session = arg;
	const int64_t time = trial__config(session->point)->time;
	const double share =
		time ? fmin((double)(clock__now() - session->point_start) /
				    (double)time,
			    1) :
		       0;
	const struct phrase title = phrase("%s, %jd of %jd",
					   point_name(session),
					   (intmax_t)session->nr_done + 1,
					   (intmax_t)session->nr_trials);

	progress__update(&session->progress, title.text,
			 ((double)session->nr_done + share) /
				 (double)session->nr_trials);
}

static struct record *run_in_child(struct session *session)
{
	const struct child_job job = { .run = run_as_child,
				       .tick = show_session_progress,
				       .arg = session,
				       .errors = CHILD_STDERR_CAPTURE };
	struct child_result result;
	struct record *record = NULL;
	const int error = child__run(&job, &result);

	if (error || result.status || result.err.length ||
	    signals__interrupt() || !session->output.tabulating)
		progress__clear(&session->progress);
	if (!error)
		fputs(result.err.text, stderr);
	if (!error && !result.status)
		record = record__parse(result.out.text, result.out.length);
	/* A child that failed by itself has said why, and Ctrl-C needs no
	 * words. */
	if (!record && !error && !signals__interrupt() &&
	    !(WIFEXITED(result.status) && result.err.length))
		complain(0, "the process of %s %s, with no record",
			 point_name(session),
			 child__describe(result.status).text);
	child_result__exit(&result);
	return record;
}

static void show_trial_progress(void *arg, double done)
{
	struct session *session = arg;

	progress__update(&session->progress, point_name(session),
			 done < 0 ? PROGRESS_UNKNOWN : done);
}

static struct record *run_trial(struct session *session)
{
	const struct run_options options = { .invocation = session->invocation,
					     .may_take_turns =
						     !session->profile,
					     .profile = session->profile,
					     .progress = show_trial_progress,
					     .arg = session };
	struct record *record;

	session->point_start = clock__now();
	if (session->nr_trials > 1)
		return run_in_child(session);
	progress__start(&session->progress, NSEC_PER_SEC);
	record = trial__run(session->point, &options);
	progress__clear(&session->progress);
	return record;
}

/*
 * Sampling slows a trial, so one trial gives the profile and another the
 * figures. The latter runs second: it may run in this process, and change what
 * a child would inherit.
 */
static struct record *run_with_profile(struct session *session)
{
	struct bench_config *config = trial__config(session->point);
	const int64_t time = config->time;
	struct record *profiled, *record;

	config->time = MIN(time, LONGEST_PROFILE);
	session->profile = PROFILE_FUNCTIONS;
	session->point_start = clock__now();
	profiled = run_in_child(session);
	session->profile = PROFILE_OFF;
	config->time = time;

	record = profiled && !signals__interrupt() ? run_trial(session) : NULL;
	if (record) {
		record->profile = profiled->profile;
		profiled->profile = NULL;
	}
	record__delete(profiled);
	return record;
}

static enum outcome run_point(struct session *session, const struct plan *plan,
			      size_t index)
{
	enum trial_status status;
	struct record *record;
	const char *reason;

	session->point = plan->points[index];
	if (bench_output__begin_point(&session->output, index))
		return ABANDONED;
	record = session->adds_profiles ? run_with_profile(session) :
					  run_trial(session);
	session->nr_done++;
	if (!record)
		return signals__interrupt() ? ABANDONED : FAILED;

	if (record->reason && !strcmp(record->reason, REASON_PROBED)) {
		record__delete(record);
		return DONE;
	}
	status = record->status;
	reason = record->reason;
	if (bench_output__add(&session->output, session->point, record) ||
	    signals__interrupt())
		return ABANDONED;
	if (status == TRIAL_OK ||
	    (status == TRIAL_SKIPPED && !session->line.by_name))
		return DONE;
	progress__clear(&session->progress);
	if (status == TRIAL_SKIPPED)
		complain(0, "skipped %s: %s", point_name(session), reason);
	else
		complain(0, "the process of %s was interrupted",
			 point_name(session));
	return FAILED;
}

/* Whole passes over the points, so that drift does not look like a trend. */
static enum outcome run_plan(struct session *session, const struct plan *plan)
{
	enum outcome outcome = DONE;

	bench_output__begin_plan(&session->output, plan);
	if (!session->output.tabulating)
		progress__clear(&session->progress);
	for (int64_t pass = 0;
	     pass < session->line.config.trials && outcome == DONE; pass++)
		for (size_t i = 0; i < plan->nr_points && outcome == DONE; i++)
			outcome = run_point(session, plan, i);
	if (!session->output.tabulating || session->line.as_perf)
		progress__clear(&session->progress);
	bench_output__end_plan(&session->output);
	return outcome;
}

static int choose_profiles(struct session *session)
{
	const char *wish = getenv(PROFILE_VARIABLE) ?: "";

	session->adds_profiles = session->line.config.why && !*wish;
	for (int i = 0; i < NR_PROFILE_WISHES; i++) {
		if (!*wish || !strcmp(wish, profile_wish_names[i])) {
			session->profile = i;
			return 0;
		}
	}
	return fail("invalid " PROFILE_VARIABLE
		    " '%s': expected off, functions or stacks",
		    wish);
}

static int run_session(struct session *session)
{
	enum outcome worst = DONE;

	if (choose_profiles(session))
		return STATUS_USAGE;
	if (choose_cpus(session))
		return STATUS_FAILED;
	if (make_plans(session))
		return session->plans[session->nr_plans - 1].usage_is_good ?
			       STATUS_FAILED :
			       STATUS_USAGE;
	session->invocation = new_invocation_id();
	if (!session->invocation ||
	    bench_output__open(&session->output, &session->line,
			       session->plans) ||
	    signals__catch())
		return STATUS_FAILED;

	progress__start(&session->progress, 0);
	session->progress.with_bar = true;
	for (size_t i = 0; i < session->nr_plans && worst != ABANDONED; i++) {
		const enum outcome outcome = run_plan(session,
						      &session->plans[i]);

		worst = MAX(worst, outcome);
	}
	progress__clear(&session->progress);
	bench_output__end(&session->output);
	return worst == DONE ? STATUS_OK : STATUS_FAILED;
}

static int run(int argc, char **argv, bool as_perf)
{
	struct session session = { .line.as_perf = as_perf,
				   .line.command = &cmd_bench };
	int status = bench_line__parse(&session.line, argc, argv);

	if (status == STATUS_PROCEED)
		status = run_session(&session);
	if (bench_output__close(&session.output))
		status = STATUS_FAILED;
	for (size_t i = 0; i < session.nr_plans; i++) {
		plan__exit(&session.plans[i]);
		opt_line__exit(&session.options[i]);
	}
	free(session.options);
	free(session.plans);
	bench_line__exit(&session.line);
	return status;
}

static int run_bench(int argc, char **argv)
{
	return run(argc, argv, false);
}

int bench__run_as_perf(int argc, char **argv)
{
	return run(argc, argv, true);
}

const struct command cmd_bench = {
	.name = "bench",
	.summary = "Measure what waking threads and sharing cache lines costs",
	.arguments = "[common options] COLLECTION BENCHMARK[,...] [options]",
	.example =
		"perfkit bench futex wake -t 64\nperfkit bench futex wake -t 1..64 --time 50ms\nperfkit bench futex wake,requeue,hash -t 1..16 --time 50ms",
	.options = bench_common_options,
	.words = WORDS_BENCHMARK,
	.run = run_bench,
};
