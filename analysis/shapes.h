/* Saved histograms, read back so that they can be added up. */
#ifndef PERFKIT_ANALYSIS_SHAPES_H
#define PERFKIT_ANALYSIS_SHAPES_H

#include "record/metric.h"
#include "util/stats.h"

/* Adds the buckets of a record's metric. Of the stats: count, min and max. */
void histogram__add_metric(struct histogram *histogram,
			   const struct metric *metric);

#endif
