/*
 * What `compare` and a benchmark say to each other to take turns. They may be
 * different builds, so any change here needs a new version.
 *
 * A trial sends a report, and sleeps until it gets a grant. It holds the turn
 * from then until its next report, or until its command ends.
 */
#ifndef PERFKIT_HARNESS_TURN_PROTOCOL_H
#define PERFKIT_HARNESS_TURN_PROTOCOL_H

#include <sys/types.h>

#include "util/text.h"

/* Holds the offer of turns; see turn_offer(). */
#define TURNS_VARIABLE "PERFKIT_TURNS"
#define TURNS_VERSION 3
/* The reason in the skipped record of a trial that was told to leave. */
#define REASON_PROBED "compare only probed it"

enum turn_state {
	TURN_ARRIVED, /* nothing is set up yet */
	TURN_READY, /* to measure for another turn */
	TURN_DONE, /* with measuring; what is left is to clean up */
};

/* Why a trial cannot take turns. */
enum turn_obstacle {
	OBSTACLE_NONE,
	OBSTACLE_CLASSIC,
	OBSTACLE_LONG_STEP,
	OBSTACLE_CONTINUOUS,
	NR_OBSTACLES,
};

struct turn_report {
	int32_t state, obstacle;
	int32_t pid;
	int32_t cpu; /* that its main thread is on, or -1 */
	uint64_t device, inode; /* of its program */
	int64_t shortest_turn;
	int64_t resident; /* bytes of memory in use */
};

enum turn_order {
	GRANT_WHOLE, /* do all that is left of the trial */
	GRANT_SET_UP,
	GRANT_TURN,
	GRANT_LEAVE, /* end the trial without measuring, as after a probe */
};

struct turn_grant {
	int32_t order;
	int32_t cpu; /* for a main thread that is free to move, or -1 */
	int64_t length; /* of the turn, without its warm-up */
	int64_t is_probe; /* so take time to be sure of an obstacle */
};

/*
 * Names an inherited SOCK_SEQPACKET socket. A benchmark accepts only the very
 * text that it would write itself, and otherwise runs whole trials. The sizes
 * of the messages are in it, to catch a change that forgot the version.
 */
static inline struct phrase turn_offer(int fd, ino_t inode)
{
	return phrase("%d.%zu.%zu:%d:%ju", TURNS_VERSION,
		      sizeof(struct turn_report), sizeof(struct turn_grant), fd,
		      (uintmax_t)inode);
}

#endif
