/* The records of `cpuid` and `cacheline`, for people. */
#ifndef PERFKIT_UI_HARDWARE_H
#define PERFKIT_UI_HARDWARE_H

#include "record/record.h"

void cpuid_text__print(const json_t *record, FILE *file);
void cacheline_text__print(const json_t *record, FILE *file);

#endif
