/* Opens a machine that is not this one. Nothing of this machine is read. */
#ifndef PERFKIT_ARCH_CAPTURE_H
#define PERFKIT_ARCH_CAPTURE_H

#include "arch/system.h"

/*
 * @path is a folder with proc/ and sys/, or else a file for system__new_text();
 * "-" is standard input. These give NULL after an error line.
 */
struct system *system__open(const char *path);
/* Saved CPUID registers if the text has any, or else a cpuinfo. */
struct system *system__new_text(struct lines *lines);

#endif
