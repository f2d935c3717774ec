/* What every command needs before it starts and after it ends. */
#ifndef PERFKIT_CLI_PROCESS_H
#define PERFKIT_CLI_PROCESS_H

int process__begin(void);
/*
 * From now on, statuses become those of `git bisect run`, to which the usual 1
 * for a failure would mean a bad commit. STATUS_USAGE ends the bisection.
 */
void process__use_bisect_statuses(void);
/*
 * Returns the status to exit with, or dies by the signal that interrupted us.
 */
int process__end(int status);

#endif
