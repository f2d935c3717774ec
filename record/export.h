/* Results for other programs, one at a time: see Documentation/records.md. */
#ifndef PERFKIT_RECORD_EXPORT_H
#define PERFKIT_RECORD_EXPORT_H

#include <stdio.h>

#include "record/record.h"
#include "record/series.h"

/* What has been printed so far. Zero to start. */
struct exporter {
	bool has_header;
	struct fields param_columns;
	struct map announced; /* Go's configuration and units */
};

/* A row for each metric, and for each cell of a matrix, under one header. */
void export__csv(struct exporter *exporter, const struct record *record,
		 FILE *file);
/* The rows of a comparison, under one header. */
void export__comparison_csv(struct exporter *exporter,
			    const struct comparison *comparison, FILE *file);
/* One row, under one header. */
void export__summary_csv(struct exporter *exporter,
			 const struct series_summary *summary, FILE *file);
/* Go's benchmark format: a line for each record that has a figure. */
void export__go(struct exporter *exporter, const struct record *record,
		FILE *file);
/* -f simple: a line for each row. */
void export__comparison_simple(const struct comparison *comparison, FILE *file);
void exporter__exit(struct exporter *exporter);

#endif
