/* Records for other programs, one at a time: see Documentation/records.md. */
#ifndef PERFKIT_RESULTS_EXPORT_H
#define PERFKIT_RESULTS_EXPORT_H

#include "record/record.h"

/* What has been printed so far. Zero to start. */
struct exporter {
	json_t *param_columns;
	json_t *announced; /* Go's configuration and units */
};

/* A row for each metric, and for each cell of a matrix, under one header. */
void export__csv(struct exporter *exporter, const json_t *record, FILE *file);
/* Go's benchmark format: a line for each record whose status is ok. */
void export__go(struct exporter *exporter, const json_t *record, FILE *file);
void exporter__exit(struct exporter *exporter);

/* A header and the rows of a comparison record. */
void export__comparison_csv(struct exporter *exporter, const json_t *comparison,
			    FILE *file);

#endif
