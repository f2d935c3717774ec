/* `perfkit --complete WORD...`, which the scripts in completion/ call. */
#ifndef PERFKIT_CLI_COMPLETE_H
#define PERFKIT_CLI_COMPLETE_H

/*
 * Prints what the last word could become, one candidate a line, with any
 * description after a tab. argv[0] is "--complete". Returns STATUS_NO where a
 * file name belongs, which the shell completes better.
 */
int complete__run(int argc, char **argv);

#endif
