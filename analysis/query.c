/* Questions about the parts of a dataset. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "analysis/dataset.h"
#include "record/params.h"

const struct sample *family__next(const struct family *benchmark,
				  const struct sample *sample)
{
	const size_t next_point = sample ? sample->point->place + 1 : 0;

	if (sample && sample->place + 1 < sample->point->nr_samples)
		return sample->point->samples[sample->place + 1];
	return next_point < benchmark->nr_points ?
		       benchmark->points[next_point]->samples[0] :
		       NULL;
}

json_t *family__varying(const struct family *benchmark)
{
	json_t *keys = json_object();

	for (size_t i = 1; i < benchmark->nr_points; i++)
		params__add_differing(keys, benchmark->points[0]->params,
				      benchmark->points[i]->params);
	return keys;
}

bool family__has_workloads(const struct family *benchmark)
{
	for (size_t i = 1; i < benchmark->nr_points; i++)
		if (benchmark->points[i]->workload !=
		    benchmark->points[0]->workload)
			return true;
	return false;
}

static bool is_called(const struct measure *measure, const char *name,
		      const struct measure *headline)
{
	const size_t stem = strlen(headline->name);

	return !strcasecmp(measure->name, name) ||
	       (text__starts_with(measure->name, headline->name) &&
		measure->name[stem] == '.' &&
		!strcasecmp(measure->name + stem + 1, name));
}

const struct measure *sample__measure(const struct sample *sample,
				      const char *name)
{
	for (size_t i = 0; i < sample->nr_trials; i++) {
		const struct figure *figures = sample->trials[i].figures;

		for (size_t j = 0; j < sample->trials[i].nr_figures; j++)
			if (!name || is_called(figures[j].measure, name,
					       figures[0].measure))
				return figures[j].measure;
	}
	return NULL;
}

const struct measure *family__measure(const struct family *benchmark,
				      const char *name)
{
	const struct measure *measure = NULL;
	const struct sample *sample = NULL;

	while (!measure && (sample = family__next(benchmark, sample)))
		measure = sample__measure(sample, name);
	return measure;
}

double trial__value(const struct trial *trial, const struct measure *measure)
{
	for (size_t i = 0; i < trial->nr_figures; i++)
		if (trial->figures[i].measure == measure)
			return trial->figures[i].value;
	return NAN;
}

/* How many values at each end lie outside the sign test's 95% interval. */
static size_t outside_interval(size_t nr)
{
	const double n = (double)nr;
	double log_chance = -n * M_LN2, tail = 0;
	size_t k = 0;

	while ((tail += exp(log_chance)) <= 0.025) {
		log_chance += log((n - (double)k) / (double)(k + 1));
		k++;
	}
	return k ? k - 1 : 0;
}

struct summary sample__summary(const struct sample *sample,
			       const struct measure *measure)
{
	double *values = xcalloc(sample->nr_trials, sizeof(*values));
	struct summary summary = { NAN, NAN, NAN, 0 };

	for (size_t i = 0; i < sample->nr_trials; i++) {
		values[summary.nr] = trial__value(&sample->trials[i], measure);
		summary.nr += !isnan(values[summary.nr]);
	}
	if (summary.nr) {
		const size_t outside = outside_interval(summary.nr);

		summary.median = median(values, summary.nr);
		summary.low = values[outside];
		summary.high = values[summary.nr - 1 - outside];
	}
	if (sample->nr_trials == 1 &&
	    measure == sample__measure(sample, NULL)) {
		summary.low = sample->trials[0].least_run;
		summary.high = sample->trials[0].greatest_run;
	}
	free(values);
	return summary;
}

/* What may follow a time: a fraction of a second, then a zone. */
static bool parse_zone(const char *text, long *offset)
{
	struct tm zone = { 0 };

	if (*text == '.')
		text += 1 + strspn(text + 1, "0123456789");
	if (*text)
		text = strptime(text, "%z", &zone);
	*offset = zone.tm_gmtoff;
	return text && !*text;
}

bool parse_time(const char *text, int64_t *seconds)
{
	static const char *const forms[] = { "%Y-%m-%dT%H:%M:%S",
					     "%Y-%m-%d %H:%M:%S",
					     "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M",
					     "%Y-%m-%d" };

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct tm utc = { 0 };
		const char *rest = strptime(text, forms[i], &utc);
		const int day = utc.tm_mday;
		long offset;

		if (!rest || !parse_zone(rest, &offset))
			continue;
		*seconds = timegm(&utc) - offset;
		/* timegm() turns 30 February into a day in March. */
		return *seconds >= 0 && utc.tm_mday == day;
	}
	return false;
}

struct phrase format_date(int64_t seconds)
{
	const time_t time = seconds;
	struct phrase date = { "-" };
	struct tm utc;

	if (seconds && gmtime_r(&time, &utc))
		strftime(date.text, sizeof(date.text), "%Y-%m-%d", &utc);
	return date;
}
