/* Dates as people and other programs write them; ours are always in UTC. */
#include "util/number.h"

#include <string.h>
#include <time.h>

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

struct phrase format_time(int64_t seconds)
{
	const time_t time = seconds;
	struct phrase text = { "-" };
	struct tm utc;

	if (gmtime_r(&time, &utc))
		strftime(text.text, sizeof(text.text), "%Y-%m-%dT%H:%M:%SZ",
			 &utc);
	return text;
}

struct phrase format_date(int64_t seconds)
{
	struct phrase date = seconds ? format_time(seconds) : phrase("-");

	date.text[strcspn(date.text, "T")] = '\0';
	return date;
}
