/* A dataset's figures, as tables for any medium and as text. */
#ifndef PERFKIT_UI_FIGURES_H
#define PERFKIT_UI_FIGURES_H

#include "analysis/curve.h"
#include "ui/table.h"

/* A row for each sample. A NULL @metric means the headline. */
void figures__table(struct table *table, const struct family *benchmark,
		    const char *metric);
/* The params that all points share, allocated. */
char *figures__shared_params(const struct family *benchmark);
/* Whether the samples belong to more than one series. */
bool figures__has_series(const struct family *benchmark);
/* Its other params and, if @with_series, its series. Allocated. */
char *curve__title(const struct curve *curve, bool with_series);

/* Its params among @keys and, if @with_series, its series. Allocated. */
char *sample__title(const struct sample *sample, const json_t *keys,
		    bool with_series);

/* The table, and a chart if it has several rows. */
void figures__print(FILE *file, const struct family *benchmark,
		    const char *metric);
void histogram__print(FILE *file, const char *prefix,
		      const struct histogram *histogram, const char *unit);

bool cache__holds_data(const json_t *cache);
/* The caches beside the curve's steps. False if there is nothing to show. */
bool steps__table(struct table *table, const struct curve *curve);
/* A sentence on huge pages, or NULL. */
const char *steps__pages(const struct curve *curve);
void steps__print(FILE *file, const char *prefix,
		  const struct family *benchmark);

#endif
