/* Measures how noisy a machine is while no benchmark runs. */
#ifndef PERFKIT_HARNESS_WANDER_H
#define PERFKIT_HARNESS_WANDER_H

#include "record/survey.h"

/* Fills the empty @noise. It takes 1.3 s, however many @cpus there are. */
int survey_noise__measure(struct survey_noise *noise,
			  const struct cpuset *cpus);

#endif
