/* Keeps a command's output from destroying records. */
#ifndef PERFKIT_CLI_OVERWRITE_H
#define PERFKIT_CLI_OVERWRITE_H

#include "cli/command.h"

/*
 * In both, "-" is a standard stream, and files are told apart by inode. They
 * return STATUS_PROCEED, or after an error line the status to exit with.
 */

/* Refuses an @output that is one of the @inputs. */
int overwrite__check_inputs(const char *output,
			    const struct string_list *inputs);
/* Refuses a @page that holds any tool's results, or may hold records. */
int overwrite__check_page(const char *page);

#endif
