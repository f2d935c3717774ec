/* What stands between a machine and good figures, and how to remove it. */
#ifndef PERFKIT_ANALYSIS_ADVICE_H
#define PERFKIT_ANALYSIS_ADVICE_H

#include "record/survey.h"

/* Fills in the advice, from all the rest. */
void survey__advise(struct survey *survey);

#endif
