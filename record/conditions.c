/* The conditions of a trial: one row for each, and the words for a mismatch. */
#include <inttypes.h>

#include "arch/work.h"
#include "record/record.h"

/* A command that fails early is quick, but no better for that. */
static const char *status_differs(int64_t status, int64_t baseline)
{
	return intern_format("exit status %" PRId64
			     " differs from the baseline's first, %" PRId64,
			     status, baseline);
}

/* Trials that were calibrated apart did different work for the same options. */
static const char *calibration_differs(int64_t iterations, int64_t baseline)
{
	return intern_format(
		"the amount of work differs: %" PRId64
		" iterations a microsecond, and %" PRId64
		" in the baseline's first; measure again with %s=%" PRId64,
		iterations, baseline, CALIBRATION_VARIABLE, baseline);
}

static const char *calibrations_mix(int64_t iterations, int64_t newest)
{
	return intern_format("it mixes amounts of work (%" PRId64
			     " and %" PRId64
			     " iterations a microsecond); set %s for every run",
			     iterations, newest, CALIBRATION_VARIABLE);
}

const struct condition conditions[NR_CONDITIONS] = {
	[CONDITION_EXIT_STATUS] = { offsetof(struct detail, exit_status),
				    WARNING_EXIT_STATUS, status_differs, NULL },
	[CONDITION_CALIBRATION] = { offsetof(struct detail, calibration),
				    WARNING_CALIBRATION, calibration_differs,
				    calibrations_mix },
};

int64_t record__condition(const struct record *record, int condition)
{
	return *(const int64_t *)((const char *)&record->detail +
				  conditions[condition].offset);
}

bool condition__differs(int64_t a, int64_t b)
{
	return a != b && a != COUNT_UNKNOWN && b != COUNT_UNKNOWN;
}
