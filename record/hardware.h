/* The records of `cpuid` and `cacheline`. */
#ifndef PERFKIT_RESULTS_HARDWARE_H
#define PERFKIT_RESULTS_HARDWARE_H

#include "arch/cores.h"
#include "record/record.h"

/* These give NULL after an error line. Without @system, only ids are known. */
json_t *cpuid_record__new(struct system *system,
			  const struct core_types *cores);
json_t *cacheline_record__new(struct system *system, const struct cpuset *cpus);

#endif
