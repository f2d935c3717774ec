/* The records of `cpuid` and `cacheline`, for people. Unknowns are left out. */
#ifndef PERFKIT_UI_VIEWS_HARDWARE_H
#define PERFKIT_UI_VIEWS_HARDWARE_H

#include "record/hardware.h"
#include "ui/document.h"

void view__cpuid(struct document *document, const struct cpuid_record *record);
/* A line for each core type, for scripts. */
void cpuid_record__print_simple(const struct cpuid_record *record, FILE *file);
void view__cacheline(struct document *document,
		     const struct cacheline_record *record);

#endif
