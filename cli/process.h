/* What every command needs before it starts and after it ends. */
#ifndef PERFKIT_CLI_PROCESS_H
#define PERFKIT_CLI_PROCESS_H

int process__begin(void);
/*
 * Returns the status to exit with, or dies by the signal that interrupted us.
 */
int process__end(int status);

#endif
