#include "record/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

/* Enough to print whatever json__figure() keeps, without binary noise. */
#define DUMP_FLAGS JSON_REAL_PRECISION(15)

/* Newer than some distributions' headers. */
#ifndef GRND_INSECURE
#define GRND_INSECURE 4
#endif

json_t *record__new(const char *kind)
{
	const time_t now = time(NULL);
	char stamp[32] = "";
	struct tm utc;

	if (gmtime_r(&now, &utc))
		strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ", &utc);
	return json_pack("{s:i, s:s, s:s, s:s}", "format", RECORD_FORMAT,
			 "kind", kind, "perfkit", PERFKIT_VERSION, "time",
			 stamp);
}

int record__new_invocation(struct phrase *id)
{
	uint64_t bits;

	/* From Linux 5.6 it need not wait for entropy, early in boot. */
	if (getrandom(&bits, sizeof(bits), GRND_INSECURE) != sizeof(bits) &&
	    (errno != EINVAL ||
	     getrandom(&bits, sizeof(bits), 0) != sizeof(bits)))
		return fail_errno(errno, "cannot make a random id");
	*id = phrase("%016" PRIx64, bits);
	return 0;
}

char *record__line(const json_t *record)
{
	char *line = json_dumps(record, DUMP_FLAGS);

	if (!line)
		out_of_memory();
	text__append(&line, "\n");
	return line;
}

void record__print(const json_t *record, FILE *file)
{
	char *line = record__line(record);

	fputs(line, file);
	free(line);
}

void json__set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value ? value : json_null());
}

json_t *json__figure(double value)
{
	if (!isfinite(value))
		return json_null();
	if (fabs(value) < 1e4)
		return json_real(strtod(phrase("%.7g", value).text, NULL));
	return json_real(fabs(value) < 1e12 ? round(value * 1000) / 1000 :
					      value);
}

json_t *json__cpus(const struct cpuset *cpus)
{
	char *list = cpuset__format(cpus);
	json_t *string = json_string(list);

	free(list);
	return string;
}

const char *json__text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

double json__number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

int64_t json__integer(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

bool json__flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

json_t *record__metric(const json_t *record, const char *name)
{
	if (!name)
		name = json__text(record, "headline");
	return name ? json_object_get(json_object_get(record, "metrics"),
				      name) :
		      NULL;
}

bool record__has_status(const json_t *record, const char *status)
{
	const char *actual = json__text(record, "status");

	return actual && !strcmp(actual, status);
}
