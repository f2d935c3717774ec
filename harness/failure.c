/*
 * How a trial fails: with exactly one error line. A worker stores its error in
 * shared memory, where the main thread finds it; later errors are dropped.
 */
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "harness/trial.h"
#include "util/signals.h"

_Thread_local struct pk_worker *this_worker;

int trial__report_failure(struct pk_trial *trial)
{
	const struct shared *shared = trial->shared;

	if (!trial->failed && shared && shared->failed) {
		complain(shared->error, "%s", shared->message);
		trial->failed = true;
	}
	return trial->failed ? -1 : 0;
}

int pk_fail(struct pk_trial *trial, int error, const char *format, ...)
{
	struct shared *shared = trial->shared;
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	if (!this_worker) {
		/* If a worker failed first, that is the cause to name. */
		if (!trial__report_failure(trial))
			complain(error, "%s", message);
		trial->failed = true;
	} else if (!atomic_flag_test_and_set(&shared->claimed)) {
		memcpy(shared->message, message, sizeof(message));
		shared->error = error;
		shared->failed = true;
		/*
		 * This only saves time: the main thread's next tick finds the
		 * error too.
		 */
		tgkill(trial->pid, trial->pid, SIGNALS_NUDGE);
	}
	return -1;
}

static bool is_skipped(const struct pk_trial *trial)
{
	return trial->record && trial->record->status == TRIAL_SKIPPED;
}

static int unexplained(struct pk_trial *trial, const char *hook, int result)
{
	return pk_fail(
		trial, 0,
		"the %s hook of %s returned %d without calling pk_fail()", hook,
		trial->bench->pk.name, result);
}

int trial__hook(struct pk_trial *trial, const char *hook, int result)
{
	unsigned int complaints;

	if (this_worker)
		return result && !trial->shared->stopping ?
			       unexplained(trial, hook, result) :
			       0;
	complaints = trial->complaints;
	trial->complaints = complain__count();
	if (is_skipped(trial))
		return -1;
	if (!result)
		return trial__report_failure(trial);
	if (signals__interrupt())
		return -1;
	/* Built-in benchmarks also call helpers that print their own line. */
	trial->failed |= trial->complaints != complaints;
	trial->misused |= !trial->failed;
	return unexplained(trial, hook, result);
}

void pk_spoil(struct pk_trial *trial)
{
	trial->shared->disturbances++;
}

unsigned int trial__disturbances(const struct pk_trial *trial)
{
	/* A stop interrupts no system call visibly, so SIGCONTs are counted. */
	return signals__continues() + trial->shared->disturbances;
}
