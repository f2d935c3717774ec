#include "ui/units.h"

#include <math.h>
#include <string.h>

/* Each name is for values @step times those of the name before. */
struct ladder {
	const char *unit;
	double step;
	const char *names[5];
};

static const struct ladder ladders[] = {
	{ "ns", 1000, { " ns", " us", " ms", " s" } },
	{ "ops/s", 1000, { " ops/s", "k ops/s", "M ops/s", "G ops/s" } },
	{ "B/s", 1024, { " B/s", " KB/s", " MB/s", " GB/s", " TB/s" } },
};

static const struct ladder byte_ladder = {
	"B", 1024, { " B", " KB", " MB", " GB", " TB" }
};

static const char *climb(const struct ladder *ladder, double *value)
{
	size_t rung = 0;

	while (rung + 1 < ARRAY_SIZE(ladder->names) &&
	       ladder->names[rung + 1] && fabs(*value) >= ladder->step - 0.05) {
		*value /= ladder->step;
		rung++;
	}
	return ladder->names[rung];
}

/* Four digits, so that a change of 1% shows. */
static struct phrase rounded(double value)
{
	const double size = fabs(value);

	if (size >= 1e15 || (size < 0.1 && size > 0))
		return phrase("%.4g", value);
	return phrase("%.*f",
		      size >= 999.95 ? 0 :
		      size >= 99.995 ? 1 :
		      size >= 9.9995 ? 2 :
				       3,
		      value);
}

struct phrase units__figure(double value, const char *unit)
{
	if (!isfinite(value))
		return phrase("-");
	if (!strcmp(unit, "%"))
		return phrase("%.2f%%", value);
	if (!strcmp(unit, "count"))
		return value == round(value) ? phrase("%.15g", value) :
					       rounded(value);

	for (size_t i = 0; i < ARRAY_SIZE(ladders); i++) {
		if (!strcmp(unit, ladders[i].unit)) {
			const char *name = climb(&ladders[i], &value);

			return phrase("%s%s", rounded(value).text, name);
		}
	}
	return phrase("%s %s", rounded(value).text, unit);
}

struct phrase units__bytes(double bytes)
{
	const char *name = climb(&byte_ladder, &bytes);

	return phrase("%.4g%s", bytes, name);
}
