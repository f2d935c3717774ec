/* The key of a series. Dashboards keep it, so its spelling never changes. */
#include "record/series.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define SEPARATORS "%=:@#"

static void append_part(char **key, const char *lead, const char *text,
			const char *banned)
{
	char *part = xmalloc(3 * strlen(text) + 1), *end = part;

	for (const unsigned char *c = (const void *)text; *c; c++) {
		if (*c > ' ' && *c <= '~' && !strchr(banned, *c)) {
			*end++ = (char)*c;
			continue;
		}
		*end++ = '%';
		*end++ = "0123456789ABCDEF"[*c >> 4];
		*end++ = "0123456789ABCDEF"[*c & 15];
	}
	*end = '\0';
	text__append(key, "%s%s", lead, part);
	free(part);
}

const char *series__key(const struct series *series)
{
	struct fields params = fields__sorted(series->params);
	char *key = NULL;

	append_part(&key, "", series->benchmark, SEPARATORS);
	if (series->workload != 1)
		text__append(&key, "#%" PRId64, series->workload);
	fields__for_each(param, &params) {
		char *value = value__plain(value__normal(param->value));

		append_part(&key, "/", param->name, SEPARATORS "/");
		append_part(&key, "=", value, SEPARATORS "/");
		free(value);
	}
	append_part(&key, ":", series->metric, SEPARATORS);
	if (series->label)
		append_part(&key, "@", series->label, SEPARATORS);
	fields__exit(&params);
	return intern_take(key);
}

const struct history_step *series_steps__regression(
	const struct series_steps *found)
{
	for (size_t i = found->nr_steps; i--;)
		if (history_step__is_regression(&found->steps[i]))
			return &found->steps[i];
	return NULL;
}
