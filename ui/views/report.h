/* Saved records, shown again. */
#ifndef PERFKIT_UI_REPORT_H
#define PERFKIT_UI_REPORT_H

#include "analysis/dataset.h"
#include "ui/sheet.h"

struct report {
	const struct dataset *figures;
	const json_t *comparisons; /* an array */
	const json_t *metrics; /* an array of names; null is the headline */
	bool history;
};

void report__print(const struct report *report, FILE *file);
void report__print_markdown(const struct report *report, FILE *file);
/* One page that needs nothing else. Text must be in a UTF-8 locale. */
void report__print_html(const struct report *report, FILE *file);

/* A new array, of each series as series__describe() has it. */
json_t *report__sides(const struct report *report);
/* False, adding nothing, if @metric is named and the benchmark lacks it. */
bool sheet__add_benchmark(struct sheet *sheet, const struct family *benchmark,
			  const char *metric);

#endif
